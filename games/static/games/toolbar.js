// Draws the tools around the board: which buttons show, which work, and their counts.

import { update } from "./surface.js";

export function createToolbar({ config, preferences, state, panel }) {
  const { parts } = panel;

  return {
    render() {
      const { phase, game } = state;
      const spectating = state.isSpectator();
      const unstarted = phase === "ready" && !config.firstClick;
      parts.clockBox.classList.toggle("concealed", preferences.hide_clock && phase !== "ended");
      update(parts.restart, { hidden: !config.start || spectating || unstarted });
      update(parts.modes, { hidden: spectating });
      update(parts.hint, {
        hidden: spectating || state.hintsLeft() === null,
        ariaDisabled: !state.canHint(),
      });
      update(parts.pause, {
        hidden: spectating || !state.canPause(),
        ariaDisabled: !state.isPlaying(),
        ariaPressed: state.isPlaying() && state.isStopped(),
      });
      panel.write("hints", state.hintsLeft() ?? "");
      panel.write("viewers", game?.viewers ? `${game.viewers} watching` : "");
    },
    /** The board knows these first, since it shows a beacon before the server answers. */
    showBoard({ minesLeft, zoomed, zoomable }) {
      panel.write("counter", minesLeft);
      update(parts.zoom, { hidden: !zoomable, ariaPressed: zoomed });
    },
    showTapMode(tapMode) {
      parts.dig.ariaPressed = tapMode === "dig";
      parts.beacon.ariaPressed = tapMode === "beacon";
    },
  };
}
