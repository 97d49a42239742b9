// The sentences of games/engine/step_text.py that the simple rules need. A number is
// `{ name, shown, need }`.

const WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"];

export const spell = (count) => WORDS[count] ?? String(count);
export const spellMines = (count) => (count === 1 ? "one mine" : `${spell(count)} mines`);

const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
const safe = (count) => (count === 1 ? "the circled cell is safe" : "the circled cells are safe");
const mined = (count) =>
  count === 1 ? "the crossed cell is a mine" : "the crossed cells are mines";

function itsMines({ need, shown }) {
  if (need < shown) return need === 1 ? "its last mine" : `its last ${spell(need)} mines`;
  return { 1: "its mine", 2: "both its mines" }[need] ?? "all its mines";
}

/** `other` is the place of a second lit number with the same digit, if there is one. */
export function nameOf([x, y], digit, other) {
  if (!other) return `the ${digit}`;
  const [across, down] = [other[0] - x, other[1] - y];
  if (Math.abs(across) >= Math.abs(down)) return `the ${across > 0 ? "left" : "right"} ${digit}`;
  return `the ${down > 0 ? "upper" : "lower"} ${digit}`;
}

export function oneNumberMines({ name, shown, need }) {
  const [count, last] = [spell(need), need < shown ? "last " : ""];
  const room =
    need === 1 ? `one cell for its ${last}mine` : `${count} cells for its ${last}${count} mines`;
  return sentence(`${name} has only ${room}, so ${mined(need)}`);
}

export function oneNumberSafe({ name, shown }, count) {
  const filled =
    shown === 0 ? "touches no mine" : `already has ${itsMines({ need: shown, shown })}`;
  return sentence(`${name} ${filled}, so ${safe(count)}`);
}

export const plainMines = (count) =>
  sentence(
    "each lit number touches only as many closed cells as it has mines," +
      ` so the ${spell(count)} crossed cells are mines`,
  );

export function knownMinesOff(numbers) {
  const needs = numbers.map(({ name, need }) => `${name} still needs ${spell(need)}`);
  return sentence(`take off the known mines: ${needs.join(" and ")}`);
}

export const pairMines = (giver, taker, count) =>
  sentence(
    `${giver.name} allows only ${spellMines(giver.need)} in the shaded cells and` +
      ` ${taker.name} needs ${spell(taker.need)}, so ${mined(count)}`,
  );

export const pairSafe = (giver, taker, count) =>
  sentence(
    `${giver.name} must have ${itsMines(giver)} in the shaded cells,` +
      ` which fills ${taker.name} too, so ${safe(count)}`,
  );

export const countSafe = (count) =>
  sentence(`the mine count leaves no mine to find, so ${safe(count)}`);
