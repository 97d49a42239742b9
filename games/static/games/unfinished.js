// Which running games a start may give up unasked, and how a page finds its game after a reload.

import { store, stored } from "../core/stored.js";

// The practice game that this tab played last. Moving on to another needs no question.
const OWN_PRACTICE = "practice";

const warning = () => document.querySelector("[data-replaces]");

export function createUnfinished() {
  // A warning that came later may have come with the very click that it warns of.
  const warned = warning()?.dataset.replaces;
  let givenUp = null;

  function warningIsInSight() {
    if (document.querySelector(".table.focused")) return false;
    const box = warning()?.getBoundingClientRect();
    return box?.height > 0 && box.top >= 0 && box.bottom <= innerHeight;
  }

  return {
    giveUp(game) {
      givenUp = game;
    },
    /** For the `replaces` of a `start`. The server refuses to give up any other game. */
    replaceable: () =>
      [givenUp, warningIsInSight() && warned, stored(OWN_PRACTICE)].filter(Boolean),
    onSnapshot({ game, role, practice, one_attempt }) {
      if (role !== "player") return;
      if (practice && !one_attempt) store(OWN_PRACTICE, game);
      const notice = warning();
      if (!notice) return;
      // Its room stays, or the board would move between the first tap and the second.
      const room = notice.parentElement;
      room.style.minHeight = `${room.getBoundingClientRect().height}px`;
      notice.remove();
    },
  };
}

/** Name a Same field game in the address, or with null take it out again. */
export function writeAddress(practice) {
  const url = new URL(location);
  for (const name of ["new", "practice"])
    if (url.searchParams.has(name)) url.searchParams.delete(name);
  if (practice) url.searchParams.set("practice", practice);
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
