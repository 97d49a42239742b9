// Has the notice of a race redrawn when it may have changed, so that no idle page has to poll.

const redraw = () =>
  document.querySelector(".race-under-way > *").dispatchEvent(new Event("race:change"));

// From a room's page in another tab.
new BroadcastChannel("race-under-way").onmessage = redraw;
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") redraw();
});
