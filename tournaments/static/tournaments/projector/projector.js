// The projector's page. It never reloads, which would end full screen with nobody there to restore it.

import { openSocket } from "../../core/socket.js";
import { swap } from "../../core/swap.js";
import { setServerTime } from "../countdown.js";
import { fitText } from "./fit.js";
import { createLeader } from "./leader.js";
import { keepAwake, offerFullScreen } from "./screen.js";
import { createStandings } from "./standings.js";

const ASK_AGAIN_MS = 20_000;
const CLOCK_LABELS = {
  upcoming: "Starts in",
  running: "Time left",
  closing: "Time is up",
  finished: "Finished",
};
const SHUT_OUT = {
  "signed-out": "The sign-in in this browser has ended. Sign in again in another tab.",
  suspended: "This account is suspended.",
};
const AFTER_THE_NAME = document.title.slice(document.title.lastIndexOf(", projector"));

const part = (id) => document.getElementById(id);
const wall = part("wall");
const leader = createLeader(part("leader"));
const standings = createStandings(part("entrants"), showCount);
let counts = { entrants: 0, listed: 0 };
let socket = null;

function showCount(page, pages) {
  const { entrants, listed } = counts;
  const which = wall.dataset.phase === "upcoming" ? "latest" : "first";
  const facts = [
    `${entrants.toLocaleString("en")} player${entrants === 1 ? "" : "s"}`,
    listed < entrants && `the ${which} ${listed} are shown`,
    pages > 1 && `page ${page} of ${pages}`,
  ];
  part("count").textContent = facts.filter(Boolean).join(" · ");
}

function showLink(trouble) {
  const text = trouble ? `Not live. ${trouble}` : "Live";
  wall.dataset.live = !trouble;
  if (part("link-status").textContent !== text) part("link-status").textContent = text;
}

function showHtml({ type, html }) {
  swap(part(type), html);
  fitText(part(type));
}

const SHOW = {
  tournament({ state, format, starts_at, ends_at }) {
    const isNew = state !== wall.dataset.phase;
    Object.assign(wall.dataset, { phase: state, format });
    if (isNew) standings.rewind();
    wall.querySelector("count-down").dataset.until = state === "upcoming" ? starts_at : ends_at;
    part("clock-label").textContent = CLOCK_LABELS[state];
    const isOpen = state === "upcoming" || state === "running";
    part("join-label").textContent = `Scan ${isOpen ? "to join" : "for the results"}, or go to`;
    fitText(wall);
  },
  rows({ rows, entrants }) {
    counts = { entrants, listed: rows.length };
    standings.show(rows);
  },
  heading(message) {
    showHtml(message);
    document.title = wall.querySelector("h1").textContent + AFTER_THE_NAME;
  },
  podium: showHtml,
  leader: leader.show,
};

/** This viewer may no longer see it. That can change, by a sign-in or an invitation. */
function shutOut(reason, askAgain = true) {
  socket.close();
  wall.dataset.phase = "shut";
  leader.show({ game: null });
  showLink(reason);
  if (askAgain) setTimeout(listen, ASK_AGAIN_MS);
}

function onMessage(message) {
  const { type, code } = message;
  if (type === "pong") setServerTime(message.now);
  if (type === "delayed") showLink("The site is slow to answer.");
  if (code === "forbidden") shutOut(message.message);
  // Asking again would count as guessing codes, against everybody at this address.
  if (code === "not_found") shutOut(message.message, false);
  // It comes first after every connection and delay. A pong proves nothing of the standings.
  if (type === "tournament") showLink(null);
  SHOW[type]?.(message);
}

function onStatus(status, reason) {
  if (status in SHUT_OUT) shutOut(SHUT_OUT[status]);
  if (status === "offline") showLink(reason ?? "Reconnecting…");
}

function listen() {
  socket = openSocket(`/ws/tournaments/${wall.dataset.code}/projector/`, { onMessage, onStatus });
}

for (const message of JSON.parse(part("first-messages").textContent)) SHOW[message.type](message);
listen();
offerFullScreen(part("full-screen"));
keepAwake();
addEventListener("resize", () => fitText(wall));
document.fonts.ready.then(() => fitText(wall));
