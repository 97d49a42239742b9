// Tells the player about the connection: that it is slow, stalled or lost.

// A shorter drop passes unseen. After a longer one the server has stopped the clock.
const OFFLINE_GRACE_MS = 1500;
const SLOW_PING_MS = 120;
const OFFLINE = "Offline. Reconnecting…";
const PLAY_ON = "Offline. Play on: your moves are kept.";
const STALLED = "No answer from the site. Your moves are kept.";

/** `onChange` is called when `trouble`, the status that the player should know of, is set. */
export function createLinkStatus(root, panel, onChange) {
  let trouble = null;
  let cause;
  let timer = 0;
  let lastPing = 0;

  function show(status, reason) {
    trouble = status === "open" ? null : status;
    cause = reason;
    if (trouble) panel.write("ping", "");
    onChange();
  }

  return {
    onStatus(status, reason) {
      clearTimeout(timer);
      root.dataset.link = status;
      if (status === "offline") timer = setTimeout(() => show(status, reason), OFFLINE_GRACE_MS);
      else show(status, reason);
    },
    render(playsOn) {
      const offline = cause ?? (playsOn ? PLAY_ON : OFFLINE);
      panel.write("link", { offline, stalled: STALLED }[trouble] ?? "");
    },
    /** One slow answer may be a busy browser, so the better of the last two is shown. */
    onPing(ms) {
      const ping = Math.min(lastPing, ms);
      lastPing = ms;
      panel.write("ping", ping >= SLOW_PING_MS ? `Ping ${ping} ms` : "");
    },
    get trouble() {
      return trouble;
    },
  };
}
