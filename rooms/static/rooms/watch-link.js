// Offers the player a link to their running game. The table does the copying.

// Stands for the game's id in the address that the page hands over.
const ANY_GAME = "00000000-0000-0000-0000-000000000000";

class WatchLink extends HTMLElement {
  #observer = new MutationObserver(() => this.#follow());

  connectedCallback() {
    const attributeFilter = ["data-game", "data-status"];
    this.#observer.observe(this.closest(".table"), { attributeFilter });
    this.#follow();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  #follow() {
    const { game, status } = this.closest(".table").dataset;
    this.hidden = status !== "playing";
    this.querySelector("button").dataset.copy = this.dataset.address.replace(ANY_GAME, game);
  }
}

customElements.define("watch-link", WatchLink);
