// What is written over the cells: highlights, mine odds and partners' cursors.

import { WRONG } from "./field.js";
import { BEACON, QUESTION } from "./rules.js";
import { loadStyle, make } from "./surface.js";

const RESTING_MS = 20_000;
const MARKS = [BEACON, QUESTION, WRONG];
const HIGHLIGHTS = {
  numbers: "part of the proof",
  mines: "proven mine",
  safe: "proven safe",
  wrong: "the mistake",
};

export const loadNoteStyle = () => loadStyle(new URL("./notes.css", import.meta.url));

/** Only a certainty may read 0 or 100. */
function percent(chance) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? 0 : 100;
  return Math.min(Math.max(Math.round(chance * 100), 1), 99);
}

export class Notes {
  #highlights = new Map();
  #details = new Map();
  #odds = new Map();
  #partners = new Map();
  #written = [];
  #stale = false;

  /** `groups.details` is the stepper's: `[x, y, {data, words}]` for each cell of a step. */
  highlight(field, groups) {
    this.#stale ||= Boolean(groups) || this.#written.length > 0;
    this.#details = new Map(groups?.details?.map(([x, y, note]) => [field.index(x, y), note]));
    this.#highlights.clear();
    for (const kind of Object.keys(HIGHLIGHTS)) {
      for (const [x, y] of groups?.[kind] ?? []) this.#highlights.set(field.index(x, y), kind);
    }
  }

  setOdds(field, odds) {
    this.#stale = true;
    this.#odds = new Map(odds?.map(([x, y, chance]) => [field.index(x, y), percent(chance)]));
  }

  setPartner(seat, index, name) {
    this.#partners.get(seat)?.element.remove();
    this.#partners.delete(seat);
    if (index === null) return;
    const element = make("div", "board-partner", { "data-seat": seat, "data-name": name ?? "" });
    element.style.setProperty("--seat", `var(--seat-${seat})`);
    // A partner who has left sends no farewell, so a cursor that rests fades away.
    element.animate({ opacity: [1, 0] }, { delay: RESTING_MS, duration: 600, fill: "forwards" });
    this.#partners.set(seat, { element, index });
  }

  clearPartners() {
    for (const seat of this.#partners.keys()) this.setPartner(seat, null);
  }

  /** The same notes in words, for a cell's accessible name. */
  spoken(index) {
    const words = this.#details.get(index)?.words ?? HIGHLIGHTS[this.#highlights.get(index)];
    const odds = this.#odds.has(index) ? `, ${this.#odds.get(index)}% mine` : "";
    return words ? `, ${words}${odds}` : odds;
  }

  write(surface) {
    for (const { element, index } of this.#partners.values()) surface.pin(element, index);
    if (this.#stale || this.slots !== surface.slots) this.#rewrite(surface);
    // A style that read `data-state` would restyle every cell of a cascade.
    for (const index of this.#odds.keys()) {
      const { element, cell } = this.slots[index];
      element.toggleAttribute("data-marked", MARKS.includes(cell));
    }
  }

  #rewrite(surface) {
    this.#stale = false;
    this.slots = surface.slots;
    for (const element of this.#written.splice(0)) {
      for (const name of ["highlight", "odds", "step", "needs"]) delete element.dataset[name];
    }
    surface.box.parentNode.classList.toggle("highlighted", this.#highlights.size > 0);
    for (const [index, { data }] of this.#details) Object.assign(this.#take(index).dataset, data);
    for (const [index, kind] of this.#highlights) this.#take(index).dataset.highlight = kind;
    for (const [index, odds] of this.#odds) {
      const element = this.#take(index);
      element.dataset.odds = odds;
      element.style.setProperty("--odds", odds);
    }
    if (this.#written.length > 0) loadNoteStyle().catch(() => {});
  }

  #take(index) {
    const { element } = this.slots[index];
    this.#written.push(element);
    return element;
  }
}
