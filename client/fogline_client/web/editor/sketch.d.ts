// What the editor's server sends, and what it can be asked.

import type { Drag } from "../parts/gestures.js";
import type { Marks } from "../parts/map.js";
import type { Cell, UnitView, View } from "../parts/types.js";

export type Value = boolean | number | string | (number | string)[] | null;

export interface Blank {
  key: string;
  control: "number" | "text" | "prose" | "truth" | "choice" | "choices" | "list" | "areas" | "id" | "ids";
  choices: string[];
  default: Value;
  needed: boolean;
  names: string | null;
}

export interface Entry {
  values: Record<string, Value>;
  own: string[];
  roster: string;
}

/** A table of the file: the name of its list, and its number there. The top table is number 0 of "". */
export interface Place {
  table: string;
  number: number;
}

export interface Finding {
  text: string;
  about: [table: string, number: number] | null;
}

export interface Sketch {
  view: View;
  ruleset: string;
  forms: Record<string, Blank[]>;
  entries: Record<string, Entry[]>;
  templates: UnitView[];
  limits: string[];
  faults: Finding[];
  warnings: Finding[];
}

export interface Standing {
  file: string;
  saved: boolean;
  can_undo: boolean;
  can_redo: boolean;
  clash: string;
}

export interface Answer {
  standing: Standing;
  sketch: Sketch | null;
  refusal: string | null;
}

export type Request =
  | { do: "look" | "undo" | "redo" | "load" }
  | { do: "save"; overwrite?: boolean }
  | { do: "paint"; areas: string[]; symbol: string; fill: boolean }
  | { do: "resize"; columns: number; rows: number }
  | { do: "add"; table: string; values: Record<string, Value> }
  | { do: "place"; faction: string; at: Cell | null; template?: string; like?: number }
  | { do: "adopt"; faction: string }
  | ({ do: "set"; values: Record<string, Value> } & Place)
  | ({ do: "mark"; key: string; area: string; erase: boolean } & Place)
  | ({ do: "remove" } & Place);

/** What the pointer and Enter do on the map. */
export interface Tool {
  hint: string;
  pick: (cell: Cell) => unknown;
  grab?: (cell: Cell) => Drag | null;
  hover?: (cell: Cell | null) => void;
}

export interface Panel {
  element: HTMLElement;
  draw: () => void;
  /** Its use of the map, while no other tool is in hand. */
  tool?: Tool;
  marks?: () => Marks;
  /** Open the form of a table, if it is one of this panel's. */
  reveal?: (place: Place) => boolean;
  /** What the keys do while it is open. */
  keys?: Record<string, () => unknown>;
}
