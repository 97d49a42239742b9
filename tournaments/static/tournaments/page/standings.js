// The rows that the feed draws for everybody, with the viewer's own row and place.

import { betweenClicks, swap } from "../../core/swap.js";
import { formatTime } from "../../games/clock.js";
import { MARKS } from "../../stats/standings.js";

const section = document.querySelector(".tournament-standings");
const rows = section.querySelector("[data-rows]");
const whenFree = betweenClicks(rows);
const grouped = (number) => number.toLocaleString("en");

let [html, own] = [null, null];

export function showLink(link) {
  section.dataset.link = link;
  section.querySelector(".live-mark").textContent = MARKS[link];
}

/** For a viewer who stands below the rows that everybody gets. */
function addOwnRow() {
  const row = section.querySelector("[data-own-row]").content.firstElementChild.cloneNode(true);
  const { player_id, place, wins, time_ms, cells } = own;
  const texts = {
    rank: place ? grouped(place) : "–",
    ...(place && { wins, cells, time: wins ? formatTime(time_ms, 3) : "" }),
  };
  for (const [name, text] of Object.entries(texts)) row.querySelector(`.${name}`).append(text);
  if (!rows.querySelector("thead .cells")) row.querySelector(".cells").remove();
  row.dataset.player = player_id;
  rows.querySelector("[data-own]")?.append(row);
  return row;
}

function draw() {
  const { scrollTop } = rows;
  const wasOnOwnRow = rows.querySelector("[data-own] :focus");
  rows.querySelector("[data-own]")?.replaceChildren();
  if (html !== null) swap(rows, html);
  rows.querySelector(".me")?.classList.remove("me");
  if (own) {
    const row = rows.querySelector(`tr[data-player="${own.player_id}"]`) ?? addOwnRow();
    row.classList.add("me");
    if (wasOnOwnRow) row.querySelector("th a").focus({ preventScroll: true });
  }
  rows.scrollTop = scrollTop;
  const place = own?.place && `Place ${grouped(own.place)} of ${grouped(own.placed)}`;
  document.querySelector(".tournament-own [data-place]").textContent = place || "No place";
}

export function showRows(message) {
  html = message.html;
  showLink("live");
  whenFree(draw);
}

export function showOwn(entry) {
  own = entry;
  whenFree(draw);
}
