// A record's log folded over its mines, as games/engine/log.py does it. saved.js describes a record.

import { BEACON, CLOSED, isOpen, MINE, neighbours, outcome } from "../rules.js";

export const Kind = {
  open: 1,
  chord: 2,
  beacon: 3,
  question: 4,
  none: 5,
  hint: 6,
  pause: 7,
  hidden: 8,
  away: 9,
  resume: 10,
  resign: 11,
};
const NAMES = Object.fromEntries(Object.entries(Kind).map(([name, kind]) => [kind, name]));
const MARKS = ["beacon", "question", "none"];
const STOPS = ["pause", "hidden", "away"];

export class Playthrough {
  number = 0;
  at = 0;
  stopped = null;
  status = "playing";
  hints = 0;
  clicks = 0;
  exploded = [];
  everFlagged = false;
  #runningMs = 0;
  #under;

  constructor({ width, height, mines, entries }) {
    const cells = Array(width * height).fill(CLOSED);
    this.field = { width, height, mines: mines.length, cells };
    const laid = new Set(mines.map(([x, y]) => y * width + x));
    const count = (index) => neighbours(this.field, index).filter((i) => laid.has(i)).length;
    this.#under = cells.map((_, index) => (laid.has(index) ? MINE : String(count(index))));
    for (const entry of entries) this.apply(entry);
  }

  get over() {
    return this.status !== "playing";
  }

  get beacons() {
    const { cells } = this.field;
    return [...cells.keys()].filter((index) => cells[index] === BEACON);
  }

  isMine = (index) => this.#under[index] === MINE;

  /** Read the clock, which leaves stopped time out, at `at` or else at the last entry. */
  timeMs(at = 0) {
    if (this.stopped || this.over) return this.#runningMs;
    return this.#runningMs + Math.max(0, at - this.at);
  }

  /** Fold in the next entry. Return its protocol `kind`, and the `cells` that it changed, by index. */
  apply([number, x, y, at]) {
    const name = NAMES[number];
    this.#runningMs = this.timeMs(at);
    this.at = Math.max(this.at, at);
    this.number += 1;
    if (STOPS.includes(name)) {
      this.stopped = name;
      return { kind: "stop", cells: [] };
    }
    if (name === "resign") this.status = "abandoned";
    else this.stopped = null;
    if (name === "resign" || name === "resume") return { kind: name, cells: [] };
    if (name === "hint") {
      this.hints += 1;
      this.#move({ type: "mark", to: "none", x, y });
      return { kind: name, cells: this.#move({ type: "open", x, y }) };
    }
    this.clicks += 1;
    const move = MARKS.includes(name) ? { type: "mark", to: name } : { type: name };
    return { kind: move.type, cells: this.#move({ ...move, x, y }) };
  }

  #move(move) {
    const { cells, mines } = this.field;
    const changes = outcome(this.field, move, (index) => this.#under[index]);
    for (const [index, cell] of changes) {
      if (cell === MINE) this.exploded.push(index);
      else cells[index] = cell;
      this.everFlagged ||= cell === BEACON;
    }
    if (this.exploded.length > 0) this.status = "lost";
    else if (cells.filter(isOpen).length === cells.length - mines) this.status = "won";
    return [...changes.keys()];
  }

  /** The board's 3BV, and the part of it that is done. An opening counts once all its zeros show. */
  threeBv() {
    const closed = { ...this.field, cells: this.#under.map(() => CLOSED) };
    const { width, cells } = this.field;
    const withZeros = (wanted) =>
      [...cells.keys()].filter((i) => !this.isMine(i) && (this.#under[i] === "0") === wanted);
    let [total, solved] = [0, 0];
    for (const start of [...withZeros(true), ...withZeros(false)]) {
      const move = { type: "open", x: start % width, y: Math.floor(start / width) };
      const reached = [...outcome(closed, move, (index) => this.#under[index])];
      if (reached.length === 0) continue;
      for (const [index, cell] of reached) closed.cells[index] = cell;
      const needed = reached.filter(([index, cell]) => index === start || cell === "0");
      total += 1;
      if (needed.every(([index]) => isOpen(cells[index]))) solved += 1;
    }
    return { total, solved };
  }
}
