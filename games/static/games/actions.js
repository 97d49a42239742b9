// What a table's buttons and keys do, by their `data-action`. controls.js listens for them.

const ONLY_ATTEMPT = "Only this attempt at today’s board can rank. Restarting gives it up.";

export function createActions(table) {
  const { config, state, link, board, panel, toolbar, attention, start, deal, emit } = table;
  let tapMode = "dig";

  function setTapMode(next) {
    tapMode = next;
    board.setMode(tapMode);
    toolbar.showTapMode(tapMode);
    board.announce(tapMode === "dig" ? "Dig mode" : "Beacon mode");
  }

  function restart() {
    if (state.phase === "playing") link.send({ type: "resign" });
    if (config.firstClick) deal();
    else start(config.start);
    board.announce("New field");
    board.focus();
    panel.bringIntoView();
    emit("new");
  }

  return {
    new() {
      const { phase, game } = state;
      if (!config.start || game?.role === "spectator") return;
      if (phase === "joining" && !config.firstClick) return;
      // Any other game can be had again at once.
      const askFirst = phase === "playing" && game?.one_attempt && game.could_rank;
      if (askFirst) panel.say(ONLY_ATTEMPT, { choice: { label: "Give it up", action: restart } });
      else restart();
    },
    same() {
      if (state.phase !== "ended") return;
      start({ mode: "practice", source: state.game.game });
      panel.bringIntoView();
    },
    hint() {
      if (state.canHint()) link.send({ type: "hint" });
    },
    pause() {
      if (!state.isPlaying() || !state.canPause()) return;
      const resuming = state.isStopped();
      link.send(resuming ? { type: "resume" } : { type: "pause", reason: "pause" });
      board.announce(resuming ? "Resumed" : "Paused");
    },
    dig: () => setTapMode("dig"),
    beacon: () => setTapMode("beacon"),
    mode: () => setTapMode(tapMode === "dig" ? "beacon" : "dig"),
    zoom: board.toggleZoom,
    keys() {
      panel.parts.keys.showModal();
      attention.look();
    },
  };
}
