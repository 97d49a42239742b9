// Keeps a tournament's page true, from its socket and the server's clock. The page's root tells
// the table, if there is one, with `tournament:state` and `tournament:score`.

import "../../core/page-refresh.js";
import { openSocket } from "../../core/socket.js";
import { serverNow, setServerTime } from "../countdown.js";
import { joinAfterSignIn } from "./joining.js";
import { followOwnScore } from "./score.js";
import { showLink, showOwn, showRows } from "./standings.js";

// All entrants hear the same news at once, so each waits for a part of this before it asks.
const SPREAD_EACH_MS = 70;
const LONGEST_SPREAD_MS = 60_000;
// Notices are written just after the change that they tell of.
const NOTICE_MS = 3000;
const OVER = ["finished", "cancelled", "void"];
const NEWS = {
  running: "The tournament has started.",
  closing: "Time is up.",
  finished: "The tournament has ended. The result is on this page.",
  cancelled: "The tournament was cancelled.",
  void: "The tournament was voided.",
};

export const root = document.querySelector(".tournament");
const configIn = (page) => JSON.parse(page.getElementById("tournament-config").textContent);
const config = configIn(document);
export const { plan } = config;
const refresher = document.getElementById("tournament-refresh");
let { told, entrants } = config;

/** Return a function that has `work` done once, at this page's own moment in the spread. */
function staggered(work, leastMs = 0) {
  let isDue = false;
  function run() {
    isDue = false;
    work();
  }
  return () => {
    const spread = Math.min(entrants * SPREAD_EACH_MS, LONGEST_SPREAD_MS);
    if (!isDue) setTimeout(run, leastMs + Math.random() * spread);
    isDue = true;
  };
}

export const refresh = () => refresher.refresh();
const refreshSoon = staggered(refresh);
// A game's result brings the inbox with it, so the first minutes of play need no request.
const isInGame = () => root.dataset.phase === "running" && "playing" in root.dataset;
const refreshInboxSoon = staggered(
  () => isInGame() || document.querySelector(".inbox page-refresh")?.refresh(),
  NOTICE_MS,
);

/** The clock starts and ends the window without waiting to be told, as it does on the server. */
function stateNow() {
  const { state, starts_at, ends_at } = told;
  if (state !== "upcoming" && state !== "running") return state;
  if (serverNow() >= new Date(ends_at)) return "closing";
  return serverNow() >= new Date(starts_at) ? "running" : state;
}

function showState() {
  const state = stateNow();
  if (state === root.dataset.phase) return;
  root.dataset.phase = state;
  root.querySelector("[data-news]").textContent = NEWS[state] ?? "";
  root.dispatchEvent(new CustomEvent("tournament:state"));
  if (state === "running") refreshInboxSoon();
  // Their tools differ once it has started.
  if (state === "running" && config.organises) refreshSoon();
}

function onTournament(message) {
  const before = told;
  told = message;
  const name = root.querySelector("h1 bdi");
  if (name.textContent !== told.name) name.textContent = told.name;
  for (const countdown of root.querySelectorAll("count-down")) {
    const isToEnd = countdown.closest("[data-in]").dataset.in === "running";
    countdown.dataset.until = isToEnd ? told.ends_at : told.starts_at;
  }
  showState();
  const hasEnded = told.state !== before.state && [told, before].some(isOver);
  if (hasEnded || told.version !== before.version) refreshSoon();
  if (hasEnded || told.provisional !== before.provisional) refreshInboxSoon();
}

function isOver({ state }) {
  return OVER.includes(state);
}

function onOwn({ entry }) {
  showOwn(entry);
  followOwnScore(entry);
  // They have been removed or let back in, or have joined or left in another tab.
  if (Boolean(entry) === "entered" in root.dataset) return;
  refresh();
  refreshInboxSoon();
}

const handlers = {
  tournament: onTournament,
  own: onOwn,
  standings(message) {
    entrants = message.entrants;
    showRows(message);
  },
  delayed: () => showLink("delayed"),
  pong({ now }) {
    setServerTime(now);
    showState();
  },
  // The page says why, once it has been loaded again.
  error: ({ code }) => (code === "forbidden" || code === "not_found") && refreshSoon(),
};

refresher.addEventListener("page:refreshed", ({ detail: { page } }) => {
  const fresh = page.querySelector(".tournament");
  const isNewPlan = JSON.stringify(configIn(page).plan) !== JSON.stringify(plan);
  const needsTable = fresh.matches(".with-table") && !root.matches(".with-table");
  // Neither can happen in mid-game: a plan is edited only before the start.
  if (isNewPlan || needsTable) return location.reload();
  root.toggleAttribute("data-entered", "entered" in fresh.dataset);
  root.classList.toggle("with-table", fresh.matches(".with-table"));
  root.dispatchEvent(new CustomEvent("tournament:state"));
});
root.addEventListener("countdown:zero", showState);

joinAfterSignIn(plan.code);
showOwn(config.own);
showState();
openSocket(`/ws/tournaments/${plan.code}/`, {
  onMessage: (message) => handlers[message.type]?.(message),
  onStatus: (status) => status !== "open" && showLink(status),
});
