// The racers' bars, and the time that is left.

import { formatTime } from "../games/clock.js";

const NAMED_ON_A_PHONE = 3;
const URGENT_MS = 30_000;

/** Move the bars, and put the leader first. A phone names only the player and the leaders. */
export function showProgress(panel, percent) {
  const lanes = [...panel.querySelectorAll(".lane[data-seat]")];
  for (const lane of lanes) {
    const value = percent[lane.dataset.seat];
    if (value === undefined || lane.dataset.finish) continue;
    lane.querySelector("progress").value = value;
    lane.querySelector(".lane-figure").textContent = `${value}%`;
  }
  const reach = (lane) => lane.querySelector("progress").value;
  lanes.sort((a, b) => reach(b) - reach(a));
  let spare = NAMED_ON_A_PHONE - 1;
  lanes.forEach((lane, rank) => {
    lane.style.order = rank - lanes.length;
    lane.classList.toggle("leading", rank === 0 && reach(lane) > reach(lanes[1] ?? lane));
    lane.classList.toggle("trailing", !lane.classList.contains("me") && spare-- <= 0);
  });
}

export function showTimeLeft(panel, ms) {
  const limit = panel.querySelector("[data-limit]");
  if (!limit) return;
  limit.textContent = formatTime(Math.ceil(Math.max(0, ms) / 1000) * 1000);
  if (ms < URGENT_MS) limit.parentElement.classList.add("urgent");
}
