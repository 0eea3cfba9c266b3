/** @import { Drag } from "../parts/gestures.js" */
/** @import { Plan } from "../parts/overlay.js" */
/** @import { Cell, CheckedLine, Piece } from "../parts/types.js" */
/** @import { Battle } from "./battle.js" */
import { BattleMap } from "../parts/map.js";
import { Composer } from "./composer.js";
import { Lookout } from "./lookout.js";
import { Sheet } from "./sheet.js";

/**
 * Something of the GM's that takes the map's picks, such as a brush.
 * @typedef {{ name: string, hint: string, pick: (cell: Cell) => void, grab?: (cell: Cell) => Drag }} Tool
 */

/** The map and all that is being done on it. The panels draw from this, and act through it. */
export class Table {
  map = new BattleMap();
  /** @type {Tool | null} */
  tool = null;
  /** The cells that a tool is working on. @type {Cell[]} */
  touched = [];
  /** The seats' orders, as the GM sees them. @type {CheckedLine[]} */
  pending = [];
  /** The player has moved on a step, and the panel should follow. */
  onStep = () => {};
  /** @type {string | null} */
  #selected = null;
  /** @type {unknown[]} */
  #shown = [];
  #marked = "";

  /** @param {Battle} battle */
  constructor(battle) {
    this.battle = battle;
    this.sheet = new Sheet(battle);
    this.lookout = new Lookout(battle);
    this.composer = new Composer(battle, this.sheet, (given) => this.#stepped(given));
    this.map.onPick = (cell) => this.#pick(cell);
    this.map.onHover = (cell) => this.composer.hover(cell);
  }

  /** Whether orders can be given on the view that is shown. */
  get ordering() {
    return this.battle.ordering && this.lookout.live;
  }

  get selected() {
    return this.lookout.pieces.find(({ key }) => key === this.#selected) ?? null;
  }

  /**
   * Show a piece's card, and begin its order if it is this seat's to give.
   * @param {Piece | null} piece
   */
  async select(piece) {
    this.#selected = piece?.key ?? null;
    this.composer.cancel();
    if (!piece) return;
    this.lookout.showStep(null);
    if (piece.at) this.map.reveal([piece.at]);
    const units = this.battle.known.you.units;
    if (!this.ordering || piece.role !== "unit" || units?.includes(piece.key) === false) return this.onStep();
    await this.composer.begin({ word: piece.key, kind: "unit", label: piece.name, help: "", cost: 0, at: piece.at });
  }

  selectNextIdle() {
    const { idle } = this.sheet;
    const next = idle[(idle.indexOf(this.#selected ?? "") + 1) % idle.length];
    if (this.ordering && next) this.#moveOn(this.lookout.pieces.find(({ key }) => key === next) ?? null);
  }

  /**
   * An order whose route or target is on the map looks given, so going on to another unit gives it.
   * @param {Piece | null} piece
   */
  async #moveOn(piece) {
    if (piece && piece.key !== this.#selected && this.composer.aimed) await this.composer.give();
    await this.select(piece);
  }

  /** @param {Tool | null} tool */
  take(tool) {
    this.tool = tool;
    this.touched = [];
    this.battle.redraw();
  }

  /** Undo the last thing that was picked. */
  back() {
    if (this.tool) return this.take(null);
    if (this.composer.steps.length > 1) this.composer.back();
    else this.select(null);
    this.onStep();
  }

  drawMap() {
    const { lookout, composer, map } = this;
    if (composer.last && !this.ordering) composer.cancel();
    const lines = lookout.live ? this.#lines() : [];
    const deploying = lines.filter(({ order }) => order === "deploy");
    const deployed = new Map(deploying.map(({ unit, marks }) => [unit, marks[0]]));
    const shown = [lookout.view, lookout.step, [...deployed].join()];
    if (shown.some((part, place) => part !== this.#shown[place])) {
      map.show(
        lookout.view,
        lookout.piecesOnMap.map((piece) => ({ ...piece, at: deployed.get(piece.key) ?? piece.at })),
      );
    }
    this.#shown = shown;
    const marks = {
      lit: this.touched.length ? this.touched : composer.lit,
      targets: [...composer.targets, ...composer.chosen].flatMap(({ at }) => at ?? []),
      selected: this.selected?.at ?? null,
      plans: this.#plans(lines.filter(({ order }) => order !== "deploy")),
    };
    const marked = lookout.step === null ? JSON.stringify(marks) : "";
    if (marked !== this.#marked) map.mark(marked ? marks : {});
    this.#marked = marked;
  }

  /** The lines to draw: the sheet's, with the one that is being worked on in place of its unit's. */
  #lines() {
    const { aiming, glimpse, last } = this.composer;
    const given = (this.ordering ? this.sheet.lines : this.pending).filter(
      ({ unit, fault }) => !fault && !(unit && aiming && unit === this.#selected),
    );
    return [...given, ...[glimpse, last?.next.line].flatMap((line) => line ?? [])];
  }

  /**
   * @param {CheckedLine[]} lines
   * @returns {Plan[]}
   */
  #plans(lines) {
    const { glimpse, last } = this.composer;
    const places = new Map(this.lookout.pieces.map(({ key, at }) => [key, at]));
    return lines.map((line) => {
      const { unit, order, route, marks } = line;
      const from = places.get(unit ?? "") ?? null;
      const label = from ? (route.length ? "" : order) : (unit ?? order);
      return { from, route, marks, label: label ?? "", tentative: line === glimpse || line === last?.next.line };
    });
  }

  /** @param {Cell} cell */
  #pick(cell) {
    if (this.tool) return this.tool.pick(cell);
    if (this.composer.pick(cell)) return;
    const stack = this.map.piecesAt(cell);
    // A slip of the finger should not throw away half an order.
    if (this.composer.aiming && !stack.some(({ role }) => role === "unit")) return;
    this.#moveOn(stack[stack.findIndex(({ key }) => key === this.#selected) + 1] ?? null);
  }

  /** @param {boolean} given */
  #stepped(given) {
    const { lit, targets, revising } = this.composer;
    const from = this.selected?.at;
    if (given) this.#selected = null;
    else if (!revising) this.map.reveal([...lit, ...targets.flatMap(({ at }) => at ?? [])], from);
    this.onStep();
    this.battle.redraw();
  }
}
