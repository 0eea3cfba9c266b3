/** @import { Cell } from "../parts/types.js" */
/** @import { Line } from "./line.js" */
/** @import { Place, Request, Sketch, Standing, Tool } from "./sketch.js" */
import { attempt, Refusal } from "../parts/forms.js";
import { BattleMap } from "../parts/map.js";
import { pieceOfUnit } from "../parts/pieces.js";
import { sidesOf } from "../parts/sides.js";

/** How often the file and its rosters are looked at, in case another program has saved them. */
const LOOK_MILLISECONDS = 1500;

/** What every panel works with: the scenario as the server last drew it, the map, and the tool in hand. */
export class Bench {
  map = new BattleMap();
  /** One that stands in for the open panel's own, until it is put down. @type {(Tool & { name: string }) | null} */
  held = null;
  draw = () => {};
  #line;

  /**
   * @param {Line} line
   * @param {Sketch} sketch
   * @param {Standing} standing
   */
  constructor(line, sketch, standing) {
    this.#line = line;
    this.sketch = sketch;
    this.standing = standing;
    this.pieces = piecesIn(sketch);
    setInterval(() => line.busy || this.act({ do: "look" }), LOOK_MILLISECONDS);
  }

  /**
   * Throws a `Refusal` if the server will not do it.
   * @param {Request} request
   */
  async ask(request) {
    const { sketch, standing, refusal } = await this.#line.ask(request);
    const news = sketch || request.do !== "look" || standing.clash !== this.standing.clash;
    this.standing = standing;
    if (sketch) [this.sketch, this.pieces] = [sketch, piecesIn(sketch)];
    if (news) this.draw();
    if (refusal) throw new Refusal(refusal);
    // A “Nothing was saved” must not outlast the save that mends it.
    if (request.do !== "look") document.querySelector(".toast")?.remove();
  }

  /**
   * Ask, and put a refusal before the user. Says whether it was done.
   * @param {Request} request
   */
  act(request) {
    return attempt(() => this.ask(request));
  }

  /** @param {(Tool & { name: string }) | null} tool */
  hold(tool) {
    this.held = tool;
    this.draw();
  }

  /** @param {string} table */
  entries(table) {
    return this.sketch.entries[table] ?? [];
  }

  /** @param {Place} place */
  entry({ table, number }) {
    return this.entries(table)[number];
  }

  /** @param {string} faction */
  side(faction) {
    return sidesOf(this.sketch.view.factions)(faction);
  }

  /** @param {Place} place */
  faultsOf({ table, number }) {
    return this.sketch.faults.filter(({ about }) => about?.[0] === table && about[1] === number);
  }

  /**
   * The numbers of the units in a cell, the uppermost first.
   * @param {Cell} cell
   */
  unitsAt(cell) {
    return this.map.piecesAt(cell).map((piece) => this.pieces.findIndex(({ key }) => key === piece.key));
  }
}

/**
 * A draft may give two units one id, and each must still have a counter.
 * @param {Sketch} sketch
 */
function piecesIn({ view }) {
  const taken = new Set();
  return view.units.map((unit, number) => {
    const key = taken.has(unit.id) ? `${unit.id} ${number}` : unit.id;
    taken.add(key);
    return { ...pieceOfUnit(unit), key };
  });
}
