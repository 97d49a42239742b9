// Draws the tools around the board: which buttons show, which work, and their counts.

import { update } from "./surface.js";

const PRACTICE = "Practice: it does not rank.";

export function createToolbar({ config, preferences, state, panel }) {
  const { parts } = panel;

  return {
    render(focused, mayFocus) {
      const { phase, game } = state;
      const spectating = state.isSpectator();
      const unstarted = phase === "ready" && !config.firstClick;
      parts.clockBox.classList.toggle("concealed", preferences.hide_clock && phase !== "ended");
      update(parts.restart, { hidden: !config.start || spectating || unstarted });
      update(parts.modes, { hidden: spectating });
      update(parts.hint, {
        hidden: spectating || state.hintsLeft() === null,
        "aria-disabled": !state.canHint(),
      });
      update(parts.pause, {
        hidden: spectating || !state.canPause(),
        "aria-disabled": !state.isPlaying(),
        "aria-pressed": state.isPlaying() && state.isStopped(),
      });
      update(parts.focus, { hidden: !mayFocus });
      panel.write("focusLabel", focused ? "Leave focus mode" : "Focus");
      panel.write("hints", state.hintsLeft() ?? "");
      panel.write("practice", game?.practice ? (config.practice ?? PRACTICE) : "");
      panel.write("viewers", game?.viewers ? `${game.viewers} watching` : "");
    },
    /** The board knows these first, since it shows a beacon before the server answers. */
    showBoard({ minesLeft, zoomed, zoomable }) {
      panel.write("counter", minesLeft);
      parts.tools.classList.toggle("zoomable", zoomable);
      update(parts.zoom, { hidden: !zoomable, "aria-pressed": zoomed });
    },
    showTapMode(tapMode) {
      for (const mode of ["dig", "beacon"])
        update(parts[mode], { "aria-pressed": tapMode === mode });
    },
  };
}
