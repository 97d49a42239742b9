// Joins the page's table to its tournament. What differs between the formats is in a file for each.

import { formatTime } from "../../games/clock.js";
import { tableOf } from "../../games/table.js";
import { replaceTableClock } from "../counted-clock.js";
import { bestTimes } from "./best-times.js";
import { plan, refresh, root } from "./page.js";
import { sameBoards } from "./same-boards.js";
import { refreshScore } from "./score.js";

const FORMATS = { "best-times": bestTimes, "same-boards": sameBoards };
// Short, since on a phone it lies over the tools. The result's card has the rest.
const SECRET_LOSS = "A mine went off. The other mines stay hidden until the close.";
const AT_THE_START = {
  "best-times": "The board opens here by itself.",
  "same-boards": "A Start button for the first board will appear here.",
};
const WAITING = {
  firstClick: false,
  ownRestart: true,
  veil: { title: "You’re in", text: AT_THE_START[plan.mode] },
};

const element = root.querySelector(".table");
const table = tableOf(element);
const part = (name) => element.querySelector(`[data-part="${name}"]`);
const config = JSON.parse(element.querySelector("script[type='application/json']").textContent);
const lifetime = new AbortController();
const listen = (type, handler) => root.addEventListener(type, handler, { signal: lifetime.signal });

const status = () => element.dataset.status;
const isBusy = () => status() === "joining" || status() === "playing";
const isEarly = () => root.dataset.phase === "upcoming";

/** Leave the table ready for a level, with the `start` options and the config that it needs. */
function offer(level, options, changes) {
  const start = { mode: plan.mode, tournament: plan.code, ...options };
  table.configure({ ...plan.levels[level].size, start, ...changes, ...(isEarly() && WAITING) });
}

const format = FORMATS[plan.mode]({
  root,
  table,
  plan,
  config,
  listen,
  status,
  isBusy,
  isEarly,
  offer,
});

// Before the start the veil has the countdown, which focus mode would otherwise hide.
part("veilTitle").after(root.querySelector(".tournament-clock").cloneNode(true));
let wasEarly = isEarly();
// Whether the score is out of date, and left to a result that has yet to arrive.
let awaitsScore = false;

const clock = replaceTableClock(root, table, lifetime.signal);

function followTable() {
  if (!table.game) clock.stop(0);
  root.toggleAttribute("data-playing", isBusy());
  part("restart").lastChild.textContent = format.restartLabel();
  if (awaitsScore) refreshScore();
  awaitsScore = false;
}

const observer = new MutationObserver(followTable);
observer.observe(element, { attributeFilter: ["data-status"] });

function retire() {
  const hadFocus = document.activeElement.matches("body, main, .table, .table *");
  observer.disconnect();
  lifetime.abort();
  table.destroy();
  clock.stop();
  // The board may have a redraw waiting, which measures it.
  element.parentElement.hidden = true;
  requestAnimationFrame(() => element.parentElement.remove());
  root.querySelector("[aria-label=Level]")?.remove();
  root.classList.remove("with-table");
  root.removeAttribute("data-playing");
  document.documentElement.classList.remove("focus-page");
  if (!hadFocus) return;
  document.getElementById("main").focus({ preventScroll: true });
  scrollTo(0, 0);
}

listen("tournament:state", () => {
  const state = root.dataset.phase;
  const isOpen = state === "upcoming" || state === "running";
  if (state === "closing" || state === "finished") {
    root.querySelector("[data-cut-off]").hidden &&= !isBusy();
  }
  // At "closing" the table is only hidden, since a last move may have been in time.
  if (!root.matches(".with-table") || !(isOpen || state === "closing")) return retire();
  if (wasEarly === isEarly()) return;
  wasEarly = isEarly();
  if (!isBusy()) format.offer();
  // Whoever is reading the rules or typing is left alone.
  if (isOpen && !wasEarly && document.activeElement.matches("body, main")) table.board.focus();
});

listen("table:end", ({ detail }) => {
  if (detail.status !== "abandoned") root.querySelector("[data-cut-off]").hidden = true;
  if (detail.status !== "won" || detail.ranked_ms === detail.time_ms) return;
  table.say(`Cleared in ${formatTime(detail.ranked_ms, 3)}, with stops.`, { tone: "good" });
});

listen("table:snapshot", () => root.toggleAttribute("data-played", true));

listen("table:result", () => {
  awaitsScore = false;
  const verdict = element.querySelector("[data-verdict]")?.textContent;
  // After a loss of Best times the message line has the explanation.
  if (!verdict || (status() !== "won" && table.game.end.mines)) return;
  const cardShows = element.matches(".wide:not(.short, .focused)");
  if (cardShows) table.board.announce(verdict);
  else if (status() === "lost") table.say(SECRET_LOSS, { tone: "bad" });
  else table.say(verdict, { tone: status() === "won" ? "good" : "bad" });
});

listen("tournament:stale", (event) => {
  if (!table.game?.end) return;
  event.preventDefault();
  // One that is slow to come is not asked for twice.
  awaitsScore = !part("result").hasChildNodes();
  if (!awaitsScore) table.showResult();
});

// The table is ready again and has said why. The page may be behind in other ways too.
listen("table:error", ({ detail: { code, id } }) => {
  if (code === "forbidden") refresh();
  else if (code === "not_allowed" && !id) refreshScore();
});

if (!isBusy() && !table.game) format.offer();
followTable();
