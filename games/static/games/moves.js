// What each gesture means on each kind of cell. Mouse, touch and keys all come through here.

import { BEACON, CLOSED, canOpen, isNumber, isOpen } from "./rules.js";

/** Return the move, without its place, or null where the gesture does nothing. */
export function moveFor(gesture, cell, { mode, fresh, preferences }) {
  // With no mines laid there is nothing to mark, so any tap digs.
  if (fresh) return ["tap", "enter", "dig", "hold"].includes(gesture) ? { type: "open" } : null;
  const marking = mode === "beacon";
  switch (gesture) {
    case "chord":
      return { type: "chord" };
    case "mark":
      return mark(cell, preferences);
    case "enter":
      if (marking && !isOpen(cell)) return mark(cell, preferences);
      return { type: isNumber(cell) ? "chord" : "open" };
    case "dig":
      return { type: isNumber(cell) ? "chord" : "open" };
    case "hold":
      // Never a chord: a finger resting on a number has not asked for one.
      if (isOpen(cell)) return null;
      if (!marking) return mark(cell, preferences);
      return canOpen(cell) ? { type: "open" } : null;
    default:
      if (isNumber(cell)) return { type: preferences.chord_on_left ? "chord" : "open" };
      return marking && !isOpen(cell) ? mark(cell, preferences) : { type: "open" };
  }
}

function mark(cell, { question_marks }) {
  if (cell === CLOSED || isOpen(cell)) return { type: "mark", to: "beacon" };
  return { type: "mark", to: cell === BEACON && question_marks ? "question" : "none" };
}
