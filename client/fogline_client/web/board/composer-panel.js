/** @import { Odds, Option } from "../parts/types.js" */
/** @import { Composer, Step } from "./composer.js" */
import { gauge } from "../parts/cards.js";
import { button, html } from "../parts/dom.js";

/**
 * A chance as a percentage that never rounds to a certainty.
 * @param {number} chance
 */
function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** @param {Odds["losses"][number]} loss */
function span({ least, most, mean }) {
  return least === most ? String(least) : `${least}–${most}, mean ${Number(mean.toFixed(1))}`;
}

/** @param {Odds} odds */
function oddsTable({ chances, losses, unknown }) {
  return html(
    "div",
    { class: "odds", role: "group", "aria-label": "Odds" },
    chances.map(({ what, chance }) =>
      html("p", {}, html("span", {}, what), html("b", {}, percent(chance), gauge(chance))),
    ),
    losses.map((loss) => html("p", {}, html("span", {}, loss.what), html("b", {}, span(loss)))),
    unknown.map((doubt) => html("small", {}, doubt)),
  );
}

/** @param {Odds} odds */
function oddsInBrief({ chances, losses }) {
  const brief = [
    ...chances.slice(0, 1).map(({ what, chance }) => `${what}: ${percent(chance)}`),
    ...losses.slice(0, 1).map((loss) => `${loss.what}: ${span(loss)}`),
  ];
  return brief.map((text) => html("small", { class: "quote" }, text));
}

/**
 * A word that can be picked, with its help and cost. Without `onPick` it is barred, and its help is the reason.
 * @param {Option} option
 * @param {(() => unknown) | null} onPick
 * @param {Odds} [odds]
 */
export function optionRow({ word, kind, label, help, cost, at }, onPick, odds) {
  const names = html(
    "span",
    { class: "names" },
    html("b", {}, label, at && html("small", {}, ` at ${at}`)),
    help && html("small", {}, help),
    odds && oddsInBrief(odds),
  );
  const content = [names, cost > 0 && html("span", { class: "chip" }, `costs ${cost}`)];
  return button(content, onPick ?? (() => {}), { class: `row option ${kind}`, disabled: !onPick, "data-key": word });
}

/**
 * @param {Composer} composer
 * @param {Step} step
 */
function prompt(composer, { next }) {
  if (next.fault) return next.fault;
  if (!composer.aiming) return next.words.length ? "Pick an order." : "It can take no order this turn.";
  if (composer.revising) return "Give the order, or pick another lit cell.";
  const choices = [composer.lit.length && "a lit cell", composer.targets.length && "a target"].filter(Boolean);
  if (!choices.length) return next.line ? "" : "Pick one.";
  return `${next.line ? "You may also pick" : "Pick"} ${choices.join(" or ")} on the map.`;
}

/**
 * The line so far, its odds, and the words that may follow.
 * @param {Composer} composer
 */
export function composerPanel(composer) {
  const step = composer.last;
  if (!step) return [];
  const { words, barred, cells, line, fault } = step.next;
  const order = composer.steps.find(({ option }) => option?.kind === "order")?.option;
  const waypoint = composer.revising && cells.length > 0;
  return [
    composer.aiming &&
      html(
        "div",
        { class: "line-so-far" },
        html("code", {}, line?.text ?? `${composer.steps.map(({ word }) => word).join(" ")} …`),
        !!line?.cost && html("span", { class: "chip" }, `costs ${line.cost}`),
        !line && html("small", {}, order?.help),
      ),
    html(
      "div",
      { class: line ? "stack" : "entry asking" },
      html("p", { class: fault && composer.aiming ? "prompt bad" : "prompt", role: "status" }, prompt(composer, step)),
      html(
        "div",
        { class: "buttons" },
        line && button("Give this order", () => composer.give(), { class: "primary" }),
        waypoint && button("Add a waypoint", () => composer.extend()),
        composer.aiming && button("Back", () => composer.back()),
      ),
    ),
    step.odds && oddsTable(step.odds),
    words.length > 0 &&
      html(
        "div",
        { class: "rows choices" },
        words.map((option) => optionRow(option, () => composer.choose(option), step.oddsAgainst.get(option.word))),
      ),
    barred.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, `Orders it cannot give now (${barred.length})`),
        html(
          "div",
          { class: "rows" },
          barred.map((option) => optionRow(option, null)),
        ),
      ),
  ];
}
