// What a board shows, as plain data: the server's cells with the unanswered moves laid over them.

export const CLOSED = "#";
export const BEACON = "F";
export const QUESTION = "?";
export const MINE = "*";
export const EXPLODED = "X";
export const WRONG = "W";

const MARKS = { beacon: BEACON, question: QUESTION, none: CLOSED };

export const isOpen = (cell) => cell >= "0" && cell <= "8";
export const isNumber = (cell) => cell >= "1" && cell <= "8";
export const canOpen = (cell) => cell === CLOSED || cell === QUESTION;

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
  constructor({ width, height, mines = 0, minesLeft, view, owners = [], seat, end = null }) {
    this.width = width;
    this.height = height;
    this.mines = mines;
    this.minesLeftUnseen = minesLeft;
    this.seat = seat ?? 0;
    this.end = end;
    this.pending = [];
    this.owners = new Map(owners.map(([x, y, owner]) => [this.index(x, y), owner]));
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

  neighbours(index) {
    const { x, y } = this.place(index);
    const found = [];
    for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, this.height - 1); row++) {
      for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, this.width - 1); column++) {
        if (column !== x || row !== y) found.push(this.index(column, row));
      }
    }
    return found;
  }

  closedAround(index) {
    return this.neighbours(index).filter((other) => canOpen(this.cells[other]));
  }

  beaconsAround(index) {
    return this.neighbours(index).filter((other) => this.cells[other] === BEACON).length;
  }

  canChord(index) {
    return isNumber(this.cells[index]) && this.beaconsAround(index) === Number(this.cells[index]);
  }

  get minesLeft() {
    if (this.end?.status === "won") return 0;
    const beacons = this.cells.filter((cell) => cell === BEACON || cell === WRONG).length;
    return this.minesLeftUnseen ?? this.mines - beacons;
  }

  apply({ view, cells = [], seat, end }) {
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

  /** Derive `cells`, and `sunk`: the cells whose number is still on its way. */
  settle() {
    this.cells = this.known.slice();
    this.sunk = new Set();
    if (this.end) this.#layEnd(this.end);
    else for (const move of this.pending) this.#layMove(move);
  }

  #layMove({ type, x, y, to }) {
    if (x === undefined) return;
    const index = this.index(x, y);
    if (type === "chord") {
      if (this.canChord(index)) for (const other of this.closedAround(index)) this.sunk.add(other);
    } else if (type === "mark") {
      if (!isOpen(this.cells[index]) && !this.sunk.has(index)) this.cells[index] = MARKS[to];
    } else if (canOpen(this.cells[index])) {
      this.sunk.add(index);
    }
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
