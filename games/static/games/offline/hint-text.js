// The name of a deduction and the sentences that explain it, as in games/engine/patterns.py.

import { isOpen, neighbours } from "../rules.js";
import { spell, spellMines } from "./step-text.js";

const TANGLED =
  "A mine in this cell would leave no way to give every highlighted number its mines, so it is safe.";
const REDUCED = "What they still need leaves no mine for this cell, so it is safe.";
const ONE_TWO_ONE =
  "Each 1 allows the 2 only one mine on its side, so the 2's mines lie apart, one beside each 1," +
  " and this cell is safe.";
const ONE_TWO_TWO_ONE =
  "The 1 next to the highlighted 2 allows it only one mine, so its other mine lies beside the far" +
  " 1. That fills the far 1, so this cell is safe.";

const allOf = (count) => (count === 1 ? "its mine" : "all its mines");

/** A number's closed neighbours and the mines among them, once those in `taken` are off. */
function clueOf(field, index, taken = new Set()) {
  const closed = neighbours(field, index).filter((cell) => !isOpen(field.cells[cell]));
  const cells = closed.filter((cell) => !taken.has(cell));
  const shown = Number(field.cells[index]);
  return { index, cells, shown, need: shown - closed.length + cells.length };
}

/** The `pattern` and `text` of a proof that `target` is safe, which needs all of `numbers`. */
export function explain(field, target, numbers) {
  const clues = [...numbers].sort((a, b) => a - b).map((index) => clueOf(field, index));
  const full = clues.filter(({ cells, need }) => cells.length === need);
  const mines = new Set(full.flatMap(({ cells }) => cells));
  const core = clues
    .filter((clue) => !full.includes(clue))
    .map(({ index }) => clueOf(field, index, mines));
  const lead = explainFull(full, mines.size);
  const say = (text, pattern = null) => ({ pattern, text });

  if (core.length === 1) {
    if (!full.length) return say("The highlighted 0 touches no mine, so this cell is safe.");
    const [{ shown }] = core;
    const which = clues.every((clue) => clue.shown === shown) ? "other " : "";
    return say(`${lead}That gives the ${which}${shown} ${allOf(shown)}, so this cell is safe.`);
  }
  const [pattern, step] = explainPair(target, core) ?? explainRun(field, target, core, mines) ?? [];
  if (!step) return say(lead + TANGLED);
  if (full.length) {
    const taken = mines.size === 1 ? "that mine" : "those mines";
    const left = pattern ? `, and a ${pattern} is left` : "";
    return say(`${lead}Take ${taken} off the other numbers${left}. ${REDUCED}`, pattern);
  }
  if (!pattern) return say(`Compare the highlighted numbers. ${step}`);
  return say(`The highlighted numbers follow the ${pattern} pattern. ${step}`, pattern);
}

/** The same for a cell that is safe because `numbers` show where every mine is. */
export function explainCount({ mines }, numbers) {
  const [total, every] = mines === 1 ? ["1 mine", "it"] : [`${mines} mines`, "all of them"];
  const who = numbers.length === 1 ? "number accounts" : "numbers account";
  const reason = `the field holds ${total}, and the highlighted ${who} for ${every}`;
  return { pattern: "mine count", text: `Use the mine count: ${reason}, so this cell is safe.` };
}

function explainFull(full, mines) {
  if (!full.length) return "";
  if (full.length > 1) {
    const count = spell(full.length).replace(/^./, (letter) => letter.toUpperCase());
    return (
      `${count} of the highlighted numbers touch only as many closed cells as they have mines,` +
      " so those cells are mines. "
    );
  }
  if (mines === 1)
    return "One highlighted 1 touches only one closed cell, so that cell is a mine. ";
  return `One highlighted ${mines} touches only ${spell(mines)} closed cells, so they are mines. `;
}

function explainPair(target, core) {
  const near = core.find(({ cells }) => cells.includes(target))?.need;
  const far = core.find(({ cells }) => !cells.includes(target))?.need;
  if (core.length !== 2 || !near || !far) return null;
  const step =
    near === far
      ? `One ${far} must have ${allOf(far)} in the cells that both touch.` +
        ` That fills the other ${near} too`
      : `The ${far} has room for only ${spellMines(far - near)} away from the ${near}, so the` +
        ` cells that both touch hold ${spellMines(near)}. That fills the ${near}`;
  return [near === 1 && far <= 2 ? `1-${far}` : null, `${step}, so this cell is safe.`];
}

function explainRun(field, target, core, mines) {
  if (core.map(({ need }) => need).join("-") !== "1-2-1") return null;
  const [first, two, last] = core;
  const row = ({ index }) => Math.floor(index / field.width);
  const step = row(first) === row(last) ? 1 : field.width;
  const gaps = `${(two.index - first.index) / step} ${(last.index - two.index) / step}`;
  if (gaps === "1 1") return ["1-2-1", ONE_TWO_ONE];
  // One of the 2s of a 1-2-2-1 is never needed, so the proof leaves it out.
  const farOne = { "1 2": last, "2 1": first }[gaps];
  if (!farOne?.cells.includes(target)) return null;
  const other = clueOf(field, first.index + last.index - two.index, mines);
  return other.need === 2 ? ["1-2-2-1", ONE_TWO_TWO_ONE] : null;
}
