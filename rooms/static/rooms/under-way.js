// Has the notice of a race redrawn when it may have changed, so that no idle page has to poll.

import { onWake } from "../core/wake.js";

const redraw = () =>
  document.querySelector(".race-under-way > *").dispatchEvent(new Event("race:change"));

// From a room's page in another tab.
new BroadcastChannel("race-under-way").onmessage = redraw;
onWake(redraw);
// Back may show a page from the browser's HTTP cache.
addEventListener("load", () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") redraw();
});
