/** @import { Piece, View } from "../parts/types.js" */
/** @import { Battle } from "./battle.js" */
/** @import { Past } from "./protocol.js" */
import { attempt } from "../parts/forms.js";
import { piecesOf } from "../parts/pieces.js";

/** A null stands for the link's own: the board's scene, its latest turn, one's own eyes.
 * @typedef {{ scene: number | null, turn: number | null, eyes: string | null }} Vantage */

/** @type {Vantage} */
const NOW = { scene: null, turn: null, eyes: null };
const STEP_MS = 550;

/** Which view the board shows: the present, an earlier turn, another side's, or a step of the turn just played. */
export class Lookout {
  vantage = NOW;
  /** How many steps of the turn just played have been taken, while it is played back. @type {number | null} */
  step = null;
  /** @type {Past | null} */
  past = null;
  /** @type {{ view: View, pieces: Piece[] } | null} */
  #cached = null;
  /** The pieces of the turn before, among which are those that did not live through it. @type {Piece[]} */
  #before = [];
  #player = 0;
  #battle;

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  get live() {
    return this.past === null;
  }

  get playing() {
    return this.#player !== 0;
  }

  get view() {
    return (this.past ?? this.#battle.known.board).view;
  }

  get scene() {
    return (this.past ?? this.#battle.known.board).scene;
  }

  get span() {
    return this.#battle.known.board.scenes.find(({ scene }) => scene === this.scene);
  }

  get pieces() {
    if (this.#cached?.view !== this.view) this.#cached = { view: this.view, pieces: piecesOf(this.view) };
    return this.#cached.pieces;
  }

  /** The pieces where they stand at the step that is shown. */
  get piecesOnMap() {
    const { step } = this;
    if (step === null) return this.pieces;
    const places = new Map();
    for (const [index, moves] of this.view.steps.entries()) {
      for (const { who, start, to } of moves) {
        if (index < step) places.set(who, to);
        else if (!places.has(who)) places.set(who, start);
      }
    }
    // Losses come after the moves, so a piece looks as it did when the turn opened.
    const cast = new Map([...this.pieces, ...this.#before].map((piece) => [piece.key, piece]));
    return [...cast.values()].map((piece) =>
      places.has(piece.key) ? { ...piece, at: places.get(piece.key), lastSeen: null } : piece,
    );
  }

  /** @param {Partial<Vantage>} change */
  async look(change) {
    const { server, known, redraw } = this.#battle;
    const vantage = { ...this.vantage, ...change };
    if (vantage.scene === known.board.scene) vantage.scene = null;
    if (vantage.scene === null && vantage.turn === known.board.view.turn) vantage.turn = null;
    this.vantage = vantage;
    const present = Object.values(vantage).every((part) => part === null);
    const done = await attempt(async () => {
      const past = present ? null : await server.ask("history", vantage);
      if (this.vantage !== vantage) return;
      this.past = past;
      this.showStep(null);
    });
    if (!done) this.returnToNow();
    redraw();
  }

  returnToNow() {
    this.look(NOW);
  }

  /**
   * The board has changed. A player is brought back to it; the eyes that a watcher has chosen stay.
   * @param {boolean} newMoment
   */
  follow(newMoment) {
    if (newMoment) this.look(this.#battle.ordering ? NOW : { scene: null, turn: null });
    else if (this.vantage.turn === null) this.look({});
  }

  /** @param {number | null} step null for the turn's end */
  showStep(step) {
    clearInterval(this.#player);
    this.#player = 0;
    this.step = step;
    this.#battle.redraw();
  }

  /** @param {number} by steps forwards or back */
  async stepBy(by) {
    const { view } = this;
    if (this.step === null) await this.#recallBefore();
    if (view !== this.view) return;
    const step = Math.max(0, (this.step ?? view.steps.length + 1) + by);
    this.showStep(step > view.steps.length ? null : step);
  }

  async play() {
    if (this.step === null) await this.stepBy(-Infinity);
    this.showStep(this.step);
    this.#player = setInterval(() => {
      if (this.step === null || this.step >= this.view.steps.length) return this.showStep(null);
      this.step++;
      this.#battle.redraw();
    }, STEP_MS);
  }

  async #recallBefore() {
    const before = { scene: this.scene, turn: this.view.turn - 1, eyes: this.vantage.eyes };
    const past = await this.#battle.server.ask("history", before).catch(() => null);
    this.#before = past ? piecesOf(past.view) : [];
  }
}
