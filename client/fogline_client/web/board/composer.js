/** @import { Cell, CheckedLine, Odds, Option, Options } from "../parts/types.js" */
/** @import { Battle } from "./battle.js" */
/** @import { Sheet } from "./sheet.js" */
import { attempt } from "../parts/forms.js";

/**
 * A word that has been picked, and what the server says may follow it.
 * @typedef {object} Step
 * @property {Option | null} option null for a cell
 * @property {string} word
 * @property {Options} next
 * @property {Odds | null} odds of the line so far, if it is whole
 * @property {Map<string, Odds>} oddsAgainst by each target that may come next
 */

const TARGETS_QUOTED = 12;

/** Builds one line of the sheet, a word at a time, from the server's options alone. */
export class Composer {
  /** @type {Step[]} */
  steps = [];
  /** The line that the cell under the pointer would make. @type {CheckedLine | null} */
  glimpse = null;
  /** Whether the next cell is a further waypoint, and not a second thought about the last. */
  extending = false;
  /** Counts the player's choices, so that the answer to an earlier one is dropped. */
  #choices = 0;
  /** @type {Cell | null} */
  #hovered = null;
  #glimpsing = false;
  #battle;
  #sheet;
  #onStep;

  /**
   * @param {Battle} battle
   * @param {Sheet} sheet
   * @param {(given: boolean) => void} onStep called when a word has been taken, or the whole line given
   */
  constructor(battle, sheet, onStep) {
    this.#battle = battle;
    this.#sheet = sheet;
    this.#onStep = onStep;
  }

  get last() {
    return this.steps.at(-1);
  }

  /** Whether an order has been picked, so that the map now takes its cells and targets. */
  get aiming() {
    return this.steps.some(({ option }) => option?.kind === "order");
  }

  /** Whether the line is whole, and the player has picked a cell or a target for it. */
  get aimed() {
    return !!this.last?.next.line && this.last.option?.kind !== "order";
  }

  /** Whether the line ends on a cell that another pick would replace. */
  get revising() {
    return !!this.last?.next.line && !this.last.option && !this.extending;
  }

  /** The cells that can be picked. */
  get lit() {
    return (this.revising ? this.steps.at(-2) : this.last)?.next.cells ?? [];
  }

  /** The units and contacts that can be picked. */
  get targets() {
    return this.last?.next.words.filter(({ at, kind }) => at && (kind === "contact" || kind === "friend")) ?? [];
  }

  /** The contacts that the line names already. */
  get chosen() {
    return this.steps.flatMap(({ option }) => (option?.kind === "contact" ? option : []));
  }

  /** @param {Option} option a unit, or an order of the faction's own */
  begin(option) {
    this.cancel();
    return this.#take([], option.word, option);
  }

  /** @param {Option} option */
  choose(option) {
    return this.#take(this.steps, option.word, option);
  }

  /**
   * Take a pick on the map, and say whether it meant anything here. Picking the last place again gives the order.
   * @param {Cell} cell
   */
  pick(cell) {
    const { last, steps } = this;
    if (!last || !this.aiming) return false;
    const target = this.targets.find(({ at }) => at === cell);
    const other = last.option?.at && steps.at(-2)?.next.words.find(({ at }) => at === cell);
    if (target) this.choose(target);
    else if (last.next.line && (last.option?.at ?? last.word) === cell) this.give();
    else if (this.lit.includes(cell)) this.#take(this.#stem, cell, null);
    else if (other) this.#take(steps.slice(0, -1), other.word, other);
    else return false;
    return true;
  }

  /**
   * Show the route to the cell under the pointer, with one question on its way at a time.
   * @param {Cell | null} cell
   */
  async hover(cell) {
    this.#hovered = cell;
    if (this.#glimpsing || !this.aiming) return;
    const choices = this.#choices;
    this.#glimpsing = true;
    const offer = cell && this.lit.includes(cell) ? await this.#options(this.#stem, cell).catch(() => null) : null;
    this.#glimpsing = false;
    if (choices === this.#choices) this.glimpse = offer?.line ?? null;
    this.#battle.redraw();
    if (this.#hovered !== cell) this.hover(this.#hovered);
  }

  extend() {
    this.extending = true;
    this.#onStep(false);
  }

  back() {
    this.#settle(this.extending ? this.steps : this.steps.slice(0, -1));
  }

  cancel() {
    this.#settle([]);
  }

  async give() {
    const line = this.last?.next.line;
    if (!line) return;
    this.cancel();
    await this.#sheet.give([line]);
    this.#onStep(true);
  }

  /** The steps that a picked cell would follow. */
  get #stem() {
    return this.revising ? this.steps.slice(0, -1) : this.steps;
  }

  /** @param {Step[]} steps */
  #settle(steps) {
    this.#choices++;
    this.steps = steps;
    this.glimpse = null;
    this.extending = false;
    this.#battle.redraw();
  }

  /**
   * @param {Step[]} stem
   * @param {string} word
   * @param {Option | null} option
   * @returns {Promise<boolean>}
   */
  #take(stem, word, option) {
    const choices = ++this.#choices;
    return attempt(async () => {
      const next = await this.#options(stem, word);
      const odds = next.line && (await this.#odds(next.line.text));
      if (choices !== this.#choices) return;
      const step = { option, word, next, odds, oddsAgainst: new Map() };
      this.#settle([...stem, step]);
      const nothingToWeigh = option?.kind === "order" && next.line && !next.words.length && !next.cells.length && !odds;
      if (nothingToWeigh) return this.give();
      this.#onStep(false);
      const deploy = option?.kind === "unit" && next.words.find(({ word }) => word === "deploy");
      if (deploy) return this.choose(deploy);
      await this.#quoteTargets(step);
    });
  }

  /** @param {Step} step the last */
  async #quoteTargets(step) {
    const line = this.steps.map(({ word }) => word).join(" ");
    const contacts = this.targets.filter(({ kind }) => kind === "contact").slice(0, TARGETS_QUOTED);
    const quotes = await Promise.all(contacts.map(({ word }) => this.#odds(`${line} ${word}`)));
    for (const [place, { word }] of contacts.entries()) {
      const odds = quotes[place];
      if (odds) step.oddsAgainst.set(word, odds);
    }
    this.#battle.redraw();
  }

  /**
   * @param {Step[]} stem
   * @param {string} word
   */
  async #options(stem, word) {
    const line = [...stem.map((step) => step.word), word].join(" ");
    return (await this.#battle.server.ask("options", { draft: this.#sheet.text, line })).options;
  }

  /**
   * Null for a line that is not whole yet, or that leaves nothing to chance.
   * @param {string} line
   */
  async #odds(line) {
    const quoted = await this.#battle.server.ask("odds", { draft: this.#sheet.text, line }).catch(() => null);
    return quoted && quoted.odds.chances.length + quoted.odds.losses.length > 0 ? quoted.odds : null;
  }
}
