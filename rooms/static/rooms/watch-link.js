// Offers the player a link to their running game. The table does the copying.

import { tableOf } from "../games/table.js";

// Stands for the game's id in the address that the page hands over.
const ANY_GAME = "00000000-0000-0000-0000-000000000000";

class WatchLink extends HTMLElement {
  #observer = new MutationObserver(() => this.#follow());

  #follow = () => {
    const root = this.closest(".table");
    const { game, status } = root.dataset;
    // A table is playing from the first click, but has no game until the server has answered.
    this.hidden = status !== "playing" || !tableOf(root).game;
    this.querySelector("button").dataset.copy = this.dataset.address.replace(ANY_GAME, game);
  };

  connectedCallback() {
    const attributeFilter = ["data-game", "data-status"];
    this.#observer.observe(this.closest(".table"), { attributeFilter });
    document.addEventListener("table:snapshot", this.#follow);
    this.#follow();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    document.removeEventListener("table:snapshot", this.#follow);
  }
}

customElements.define("watch-link", WatchLink);
