// The time since the server was last heard: whether it is a stall, and how much of it the player
// has had the field in sight.

// The heartbeat is too slow to show a stall within 2 s, so a quiet link is asked sooner.
const QUIET_MS = 900;
// The server's gap is longer than ours by the way there and back. It caps what we claim.
const TRAVEL_MS = 5000;

/** `onStall` is told true when a `ping` has gone unanswered, and false at the next message. */
export function watchSilence(ping, onStall) {
  let timer = 0;
  let stalled = false;
  let inSightSince = null;
  let inSightMs = 0;
  let unbroken = false;

  function wait(then) {
    clearTimeout(timer);
    timer = setTimeout(then, QUIET_MS);
  }

  function ask() {
    if (inSightSince === null || document.hidden) return wait(ask);
    ping();
    wait(() => setStalled(true));
  }

  function setStalled(value) {
    if (value === stalled) return;
    stalled = value;
    onStall(stalled);
  }

  const soFar = () => inSightMs + (inSightSince === null ? 0 : performance.now() - inSightSince);

  return {
    heard() {
      unbroken = inSightSince !== null;
      [inSightMs, inSightSince] = [0, unbroken ? performance.now() : null];
      wait(ask);
      setStalled(false);
    },
    setInSight(inSight) {
      if (inSight === (inSightSince !== null)) return;
      // The message that was just heard may be the one that has brought the field.
      unbroken = inSight && inSightMs === 0;
      [inSightMs, inSightSince] = [soFar(), inSight ? performance.now() : null];
    },
    inSightMs: () => Math.round(soFar()) + (unbroken ? TRAVEL_MS : 0),
    isStalled: () => stalled,
    stop: () => clearTimeout(timer),
  };
}
