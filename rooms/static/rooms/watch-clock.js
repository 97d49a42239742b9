// A spectator of a tournament's game sees the time that counts, as its player does.

import { formatTime } from "../games/clock.js";
import { tableOf } from "../games/table.js";
import { replaceTableClock } from "../tournaments/counted-clock.js";

const table = tableOf();
replaceTableClock(document.querySelector(".table"), table);

function sayTime({ status, ranked_ms, time_ms }) {
  if (status !== "won" || ranked_ms === time_ms) return;
  table.say(`Cleared in ${formatTime(ranked_ms, 3)}, with stops.`, { tone: "good" });
}

addEventListener("table:end", ({ detail }) => sayTime(detail));
// The first snapshot may have come while this file was loading.
if (table.game?.end) sayTime(table.game.end);
