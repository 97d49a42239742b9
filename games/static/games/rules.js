// The rules of games/engine/game.py, for the cells sent ahead and for offline games.
// A field is `{ width, height, cells }`: a symbol of the protocol's view for each cell, row by row.

export const CLOSED = "#";
export const BEACON = "F";
export const QUESTION = "?";
export const MINE = "*";

const MARKS = { beacon: BEACON, question: QUESTION, none: CLOSED };

export const isOpen = (cell) => cell >= "0" && cell <= "8";
export const isNumber = (cell) => cell >= "1" && cell <= "8";
export const canOpen = (cell) => cell === CLOSED || cell === QUESTION;

export const placeOf = ({ width }, index) => [index % width, Math.floor(index / width)];

export function neighbours({ width, height }, index) {
  const [x, y] = placeOf({ width }, index);
  const found = [];
  for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
    for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++) {
      if (column !== x || row !== y) found.push(row * width + column);
    }
  }
  return found;
}

export const closedAround = (field, index) =>
  neighbours(field, index).filter((other) => canOpen(field.cells[other]));

export const beaconsAround = (field, index) =>
  neighbours(field, index).filter((other) => field.cells[other] === BEACON).length;

export const canChord = (field, index) =>
  isOpen(field.cells[index]) && beaconsAround(field, index) === Number(field.cells[index]);

/** The cells that an open or a chord digs, before any cascade. */
export function targets(field, { type, x, y }) {
  const index = y * field.width + x;
  if (type === "chord") return canChord(field, index) ? closedAround(field, index) : [];
  return canOpen(field.cells[index]) ? [index] : [];
}

/**
 * Work out an `open`, a `chord` or a `mark`, without making it. `under(index)` is a closed cell's
 * digit, `MINE`, or undefined if that is not known.
 *
 * Returns a Map from each cell that changes to its new symbol, a cascade from its start outwards.
 * A mine that goes off maps to `MINE`. Returns null if the move needs a cell that is not known.
 */
export function outcome(field, move, under) {
  if (move.type === "mark") {
    const index = move.y * field.width + move.x;
    const [cell, mark] = [field.cells[index], MARKS[move.to]];
    return new Map(isOpen(cell) || cell === mark ? [] : [[index, mark]]);
  }
  const changes = new Map(targets(field, move).map((index) => [index, under(index)]));
  // A Map's loop also visits what is added on the way.
  for (const [index, cell] of changes) {
    if (cell === undefined) return null;
    if (cell === "0")
      for (const other of closedAround(field, index)) changes.set(other, under(other));
  }
  return changes;
}
