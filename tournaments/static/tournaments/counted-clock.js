// A tournament game's clock shows the time that counts, which nothing stops but the game's end.

import { livePreferences } from "../games/board.js";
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

/** A table's own clock leaves stopped time out, so this one takes its place on the slab. */
export function replaceTableClock(element, table, signal) {
  const own = element.querySelector('[data-part="clock"]');
  const face = own.cloneNode();
  own.replaceWith(face);
  const preferences = livePreferences({}, () => clock.tick(), signal);
  const clock = createCountedClock(face, preferences);
  // The first snapshot may have come while the page's script was loading.
  if (table.game) clock.follow(table.game);
  for (const type of ["table:snapshot", "table:change"]) {
    element.addEventListener(type, ({ detail }) => clock.follow(detail), { signal });
  }
  return clock;
}
