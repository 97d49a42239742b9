// A room's page: its socket says what to show, and which game the table should follow.

import { openSocket } from "../core/socket.js";
import { betweenClicks, swap } from "../core/swap.js";
import { pagePreferences } from "../games/board.js";
import { copyText } from "../games/panel.js";
import { playSound } from "../games/sound.js";
import { tableOf } from "../games/table.js";
import { showProgress, showTimeLeft } from "./lanes.js";

const TICK_MS = 100;
const JOIN_AGAIN_MS = 500;
const SETTLE_MS = 700;
const BROAD_CELLS = 20;
const TROUBLES = {
  offline: "Offline. Reconnecting…",
  suspended: "This account is suspended.",
  "signed-out": "Your sign-in has changed. Reload the page.",
};

const root = document.querySelector(".room");
const parts = {};
for (const part of root.querySelectorAll("[data-room]")) parts[part.dataset.room] = part;
const table = tableOf();
const whenFree = betweenClicks(root);
const isQuick = root.dataset.access === "quick";
const titleSuffix = document.title.slice(document.title.lastIndexOf(" · "));
const otherTabs = new BroadcastChannel("race-under-way");

let room = null;
let heardAt = 0;
let progress = null;
// What the table was last given: a game and the phase in which it was joined.
let staged = "";
let count = 0;
let unsent = null;
// What the result card was fetched for.
let result = null;
let awaited = false;
let needed = false;
let resumed = false;

// Before the socket's own listener closes it. The server tells leaving from a lost link by this.
if (isQuick) addEventListener("pagehide", () => socket.send({ type: "hidden" }));

// A quick match starts only while both of its pages are in view.
const socket = openSocket(`/ws/races/${root.dataset.code}/${isQuick ? "?hidden=1" : ""}`, {
  onOpen() {
    resumed = false;
    if (isQuick && !document.hidden) socket.send({ type: "visible" });
    if (unsent) send(unsent);
  },
  onMessage(message) {
    if (message.type === "room") showRoom(message);
    else if (message.type === "goto") location.assign(message.url);
    else if (message.type === "error") parts.trouble.textContent = message.message;
    else if (message.type === "progress") {
      progress = message;
      drawLanes();
    }
  },
  onStatus(status, reason) {
    root.dataset.link = status;
    // The table says so itself, without moving the board under a racer's hand.
    parts.trouble.textContent = room?.racing ? "" : (reason ?? TROUBLES[status] ?? "");
  },
});

function send(message) {
  unsent = socket.send(message) ? null : message;
  if (!unsent) parts.trouble.textContent = "";
}

function showRoom(next) {
  if (room?.racing && !next.racing) holdButtons();
  [room, heardAt] = [next, performance.now()];
  root.dataset.phase = room.phase;
  root.dataset.round = room.round;
  root.dataset.board = Boolean(room.game);
  root.dataset.racing = room.racing;
  document.body.classList.toggle("broad", room.field.width > BROAD_CELLS);
  stage();
  tick();
  whenFree(drawParts);
}

/** On a phone the standings push the board down, so a racer's next tap could land on a button. */
function holdButtons() {
  parts.panel.classList.add("settling");
  setTimeout(() => parts.panel.classList.remove("settling"), SETTLE_MS);
}

function drawParts() {
  for (const [name, html] of Object.entries(room.parts ?? {})) swap(parts[name], html);
  const lines = [...parts.panel.querySelectorAll("[data-news], [data-note]")];
  const news = lines.map((line) => line.textContent.trim()).join(". ");
  if (parts.news.textContent !== news) parts.news.textContent = news;
  drawLanes();
  tick();
  if (room.phase === "countdown") table.board.refit();
  followRulings();
  callPlayer();
  resumeSearch();
  showTitle();
}

function followRulings() {
  const next = parts.panel.querySelector("[data-result]")?.dataset.result;
  if (result !== null && next !== result) table.showResult();
  result = next;
}

/** The player may be in another tab: tell them here by ear, and there by that page's notice. */
function callPlayer() {
  const isAwaited = Boolean(parts.panel.querySelector("[data-awaited]"));
  if (isAwaited && !awaited && document.hidden) chime("hint");
  const isNeeded = isAwaited || (room.racing && root.dataset.kind === "race");
  if (isNeeded !== needed || isAwaited !== awaited) otherTabs.postMessage("");
  [awaited, needed] = [isAwaited, isNeeded];
}

/** A seeker who was away when somebody came has lost their place, and asks again. */
function resumeSearch() {
  const button = parts.panel.querySelector("[data-resume]");
  if (!button || resumed || document.hidden) return;
  resumed = socket.send({ type: "quick", level: button.dataset.level });
}

function showTitle() {
  const { title } = parts.head.querySelector("[data-title]").dataset;
  const call = awaited && document.hidden ? "Your rival is waiting! " : "";
  document.title = `${count ? `${count}… ` : call}${title}${titleSuffix}`;
}

function chime(kind) {
  if (pagePreferences().sound) playSound({ kind, cells: [0] });
}

function drawLanes() {
  const isRunning = room.phase === "countdown" || room.phase === "playing";
  if (!isRunning || root.dataset.kind !== "race") return;
  showProgress(parts.panel, progress?.round === room.round ? progress.percent : {});
}

/** Joining again when a race ends is what brings its mines. */
function stage() {
  table.configure({ names: room.names });
  const wanted = `${room.game} ${root.dataset.kind === "race" ? room.phase : ""}`;
  if (wanted === staged) return;
  const isNew = !staged.startsWith(room.game);
  staged = wanted;
  parts.watching.hidden = true;
  if (!room.game || room.phase === "countdown") table.configure(room.field);
  else table.join(room.game);
  if (isNew && room.racing) {
    parts.trouble.textContent = "";
    requestAnimationFrame(takeMarks);
  }
}

/** A phone needs the site's header out of the way to show the lanes, the board and its tools. */
function takeMarks() {
  if (matchMedia("(pointer: coarse)").matches) return root.scrollIntoView();
  scrollTo(0, 0);
  table.board.focus();
}

function tick() {
  const passed = performance.now() - heardAt;
  showTimeLeft(parts.panel, room.ends_in_ms - Math.max(passed, room.starts_in_ms));
  // The count stops at 1: only the server says go.
  const counting = room.phase === "countdown" && room.game;
  const seconds = counting ? Math.max(1, Math.ceil((room.starts_in_ms - passed) / 1000)) : 0;
  if (seconds === count) return;
  count = seconds;
  showTitle();
  if (count) {
    table.configure({ veil: { title: String(count), text: "Get ready" } });
    table.board.announce(String(count));
  } else table.configure({ veil: { title: "" } });
  chime(count ? "mark" : "hint");
}

function watch({ watch: game, name }) {
  parts.watching.hidden = !game;
  parts.watching.firstElementChild.textContent = game ? `Watching ${name}` : "";
  if (game) table.watch(game);
  else table.join(room.game);
  parts.watching.scrollIntoView({ block: "nearest" });
}

// It calls the match off, where a question could outlast the countdown and cost the race.
const leavesForFree = (type) => type === "leave" && isQuick && room.phase === "countdown";

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button || button.closest(".table")) return;
  const { send: type, confirm: question, copy, watch: game, ...fields } = button.dataset;
  if (copy) copyText(button);
  else if (game !== undefined) watch(button.dataset);
  else if (type && (!question || leavesForFree(type) || confirm(question))) {
    send({ type, ...fields, member: fields.member && Number(fields.member) });
  }
});

root.addEventListener("submit", (event) => {
  if (!event.target.dataset.send) return;
  event.preventDefault();
  send({ ...Object.fromEntries(new FormData(event.target)), type: event.target.dataset.send });
});

document.addEventListener("visibilitychange", () => {
  if (!isQuick) return;
  socket.send({ type: document.hidden ? "hidden" : "visible" });
  resumeSearch();
  showTitle();
});

// The play socket may be on a machine whose clock has not quite reached the start.
root.addEventListener("table:error", () => {
  if (!room.racing || room.phase !== "playing" || table.game) return;
  staged = room.game;
  setTimeout(stage, JOIN_AGAIN_MS);
});

showRoom(JSON.parse(document.getElementById("room-first").textContent));
setInterval(tick, TICK_MS);
