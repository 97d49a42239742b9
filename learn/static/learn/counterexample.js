// Why a cell is not proven safe: a layout that fits the numbers and has a mine on it.

import { BEACON, MINE } from "../games/rules.js";

/**
 * Show `layout`, a list of mines, on a board that shows `view`, and mark the player's `cell`.
 * `board.reset` takes it away.
 */
export function showCounterexample(board, { view, layout, cell }) {
  const rows = view.split("\n").map((row) => [...row]);
  for (const [x, y] of layout) if (rows[y][x] !== BEACON) rows[y][x] = MINE;
  board.apply({ view: rows.map((row) => row.join("")).join("\n") });
  board.highlight({ wrong: [cell] });
}
