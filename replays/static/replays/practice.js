// Tells the player how a win compares with the time to beat.

import { formatTime } from "../games/clock.js";
import { tableOf } from "../games/table.js";

const target = document.querySelector("[data-to-beat]");

addEventListener("table:end", ({ detail: { status, time_ms, clean } }) => {
  if (!target || status !== "won") return;
  const lead = Number(target.dataset.toBeat) - time_ms;
  const gap = `${(Math.abs(lead) / 1000).toFixed(3)} s`;
  const verdict = lead > 0 ? `You beat the time by ${gap}` : `That is ${gap} behind the time`;
  const cleared = `Cleared in ${formatTime(time_ms, 3)}${clean ? "" : ", with hints"}.`;
  tableOf().say(`${cleared} ${lead ? verdict : "A dead heat"}.`, { tone: "good" });
});

document.getElementById("board-link")?.addEventListener("focus", ({ target }) => target.select());
