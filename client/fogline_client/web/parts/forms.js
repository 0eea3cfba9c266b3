/** @import { Attributes, Child } from "./dom.js" */
import { button, fill, html } from "./dom.js";

/** Input that cannot be taken. Its message is a sentence for the user; any other error is a fault of ours. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} code
   */
  constructor(message, code = "refused") {
    super(message);
    this.code = code;
  }
}

/**
 * Do something for the user, and put a refusal before them. Says whether it was done.
 * @param {() => unknown} act
 * @param {(message: string) => void} tell
 */
export async function attempt(act, tell = (message) => toast(message, "bad")) {
  try {
    await act();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message);
    return false;
  }
}

/**
 * A message that goes away by itself, once there has been time to read it.
 * @param {string} message
 * @param {"good" | "bad"} kind
 */
export function toast(message, kind = "good") {
  document.querySelector(".toast")?.remove();
  const note = html("p", { class: `toast prose ${kind}`, role: "alert" }, message);
  note.onclick = () => note.remove();
  (document.querySelector("dialog[open]") ?? document.body).append(note);
  setTimeout(() => note.remove(), 3000 + 60 * message.length);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  const tick = control instanceof HTMLInputElement && control.type === "checkbox";
  return tick
    ? html("label", { class: "field tick" }, control, label)
    : html("label", { class: "field" }, html("small", {}, label), control);
}

/** @param {Attributes} [attributes] */
export function input(attributes = {}) {
  return html("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string | null} [chosen]
 * @param {Attributes} [attributes]
 */
export function select(choices, chosen = null, attributes = {}) {
  const options = choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label));
  return html("select", attributes, options);
}

/**
 * A form that stays on the page.
 * @param {() => unknown} onSubmit
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function form(onSubmit, attributes, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return html("form", { ...attributes, onsubmit }, ...children);
}

/**
 * Open a dialog. With `confirm` it asks for something, and a refusal leaves it open with all that was entered.
 * @param {string} title
 * @param {Child[]} body
 * @param {{ label: string, act: () => unknown }} [confirm]
 */
export function openDialog(title, body, confirm) {
  const dialog = html("dialog", { "aria-label": title });
  const fault = html("p", { class: "bad prose", role: "alert" });
  const submit = html("button", { class: "primary" }, confirm?.label ?? "Close");
  const onSubmit = async () => {
    submit.disabled = true;
    if (!confirm || (await attempt(confirm.act, (message) => fill(fault, message)))) dialog.close();
    submit.disabled = false;
  };
  const buttons = html("div", { class: "buttons end" }, confirm && button("Cancel", () => dialog.close()), submit);
  dialog.append(form(onSubmit, { class: "stack" }, html("h2", {}, title), body, fault, buttons));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * A part of a panel under a heading.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function section(title, ...children) {
  return html("section", { class: "stack" }, html("h3", {}, title), ...children);
}
