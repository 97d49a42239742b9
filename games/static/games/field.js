// What a board shows, as plain data: the server's cells with the unanswered moves laid over them.

import { BEACON, CLOSED, MINE, outcome, targets } from "./rules.js";

export const EXPLODED = "X";
export const WRONG = "W";

/** The `[x, y, cell]` of each cell that differs between two views, or from a closed field. */
export function differences(after, before) {
  const old = before?.split("\n");
  return after
    .split("\n")
    .flatMap((row, y) => [...row].map((cell, x) => [x, y, cell]))
    .filter(([x, y, cell]) => cell !== (old?.[y][x] ?? CLOSED));
}

/** Cells are numbered row by row; only the API and the protocol speak in (x, y). */
export class Field {
  // The numbers that were sent ahead. Only a move brings one into `cells`.
  #ahead = new Map();

  constructor({ width, height, mines = 0, minesLeft, view, owners = [], seat, end = null, ahead }) {
    this.width = width;
    this.height = height;
    this.mines = mines;
    this.minesLeftUnseen = minesLeft;
    this.seat = seat ?? 0;
    this.end = end;
    this.pending = [];
    this.owners = new Map(owners.map(([x, y, owner]) => [this.index(x, y), owner]));
    this.#learn(ahead);
    this.load(view);
  }

  load(view) {
    if (view) this.minesLeftUnseen = undefined;
    this.known = view
      ? [...view.replaceAll("\n", "")]
      : Array(this.width * this.height).fill(CLOSED);
    this.settle();
  }

  index(x, y) {
    return y * this.width + x;
  }

  place(index) {
    return { x: index % this.width, y: Math.floor(index / this.width) };
  }

  get minesLeft() {
    if (this.end?.status === "won") return 0;
    const beacons = this.cells.filter((cell) => cell === BEACON || cell === WRONG).length;
    return this.minesLeftUnseen ?? this.mines - beacons;
  }

  apply({ view, cells = [], seat, end, ahead }) {
    this.#learn(ahead);
    if (view) this.load(view);
    for (const [x, y, cell] of cells) {
      this.known[this.index(x, y)] = cell;
      if (cell === BEACON) this.owners.set(this.index(x, y), seat ?? 0);
    }
    if (end) this.end = end;
    this.settle();
  }

  expect(moves) {
    this.pending = moves;
    this.settle();
  }

  ownerOf(index) {
    return this.known[index] === BEACON ? (this.owners.get(index) ?? 0) : this.seat;
  }

  #learn(ahead = []) {
    for (const [x, y, cell] of ahead) this.#ahead.set(this.index(x, y), cell);
  }

  /**
   * Derive `cells`; `sunk`, the cells whose number is still on its way; and `foreseen`, the
   * change that each unanswered move is shown to have made.
   */
  settle() {
    this.cells = this.known.slice();
    this.sunk = new Set();
    this.foreseen = [];
    if (this.end) this.#layEnd(this.end);
    else for (const move of this.pending) if (move.x !== undefined) this.#layMove(move);
  }

  #layMove(move) {
    // An open that waits may be a mine, and then no later one will have happened.
    const under = (index) => (this.sunk.size > 0 ? undefined : this.#ahead.get(index));
    const changes = outcome(this, move, under);
    if (!changes) for (const index of targets(this, move)) this.sunk.add(index);
    const cells = [];
    for (const [index, cell] of changes ?? []) {
      if (this.sunk.has(index)) continue;
      this.cells[index] = cell;
      const { x, y } = this.place(index);
      cells.push([x, y, cell]);
    }
    if (cells.length > 0) this.foreseen.push({ ...move, kind: move.type, cells });
  }

  #layEnd({ status, mines, wrong, exploded }) {
    for (const [x, y] of mines ?? []) {
      const index = this.index(x, y);
      if (this.cells[index] !== BEACON) this.cells[index] = status === "won" ? BEACON : MINE;
    }
    for (const [x, y] of wrong ?? []) this.cells[this.index(x, y)] = WRONG;
    for (const [x, y] of exploded ?? []) this.cells[this.index(x, y)] = EXPLODED;
  }
}
