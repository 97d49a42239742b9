// The viewer's score. A game's result brings it along. It is fetched by itself only if it still
// differs from the standings a moment later, as after a hold, a ruling or a game in another tab.

import { swap } from "../../core/swap.js";

// Long enough for a result that is on its way, and for the standings to catch up with one.
const AFTER_STANDINGS_MS = 1000;
const AFTER_GAME_MS = 4000;

const root = document.querySelector(".tournament");
const score = document.getElementById("tournament-score");
const refresher = document.getElementById("score-refresh");

let inStandings = null;
// The difference that was last fetched for, so that one costs one request.
let fetchedFor = null;
let timer = 0;
let quietUntil = 0;

export const shownScore = () => score.querySelector("[data-figures]")?.dataset ?? {};
export const refreshScore = () => refresher.refresh();

function compare() {
  const { figures } = shownScore();
  const difference = figures && inStandings && figures !== inStandings && figures + inStandings;
  const isNew = difference && difference !== fetchedFor;
  fetchedFor = difference;
  // The table takes this over if it has a result on show, which may be out of date too.
  const stale = new CustomEvent("tournament:stale", { cancelable: true });
  if (isNew && root.dispatchEvent(stale)) refreshScore();
}

function compareIn(ms) {
  clearTimeout(timer);
  quietUntil = Math.max(quietUntil, performance.now() + ms);
  timer = setTimeout(compare, quietUntil - performance.now());
}

export function followOwnScore(entry) {
  const figures = entry && `${entry.wins} ${entry.time_ms} ${entry.cells}`;
  // Only their place has changed.
  if (figures === inStandings) return;
  inStandings = figures;
  compareIn(AFTER_STANDINGS_MS);
}

function changed() {
  root.dispatchEvent(new CustomEvent("tournament:score"));
  compareIn(AFTER_GAME_MS);
}

root.addEventListener("table:end", () => compareIn(AFTER_GAME_MS));
root.addEventListener("page:refreshed", changed);
root.addEventListener("table:result", ({ target }) => {
  const fresh = target.querySelector("[data-score]")?.content.firstElementChild;
  if (!fresh) return;
  swap(score, fresh.innerHTML);
  changed();
});
