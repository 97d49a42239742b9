// Tonight's figures, beside the front page's board. <page-refresh> fetches them at a game's start
// and end, and on waking. This adds the occasions that it cannot see.

import "../core/page-refresh.js";

const START_STORED_MS = 1000;

const panel = document.getElementById("tonight");
const refresher = document.getElementById("tonight-refresh");
const refresh = () => refresher.refresh();

// Two windows side by side never wake.
const otherTabs = new BroadcastChannel("tonight");
otherTabs.onmessage = refresh;
const tellOtherTabs = () => otherTabs.postMessage(null);
addEventListener("table:end", tellOtherTabs);

// A game that is given up before its field arrives counts too.
let awaitsField = false;
addEventListener("table:start", () => {
  awaitsField = true;
});
addEventListener("table:snapshot", () => {
  awaitsField = false;
  tellOtherTabs();
});
addEventListener("table:new", () => {
  if (awaitsField) setTimeout(refresh, START_STORED_MS);
});

// A first visit's page comes without the figures and their style sheet.
if (panel.hidden) {
  const href = new URL("./tonight.css", import.meta.url);
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(sheet);
  sheet.onload = refresh;
  refresher.addEventListener("page:refreshed", () => {
    panel.hidden = false;
  });
}
