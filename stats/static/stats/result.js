// A Daily's result card: its rank follows the live ranking, Share opens the share sheet, and on a
// phone both stay in sight.

import { copyText } from "../games/panel.js";
import { tableOf } from "../games/table.js";

const MEDALS = { 1: "🥇", 2: "🥈", 3: "🥉" };
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

const root = document.querySelector(".table");
// What the card was last fetched again for, so that one disagreement costs one request.
let fetchedFor = null;

/** Write the rank as stats/daily/sharing.py and _summary.html do. */
function showRank(summary, { rank, total }) {
  const ordinal = `${rank}${SUFFIXES[ordinals.select(rank)]}`;
  const outOf = `of ${total.toLocaleString("en")}`;
  summary.querySelector("[data-rank]").textContent = ordinal;
  summary.querySelector("[data-total]").textContent = outOf;
  const button = summary.querySelector("[data-share]");
  const lines = button.dataset.copy.split("\n");
  lines[1] = `${MEDALS[rank] ?? "✨"} ${summary.dataset.time}, ${ordinal} ${outOf}`;
  button.dataset.copy = lines.join("\n");
}

function followRanking() {
  const summary = root.querySelector(".result-summary");
  const { board, place, player } = document.querySelector("live-standings").latest ?? {};
  if (!summary || !player || summary.dataset.board !== board) return;
  const { game } = summary.dataset;
  // The ranking has yet to hear of the end.
  if (place?.outcome === "playing") return;
  const ranks = place?.game === game && place.rank !== null;
  if (ranks === Boolean(summary.querySelector("[data-rank]"))) {
    fetchedFor = null;
    if (ranks) showRank(summary, place);
  } else if (fetchedFor !== game) {
    // A hold, a ruling or a voided Daily changes more of the card than its rank.
    fetchedFor = game;
    tableOf(root).showResult();
  }
}

// While its place in the card is below the window, the summary waits at the window's edge.
const docking = new IntersectionObserver(
  (entries) => {
    const { target, boundingClientRect, rootBounds } = entries.at(-1);
    const slot = target.parentElement;
    const below = boundingClientRect.top > (rootBounds?.bottom ?? innerHeight);
    slot.style.height = below ? `${slot.offsetHeight}px` : "";
    slot.classList.toggle("docked", below);
  },
  // Everything above counts as seen, so that a jump past the card is noticed too.
  { rootMargin: "100000px 0px 0px" },
);

function adoptCard() {
  docking.disconnect();
  const end = root.querySelector(".result-slot-end");
  if (end) docking.observe(end);
  followRanking();
}

async function share(button) {
  try {
    // floor-ignore: onClick has looked for it.
    await navigator.share({ text: button.dataset.copy });
  } catch ({ name }) {
    // The player closed the sheet, or it is open already.
    if (name !== "AbortError" && name !== "InvalidStateError") copyText(button);
  }
}

// Without a sheet the click goes on to the table, which copies.
function onClick(event) {
  const button = event.target.closest("[data-share]");
  // floor-ignore: this is the test for it.
  if (!button || !navigator.share) return;
  event.stopPropagation();
  share(button);
}

root.addEventListener("click", onClick, { capture: true });
root.addEventListener("table:result", adoptCard);
// The fair-play check replaces the card when it holds a win.
root.addEventListener("htmx:afterSettle", adoptCard);
document.addEventListener("standings:update", followRanking);
adoptCard();
