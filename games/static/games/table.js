// A table joins a board to the server and to the controls around it. docs/board.md has its config.

import { watchAttention } from "./attention.js";
import { createBoard, pagePreferences } from "./board.js";
import { createClock, formatTime } from "./clock.js";
import { connect } from "./connection.js";
import { listenToControls } from "./controls.js";
import { coverFor } from "./covers.js";
import { differences } from "./field.js";
import { createPanel } from "./panel.js";
import { playSound, wakeSound } from "./sound.js";
import { update } from "./surface.js";

const HINTS = 3;
// A shorter drop passes unseen. After a longer one the server has stopped the clock.
const OFFLINE_GRACE_MS = 1500;
const CURSOR_MS = 80;
const ONLY_ATTEMPT = "Only this attempt at today’s board can rank. Restarting gives it up.";
const ENDINGS = { lost: "A mine went off.", abandoned: "This game ended unfinished." };

export function createTable(root, initial) {
  const config = { firstClick: true, hints: true, pause: true, result: true, ...initial };
  config.firstClick &&= Boolean(config.start);
  const preferences = pagePreferences();
  const lifetime = new AbortController();
  const panel = createPanel(root);
  const { parts } = panel;
  const clock = createClock(parts.clock);

  // "ready" (no game), "joining" (its field is on the way), "playing" or "ended".
  let phase = "ready";
  // The last snapshot, kept up to date by each change.
  let game = null;
  let trouble = null;
  let mode = "dig";
  let offlineTimer = 0;
  let cursorTimer = 0;
  let hovered = null;
  // The `start` that this page sent, until its field arrives.
  let opening = null;

  const emit = (name, detail) =>
    root.dispatchEvent(new CustomEvent(`table:${name}`, { bubbles: true, detail }));
  const mine = () => phase === "playing" && game?.role !== "spectator";
  const canPause = () => game?.can_pause ?? config.pause;
  const hintsLeft = () => (game ? game.hints_left : config.hints ? HINTS : null);

  const link = connect({
    onSnapshot,
    onChange,
    onError,
    onMessage,
    onStatus,
    onPing: panel.showPing,
    onPending(moves) {
      board.expect(moves);
      render();
    },
  });
  const board = createBoard(parts.board, {
    ...config,
    frame: root,
    room: panel.room,
    onMove,
    onHover,
    onDraw({ minesLeft, zoomed, zoomable }) {
      panel.write("counter", minesLeft);
      update(parts.zoom, { hidden: !zoomable, ariaPressed: zoomed });
    },
  });
  const stoppable = () => (mine() && game?.can_pause ? game : null);
  const attention = watchAttention(link, stoppable, lifetime.signal);

  /** A pause shows as soon as it is asked for; a resume has to wait for the field. */
  const isStopped = () => Boolean(game?.stopped) || link.pending.some((m) => m.type === "pause");

  function render() {
    const stopped = isStopped();
    const cover = coverFor({ phase, game, stopped, trouble, config }, actions);
    const spectating = game ? game.role === "spectator" : Boolean(config.watch);
    panel.veil(cover);
    board.setHidden(Boolean(cover));
    board.setReadOnly(spectating);
    if (phase === "playing" && (!cover || !canPause())) clock.run();
    else if (phase === "playing") clock.stop();
    const status = phase === "ended" ? game.end.status : phase;
    const unstarted = phase === "ready" && !config.firstClick;
    update(root.dataset, { status, game: link.game ?? "", pending: link.pending.length });
    parts.clockBox.classList.toggle("concealed", preferences.hide_clock && phase !== "ended");
    update(parts.restart, { hidden: !config.start || spectating || unstarted });
    update(parts.modes, { hidden: spectating });
    update(parts.hint, {
      hidden: spectating || hintsLeft() === null,
      ariaDisabled: !mine() || stopped || !hintsLeft(),
    });
    update(parts.pause, {
      hidden: spectating || !canPause(),
      ariaDisabled: !mine(),
      ariaPressed: mine() && stopped,
    });
    panel.write("hints", hintsLeft() ?? "");
    panel.write("viewers", game?.viewers ? `${game.viewers} watching` : "");
  }

  function clear(next) {
    [phase, game, opening] = [next, null, null];
    clock.stop(0);
    panel.say();
    panel.clearResult();
    board.highlight(null);
  }

  function start(options, next) {
    clear(next);
    opening = options;
    link.start(options);
    emit("start", { game: link.game });
  }

  function follow(id, how) {
    clear("joining");
    link[how](id);
    render();
  }

  function deal() {
    link.leave();
    clear("ready");
    board.reset(config);
    render();
  }

  function onMove(move) {
    if (preferences.sound) wakeSound();
    if (phase === "ready") return start({ ...config.start, x: move.x, y: move.y }, "playing");
    panel.say();
    board.highlight(null);
    link.send(move);
  }

  function onHover(cell) {
    hovered = cell;
    if (game?.mode !== "coop" || !mine() || cursorTimer) return;
    cursorTimer = setTimeout(() => {
      cursorTimer = 0;
      if (mine()) link.post({ type: "cursor", ...hovered });
    }, CURSOR_MS);
  }

  function onSnapshot(snapshot) {
    if (phase === "ended" && game.n === snapshot.n && game.end.mines) return;
    if (!game) attention.arrive();
    const hint = game?.n === snapshot.n ? game.hint : null;
    game = { ...snapshot, hint };
    board.reset(snapshot);
    if (opening && snapshot.view) showOpening(snapshot);
    if (hint) showProof(hint);
    emit("snapshot", snapshot);
    if (snapshot.end) return finish();
    phase = "playing";
    clock[snapshot.stopped ? "stop" : "run"](snapshot.time_ms);
    attention.review();
  }

  /** The first cascade comes as a snapshot, and is seen, heard and announced like any other. */
  function showOpening({ view, width, height, end }) {
    const { x = width >> 1, y = height >> 1 } = opening;
    opening = null;
    show({ kind: "open", x, y, cells: differences(view), end });
  }

  function show(change) {
    board.apply(change);
    if (preferences.sound) playSound(change);
  }

  function onChange(change) {
    const { kind, hint, end } = change;
    game.n = change.n;
    game.tab = change.tab;
    game.stopped = change.stopped ?? null;
    if (kind !== "stop" && game.tab !== link.tab) attention.concede();
    if (
      game.hint &&
      kind !== "stop" &&
      kind !== "resume" &&
      change.seat === (game.seat ?? change.seat)
    ) {
      game.hint = null;
      panel.say();
      board.highlight(null);
    }
    show(change);
    clock[game.stopped ? "stop" : "run"](change.time_ms);
    if (hint) {
      Object.assign(game, { hint, hints_left: change.hints_left });
      showProof(hint);
    }
    emit("change", change);
    if (!end) return attention.review();
    game.end = end;
    finish();
  }

  function showProof({ cell, numbers, mines, text }) {
    board.highlight({ numbers, mines, safe: [cell] });
    board.reveal(...cell);
    panel.say(text, { tone: "hint" });
  }

  function finish() {
    const { status, time_ms, mines } = game.end;
    phase = "ended";
    clock.stop(time_ms);
    if (status === "won") panel.say(`Cleared in ${formatTime(time_ms, 3)}.`, { tone: "good" });
    else panel.say(ENDINGS[status], { tone: "bad" });
    if (status === "lost" && mines && game.role === "player") link.post({ type: "explain" });
    if (config.result) panel.showResult(game.game);
    emit("end", { game: game.game, ...game.end });
  }

  function onMessage(message) {
    if (message.type === "viewers" && game) {
      game.viewers = message.count;
      render();
    } else if (message.type === "cursor" && game && message.seat !== game.seat) {
      board.setCursor(message.seat, [message.x, message.y], config.names?.[message.seat]);
    } else if (message.type === "explanation" && phase === "ended") {
      const { safe, wrong, proof, text } = message;
      const choice = proof && { label: "Show the proof", action: () => showProof(proof) };
      board.highlight({ safe, wrong });
      panel.say(text, { tone: "bad", choice });
    }
  }

  function onError(error, wholeGame) {
    if (error.code === "already_running") return follow(error.running, "join");
    if (wholeGame) deal();
    panel.say(error.message, { tone: "bad" });
    emit("error", error);
  }

  function onStatus(status, reason = "Offline. Reconnecting…") {
    const show = () => {
      trouble = status === "open" ? null : status;
      panel.write("link", status === "offline" ? reason : "");
      render();
    };
    clearTimeout(offlineTimer);
    root.dataset.link = status;
    if (status === "offline") offlineTimer = setTimeout(show, OFFLINE_GRACE_MS);
    else show();
  }

  function setMode(next) {
    mode = next;
    board.setMode(mode);
    parts.dig.ariaPressed = mode === "dig";
    parts.beacon.ariaPressed = mode === "beacon";
    board.announce(mode === "dig" ? "Dig mode" : "Beacon mode");
  }

  function restart() {
    if (phase === "playing") link.send({ type: "resign" });
    if (config.firstClick) deal();
    else start(config.start, "joining");
    board.announce("New field");
    board.focus();
    panel.bringIntoView();
    emit("new");
  }

  const actions = {
    new() {
      if (!config.start || game?.role === "spectator") return;
      if (phase === "joining" && !config.firstClick) return;
      // Any other game can be had again at once; this one comes once a day.
      const precious = phase === "playing" && game?.mode === "daily" && game.could_rank;
      if (precious) panel.say(ONLY_ATTEMPT, { choice: { label: "Give it up", action: restart } });
      else restart();
    },
    same() {
      if (phase !== "ended") return;
      start({ mode: "practice", source: game.game }, "joining");
      panel.bringIntoView();
    },
    hint() {
      if (mine() && !isStopped() && hintsLeft()) link.send({ type: "hint" });
    },
    pause() {
      if (!mine() || !canPause()) return;
      link.send(isStopped() ? { type: "resume" } : { type: "pause", reason: "pause" });
      board.announce(link.pending.at(-1).type === "pause" ? "Paused" : "Resumed");
    },
    dig: () => setMode("dig"),
    beacon: () => setMode("beacon"),
    mode: () => setMode(mode === "dig" ? "beacon" : "dig"),
    zoom: board.toggleZoom,
    keys() {
      parts.keys.showModal();
      attention.look();
    },
  };

  listenToControls(root, actions, board, lifetime.signal);
  const watched = typeof config.watch === "string" ? config.watch : config.game;
  if (watched) follow(watched, config.watch ? "watch" : "join");
  else render();
  // On its side a phone has no room for both the site's header and a board that is ready to play.
  if (root.classList.contains("short") && (config.firstClick || config.game)) panel.bringIntoView();

  return {
    board,
    say: panel.say,
    newField: actions.new,
    join: (id) => follow(id, "join"),
    watch: (id) => follow(id, "watch"),
    start: (options) => start(options, "joining"),
    showResult: () => game?.end && panel.showResult(game.game),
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
      return game;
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
