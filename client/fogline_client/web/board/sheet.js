/** @import { CheckedLine, Option } from "../parts/types.js" */
/** @import { Battle } from "./battle.js" */
import { attempt, Refusal } from "../parts/forms.js";
import { recall, remember } from "../parts/memory.js";

const RETRY_MS = 5000;

/** A seat's draft. Each change goes to the server at once, and stays on this device until the server has it. */
export class Sheet {
  text = "";
  /** @type {CheckedLine[]} */
  lines = [];
  /** The units that could have an order and have none. @type {string[]} */
  idle = [];
  /** The words that a line can start with. @type {Option[]} */
  starts = [];
  unsaved = false;
  /** Why the server would not keep the draft. */
  trouble = "";
  #battle;
  #moment = "";
  #saving = Promise.resolve();
  #checking = Promise.resolve();
  /** Whether `lines` have yet to be read out of a text that came from elsewhere. */
  #unread = false;
  /** What the last check rested on. @type {unknown[]} */
  #grounds = [];

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  /** Whether the sheet that is shown is the one that stands sealed. */
  get sealed() {
    return this.#battle.known.desk?.sealed?.trim() === this.text.trim();
  }

  /** Catch up with the server: a new turn, an edit of the GM's, or a draft changed on another device. */
  follow() {
    const { known, momentKey, ordering } = this.#battle;
    if (this.#moment !== momentKey) {
      this.#moment = momentKey;
      this.text = this.trouble = "";
      this.lines = [];
      this.idle = [];
      const kept = recall(this.#memoryKey);
      this.unsaved = ordering && !!kept?.startsWith(`${momentKey}\n`);
      if (kept && this.unsaved) {
        this.#adopt(kept.slice(momentKey.length + 1));
        this.#save();
      } else remember(this.#memoryKey, null);
    }
    if (!this.unsaved) this.#adopt(known.desk?.draft ?? "");
    if (ordering) this.#check();
  }

  /**
   * Put lines in, each in place of its unit's.
   * @param {CheckedLine[]} lines
   */
  async give(lines) {
    if (this.#unread) await this.#checking;
    this.#change(this.#with(lines));
  }

  /**
   * Put in lines as they were typed. If one is faulty the draft stays as it is.
   * @param {string} typed
   */
  async type(typed) {
    const { server } = this.#battle;
    const { lines } = (await server.ask("check", { sheet: typed })).sheet;
    await this.#checking;
    const merged = (await server.ask("check", { sheet: textOf(this.#with(lines)) })).sheet.lines;
    const known = new Set(this.lines.filter(({ fault }) => fault).map((line) => line.typed));
    const faults = merged.filter((line) => line.fault && !known.has(line.typed));
    if (faults.length) throw new Refusal(faults.map(({ fault }) => fault).join("\n"));
    this.#change(merged);
  }

  /** @param {CheckedLine} line */
  drop(line) {
    const place = this.lines.findIndex(({ typed }) => typed === line.typed);
    this.#change(this.lines.filter((_, other) => other !== place));
  }

  /** Wait until `lines` and `idle` are those of the draft as it stands. */
  checked() {
    return this.#checking;
  }

  async seal() {
    const { server, moment } = this.#battle;
    await this.#saving;
    await server.write("seal", { moment, sheet: this.text });
  }

  get #memoryKey() {
    const { about, you } = this.#battle.known;
    return `draft.${about.id}.${you.seat}`;
  }

  /** @param {CheckedLine[]} lines */
  #with(lines) {
    return [...this.lines.filter(({ unit }) => !unit || !lines.some((line) => line.unit === unit)), ...lines];
  }

  /** @param {string} text */
  #adopt(text) {
    this.#unread ||= text !== this.text;
    this.text = text;
  }

  /** @param {CheckedLine[]} lines */
  #change(lines) {
    this.lines = lines;
    this.idle = this.idle.filter((id) => !lines.some(({ unit }) => unit === id));
    this.text = textOf(lines);
    this.unsaved = true;
    remember(this.#memoryKey, `${this.#moment}\n${this.text}`);
    this.#save();
    this.#check();
    this.#battle.redraw();
  }

  #save() {
    const { server, moment, momentKey, redraw } = this.#battle;
    const { text } = this;
    const current = () => this.unsaved && this.text === text && this.#moment === momentKey;
    const save = async () => {
      if (!current()) return;
      await server.write("draft", { moment, sheet: text });
      if (!current()) return;
      this.unsaved = false;
      this.trouble = "";
      remember(this.#memoryKey, null);
    };
    /** @param {string} message */
    const failed = (message) => {
      if (!current()) return;
      this.trouble = message;
      setTimeout(() => current() && this.#save(), RETRY_MS);
    };
    this.#saving = this.#saving.then(() => attempt(save, failed)).then(redraw);
  }

  #check() {
    const { server, known, redraw } = this.#battle;
    const partners = known.seats.filter(({ id, sealed }) => sealed && id !== known.you.seat).map(({ sheet }) => sheet);
    const grounds = [this.#moment, this.text, known.board, partners.join("\n")];
    if (grounds.every((ground, place) => ground === this.#grounds[place])) return;
    this.#grounds = grounds;
    const check = async () => {
      const [{ sheet }, { options }] = await Promise.all([
        server.ask("check", { sheet: this.text }),
        server.ask("options", { draft: this.text }),
      ]);
      if (grounds !== this.#grounds) return this.#checking;
      this.lines = sheet.lines;
      this.idle = sheet.idle;
      this.starts = options.words;
      this.#unread = false;
    };
    // It is refused only when the turn has closed meanwhile, and the news of that brings another check.
    this.#checking = attempt(check, () => {}).then(redraw);
  }
}

/** @param {CheckedLine[]} lines */
function textOf(lines) {
  return lines.map((line) => (line.fault ? line.typed : line.text)).join("\n");
}
