// Hints and the explanation of a loss: outlines on the board, and words on the message line.

export function createHints({ state, link, board, panel }) {
  function showProof({ cell, numbers, mines, text }) {
    board.highlight({ numbers, mines, safe: [cell] });
    board.reveal(...cell);
    panel.say(text, { tone: "hint" });
  }

  function hide() {
    panel.say();
    board.highlight(null);
  }

  return {
    showProof,
    hide,
    /** A hint outlasts a pause and a partner's moves, but not the player's own. */
    expire({ kind, seat }) {
      const { game } = state;
      if (!game.hint || kind === "stop" || kind === "resume") return;
      if (seat !== (game.seat ?? seat)) return;
      game.hint = null;
      hide();
    },
    askForExplanation() {
      const { end, role } = state.game;
      if (end.status === "lost" && end.mines && role === "player") link.post({ type: "explain" });
    },
    showExplanation({ safe, wrong, proof, text }) {
      if (state.phase !== "ended") return;
      const choice = proof && { label: "Show the proof", action: () => showProof(proof) };
      board.highlight({ safe, wrong });
      panel.say(text, { tone: "bad", choice });
    },
  };
}
