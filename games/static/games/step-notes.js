// What one step of a proof puts on the board, and its words for a board that is turned or unseen.

// An upright board is turned a quarter clockwise.
const TURNED = {
  left: "upper",
  right: "lower",
  upper: "right",
  lower: "left",
  top: "right",
  bottom: "left",
};
// Only before a digit, as in "the left 1": "two mines are left" names no place.
const PLACE = /\b(left|right|upper|lower|top|bottom)(?= \d)/g;
// A longer list is no use to the ear. The cells' own names still say it.
const MOST_PLACES = 8;

/** A step's text names places as the game has them. Say them as an upright board shows them. */
export const turnWords = (text) => text.replace(PLACE, (place) => TURNED[place]);

const needing = (count) => `needs ${count || "no"} more mine${count === 1 ? "" : "s"}`;

/** The argument of `board.highlight` for step `at`, with what the steps before it found. */
export function highlightsOf({ cell, steps, opened = [] }, at) {
  const step = steps[at];
  const notes = new Map();
  function note([x, y], kind, words, data = {}) {
    const [, , before] = notes.get(`${x} ${y}`) ?? [];
    const kinds = [before?.data.step, kind].filter(Boolean).join(" ");
    notes.set(`${x} ${y}`, [
      x,
      y,
      { data: { ...data, step: kinds }, words: before ? `${before.words}, ${words}` : words },
    ]);
  }

  const [mines, safe] = ["mines", "safe"].map((kind) => {
    const earlier = steps.slice(0, at).flatMap((each) => each[kind]);
    const found = kind === "mines" ? "proven mine" : "proven safe";
    for (const place of earlier) note(place, "earlier", `${found} in an earlier step`);
    const shape = kind === "mines" ? "crossed" : "circled";
    for (const place of step[kind]) note(place, "found", `${shape}, ${found}`);
    return [...earlier, ...step[kind]];
  });
  if (cell && !notes.has(cell.join(" "))) {
    note(cell, "goal", "the cell to prove safe");
    safe.push(cell);
  }
  for (const place of step.shared) note(place, "shared", "shaded");
  // A step that settles no cell only bounds its shaded ones, and the next ones build on that.
  const settles = (each, n) => n < at && each.mines.length + each.safe.length > 0;
  const bounds = steps.slice(steps.findLastIndex(settles) + 1, at);
  const isNew = (place) => !notes.get(place.join(" "))?.[2].data.step.includes("shared");
  for (const place of bounds.flatMap((each) => each.shared)) {
    if (isNew(place)) note(place, "shared-before", "shaded before");
  }
  for (const place of opened) note(place, "opened", "closed before the hint");
  const needs = new Map(step.needs.map(([x, y, count]) => [`${x} ${y}`, count]));
  for (const place of step.numbers) {
    const count = needs.get(place.join(" "));
    if (count === undefined) note(place, "lit", "lit");
    else note(place, "lit", `lit, ${needing(count)}`, { needs: count });
  }
  return { numbers: step.numbers, mines, safe, details: [...notes.values()] };
}

/** Where the step's cells are, for a screen reader. `slotAt(x, y)` is the board's slot. */
export function placesOf({ numbers, needs, shared, mines, safe }, slotAt) {
  function list(title, cells, name = (place) => slotAt(...place).where) {
    const more = cells.length - MOST_PLACES;
    const names = [...cells.slice(0, MOST_PLACES).map(name), more > 0 && `and ${more} more`];
    return cells.length > 0 ? ` ${title}: ${names.filter(Boolean).join("; ")}.` : "";
  }
  function nameNumber([x, y]) {
    const { cell, where } = slotAt(x, y);
    const count = needs.find((need) => need[0] === x && need[1] === y)?.[2];
    return `the ${cell} at ${where}${count === undefined ? "" : `, which ${needing(count)}`}`;
  }
  return (
    list("Lit", numbers, nameNumber) +
    list("Shaded", shared) +
    list("Crossed", mines) +
    list("Circled", safe)
  );
}

/** The cells that a hint opened beside its proof's numbers, which the proof still counts as closed. */
export function openedBeside({ cells, steps = [] }) {
  const numbers = steps.flatMap((step) => step.numbers);
  const isBeside = ([x, y]) => numbers.some(([a, b]) => Math.abs(a - x) < 2 && Math.abs(b - y) < 2);
  return cells.filter(isBeside);
}
