// <examine-games> has the server look through the player's new games, a few for each request.
// It says how that is going, and fires `games:examined` when there is something new to show.
// With `data-lazy` it begins only when its parent comes into sight.

import { onWake } from "../core/wake.js";

const RETRY_SECONDS = 20;
// A first answer that takes longer is worth a word.
const QUIET_MS = 400;

class ExamineGames extends HTMLElement {
  #timer = 0;
  #busy = false;
  #mayBeStale = true;

  connectedCallback() {
    if (!this.hasAttribute("data-lazy")) return this.#start();
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      this.#start();
    });
    observer.observe(this.parentElement);
  }

  async #start() {
    onWake(() => this.#ask());
    const slow = setTimeout(() => this.#say("Looking through your games…"), QUIET_MS);
    await this.#ask();
    clearTimeout(slow);
  }

  #say(text) {
    if (this.textContent !== text) this.textContent = text;
  }

  async #ask() {
    if (this.#busy || document.hidden) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    const { examined, text, again } = await this.#send().catch(() => ({
      text: "Your newest games cannot be looked at just now. This page will try again.",
      again: RETRY_SECONDS,
    }));
    this.#busy = false;
    this.#say(text);
    // Another tab may have done the work, since the page was drawn or while this one waited.
    if (examined || this.#mayBeStale) {
      this.dispatchEvent(new CustomEvent("games:examined", { bubbles: true }));
    }
    this.#mayBeStale = again !== null;
    if (again !== null) this.#timer = setTimeout(() => this.#ask(), again * 1000);
  }

  async #send() {
    const headers = JSON.parse(document.body.getAttribute("hx-headers"));
    const response = await fetch(this.dataset.url, { method: "POST", headers, redirect: "manual" });
    if ([0, 401, 403].includes(response.status)) {
      return {
        text: "You have signed in or out since this page was opened. Reload it.",
        again: null,
      };
    }
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }
}

customElements.define("examine-games", ExamineGames);
