// The simple rules: one number, or two that share cells. Offline boards and hints both use them,
// so a hint can always prove a cell of a no-guess board.

import { neighbours } from "../rules.js";

/** Each cell's neighbours. */
export const aroundOf = (size) =>
  Array.from({ length: size.width * size.height }, (_, index) => neighbours(size, index));

/**
 * Reason about the cells that are set in `undecided`, which it clears as it decides them.
 * `isClue(index)` says whether a cell's number may be read, and `need(index, cells)` how many of
 * its mines lie in `cells`, its undecided neighbours.
 */
export function createLogic(around, undecided, { isClue, need }) {
  const [toRead, toCompare] = [new Set(), new Set()];
  let reads = 0;

  function read(index) {
    reads++;
    const cells = around[index].filter((cell) => undecided[cell]);
    return { index, cells, need: need(index, cells) };
  }

  function alone({ index, cells, need }) {
    if (need === 0) return { numbers: [index], mines: [], safe: cells };
    return need === cells.length ? { numbers: [index], mines: cells, safe: [] } : null;
  }

  /** If `far` needs every cell away from `near`, the cells that they share fill `near`. */
  function together(far, near) {
    if (far.need < near.need) return null;
    const mines = far.cells.filter((cell) => !near.cells.includes(cell));
    if (mines.length !== far.need - near.need) return null;
    const safe = near.cells.filter((cell) => !far.cells.includes(cell));
    return mines.length + safe.length ? { numbers: [far.index, near.index], mines, safe } : null;
  }

  function compare(clue) {
    const partners = [clue.index];
    for (const cell of clue.cells) {
      for (const index of around[cell]) {
        if (!isClue(index) || partners.includes(index)) continue;
        partners.push(index);
        const other = read(index);
        const step = together(clue, other) ?? together(other, clue);
        if (step) return step;
      }
    }
    return null;
  }

  /** Have the numbers on and around a cell read again. */
  function notice(cell) {
    if (isClue(cell)) toRead.add(cell);
    for (const index of around[cell]) if (isClue(index)) toRead.add(index);
  }

  function decide(step) {
    const cells = [...step.mines, ...step.safe];
    for (const cell of cells) undecided[cell] = 0;
    for (const cell of cells) notice(cell);
    return step;
  }

  /** Yield each `{ numbers, mines, safe }` that follows. Two are compared only when one gives nothing. */
  function* steps() {
    while (toRead.size || toCompare.size) {
      for (const index of toRead) {
        toRead.delete(index);
        toCompare.delete(index);
        const clue = isClue(index) && read(index);
        if (!clue?.cells?.length) continue;
        const step = alone(clue);
        if (step) yield decide(step);
        else toCompare.add(index);
      }
      for (const index of toCompare) {
        const step = isClue(index) && compare(read(index));
        if (step) {
          yield decide(step);
          break;
        }
        toCompare.delete(index);
      }
    }
  }

  return { notice, steps, reads: () => reads };
}
