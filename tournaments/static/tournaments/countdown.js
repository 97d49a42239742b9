// <count-down data-until="…" data-now="…"> shows the time left by the server's clock, and fires
// `countdown:zero` at the end. Both are ISO times. One `data-now` serves a whole page.

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
// A reading this much behind the best one means that the device's clock was changed.
const CLOCK_CHANGED_MS = 2000;

const shown = new Set();
const two = (number) => String(number).padStart(2, "0");

// The server's clock less the device's, which may be wrong but does not stop in a sleep.
let offset = null;
let newest = 0;

export const serverNow = () => Date.now() + (offset ?? 0);

/** Learn the server's time. A reading is always a little old, so zero never comes early. */
export function setServerTime(time, arrivedAt = Date.now()) {
  const now = new Date(time).getTime();
  if (!(now > newest)) return;
  newest = now;
  const reading = now - arrivedAt;
  if (offset !== null && reading <= offset && offset - reading < CLOCK_CHANGED_MS) return;
  offset = reading;
  tickAll();
}

function format(seconds) {
  const [days, hours] = [Math.floor(seconds / DAY), Math.floor(seconds / HOUR) % 24];
  const [minutes, rest] = [Math.floor(seconds / MINUTE) % 60, two(seconds % MINUTE)];
  if (days) return `${days} day${days === 1 ? "" : "s"} ${hours} h`;
  return hours ? `${hours}:${two(minutes)}:${rest}` : `${minutes}:${rest}`;
}

function tickAll() {
  for (const countdown of shown) countdown.tick();
}

class CountDown extends HTMLElement {
  static observedAttributes = ["data-until"];
  #timer = 0;
  #reached = null;

  connectedCallback() {
    this.setAttribute("role", "timer");
    setServerTime(this.dataset.now);
    shown.add(this);
    this.tick();
  }

  disconnectedCallback() {
    shown.delete(this);
    clearTimeout(this.#timer);
  }

  attributeChangedCallback() {
    if (shown.has(this)) this.tick();
  }

  tick() {
    clearTimeout(this.#timer);
    const { until } = this.dataset;
    const left = new Date(until) - serverNow();
    if (Number.isNaN(left)) return;
    const text = format(Math.max(0, Math.ceil(left / 1000)));
    if (this.textContent !== text) this.textContent = text;
    this.toggleAttribute("data-last-minute", left <= MINUTE * 1000);
    if (left > 0) {
      this.#timer = setTimeout(() => this.tick(), left % 1000 || 1000);
    } else if (this.#reached !== until) {
      this.#reached = until;
      this.dispatchEvent(new CustomEvent("countdown:zero", { bubbles: true }));
    }
  }
}

// The page's time dates from its first byte, and this script may have taken seconds more.
const [navigation] = performance.getEntriesByType("navigation");
const arrival = Date.now() - (performance.now() - (navigation?.responseStart || performance.now()));
setServerTime(document.querySelector("count-down[data-now]")?.dataset.now, arrival);
// A hidden tab's timers run late.
document.addEventListener("visibilitychange", tickAll);
customElements.define("count-down", CountDown);
