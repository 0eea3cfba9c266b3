/** @import { Edit, View } from "../parts/types.js" */
import { button, fill, html } from "../parts/dom.js";
import { field, input, Refusal, select } from "../parts/forms.js";

/** @typedef {"unit" | "owner" | "faction" | "terrain" | "word" | "optional" | "number" | "tick" | "text" | "keys"} Kind */
/** @typedef {Record<string, any>} Values */

/**
 * Each edit's name, and its fields as key, label and kind.
 * @type {Record<Edit["edit"], [string, ...[string, string, Kind][]]>}
 */
const EDITS = {
  lose: ["A unit loses", ["id", "Unit", "unit"], ["key", "Figure", "word"], ["amount", "Amount", "number"]],
  set: ["Set a figure", ["id", "Whose", "owner"], ["key", "Figure", "word"], ["value", "Value", "word"]],
  "general-falls": ["A general falls", ["faction", "Side", "faction"]],
  defect: ["A unit defects", ["id", "Unit", "unit"], ["faction", "To", "faction"]],
  remove: ["A unit leaves", ["id", "Unit", "unit"], ["home", "It marches home, and survives", "tick"]],
  add: [
    "A unit arrives",
    ["id", "Id", "word"],
    ["faction", "Side", "faction"],
    ["template", "Template", "optional"],
    ["at", "Cell", "optional"],
    ["keys", "Other keys, one a line, such as: name = Third Rifles", "keys"],
  ],
  reveal: ["Reveal a unit", ["id", "Unit", "unit"], ["faction", "To", "faction"]],
  terrain: ["Change terrain", ["cells", "Cells, such as A1:C3 F7", "word"], ["terrain", "Terrain", "terrain"]],
  tell: ["Tell a side", ["faction", "Side", "faction"], ["text", "Text", "text"]],
};

/**
 * A typed value as a scenario file would have it: a number, true or false, a list, or else text.
 * @param {string} text
 */
export function typedValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/**
 * Lines of `key = value`.
 * @param {string} text
 * @returns {[string, any][]}
 */
export function readKeys(text) {
  return text.split("\n").flatMap((line) => {
    if (!line.trim()) return [];
    const [, key, value] = line.match(/^\s*([^=]*[^=\s])\s*=(.+)$/) ?? [];
    if (!key || !value) throw new Refusal(`“${line.trim()}” should be a name, then =, then a value.`);
    return [[key, typedValue(value)]];
  });
}

/**
 * @param {Edit} edit
 * @returns {Values}
 */
function valuesOf(edit) {
  if (edit.edit === "terrain") return { ...edit, cells: edit.cells.join(" ") };
  if (edit.edit !== "add") return edit;
  const { id, faction, template, at, ...rest } = edit.unit;
  const keys = Object.entries(rest).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return { id, faction, template, at, keys: keys.join("\n") };
}

/**
 * @param {string} edit
 * @param {Values} values
 */
function editOf(edit, values) {
  if (edit === "set") return { edit, ...values, value: typedValue(values.value) };
  if (edit === "terrain") return { edit, ...values, cells: values.cells.split(/[\s,]+/).filter(Boolean) };
  if (edit !== "add") return { edit, ...values };
  const { keys, ...named } = values;
  return { edit, unit: Object.fromEntries([...Object.entries(named).filter(([, value]) => value), ...readKeys(keys)]) };
}

/**
 * @param {Kind} kind
 * @param {any} value
 * @param {View} view
 */
function controlFor(kind, value, view) {
  /** @type {(named: { id: string, name: string }) => [string, string]} */
  const choice = ({ id, name }) => [id, name.toLowerCase() === id ? name : `${name} (${id})`];
  /** @type {Partial<Record<Kind, [string, string][]>>} */
  const lists = {
    unit: view.units.map(choice),
    owner: [...view.units, ...view.factions].map(choice),
    faction: view.factions.map(choice),
    terrain: view.map.legend.map(({ symbol, name }) => [symbol, name]),
  };
  const choices = lists[kind];
  // A proposed value that the list lacks must not turn silently into its first.
  if (choices && value && !choices.some(([id]) => id === value)) choices.push([value, value]);
  if (choices) return select(choices, value);
  if (kind === "tick") return input({ type: "checkbox", checked: !!value });
  if (kind === "text" || kind === "keys") return html("textarea", { rows: 2 }, value);
  return input({
    type: kind === "number" ? "number" : "text",
    value: String(value ?? ""),
    required: kind !== "optional",
  });
}

/**
 * The fields of one edit.
 * @param {Edit["edit"]} type
 * @param {Values} values
 * @param {View} view
 */
export function editFields(type, values, view) {
  const [, ...fields] = EDITS[type];
  const controls = fields.map(([key, label, kind]) => ({
    key,
    label,
    kind,
    control: controlFor(kind, values[key], view),
  }));
  const figures = new Set(
    [...view.units, ...view.factions].flatMap(({ figures }) => figures.flatMap(({ key }) => key ?? [])),
  );
  const figure = controls.find(({ key }) => key === "key")?.control;
  figure?.setAttribute("list", "figures");
  const known =
    figure &&
    html(
      "datalist",
      { id: "figures" },
      [...figures].map((value) => html("option", { value })),
    );
  const read = () => {
    const entered = controls.map(({ key, kind, control }) => {
      if (kind === "tick") return [key, control.matches(":checked")];
      return [key, kind === "number" ? Number(control.value) : control.value.trim()];
    });
    return editOf(type, Object.fromEntries(entered));
  };
  return { elements: [...controls.map(({ label, control }) => field(label, control)), known], read };
}

/** Edits that the GM can change, add to and strike out before making them. */
export class EditList {
  /** @type {Map<HTMLElement, () => object>} */
  #rows = new Map();
  #list = html("div", { class: "stack" });
  #view;

  /**
   * @param {View} view the whole board that they will change
   * @param {Edit[]} edits
   */
  constructor(view, edits) {
    this.#view = view;
    /** @type {[string, string][]} */
    const kinds = Object.entries(EDITS).map(([type, [name]]) => [type, name]);
    const kind = select(kinds, null, { "aria-label": "Kind of change" });
    const add = button("Add this change", () => this.#add(/** @type {Edit["edit"]} */ (kind.value), {}));
    this.element = html("div", { class: "stack" }, this.#list, html("div", { class: "entry" }, kind, add));
    for (const edit of edits) this.#add(edit.edit, valuesOf(edit));
  }

  read() {
    return [...this.#rows.values()].map((read) => read());
  }

  /**
   * @param {Edit["edit"]} type
   * @param {Values} values
   */
  #add(type, values) {
    const { elements, read } = editFields(type, values, this.#view);
    const [name] = EDITS[type];
    const row = html("div", { class: "edit", role: "group", "aria-label": name });
    const strike = () => {
      this.#rows.delete(row);
      row.remove();
    };
    fill(
      row,
      html("div", { class: "entry" }, html("b", {}, name), button("Strike out", strike, { class: "quiet" })),
      elements,
    );
    this.#rows.set(row, read);
    this.#list.append(row);
  }
}
