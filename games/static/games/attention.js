// Stops the clock when the player looks away and restarts it when they are back, without letting
// a forgotten second tab do either.

import { isPauseOrResume } from "./connection.js";

// A page that was just loaded or brought forward may hear only now that another one has left.
// One that was hidden says so at once; one that died is given up only after a long silence.
const ARRIVAL_MS = { hidden: 3000, away: 25_000 };
const COVERS = ".lintel details[open], dialog:modal";

/** `game()` returns the followed game's state while its clock can be stopped, or else null. */
export function watchAttention(link, game, signal) {
  let arrivedAt = Number.NEGATIVE_INFINITY;
  let present = isPresent();

  function isPresent() {
    return !document.hidden && !document.querySelector(COVERS);
  }

  function review() {
    const state = game();
    if (!state || state.stopped === "pause") return;
    const asked = link.pending.findLast(isPauseOrResume);
    if (asked?.reason === "pause") return;
    const running = asked ? asked.type === "resume" : !state.stopped;
    const inControl = state.tab === link.tab || link.pending.length > 0;
    const justArrived = performance.now() - arrivedAt < ARRIVAL_MS[state.stopped];
    if (running && !present && inControl) link.send({ type: "pause", reason: "hidden" });
    if (!running && present && (inControl || justArrived)) link.send({ type: "resume" });
  }

  function arrive() {
    arrivedAt = performance.now();
  }

  function look() {
    if (isPresent() === present) return;
    present = !present;
    if (present) arrive();
    review();
  }

  // Neither the menu's toggle nor a dialog's close bubbles, so they are caught on the way down.
  for (const type of ["visibilitychange", "toggle", "close"]) {
    document.addEventListener(type, look, { capture: true, signal });
  }

  return {
    review,
    arrive,
    look,
    /** Another tab has moved, so that is where the player is. */
    concede() {
      arrivedAt = Number.NEGATIVE_INFINITY;
    },
  };
}
