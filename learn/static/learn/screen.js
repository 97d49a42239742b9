// What the two screens share: waiting, the way to the next board, the keys, and staying in sight.

const SECOND_PRESS_MS = 400;

export const isWaiting = (root) => root.hasAttribute("data-waiting");

/** Give the request's result. While another is on its way, do not make it, and give nothing. */
export async function oneAtATime(root, request) {
  if (isWaiting(root)) return;
  root.toggleAttribute("data-waiting", true);
  const received = await request();
  root.toggleAttribute("data-waiting", false);
  return received;
}

/** Give the question that follows a reply, or `{error}`. Give nothing if another page follows. */
export async function following({ next, fetchNext, nextUrl }) {
  if (next || fetchNext) return next ?? fetchNext();
  location.assign(nextUrl);
}

/** Scroll no further than it takes to show the board with its words and buttons. */
export function keepInSight(root) {
  // By the next frame the stepper has its height.
  requestAnimationFrame(() => root.scrollIntoView({ block: "nearest" }));
}

/** Hear the screen's keys, and those pressed while nothing has the focus, as on a new page. */
export function listenForKeys(root, handler) {
  document.addEventListener("keydown", (event) => {
    if (event.target === document.body || root.contains(event.target)) handler(event);
  });
}

/** Next hands the keys to the board, where the second of a double Enter would be an answer. */
export function ignoreSecondPress(root, { next, board }) {
  let pressedAt = Number.NEGATIVE_INFINITY;
  function onKey(event) {
    const isSoon = event.timeStamp - pressedAt < SECOND_PRESS_MS;
    if (event.key !== "Enter" && event.key !== " ") pressedAt = Number.NEGATIVE_INFINITY;
    else if (event.target === next) pressedAt = event.timeStamp;
    else if (isSoon && board.contains(event.target)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  root.addEventListener("keydown", onKey, true);
}
