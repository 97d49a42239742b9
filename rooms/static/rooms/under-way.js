// A room's page in another tab says when its race needs the player, so no idle page has to poll.
new BroadcastChannel("race-under-way").onmessage = () =>
  document.querySelector(".race-under-way > *").dispatchEvent(new Event("race:change"));
