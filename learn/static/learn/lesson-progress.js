// Counts a lesson's boards, and fetches each next one while the player is still thinking.

import { send } from "./send.js";

const progress = document.querySelector("[data-deal]");
let wanted = null;
let dealt = null;

function dealAhead(upcoming) {
  if (!upcoming || JSON.stringify(upcoming) === wanted) return;
  wanted = JSON.stringify(upcoming);
  dealt = send(progress.dataset.deal, upcoming);
}

/** Wait for the board that is on its way. If that one was lost, ask once more. */
async function collect(upcoming) {
  if ((await dealt).error) dealt = send(progress.dataset.deal, upcoming);
  return dealt;
}

addEventListener("solving:question", ({ detail }) => dealAhead(detail.upcoming));
addEventListener("solving:reply", ({ detail: reply }) => {
  if (reply.solved === undefined) return;
  progress.querySelector("b").textContent = reply.solved;
  progress.querySelector("progress").value = reply.solved;
  if (!reply.upcoming) return;
  dealAhead(reply.upcoming);
  reply.fetchNext = () => collect(reply.upcoming);
});
