// <page-refresh> keeps parts of an open page true. docs/board.md has its attributes.

import { betweenClicks, swap } from "./swap.js";
import { onWake } from "./wake.js";

const GAP_SECONDS = 2;
const LONGEST_RETRY_MS = 60_000;
const PATIENCE_MS = 30_000;

class PageRefresh extends HTMLElement {
  #lifetime = null;
  #whenFree = null;
  #timer = 0;
  #wanted = false;
  #busy = false;
  #failures = 0;

  connectedCallback() {
    this.hidden = true;
    this.#lifetime = new AbortController();
    const { signal } = this.#lifetime;
    const refresh = () => this.refresh();
    this.#whenFree = betweenClicks(document, signal);
    for (const type of this.getAttribute("on")?.match(/\S+/g) ?? []) {
      document.addEventListener(type, refresh, { signal });
    }
    onWake(() => (this.#wanted || !this.hasAttribute("events-only")) && refresh(), signal);
    const every = Number(this.getAttribute("every"));
    if (every) this.#timer = setInterval(refresh, every * 1000);
  }

  disconnectedCallback() {
    this.#lifetime.abort();
    clearInterval(this.#timer);
  }

  /** Fetch the parts again: now, or once the gap since the last fetch has passed. */
  async refresh() {
    this.#wanted = true;
    if (this.#busy || document.hidden || !this.isConnected) return;
    [this.#busy, this.#wanted] = [true, false];
    const failed = !(await this.#fetch().catch(() => false));
    this.#failures = failed ? this.#failures + 1 : 0;
    const gap = 1000 * (Number(this.getAttribute("gap")) || GAP_SECONDS);
    const wait = Math.max(gap, Math.min(gap * 2 ** this.#failures, LONGEST_RETRY_MS));
    setTimeout(() => {
      this.#busy = false;
      if (failed || this.#wanted) this.refresh();
    }, wait);
  }

  /** Resolves to whether the server answered, even if only to say that the page has gone. */
  async #fetch() {
    const address = () => this.getAttribute("url") ?? location.href;
    const url = address();
    const options = { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(url, options);
    if (response.status >= 500 || response.status === 429) return false;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // The player may have chosen another view meanwhile.
    if (url !== address()) this.#wanted = true;
    else if (this.isConnected) this.#whenFree(() => this.#show(page, response));
    return true;
  }

  #show(page, response) {
    let found = false;
    for (const part of document.querySelectorAll(this.getAttribute("parts"))) {
      const fresh = response.ok && page.getElementById(part.id);
      if (!fresh) continue;
      found = true;
      swap(part, fresh.innerHTML);
      globalThis.htmx?.process(part);
    }
    if (found && !this.hasAttribute("url")) document.title = page.title;
    if (!found && this.hasAttribute("reload-if-gone")) location.reload();
    const name = found ? "page:refreshed" : "page:gone";
    const event = new CustomEvent(name, { bubbles: true, detail: { page } });
    (this.isConnected ? this : document).dispatchEvent(event);
  }
}

customElements.define("page-refresh", PageRefresh);
