/** @import { Connection } from "./connection.js" */
/** @import { Welcome } from "./protocol.js" */
import { attempt } from "../parts/forms.js";
import { sidesOf } from "../parts/sides.js";

/** What this link knows of the battle now, and its way to the server. */
export class Battle {
  connected = true;
  /** How many seconds the server's clock is ahead of this device's. */
  #ahead = 0;

  /**
   * @param {Connection} server
   * @param {Welcome} welcome
   * @param {() => void} redraw asks for the page to be brought up to date
   */
  constructor(server, welcome, redraw) {
    this.server = server;
    this.known = welcome;
    this.redraw = redraw;
    this.sideOf = sidesOf(welcome.about.factions);
    this.learn(welcome);
  }

  /** @param {Partial<Welcome>} parts */
  learn(parts) {
    this.known = { ...this.known, ...parts };
    if (parts.now !== undefined) this.#ahead = parts.now - Date.now() / 1000;
  }

  get moment() {
    return this.known.status.moment;
  }

  /** The moment as one word, to compare and to store. */
  get momentKey() {
    const { scene, turn, attempt } = this.moment;
    return `${scene}.${turn}.${attempt}`;
  }

  get secondsLeft() {
    const clock = this.known.status.clock;
    if (!clock?.ends_at) return clock?.left ?? null;
    return Math.max(0, clock.ends_at - this.#ahead - Date.now() / 1000);
  }

  /** Whether this link has a seat with orders to give in the open turn. */
  get ordering() {
    const { desk, board, status } = this.known;
    const open = board.scene === status.moment.scene && !status.result && !board.view.result;
    return desk !== null && open && this.may("draft");
  }

  /** @param {string} request */
  may(request) {
    return this.known.you.may.includes(request);
  }

  /**
   * Change the battle, and show the reason if that is refused.
   * @param {string} type
   * @param {object} [fields]
   */
  act(type, fields) {
    return attempt(() => this.server.write(type, fields));
  }
}

/** @param {number} turn */
export function turnName(turn) {
  return turn === 0 ? "Deployment" : `Turn ${turn}`;
}
