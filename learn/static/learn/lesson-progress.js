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

addEventListener("solving:question", ({ detail }) => dealAhead(detail.upcoming));
addEventListener("solving:reply", async ({ detail: reply }) => {
  if (reply.solved === undefined) return;
  progress.querySelector("b").textContent = reply.solved;
  progress.querySelector("progress").value = reply.solved;
  if (!reply.upcoming) return;
  dealAhead(reply.upcoming);
  // Until it has come, or if it never does, the button leads to `nextUrl`.
  const question = await dealt;
  if (reply.nextUrl && !question.error) reply.next = question;
});
