// Shows what the server says of the followed game: snapshots, changes, its end, and the rest.

import { formatTime } from "./clock.js";
import { isReturn } from "./connection.js";
import { differences } from "./field.js";

const ENDINGS = { lost: "A mine went off.", abandoned: "This game ended unfinished." };
const TOO_LATE = "This game ended before your last moves reached the site.";

export function createUpdates(table) {
  const { config, state, link, board, panel, clock } = table;
  const { hints, cursors, attention, unfinished, render, emit, play } = table;

  function showMove(change) {
    if (board.apply(change)) play(change);
  }

  /** The stop that this snapshot tells of is over with the next change, which has the field. */
  function isEndOfDrop({ stopped, tab }) {
    const ours = stopped === "away" || (stopped && tab === link.tab);
    return ours && state.game?.view && link.pending.some(isReturn);
  }

  /** The first cascade comes as a snapshot, and is seen, heard and announced like any other. */
  function showOpening({ view, width, height, end }) {
    const { x = width >> 1, y = height >> 1 } = state.opening;
    state.opening = null;
    showMove({ kind: "open", x, y, cells: differences(view), end });
  }

  function setClock({ stopped, time_ms }) {
    if (stopped) clock.stop(time_ms);
    else clock.run(time_ms);
  }

  function finish(end) {
    const { game } = state;
    const { status, time_ms } = end;
    const isLate = status === "abandoned" && link.pending.some((move) => move.x !== undefined);
    state.finish(end);
    clock.stop(time_ms);
    if (status === "won") panel.say(`Cleared in ${formatTime(time_ms, 3)}.`, { tone: "good" });
    else panel.say(isLate ? TOO_LATE : ENDINGS[status], { tone: "bad" });
    hints.askForExplanation();
    if (config.result) panel.showResult(game.game);
    emit("end", { game: game.game, ...end });
  }

  return {
    onSnapshot(snapshot) {
      if (state.hasSeen(snapshot)) return;
      if (isEndOfDrop(snapshot)) {
        return state.applySnapshot({ ...snapshot, stopped: null, view: state.game.view });
      }
      if (!state.game) attention.arrive();
      state.applySnapshot(snapshot);
      unfinished.onSnapshot(snapshot);
      board.reset({ ...snapshot, minesLeft: snapshot.mines - snapshot.beacons });
      if (state.opening && snapshot.view) showOpening(snapshot);
      hints.onSnapshot(snapshot);
      emit("snapshot", snapshot);
      if (snapshot.end) return finish(snapshot.end);
      state.phase = "playing";
      setClock(snapshot);
      attention.review();
    },

    onChange(change) {
      state.applyChange(change);
      if (change.kind !== "stop" && change.tab !== link.tab) attention.concede();
      showMove(change);
      setClock(change);
      hints.onChange(change);
      emit("change", change);
      if (change.end) finish(change.end);
      else attention.review();
    },

    onPending(moves) {
      const shown = board.expect(moves).at(-1);
      if (shown) play(shown);
    },

    onMessage(message) {
      if (message.type === "cursor") cursors.show(message);
      if (message.type === "explanation") hints.showExplanation(message);
      if (message.type === "viewers" && state.game) {
        state.game.viewers = message.count;
        render();
      }
    },
  };
}
