// Offers the player a link to their running game. The table does the copying.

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
    this.querySelector("button").dataset.copy = `/watch/${game}/`;
  }
}

customElements.define("watch-link", WatchLink);
