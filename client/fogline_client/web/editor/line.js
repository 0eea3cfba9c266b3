/** @import { Answer, Request } from "./sketch.js" */

/** The websocket to `fogline edit`, which answers requests in the order that they came. */
export class Line {
  #socket = new WebSocket(`ws://${location.host}${location.pathname}`);
  /** @type {((answer: Answer) => void)[]} */
  #waiting = [];
  #opened;

  /**
   * @param {string} token
   * @param {(code: number) => void} onClose
   */
  constructor(token, onClose) {
    this.#opened = new Promise((resolve) => {
      this.#socket.onopen = () => resolve(this.#socket.send(token));
    });
    this.#socket.onmessage = ({ data }) => this.#waiting.shift()?.(JSON.parse(data));
    this.#socket.onclose = ({ code }) => onClose(code);
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /**
   * Once the line has closed, no answer comes.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  ask(request) {
    this.#opened.then(() => this.#socket.readyState === WebSocket.OPEN && this.#socket.send(JSON.stringify(request)));
    return new Promise((resolve) => this.#waiting.push(resolve));
  }
}
