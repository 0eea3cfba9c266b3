/** @import { Battle } from "./battle.js" */
import { recall } from "../parts/memory.js";
import { turnName } from "./battle.js";

/** @type {AudioContext | undefined} */
let speaker;

/** Two soft notes. A browser allows them only once the user has touched the page. */
export function ringBell() {
  if (recall("silent") || !navigator.userActivation?.hasBeenActive) return;
  speaker ??= new AudioContext();
  for (const [place, frequency] of [660, 880].entries()) {
    const start = speaker.currentTime + place * 0.16;
    const note = new OscillatorNode(speaker, { frequency });
    const fade = new GainNode(speaker);
    fade.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.7);
    note.connect(fade).connect(speaker.destination);
    note.start(start);
    note.stop(start + 0.7);
  }
}

/**
 * The tab's title, which says from another tab whether this one wants anything.
 * @param {Battle} battle
 */
export function titleOfTab({ known, connected, ordering, moment }) {
  const wanted = ordering && known.desk?.sealed === null;
  const turn = known.status.result ? "Over" : turnName(moment.turn);
  const state = connected ? (wanted ? `● ${turn}: your orders` : turn) : "Connection lost";
  return `${state} · ${known.about.name}`;
}
