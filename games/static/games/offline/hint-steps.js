// Takes a proof by the simple rules apart into steps, as games/engine/steps.py does the solver's.

import { isOpen, placeOf } from "../rules.js";
import * as say from "./step-text.js";

export const placesOf = (field, indices = []) =>
  indices.map((index) => placeOf(field, index)).sort(([a, b], [c, d]) => a - c || b - d);

/** Writes steps, and remembers what they have made certain. */
function createWriter(field, around) {
  const [mines, safe, met] = [new Set(), new Set(), new Set()];
  const steps = [];
  const isUnknown = (cell) => !isOpen(field.cells[cell]) && !mines.has(cell) && !safe.has(cell);
  const cellsOf = (index) => around[index].filter(isUnknown);
  const shown = (index) => Number(field.cells[index]);
  const need = (index) => shown(index) - around[index].filter((cell) => mines.has(cell)).length;

  function numberOf(index, lit) {
    const alike = lit.find((other) => other !== index && shown(other) === shown(index));
    const other = alike === undefined ? null : placeOf(field, alike);
    const name = say.nameOf(placeOf(field, index), shown(index), other);
    return { name, shown: shown(index), need: need(index) };
  }

  function write(text, lit, { named = lit, ...found } = {}) {
    const needs = named.toSorted((a, b) => a - b).map((at) => [...placeOf(field, at), need(at)]);
    const [numbers, shared] = [placesOf(field, lit), placesOf(field, found.shared)];
    const certain = { mines: placesOf(field, found.mines), safe: placesOf(field, found.safe) };
    steps.push({ numbers, shared, needs, ...certain, text });
    for (const index of named) met.add(index);
    for (const cell of found.mines ?? []) mines.add(cell);
    for (const cell of found.safe ?? []) safe.add(cell);
  }

  function alone(index) {
    const [cells, number] = [cellsOf(index), numberOf(index, [])];
    if (cells.length === 0) return;
    if (number.need > 0) write(say.oneNumberMines(number), [index], { mines: cells });
    else write(say.oneNumberSafe(number, cells.length), [index], { safe: cells });
  }

  function takeOffKnownMines(pair) {
    const lit = pair.filter((at) => !met.has(at) && need(at) < shown(at)).sort((a, b) => a - b);
    if (lit.length > 0) write(say.knownMinesOff(lit.map((at) => numberOf(at, lit))), lit);
  }

  /** `far` needs every cell away from `near`, so the cells that they share fill `near`. */
  function together([far, near], wanted) {
    const lit = [far, near];
    const shared = cellsOf(far).filter((cell) => around[near].includes(cell));
    const [away, spare] = lit.map((at) => cellsOf(at).filter((cell) => !shared.includes(cell)));
    const named = (...indices) => indices.map((index) => numberOf(index, lit));
    takeOffKnownMines(lit);
    if (away.length > 0) {
      write(say.pairMines(...named(near, far), away.length), lit, { shared, mines: away });
    }
    if (spare.some(wanted)) {
      write(say.pairSafe(...named(far, near), spare.length), lit, { shared, safe: spare });
    }
  }

  /** A player counts from the mines that are plain, so those take one step. */
  function plainMines(numbers) {
    const lit = numbers.filter((index) => need(index) > 0 && need(index) === cellsOf(index).length);
    const found = [...new Set(lit.flatMap(cellsOf))];
    if (found.length > 1 && lit.length > 1) {
      write(say.plainMines(found.length), lit, { named: [], mines: found });
    }
  }

  function count() {
    const rest = [...field.cells.keys()].filter(isUnknown);
    write(say.countSafe(rest.length), [], { safe: rest });
  }

  return { steps, isUnknown, alone, together, plainMines, count };
}

/**
 * The `steps` of a protocol hint. `deductions` are those that the proof rests on, in the order in
 * which logic.js made them. With `withCount` they find every mine, and the count does the rest.
 */
export function stepsOf(field, around, { cell, numbers, deductions, withCount }) {
  const writer = createWriter(field, around);
  if (withCount) writer.plainMines(numbers);
  deductions.forEach((deduction, at) => {
    const later = deductions.slice(at + 1);
    const isRead = (other) => (index) => around[index].includes(other);
    const wanted = (other) =>
      other === cell || later.some((each) => each.numbers.some(isRead(other)));
    if (![...deduction.mines, ...deduction.safe].some(writer.isUnknown)) return;
    if (deduction.numbers.length === 1) writer.alone(deduction.numbers[0]);
    else writer.together(deduction.numbers, wanted);
  });
  if (withCount) writer.count();
  return writer.steps;
}
