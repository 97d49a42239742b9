// The time since the server was last heard: whether it is a stall, and how much of it the player
// has had the field in sight.

// The heartbeat is too slow to show a stall within 2 s, so a quiet link is asked sooner.
const QUIET_MS = 900;
const SAME_MOMENT_MS = 100;

/** `onStall` is told true when a `ping` has gone unanswered, and false at the next message. */
export function watchSilence(ping, onStall) {
  let timer = 0;
  let stalled = false;
  let heardAt = 0;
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
      heardAt = performance.now();
      [inSightMs, inSightSince] = [0, unbroken ? heardAt : null];
      wait(ask);
      setStalled(false);
    },
    setInSight(inSight) {
      if (inSight === (inSightSince !== null)) return;
      // The message that was just heard may be the one that has brought the field.
      unbroken = inSight && performance.now() - heardAt < SAME_MOMENT_MS;
      [inSightMs, inSightSince] = [soFar(), inSight ? performance.now() : null];
    },
    /** `extra` is added if the field has been in sight all the while. */
    inSightMs: (extra) => Math.round(soFar()) + (unbroken ? extra : 0),
    isStalled: () => stalled,
    stop: () => clearTimeout(timer),
  };
}
