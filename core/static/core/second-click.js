// Makes the second half of a double click or tap do nothing. By then the first half may have put
// a closed cell, another button or another page under the pointer.

import { store, stored } from "./stored.js";

const SECOND_CLICK_MS = 400;
const MOUSE_SLIP_PX = 6;
const FINGER_SLIP_PX = 32;
// The player may have stopped the request, or it may have been a download.
const SENDING_MS = 10_000;
const CONTROLS = "button, a[href], summary, input[type=submit]";
const KEY = "first-click";

let first = stored(KEY);
let ignoring = false;
const sentAt = new WeakMap();

const timeOf = (event) => Date.now() - (performance.now() - event.timeStamp);

/** Ignore a press that follows this event at once, at this point of the window. */
export function ignoreSecondClick(event, { clientX: x, clientY: y } = event) {
  first = { x, y, at: timeOf(event) };
}

function isSecond(event, slip) {
  if (!first || event.button !== 0) return false;
  // The system's own count covers someone who has set a slower double click.
  const soon = Math.abs(timeOf(event) - first.at) < SECOND_CLICK_MS || event.detail > 1;
  return soon && Math.hypot(event.clientX - first.x, event.clientY - first.y) <= slip;
}

function drop(event) {
  event.stopImmediatePropagation();
  if (event.type !== "touchstart") event.preventDefault();
}

const listen = (type, handler, passive = false) =>
  addEventListener(type, handler, { capture: true, passive });

listen("pointerdown", (event) => {
  ignoring = isSecond(event, event.pointerType === "mouse" ? MOUSE_SLIP_PX : FINGER_SLIP_PX);
});
listen("touchstart", (event) => ignoring && drop(event), true);
listen("mousedown", (event) => {
  ignoring ||= isSecond(event, MOUSE_SLIP_PX);
  if (!ignoring) first = null;
  else if (event.button === 0) drop(event);
});
// A click with no `detail` is from a key or a script.
listen("click", (event) => ignoring && event.detail > 0 && drop(event));
// Below the window, so that a click which is stopped there, and so does nothing, is not a first.
document.addEventListener(
  "click",
  (event) => {
    const control = event.detail > 0 && event.target.closest?.(CONTROLS);
    if (control && !control.closest("[data-repeats]")) ignoreSecondClick(event);
  },
  { capture: true },
);
listen("input", () => {
  first = null;
});

// Of two sendings the browser shows the second's answer, and the first has done the work.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method")?.toLowerCase() !== "post") return;
  if (Date.now() - (sentAt.get(form) ?? 0) < SENDING_MS) event.preventDefault();
  else sentAt.set(form, Date.now());
});
addEventListener("htmx:confirm", (event) => {
  const { elt, verb } = event.detail;
  if (verb !== "get" && elt.classList.contains("htmx-request")) event.preventDefault();
});

addEventListener("pagehide", () => store(KEY, first));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of document.forms) sentAt.delete(form);
  first = stored(KEY);
});
