// Taps, long presses and pinches. The browser scrolls the box itself, so a drag keeps its momentum.

import { ignoreSecondClick } from "../core/second-click.js";
import { make } from "./surface.js";

const WOBBLE_PX = 14;
const COASTING_MS = 80;

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const middle = (a, b) => [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2];

/** A ring, wider than a fingertip, that fills while the finger stays down. */
function showProgress({ clientX, clientY }, duration) {
  const ring = make("div", "board-hold");
  ring.style.left = `${clientX}px`;
  ring.style.top = `${clientY}px`;
  document.body.append(ring);
  // It stays invisible for as long as an ordinary tap lasts.
  const frames = [{ "--held": "0%", opacity: 0 }, { opacity: 0 }, { opacity: 1 }];
  ring.animate([...frames, { "--held": "100%", opacity: 1 }], { duration, fill: "forwards" });
  return ring;
}

export function listenToTouch({ grid, box }, viewport, hand, preferences, signal) {
  let press = null;
  let pinch = null;
  let dragged = false;
  let coastedAt = Number.NEGATIVE_INFINITY;

  function endPress() {
    if (!press) return;
    clearTimeout(press.timer);
    press.ring?.remove();
    press = null;
    hand.press(null);
  }

  // Ending the press first is what keeps the release from tapping as well.
  function hold() {
    const { index } = press;
    endPress();
    if (hand.hold(index)) navigator.vibrate?.(25);
  }

  function start(event) {
    endPress();
    const [first, second] = event.touches;
    if (second) {
      if (event.cancelable) event.preventDefault();
      const spot = viewport.spotAt(...middle(first, second));
      pinch = { spot, sizePerPixel: viewport.size / Math.max(distance(first, second), 1) };
      return;
    }
    const index = hand.cellOf(event.target);
    // A finger that stops a coasting board means only that.
    if (index === null || event.timeStamp - coastedAt < COASTING_MS) return;
    dragged = false;
    const { clientX, clientY } = first;
    press = { index, clientX, clientY, zooms: preferences.tap_to_zoom && viewport.tooSmall };
    if (press.zooms) return;
    hand.point(index);
    hand.press(index, "tap");
    press.timer = setTimeout(hold, preferences.long_press_ms);
    if (hand.canHold(index)) press.ring = showProgress(first, preferences.long_press_ms);
  }

  function move(event) {
    const [first, second] = event.touches;
    if (pinch && second) {
      if (event.cancelable) event.preventDefault();
      const size = pinch.sizePerPixel * distance(first, second);
      viewport.zoomTo(size, pinch.spot, ...middle(first, second));
    } else if (press && distance(press, first) > WOBBLE_PX) {
      dragged = true;
      endPress();
    }
  }

  function end(event) {
    // No imitation mouse click follows, and no double tap zooms the page.
    if (event.cancelable) event.preventDefault();
    const ended = press;
    endPress();
    pinch = null;
    if (!ended || event.type === "touchcancel") return;
    if (distance(ended, event.changedTouches[0]) > WOBBLE_PX) return;
    if (!ended.zooms) return hand.tap(ended.index, event);
    viewport.zoomIn(ended.clientX, ended.clientY);
    ignoreSecondClick(event, ended);
  }

  function scrolled(event) {
    if (dragged) coastedAt = event.timeStamp;
  }

  const options = { signal, passive: false };
  grid.addEventListener("touchstart", start, options);
  grid.addEventListener("touchmove", move, options);
  grid.addEventListener("touchend", end, options);
  grid.addEventListener("touchcancel", end, options);
  box.addEventListener("scroll", scrolled, { signal });
  // Turning the phone rebuilds the cells, and the old ones report no release.
  addEventListener("orientationchange", endPress, { signal });
  signal.addEventListener("abort", endPress);
}
