// What a table knows of its game, from snapshots and changes. It touches no element.

import { isPauseOrResume, isReturn } from "./connection.js";

const HINTS = 3;

/** Until a game arrives, `config` stands in for it. `link` holds the unanswered moves. */
export function createState(config, link) {
  const state = {
    // "ready" (no game), "joining" (its field is on the way), "playing" or "ended".
    phase: "ready",
    // The last snapshot, kept up to date by each change.
    game: null,
    // The `start` that this page sent, until its field arrives.
    opening: null,

    status: () => (state.phase === "ended" ? state.game.end.status : state.phase),
    isSpectator: () => (state.game ? state.game.role === "spectator" : Boolean(config.watch)),
    /** Whether a game is running that this player may move in. */
    isPlaying: () => state.phase === "playing" && state.game?.role !== "spectator",
    /** Whether the time that counts runs on with no connection, so that hiding would only cost. */
    playsThroughDrops() {
      const { view, could_rank, can_pause } = state.game ?? {};
      return state.isPlaying() && Boolean(view) && (could_rank || !can_pause);
    },
    /** A pause shows at once. A resume waits for its answer, unless the game plays through a drop. */
    isStopped() {
      const cutOff = link.isOffline || link.pending.some(isReturn);
      const asked = link.pending.findLast(isPauseOrResume);
      if (cutOff && asked && state.playsThroughDrops()) return asked.type === "pause";
      return Boolean(state.game?.stopped) || state.isUnanswered("pause");
    },
    canPause: () => state.game?.can_pause ?? config.pause,
    canHint: () => state.isPlaying() && !state.isStopped() && Boolean(state.hintsLeft()),
    /** Whether this is the one attempt at its board that can rank. */
    isOnlyAttempt: () => state.isPlaying() && state.game?.one_attempt && state.game.could_rank,
    isUnanswered: (type) => link.pending.some((message) => message.type === type),

    /** Null where there are no hints at all. */
    hintsLeft() {
      if (state.game) return state.game.hints_left;
      return config.hints === true ? HINTS : config.hints || null;
    },

    /** Whether the game has ended, mines and all, and this snapshot adds nothing. */
    hasSeen: ({ n }) => state.phase === "ended" && state.game.n === n && state.game.end.mines,

    clear(phase) {
      Object.assign(state, { phase, game: null, opening: null });
    },

    applySnapshot(snapshot) {
      state.game = { ...snapshot };
    },

    applyChange({ n, tab, stopped = null, view = state.game.view, hint, hints_left }) {
      const hinted = hint && { hints_left, could_rank: false };
      Object.assign(state.game, { n, tab, stopped, view }, hinted);
    },

    finish(end) {
      state.game.end = end;
      state.phase = "ended";
    },
  };
  return state;
}
