/** @import { Bench } from "./bench.js" */
/** @import { Blank, Entry, Place, Value } from "./sketch.js" */
import { button, fill, html } from "../parts/dom.js";
import { attempt, field, input, select } from "../parts/forms.js";
import { boxTool, cellsOfBox } from "./strokes.js";

/** @typedef {{ element: HTMLElement, show: (entry: Entry) => void }} Control */

/** @type {Record<string, string>} */
const LABELS = { at: "Cell", wins: "Wins the battle", roster: "Roster (a spreadsheet beside the file)" };

/** @param {string} key */
export function labelOf(key) {
  const words = key.replace(/^options\./, "").replace(/[._]/g, " ");
  return (
    LABELS[key] ?? (words.length < 3 && key !== "id" ? words.toUpperCase() : words[0]?.toUpperCase() + words.slice(1))
  );
}

/** @param {Value | undefined} value */
function typed(value) {
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

/** @param {Value | undefined} value */
function listed(value) {
  return Array.isArray(value) ? value.map(String) : [];
}

/**
 * The form of one table. Its controls last as long as it shows that table, so that an answer from the server takes
 * nothing from under the hand. What the table leaves to its template or to a default is shown faintly.
 */
export class EntryForm {
  element = html("div", { class: "blanks" });
  #bench;
  #place = { table: "", number: 0 };
  #built = "";
  /** @type {Control[]} */
  #controls = [];

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /**
   * @param {Place} place
   * @param {(key: string, entry: Entry) => boolean} [wanted]
   */
  show(place, wanted = () => true) {
    const entry = this.#bench.entry(place);
    const blanks = this.#bench.sketch.forms[place.table]?.filter(({ key }) => entry && wanted(key, entry)) ?? [];
    const built = JSON.stringify([place, blanks.map((blank) => [blank.key, this.#choices(blank)])]);
    if (built !== this.#built) {
      // Text that is being typed belongs to the table that is going.
      if (JSON.stringify(place) !== JSON.stringify(this.#place)) commitTyping(this.element);
      [this.#built, this.#place] = [built, place];
      this.#controls = blanks.map((blank) => this.#control(place, blank));
      fill(
        this.element,
        this.#controls.map(({ element }) => element),
      );
    }
    if (entry) for (const control of this.#controls) control.show(entry);
  }

  /** @param {Blank} blank */
  #choices({ key, choices, names, control }) {
    if (key === "template") return this.#bench.sketch.templates.map(({ id }) => id);
    const few = names && (control === "id" || names === "faction");
    return few ? this.#bench.entries(names).map(({ values }) => typed(values.id)) : choices;
  }

  /**
   * @param {Place} place
   * @param {Blank} blank
   * @returns {Control}
   */
  #control(place, blank) {
    /** @param {Value} value */
    const set = (value) => this.#bench.ask({ do: "set", ...place, values: { [blank.key]: value } });
    const choices = this.#choices(blank);
    if (blank.control === "truth") return tick(blank, set);
    if (blank.control === "choices" || (blank.names === "faction" && blank.control === "ids"))
      return ticks(blank, choices, set);
    if (blank.control === "choice" || (blank.names && blank.control === "id")) return menu(blank, choices, set);
    const control = text(blank, set);
    const tools = this.#tools(place, blank);
    if (!tools.length) return control;
    const buttons = tools.map(([label, tool]) => {
      const name = `${place.table} ${place.number} ${blank.key} ${label}`;
      const take = () => {
        this.#bench.hold(this.#bench.held?.name === name ? null : { ...tool(), name });
        if (this.#bench.held) this.#bench.map.focus();
      };
      return { name, element: button(label, take, { "aria-label": `${label} ${blank.key}` }) };
    });
    return {
      element: html(
        "div",
        { class: "wide with-tools" },
        control.element,
        buttons.map(({ element }) => element),
      ),
      show: (entry) => {
        control.show(entry);
        for (const { name, element } of buttons) element.ariaPressed = `${this.#bench.held?.name === name}`;
      },
    };
  }

  /**
   * The ways to fill in a blank on the map.
   * @param {Place} place
   * @param {Blank} blank
   * @returns {[label: string, tool: () => import("./sketch.js").Tool][]}
   */
  #tools(place, { key, control, names }) {
    const bench = this.#bench;
    /** @param {boolean} erase */
    const marker = (erase) => () =>
      boxTool(
        `${erase ? "Take from" : "Add to"} the ${key}`,
        (lit) => bench.map.mark({ lit }),
        (one, other) => {
          const cells = cellsOfBox(one, other);
          bench.act({ do: "mark", ...place, key, area: `${cells[0]}:${cells.at(-1)}`, erase });
        },
      );
    const picker = () => ({
      hint: "Pick units to list them, or to take them off the list.",
      /** @param {string} cell */
      pick(cell) {
        const id = bench.map.piecesAt(cell)[0]?.word;
        if (id) bench.act({ do: "set", ...place, values: { [key]: toggled(bench.entry(place)?.values[key], id) } });
      },
    });
    if (control === "areas")
      return [
        ["Draw", marker(false)],
        ["Erase", marker(true)],
      ];
    return names === "unit" ? [["Pick", picker]] : [];
  }
}

/**
 * Send what is being typed, as leaving its field would.
 * @param {Element} within
 */
export function commitTyping(within) {
  if (within.contains(document.activeElement)) document.activeElement?.dispatchEvent(new Event("commit"));
}

/**
 * @param {Value | undefined} list
 * @param {string} word
 */
function toggled(list, word) {
  const words = listed(list);
  return words.includes(word) ? words.filter((each) => each !== word) : [...words, word];
}

/** @typedef {(value: Value) => Promise<void>} Setter */

/** @type {(blank: Blank, set: Setter) => Control} */
function text(blank, set) {
  const { key, control } = blank;
  const box =
    control === "prose"
      ? html("textarea", { rows: key === "text" ? 2 : 4, "data-key": key })
      : input({ inputmode: control === "number" ? "numeric" : null, "data-key": key });
  const fault = html("p", { class: "bad", role: "alert" });
  const commit = async () => {
    if (!("typing" in box.dataset)) return;
    delete box.dataset.typing;
    const sent = box.value;
    fill(fault);
    // A refused value stays, to be mended.
    if (
      !(await attempt(
        () => set(sent),
        (message) => fill(fault, message),
      ))
    ) {
      box.value = sent;
      box.dataset.typing = "";
    }
  };
  box.addEventListener("input", () => box.setAttribute("data-typing", ""));
  for (const event of ["change", "commit"]) box.addEventListener(event, commit);
  const short = (control === "number" || control === "text") && !/name$|roster/.test(key);
  const width = key === "id" || key === "at" ? "half" : short ? null : "wide";
  return {
    element: html("div", { class: width }, field(labelOf(key), box), fault),
    show({ values, own }) {
      const mine = own.includes(key);
      box.placeholder = typed(mine ? blank.default : (values[key] ?? blank.default));
      const value = mine ? typed(values[key]) : "";
      if (!("typing" in box.dataset) && box.value !== value) box.value = value;
    },
  };
}

/** @type {(blank: Blank, set: Setter) => Control} */
function tick({ key, default: otherwise }, set) {
  const box = input({ type: "checkbox", "data-key": key, onchange: () => attempt(() => set(box.checked)) });
  return {
    element: html("div", { class: "half" }, field(labelOf(key), box)),
    show({ values }) {
      box.checked = (values[key] ?? otherwise) === true;
    },
  };
}

/** @type {(blank: Blank, choices: string[], set: Setter) => Control} */
function ticks({ key, default: otherwise }, choices, set) {
  /** @type {Value} */
  let now = [];
  const buttons = choices.map((word) =>
    button(word, () => {
      now = toggled(now, word);
      return attempt(() => set(now));
    }),
  );
  const label = labelOf(key);
  const group = html("div", { class: "buttons ticks", role: "group", "aria-label": label }, buttons);
  return {
    element: html("div", { class: "wide field" }, html("small", {}, label), group),
    show({ values }) {
      now = values[key] ?? otherwise;
      for (const each of buttons) {
        each.ariaPressed = `${listed(now).includes(each.textContent)}`;
        each.hidden = key === "allies" && each.textContent === values.id;
      }
    },
  };
}

/** @type {(blank: Blank, choices: string[], set: Setter) => Control} */
function menu({ key, default: otherwise }, choices, set) {
  const box = select(
    ["", ...choices].map((word) => [word, word]),
    null,
    {
      "data-key": key,
      "aria-label": labelOf(key),
      onchange: () => attempt(() => set(box.value)),
    },
  );
  return {
    element: html("div", { class: "half" }, field(labelOf(key), box)),
    show({ values, own }) {
      const mine = own.includes(key) && choices.includes(typed(values[key]));
      fill(box.options[0] ?? box, typed(mine ? otherwise : (values[key] ?? otherwise)) || "—");
      box.value = mine ? typed(values[key]) : "";
      box.classList.toggle("inherited", !mine);
    },
  };
}
