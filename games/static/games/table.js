// A table joins a board to the server and to the controls around it. docs/board.md has its config.

import { createActions } from "./actions.js";
import { watchAttention } from "./attention.js";
import { createBoard, livePreferences } from "./board.js";
import { createClock } from "./clock.js";
import { connect } from "./connection.js";
import { listenToControls } from "./controls.js";
import { coverFor } from "./covers.js";
import { createCursors } from "./cursors.js";
import { createHints } from "./hints.js";
import { createLinkStatus } from "./link-status.js";
import { createPanel } from "./panel.js";
import { createState } from "./state.js";
import { update } from "./surface.js";
import { createToolbar } from "./toolbar.js";
import { createUnfinished, writeAddress } from "./unfinished.js";
import { createUpdates } from "./updates.js";

const DEFAULTS = { firstClick: true, hints: true, pause: true, result: true, floatAtEnd: true };

/** `connectTo` makes the link to the referee: the server, unless the game is offline. */
export function createTable(root, initial, connectTo = connect) {
  const config = { ...DEFAULTS, ...initial };
  config.firstClick &&= Boolean(config.start);
  const lifetime = new AbortController();
  const preferences = livePreferences({}, followPreferences, lifetime.signal);
  // sound.js, for a player who has turned it on. It is no part of a first load.
  let sound = null;
  const panel = createPanel(root, mayFloat);
  const clock = createClock(panel.parts.clock, preferences);

  const linkStatus = createLinkStatus(root, panel, render);
  const link = connectTo({
    onSnapshot: (snapshot) => updates.onSnapshot(snapshot),
    onChange: (change) => updates.onChange(change),
    onMessage: (message) => updates.onMessage(message),
    onStatus: linkStatus.onStatus,
    onPing: linkStatus.onPing,
    onPending,
    onError,
    timesDrops,
  });
  const state = createState(config, link);
  const toolbar = createToolbar({ config, preferences, state, panel });
  const board = createBoard(panel.parts.board, {
    ...config,
    frame: root,
    room: panel.room,
    onMove,
    onHover: (cell) => cursors.send(cell),
    onDraw: toolbar.showBoard,
  });

  const stoppable = () => (state.isPlaying() && state.game?.can_pause ? state.game : null);
  const attention = watchAttention(link, stoppable, lifetime.signal);
  const unfinished = createUnfinished();
  const table = { config, preferences, state, link, board, panel, attention, unfinished, emit };
  const hints = createHints(table);
  const cursors = createCursors(table);
  const updates = createUpdates({ ...table, clock, hints, cursors, render, play });
  const actions = createActions({ ...table, toolbar, start, deal });

  function emit(name, detail) {
    root.dispatchEvent(new CustomEvent(`table:${name}`, { bubbles: true, detail }));
  }

  function mayFloat() {
    // Room is made for the explanation of a loss.
    if (state.status() === "lost") return false;
    return state.phase !== "ended" || (config.floatAtEnd && !preferences.focus_mode);
  }

  async function loadSound() {
    if (preferences.sound) sound = await import("./sound.js").catch(() => null);
  }

  function play(change) {
    if (preferences.sound) sound?.playSound(change);
  }

  function followPreferences() {
    loadSound();
    clock.tick();
    render();
  }

  /** A room's page is needed before and after its game, and a spectator's throughout. */
  function mayFocus() {
    // A shared board's page has its link and the time to beat.
    if (config.newField && !config.firstClick && state.phase === "ready") return false;
    const isOver = state.phase === "ended" || root.closest("[data-racing=false]");
    return !state.isSpectator() && Boolean(config.start || !isOver);
  }

  function render() {
    const { phase, game } = state;
    const { trouble } = linkStatus;
    const [stopped, playsOn] = [state.isStopped(), state.playsThroughDrops()];
    const cover = coverFor({ phase, game, stopped, trouble, playsOn, config }, actions);
    link.setInSight?.(state.isPlaying() && !cover);
    linkStatus.render(playsOn && !cover);
    panel.veil(cover);
    board.setHidden(Boolean(cover));
    hints.cover(Boolean(cover));
    board.setReadOnly(state.isSpectator());
    if (phase === "playing" && cover && state.canPause()) clock.stop();
    else if (phase === "playing") clock.run();
    const status = state.status();
    update(root.dataset, { status, game: link.game ?? "", pending: link.pending.length });
    const focusable = mayFocus();
    const focused = preferences.focus_mode && focusable;
    const refocused = focused !== root.classList.contains("focused");
    root.classList.toggle("focused", focused);
    document.documentElement.classList.toggle("focus-page", focused);
    toolbar.render(focused, focusable);
    if (refocused) board.refit();
  }

  function clear(phase) {
    state.clear(phase);
    clock.stop(0);
    hints.conceal();
    panel.clearResult();
  }

  function start(options, phase = "joining") {
    clear(phase);
    state.opening = options;
    link.start({ replaces: unfinished.replaceable(), ...options });
    // A page with a board of its own finds its game without help.
    writeAddress(options.source && !config.newField ? link.game : null);
    emit("start", { game: link.game });
  }

  function follow(id, how) {
    clear("joining");
    link[how](id);
    render();
  }

  /** Leave the game for a closed field. */
  function deal() {
    link.leave();
    writeAddress(null);
    clear("ready");
    board.reset(config);
    render();
  }

  function onMove(move) {
    if (preferences.sound) sound?.wakeSound();
    if (state.phase === "ready") return start({ ...config.start, x: move.x, y: move.y }, "playing");
    hints.hide();
    link.send(move);
  }

  // Any game can be played on in the seconds before a drop is known. A tab that was only looking
  // on does not take the clock over.
  function timesDrops() {
    if (!state.isPlaying() || !state.game?.can_pause) return false;
    const hasMoved = link.pending.some((move) => move.x !== undefined);
    return hasMoved || (state.playsThroughDrops() && state.game.tab === link.tab);
  }

  function onPending(moves) {
    updates.onPending(moves);
    render();
  }

  function onError(error, wholeGame) {
    if (error.code === "already_running") return follow(error.running, "join");
    const { opening } = state;
    if (wholeGame) deal();
    if (error.code === "would_replace") actions.askToReplace(error, opening);
    else panel.say(error.message, { tone: "bad" });
    emit("error", error);
  }

  loadSound();
  listenToControls(root, actions, table, lifetime.signal);
  const watched = typeof config.watch === "string" ? config.watch : config.game;
  if (watched) follow(watched, config.watch ? "watch" : "join");
  else render();
  // On its side a phone has no room for both the site's header and a board that is ready to play.
  if (root.classList.contains("short") && (config.firstClick || config.game)) panel.bringIntoView();

  return {
    board,
    say: panel.say,
    newField: actions.restart,
    resign: () => link.send({ type: "resign" }),
    join: (id) => follow(id, "join"),
    watch: (id) => follow(id, "watch"),
    start(options) {
      unfinished.giveUp(link.game);
      start(options);
    },
    showResult: () => state.game?.end && panel.showResult(state.game.game),
    /** Change the config. Unless only `names` or `veil` change, this leaves the game for a closed field. */
    configure(changes) {
      Object.assign(config, changes);
      if (Object.keys(changes).every((key) => key === "names" || key === "veil")) render();
      else deal();
    },
    destroy() {
      lifetime.abort();
      link.close();
      clock.stop();
      board.destroy();
    },
    get game() {
      return state.game;
    },
  };
}

const tables = new WeakMap();

/** Return the table of a `_table.html` element (the page's first by default), starting it once. */
export function tableOf(root = document.querySelector(".table")) {
  if (!tables.has(root)) {
    const config = JSON.parse(root.querySelector("script[type='application/json']").textContent);
    tables.set(root, createTable(root, config));
  }
  return tables.get(root);
}

for (const root of document.querySelectorAll(".table")) tableOf(root);
