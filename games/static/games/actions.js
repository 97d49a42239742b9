// What a table's buttons and keys do, by their `data-action`. controls.js listens for them.

const ONLY_ATTEMPT = "Only this attempt at today’s board can rank. Restarting gives it up.";
const HINT_COSTS_RANK = "With a hint this attempt cannot rank, and no later one can either.";
const NO_SETTINGS = "The settings could not be loaded. Reload the page once you are online.";

export function createActions(table) {
  const { config, preferences, state, link, board, panel, toolbar, attention, unfinished } = table;
  const { start, deal, emit } = table;
  let tapMode = "dig";

  function setTapMode(next) {
    tapMode = next;
    board.setMode(tapMode);
    toolbar.showTapMode(tapMode);
    board.announce(tapMode === "dig" ? "Dig mode" : "Beacon mode");
  }

  function dealAgain() {
    if (state.phase === "playing") {
      link.send({ type: "resign" });
      unfinished.giveUp(link.game);
    }
    if (config.firstClick) deal();
    else start(config.start);
    board.announce(config.newField ? "Restarted" : "New field");
    board.focus();
    panel.bringIntoView();
    emit("new");
  }

  const canRestart = () =>
    config.start && !state.isSpectator() && (config.firstClick || state.phase !== "joining");

  function ask(question, label, action) {
    panel.say(question, { choice: { label, action }, cancel: "Keep playing" });
  }

  function restart() {
    if (!canRestart()) return;
    if (config.ownRestart) emit("restart");
    // Any other game can be had again at once.
    else if (state.isOnlyAttempt()) ask(ONLY_ATTEMPT, "Give it up", dealAgain);
    else dealAgain();
  }

  const canHint = () => state.canHint() && !state.isUnanswered("hint");

  function takeHint() {
    if (!canHint()) return;
    if (link.isOffline) panel.say("A hint needs a connection.");
    else link.send({ type: "hint" });
  }

  function takeCostlyHint() {
    panel.say();
    takeHint();
  }

  /** They are no part of a first load. */
  function withSettings(use) {
    import("./settings/dialog.js").then(use).catch(() => panel.say(NO_SETTINGS, { tone: "bad" }));
  }

  function setFocusMode(focus_mode) {
    withSettings(({ savePreferences }) => savePreferences({ focus_mode }));
  }

  return {
    restart,
    /** On a page with a board of its own, a new field is on another page. */
    new: () => (config.newField ? location.assign(config.newField) : restart()),
    /** N lies between the game's keys, so one stray press gives nothing up. */
    "restart-twice"(key) {
      const question = `Press ${key[0].toUpperCase()}${key.slice(1)} again to give this game up.`;
      const stray = state.isPlaying() && !state.isOnlyAttempt() && !panel.isSaying(question);
      if (stray && canRestart()) ask(question, "Give it up", dealAgain);
      else restart();
    },
    same() {
      if (state.phase !== "ended") return;
      const dealtHere = config.newField && !config.firstClick;
      start(dealtHere ? config.start : { mode: "practice", source: state.game.game });
      panel.bringIntoView();
    },
    /** The server has refused the `opening` start, since it would end a game unasked. */
    askToReplace({ message, running, url }, opening) {
      function action() {
        unfinished.giveUp(running);
        start(opening);
        panel.bringIntoView();
      }
      panel.say(message, { choice: { label: "Give it up", action }, back: url });
    },
    hint() {
      const isCostly = canHint() && state.isOnlyAttempt() && !link.isOffline;
      if (isCostly) ask(HINT_COSTS_RANK, "Take the hint", takeCostlyHint);
      else takeHint();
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
    focus: () => setFocusMode(!preferences.focus_mode),
    settings: () => withSettings(({ openSettings }) => openSettings()),
    rebind: () => withSettings(({ openKeyEditor }) => openKeyEditor()),
    keys() {
      panel.parts.keys.showModal();
      attention.look();
    },
  };
}
