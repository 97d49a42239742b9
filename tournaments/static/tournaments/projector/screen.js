// Full screen, and a screen that stays on.

export function offerFullScreen(button) {
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", () => {
    // floor-ignore: the button is hidden where there is no full screen
    if (document.fullscreenElement) document.exitFullscreen();
    // floor-ignore: as above
    else document.documentElement.requestFullscreen();
    button.blur();
  });
  document.addEventListener("fullscreenchange", () => {
    const full = document.body.classList.toggle("full", Boolean(document.fullscreenElement));
    button.textContent = full ? "Leave full screen" : "Full screen";
  });
}

/** A browser allows this only over HTTPS or on localhost, and takes it back from a hidden page. */
export function keepAwake() {
  let lock = null;
  async function ask() {
    if (document.hidden || (lock && !lock.released)) return;
    // floor-ignore: without it the screen sleeps as the system says
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
  }
  // Safari wants a click first.
  for (const type of ["visibilitychange", "click"]) document.addEventListener(type, ask);
  ask();
}
