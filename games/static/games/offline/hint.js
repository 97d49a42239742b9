// Hints with no server, by the simple rules. They are chosen as in games/engine/hints.py.

import { BEACON, isOpen, placeOf } from "../rules.js";
import { placesOf, stepsOf } from "./hint-steps.js";
import { explain, explainCount } from "./hint-text.js";
import { aroundOf, createLogic } from "./logic.js";

const SHORTENED = 12;
// The simple rules cannot tell that no harder deduction exists, so `guess` is never true.
const UNPROVEN =
  "Offline hints use only the simple rules, and those prove no cell safe here, so there may be a" +
  " deduction that the hint missed. It opened a safe cell.";
const LIFTED = " Your beacon there was wrong, so it has been lifted.";

/**
 * The `hint` of a protocol `change`, for a running game on `{ width, height, mines, cells }`.
 * `isMine(index)` is asked only when nothing can be proven. The caller lifts any beacon from
 * `cell`, and opens it. `lessons` has the address of each technique's lesson.
 */
export function hint(field, isMine, lessons = {}) {
  const { cells } = field;
  const around = aroundOf(field);
  const proof = simplestProof(field, around);
  const cell = proof?.cell ?? helpfulCell(field, around, isMine);
  const lifts_beacon = cells[cell] === BEACON;
  return {
    cell: placeOf(field, cell),
    numbers: placesOf(field, proof?.numbers),
    mines: placesOf(field, proof?.mines),
    pattern: proof?.pattern ?? null,
    guess: false,
    lifts_beacon,
    text: (proof?.text ?? UNPROVEN) + (lifts_beacon ? LIFTED : ""),
    steps: proof ? stepsOf(field, around, proof) : [],
    lesson: (proof && lessons[techniqueOf(field, around, proof)]) ?? null,
  };
}

/** A value of `Technique`, by the rule of games/engine/patterns.py. */
function techniqueOf({ cells }, around, { pattern, numbers, deductions }) {
  if (pattern) return pattern.replace(" ", "-");
  if (deductions.every((step) => step.numbers.length === 1)) return "one-number";
  const hasRoom = (at) => around[at].filter((cell) => !isOpen(cells[cell])).length > cells[at];
  return numbers.filter(hasRoom).length === 2 ? "pair" : "chain";
}

/** What these numbers alone decide: `safe` and `mines` map each cell to the step that did. */
function deduce({ cells }, around, numbers) {
  const clues = new Set(numbers);
  const [safe, mines] = [new Map(), new Map()];
  const undecided = new Uint8Array(cells.length);
  for (const index of numbers) {
    for (const cell of around[index]) undecided[cell] = !isOpen(cells[cell]);
  }
  const logic = createLogic(around, undecided, {
    isClue: (index) => clues.has(index),
    need: (index) => cells[index] - around[index].filter((cell) => mines.has(cell)).length,
  });
  for (const index of numbers) logic.notice(index);
  for (const found of logic.steps()) {
    const known = found.numbers.flatMap((index) => around[index]);
    const earlier = new Set(known.flatMap((cell) => mines.get(cell) ?? safe.get(cell) ?? []));
    const effort = [...earlier].reduce((sum, step) => sum + step.effort, found.numbers.length);
    const step = { ...found, earlier, effort, order: safe.size + mines.size };
    for (const cell of found.safe) safe.set(cell, step);
    for (const cell of found.mines) mines.set(cell, step);
  }
  return { safe, mines };
}

/** These steps and those that they rest on. */
function stepsBehind(steps) {
  const all = new Set(steps);
  for (const step of all) for (const earlier of step.earlier) all.add(earlier);
  return [...all];
}

const inOrder = (steps) => stepsBehind(steps).sort((a, b) => a.order - b.order);
const numbersBehind = (steps) => [...new Set(stepsBehind(steps).flatMap((step) => step.numbers))];

/** Beacons are never trusted, and a cell with one is taken only if no other can be proven. */
function simplestProof(field, around) {
  const { cells } = field;
  const isClosed = (cell) => !isOpen(cells[cell]);
  const clues = [...cells.keys()].filter((cell) => !isClosed(cell) && around[cell].some(isClosed));
  const { safe, mines } = deduce(field, around, clues);
  const rest = [...cells.keys()].filter((cell) => isClosed(cell) && !mines.has(cell));
  const provable = mines.size === field.mines ? rest : [...safe.keys()];
  const unmarked = provable.filter((cell) => cells[cell] !== BEACON);
  const choices = unmarked.length ? unmarked : provable;
  if (!choices.length) return null;

  const [best] = choices
    .filter((cell) => safe.has(cell))
    .sort((a, b) => safe.get(a).effort - safe.get(b).effort)
    .slice(0, SHORTENED)
    .map((cell) => ({ cell, numbers: shorten(field, around, cell, safe.get(cell)) }))
    .sort((a, b) => a.numbers.length - b.numbers.length);
  if (best) {
    const own = deduce(field, around, best.numbers);
    const deductions = inOrder([own.safe.get(best.cell)]);
    const words = explain(field, best.cell, best.numbers);
    return { ...best, mines: [...own.mines.keys()], deductions, ...words };
  }
  const numbers = numbersBehind(mines.values());
  const counted = { cell: choices[0], numbers, mines: [...mines.keys()], withCount: true };
  return { ...counted, deductions: inOrder(mines.values()), ...explainCount(field, numbers) };
}

/** The numbers behind a step, less those that `cell` can be proven without. */
function shorten(field, around, cell, step) {
  let kept = numbersBehind([step]);
  for (const number of [...kept]) {
    const others = kept.filter((other) => other !== number);
    const shorter = others.length < kept.length && deduce(field, around, others).safe.get(cell);
    if (shorter) kept = numbersBehind([shorter]);
  }
  return kept;
}

/** A truly safe cell, without a beacon and beside the open area if there is one. */
function helpfulCell({ cells }, around, isMine) {
  const isInland = (cell) => !around[cell].some((other) => isOpen(cells[other]));
  const rank = (cell) => 2 * (cells[cell] === BEACON) + isInland(cell);
  const closed = [...cells.keys()].filter((cell) => !isOpen(cells[cell]) && !isMine(cell));
  return closed.reduce((best, cell) => (rank(cell) < rank(best) ? cell : best));
}
