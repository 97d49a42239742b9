// A spectator of a tournament's game sees the time that counts, as its player does.

import { livePreferences } from "../games/board.js";
import { formatTime } from "../games/clock.js";
import { tableOf } from "../games/table.js";
import { createCountedClock } from "../tournaments/counted-clock.js";

const table = tableOf();
const own = document.querySelector('.table [data-part="clock"]');
const face = own.cloneNode();
own.replaceWith(face);
const preferences = livePreferences({}, () => clock.tick());
const clock = createCountedClock(face, preferences);

function sayTime({ status, ranked_ms, time_ms }) {
  if (status !== "won" || ranked_ms === time_ms) return;
  table.say(`Cleared in ${formatTime(ranked_ms, 3)}, with stops.`, { tone: "good" });
}

for (const type of ["table:snapshot", "table:change"]) {
  addEventListener(type, ({ detail }) => clock.follow(detail));
}
addEventListener("table:end", ({ detail }) => sayTime(detail));
// The first snapshot may have come while this file was loading.
if (table.game) clock.follow(table.game);
if (table.game?.end) sayTime(table.game.end);
