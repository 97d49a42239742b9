// The Daily's page across midnight. It tells the server which game is on the table, and the server
// answers with the day to show: that game's own while it is being played, and otherwise the new one.

import "../core/page-refresh.js";
import { swap } from "../core/swap.js";
import { onWake } from "../core/wake.js";
import { tableOf } from "../games/table.js";
import "./day-change.js";

// Midnight takes away no result that is newer than this.
const TIME_TO_READ_MS = 60_000;

const root = document.querySelector(".table");
const table = tableOf(root);
const refresher = document.getElementById("daily-refresh");
// A past day that was asked for. Without one, the page follows today.
const { date } = refresher.dataset;

const configIn = (page) =>
  JSON.parse(page.querySelector(".table script[type='application/json']").textContent);
const dayChange = () => document.querySelector("day-change");
const queryFor = (game) =>
  new URLSearchParams({ level: start.level, ...(date && { date }), ...(game && { game }) });
const isBusy = () => ["joining", "playing"].includes(root.dataset.status);

let { start, veil, game: firstGame } = configIn(document);
let day = start.date;
// Whether an answer has been passed over because a game was starting.
let unsettled = false;
let endedAt = 0;

/** Leave the table ready for `day`. It keeps this `start`, so its date can be set later. */
function offer() {
  start = { ...start, date: day };
  // Under "Today's", the server's own date decides, so Start cannot deal yesterday's board.
  if (day === dayChange().dataset.today) delete start.date;
  table.configure({ start, veil });
}

/** Name the game in what is fetched, and in the address for as long as a reload would need it. */
function nameGame() {
  // While a game is on its way, the address that led to it is still right.
  if (!table.game && isBusy()) return;
  const { game, end } = table.game ?? {};
  const isPast = day !== dayChange().dataset.today;
  const query = queryFor((!end || isPast || Date.now() - endedAt < TIME_TO_READ_MS) && game);
  refresher.setAttribute("url", `?${query}`);
  if (end && !isPast && !dayChange().isDue) query.delete("game");
  if (query.has("game") || /[?&](game|date)=/.test(location.search)) {
    history.replaceState(history.state, "", `?${query}`);
  }
}

/** Another day's heading may take more lines or fewer, and a board in play must not move. */
function holdHeading() {
  const heading = document.getElementById("daily-head");
  if (isBusy()) heading.style.height = `${heading.getBoundingClientRect().height}px`;
}

/** Only for another day or heading: a new ranking opens a new socket. */
function showRanking(page) {
  const [shown, fresh] = [document, page].map((one) => one.querySelector("live-standings"));
  const gist = (ranking) => ranking.dataset.follow + ranking.querySelector("h2").textContent;
  if (gist(shown) !== gist(fresh)) shown.replaceWith(document.importNode(fresh, true));
}

/** Only when they have other news: a guest may be in the middle of signing up there. */
function showNotices(page) {
  const [shown, fresh] = [document, page].map((one) => one.getElementById("daily-notices"));
  if (shown.dataset.about === fresh.dataset.about) return;
  shown.dataset.about = fresh.dataset.about;
  swap(shown, fresh.innerHTML);
  globalThis.htmx?.process(shown);
}

refresher.addEventListener("page:refreshed", ({ detail: { page } }) => {
  const fresh = configIn(page);
  const game = table.game?.game;
  const stays = fresh.start.date === day || (game && fresh.game === game);
  showRanking(page);
  showNotices(page);
  unsettled = !stays && isBusy();
  if (unsettled) return;
  [day, veil] = [fresh.start.date, fresh.veil];
  if (stays) {
    if (game) start.date = day;
    table.configure({ veil });
  } else {
    offer();
    table.say("");
  }
  nameGame();
  if (!stays && fresh.game) table.join(fresh.game);
});

root.addEventListener("table:snapshot", () => {
  nameGame();
  // From here on, Restart and Try again mean this game's board. Near midnight, ask which that is.
  if (unsettled || dayChange().isDue) {
    holdHeading();
    refresher.refresh();
  } else start.date = day;
});
root.addEventListener("table:end", () => {
  // A game that had ended before the page joined it is no news.
  if (root.dataset.status === "playing") endedAt = Date.now();
  document.getElementById("daily-head").style.height = "";
  nameGame();
  setTimeout(nameGame, TIME_TO_READ_MS);
});
document.addEventListener("day:change", holdHeading);
onWake(() => {
  if (dayChange().isDue) holdHeading();
  nameGame();
});
// A board that was on offer may have closed.
root.addEventListener("table:error", ({ detail }) => {
  if (detail.code === "forbidden") refresher.refresh();
});

if (!firstGame && !table.game && !isBusy()) offer();
refresher.setAttribute("url", `?${queryFor(firstGame)}`);
if (table.game) nameGame();
