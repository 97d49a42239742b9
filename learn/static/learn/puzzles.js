// What the site's puzzles add to the solving screen: the rating, and the link to share.

import { copyText } from "../games/panel.js";

const link = document.getElementById("puzzle-link");

link.addEventListener("click", () => copyText(link));

addEventListener("solving:question", ({ detail }) => {
  link.dataset.copy = detail.link;
});

addEventListener("solving:reply", ({ detail: { rating } }) => {
  const shown = `${rating.points}${rating.provisional ? "?" : ""}`;
  document.getElementById("puzzle-rating").textContent = shown;
});
