// A tournament game's clock shows the time that counts, which nothing stops but the game's end.

import { createClock } from "../games/clock.js";

export function createCountedClock(element, preferences = {}) {
  const clock = createClock(element, preferences);
  // By the device's date, which unlike its timers goes on in a sleep.
  let startedAt = null;

  function stop(ms) {
    startedAt = null;
    clock.stop(ms);
  }

  return {
    stop,
    tick: clock.tick,
    /** Take a `snapshot` or a `change`. */
    follow({ end, ranked_ms }) {
      if (end) return stop(end.ranked_ms);
      if (ranked_ms !== undefined) startedAt = Date.now() - ranked_ms;
      if (startedAt !== null) clock.run(Math.max(0, Date.now() - startedAt));
    },
  };
}
