// The offline page stands in for another, at that page's address, and gives way when it can.

import { store, stored } from "./stored.js";

const RETRY_MS = 3000;
const PATIENCE_MS = 10_000;
// A busy site may take this long over a page.
const LEAVING_MS = 30_000;
// One page may go on failing behind a proxy while the site is well.
const MOST_RETURNS = 3;
const RETURNS_MS = 300_000;

const notice = document.getElementById("offline-notice");
const { ownPath } = notice.dataset;
const wayBack = notice.querySelector("[data-way-back]");
const HOME = wayBack.pathname;

/** The page that was asked for. While a game has this page's own address, the history holds it. */
const asked = new URL(
  (location.pathname === ownPath && history.state?.asked) || location.href,
  location.href,
);
// The query of the front page, and of this one, chooses a board. Any other page's is left alone.
const askedForBoard = [HOME, ownPath].includes(asked.pathname);

export const askedPath = asked.pathname;
export const firstQuery = askedForBoard || location.pathname === ownPath ? location.search : "";

/**
 * Write the address: this page's own with the query `stay`, so that a reload keeps a game even when
 * the site is back, or else the one that was asked for.
 */
export function showAddress(stay) {
  history.replaceState({ asked: asked.href }, "", stay ? ownPath + stay : asked);
  wayBack.href = (askedPath === ownPath ? HOME : askedPath) + asked.search;
}

export function askForBoard(query) {
  if (askedForBoard) asked.search = query;
}

function sayWhatWaits() {
  const lines = [...notice.querySelectorAll("[data-under]")];
  const line = lines.find(({ dataset }) => askedPath.startsWith(dataset.under));
  if (!askedForBoard) line.hidden = false;
}

/** No game may begin on a page that is on its way out. If it is still here later, it plays on. */
function leave() {
  const main = notice.closest("main");
  const key = `offline-returns:${asked.pathname}`;
  const recent = (stored(key) ?? []).filter((at) => Date.now() - at < RETURNS_MS);
  if (main.inert || recent.length >= MOST_RETURNS) return;
  store(key, [...recent, Date.now()]);
  main.inert = true;
  setTimeout(() => {
    main.inert = false;
  }, LEAVING_MS);
  location.reload();
}

/** Say whether the site can be reached, and go back when `mayLeave()`. Returns a way to look now. */
export function watchSite(mayLeave) {
  async function look() {
    const options = { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) };
    const back = Boolean((await fetch("/healthz", options).catch(() => null))?.ok);
    notice.classList.toggle("back", back);
    if (back && location.pathname !== ownPath && mayLeave()) leave();
  }

  sayWhatWaits();
  setInterval(look, RETRY_MS);
  addEventListener("online", look);
  // Any other address has only just failed.
  if (location.pathname === ownPath) look();
  return look;
}
