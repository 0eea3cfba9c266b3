import { html } from "../parts/dom.js";
import { Connection } from "./connection.js";
import { applyTheme } from "./help.js";
import { Page } from "./page.js";

const TOKEN_LENGTH = 22;
const TRIES_BEFORE_SAYING = 2;

/**
 * A page in place of the board, which says what is wrong and what to do.
 * @param {string} title
 * @param {string} advice
 */
function explain(title, advice) {
  document.title = `${title} · Fogline`;
  document.body.replaceChildren(html("main", { class: "plaque stack" }, html("h1", {}, title), html("p", {}, advice)));
}

/** @param {string} token */
function join(token) {
  /** @type {Page | undefined} */
  let page;
  let tries = 0;
  const server = new Connection(token, {
    welcomed(welcome) {
      if (!page) {
        page = new Page(server, welcome);
        document.body.replaceChildren(page.element);
      }
      page.welcomed(welcome);
    },
    updated: (parts) => page?.updated(parts),
    heard: (line) => page?.heard(line),
    lost() {
      if (page) page.lost();
      else if (++tries === TRIES_BEFORE_SAYING) {
        explain(
          "The battle cannot be reached",
          "This page keeps trying. If it stays so, ask your GM whether the server is running, and whether its proxy lets websockets through.",
        );
      }
    },
    turnedAway({ code }) {
      if (code === "replaced")
        explain(
          "This seat has a new link",
          "The GM has handed the seat on, and its draft with it. To take it back, ask your GM for the new link.",
        );
      else
        explain(
          "This link does not open a battle",
          "It may be mistyped or out of date. Copy the whole of it again, or ask your GM for a new one.",
        );
    },
  });
}

applyTheme();
// Two links to one battle differ only after the `#`, where a browser loads nothing by itself.
addEventListener("hashchange", () => location.reload());
const token = location.hash.match(/[\w-]+/)?.[0] ?? "";
if (token.length >= TOKEN_LENGTH) join(token);
else
  explain(
    "This link is cut off",
    "The part after its # is missing or short. Copy the whole of the link that your GM sent.",
  );
