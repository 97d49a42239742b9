// The result card, from the `end` of messages.js.

import { formatTime } from "../clock.js";

const HEADINGS = { won: "Field cleared", lost: "Mine hit", abandoned: "Unfinished" };

export function resultCard({ status, time_ms, hints, clicks, three_bv, no_flags }, saved) {
  const { total, solved } = three_bv;
  const result = document.getElementById("result-card").content.cloneNode(true);
  const card = result.firstElementChild;
  const won = status === "won";
  const texts = {
    heading: HEADINGS[status],
    clean: won && hints === 0,
    hints: won && hints > 0 && `${hints} hint${hints === 1 ? "" : "s"}`,
    noFlags: no_flags,
    win: won,
    loss: !won,
    time: formatTime(time_ms, 3),
    saved,
    threeBv: `${total}`,
    solved: `${solved}`,
    progress: won ? `${total}` : `${solved}/${total}`,
    estimate: time_ms && solved ? formatTime(Math.round((time_ms * total) / solved), 1) : "–",
    speed: time_ms ? ((1000 * solved) / time_ms).toFixed(2) : "–",
    clicks: `${clicks}`,
    efficiency: `${Math.round((100 * solved) / clicks)}%`,
  };
  for (const slot of result.querySelectorAll("[data-slot]")) {
    const text = texts[slot.dataset.slot];
    if (!text) slot.remove();
    else if (text !== true) slot.textContent = text;
  }
  card.dataset.outcome = status;
  card.classList.toggle("lit", won);
  card.querySelector(".figures").classList.toggle("compact", !won);
  return result;
}
