// How far the simple rules would have gone, in a game that is over and so has no secrets.

import { isOpen } from "../rules.js";
import { aroundOf, createLogic } from "./logic.js";

/** Whether opening only proven cells would have come to decide any of `cells`. */
export function wouldSettle(field, isMine, cells) {
  const around = aroundOf(field);
  const undecided = field.cells.map((symbol) => !isOpen(symbol));
  const logic = createLogic(around, undecided, {
    isClue: (index) => !undecided[index] && !isMine(index),
    need: (_, closed) => closed.filter(isMine).length,
  });
  for (const index of around.keys()) logic.notice(index);
  for (const _ of logic.steps());
  const left = [...around.keys()].filter((index) => undecided[index]);
  const countTells = left.every(isMine) || !left.some(isMine);
  return countTells || cells.some((index) => !undecided[index]);
}
