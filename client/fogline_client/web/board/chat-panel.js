/** @import { Battle } from "./battle.js" */
/** @import { ChatLine } from "./protocol.js" */
import { button, html, Region } from "../parts/dom.js";
import { attempt, form, input, select } from "../parts/forms.js";
import { sideBadge } from "../parts/sides.js";

/** Talk for the table, for a side, and between a player and the GM. */
export class ChatPanel {
  unread = 0;
  /** An unbroken run, up to the latest. @type {ChatLine[]} */
  #lines = [];
  #log = new Region(html("div", { class: "stack scroll", role: "log", "aria-label": "Chat" }));
  #audience = new Region(html("div", { class: "field" }));
  #to = "table";
  #field = input({
    "aria-label": "Message",
    placeholder: "Say something…",
    autocapitalize: "sentences",
    spellcheck: "true",
  });
  #form = form(
    () => this.#say(),
    { class: "stack typing" },
    this.#audience.element,
    html("div", { class: "entry" }, this.#field, html("button", {}, "Send")),
  );
  #battle;
  element = html("div", { class: "panel" }, this.#log.element, this.#form);

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
    this.#field.maxLength = battle.known.limits.chat_characters;
  }

  /** Fetch what was said while this page was away. */
  async catchUp() {
    const heard = this.#lines.at(-1)?.n;
    await this.#read(null);
    if (heard !== undefined) this.unread += this.#lines.filter(({ n }) => n > heard).length;
  }

  /** @param {ChatLine} line */
  hear(line) {
    this.#merge([line]);
    this.unread++;
  }

  draw() {
    const battle = this.#battle;
    const log = this.#log.element;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    const first = this.#lines[0]?.n ?? 1;
    this.unread = 0;
    const silence = battle.may("say") ? "Nobody has spoken yet." : "There is no chat that this link may read.";
    this.#log.show([first, this.#lines.length], () => [
      first > 1 && button("Earlier lines", () => this.#read(first)),
      !this.#lines.length && html("p", { class: "prompt" }, silence),
      this.#lines.map((line) => this.#line(line)),
    ]);
    if (atEnd) log.scrollTop = log.scrollHeight;
    this.#form.hidden = !battle.may("say");
    const audiences = this.#audiences();
    this.#audience.show(audiences, () => [
      select(audiences, this.#to, {
        "aria-label": "To whom",
        onchange: (event) => {
          this.#to = event.target.value;
        },
      }),
    ]);
  }

  /** @param {number | null} before */
  async #read(before) {
    const { server, redraw } = this.#battle;
    if (this.#battle.may("read-chat"))
      await attempt(async () => this.#merge((await server.ask("read-chat", { before })).lines));
    redraw();
  }

  /** @param {ChatLine[]} lines */
  #merge(lines) {
    const all = [...new Map([...this.#lines, ...lines].map((line) => [line.n, line])).values()].sort(
      (a, b) => a.n - b.n,
    );
    this.#lines = all.slice(all.findLastIndex((line, place) => all[place - 1]?.n !== line.n - 1));
  }

  /** @returns {[string, string][]} each a channel, with its party after a space */
  #audiences() {
    const { you, about, seats } = this.#battle.known;
    /** @type {[string, string][]} */
    const audiences = [["table", "To everyone"]];
    if (you.faction) audiences.push(["side", "To your side"]);
    if (you.role === "player" && about.gm !== "none") audiences.push(["gm", "To the GM alone"]);
    if (you.role === "gm")
      for (const { id, name } of about.factions) audiences.push([`side ${id}`, `To the side of ${name}`]);
    if (you.role !== "player") {
      for (const { id, name } of seats) if (id !== you.seat) audiences.push([`gm ${id}`, `To ${name} alone`]);
    }
    return audiences;
  }

  async #say() {
    const text = this.#field.value.trim();
    const [to, ...party] = this.#to.split(" ");
    if (!text) return;
    this.#field.value = "";
    if (!(await this.#battle.act("say", { text, to, party: party.join(" ") || null }))) this.#field.value ||= text;
  }

  /** @param {ChatLine} line */
  #line({ time, name, faction, from_gm, to, party, text }) {
    const { sideOf, known } = this.#battle;
    const listener = from_gm ? (known.seats.find(({ id }) => id === party)?.name ?? party) : "the GM";
    const audience = { table: "", side: `to the side of ${sideOf(party ?? "").name}`, gm: `to ${listener} alone` }[to];
    const hour = new Date(time * 1000).toLocaleTimeString([], { timeStyle: "short" });
    return html(
      "div",
      { class: to === "table" ? "said" : "said private" },
      html("b", {}, faction ? sideBadge({ ...sideOf(faction), name }) : name),
      html("small", {}, ` ${hour} ${audience}`),
      html("p", { class: "prose" }, text),
    );
  }
}
