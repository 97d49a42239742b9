// A board whose moves the server replays from the start, with the real engine and solver.

import { differences } from "./field.js";

const spell = ({ type, to, x, y }) => (type === "hint" ? type : `${to ?? type}.${x}.${y}`);

/**
 * `ask("open.3.2,hint")` gives the state after those moves, or `{error}`. `onAnswer` gets each that
 * is still the latest, with the cells that it changed.
 */
export function sendMoves(board, { ask, onAnswer }) {
  let state;
  let moves;
  let answered;

  function restart(opening) {
    [state, moves, answered] = [opening, [], 0];
    board.reset(opening);
  }

  async function play(move) {
    if (state.end) return;
    const asked = [...moves, move];
    moves = asked;
    board.expect(moves.slice(answered));
    const answer = await ask(asked.map(spell).join());
    if (moves !== asked) return;
    let cells = [];
    if (answer.error) moves = moves.slice(0, answered);
    else {
      answered = moves.length;
      cells = differences(answer.view ?? state.view, state.view);
      board.apply({ ...move, cells, end: answer.end });
      state = { ...state, ...answer };
    }
    board.expect([]);
    onAnswer(answer, cells);
  }

  return { play, restart };
}
