// <day-change> fires `day:change` when the server said that the page's "today" would run out.

// Every open page has the same midnight, so each waits for a part of this before it asks.
const SPREAD_MS = 20_000;
// The server's time was read a little before the page arrived.
const UNSURE_MS = 5000;

class DayChange extends HTMLElement {
  #lifetime = null;
  #due = 0;

  connectedCallback() {
    const { now, until, today } = this.dataset;
    // Counted from the server's time, since a device's clock may be wrong.
    this.#due = Date.now() + (new Date(until) - new Date(now));
    const wait = Math.random() * SPREAD_MS;
    // One long timer would stand still while the device sleeps.
    const timer = setInterval(() => {
      if (Date.now() < this.#due + wait) return;
      clearInterval(timer);
      this.dispatchEvent(new CustomEvent("day:change", { bubbles: true }));
    }, 1000);
    this.#lifetime = new AbortController();
    const { signal } = this.#lifetime;
    signal.addEventListener("abort", () => clearInterval(timer));
    // A page that came from the browser's cache has an old time. Its live table knows better.
    const correct = ({ detail }) => {
      if (detail.today > today) this.#due = Math.min(this.#due, Date.now());
    };
    document.addEventListener("standings:update", correct, { signal });
  }

  disconnectedCallback() {
    this.#lifetime.abort();
  }

  /** Whether the server may have moved on by now. */
  get isDue() {
    return Date.now() > this.#due - UNSURE_MS;
  }
}

customElements.define("day-change", DayChange);
