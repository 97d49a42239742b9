// The settings form, on its own page or in the dialog: its preview, and its <key-editor>.

import "./words.js";
import { keyOf } from "../keys.js";
import { keyName, keysFor, pairsOf, showKeys } from "./key-names.js";

const MODIFIERS = ["shift", "control", "alt", "altgraph", "meta", "capslock"];

const labelOf = (button) => `“${button.firstElementChild.textContent}”`;

class KeyEditor extends HTMLElement {
  // The button that waits for a key, and a key that it has been told is taken.
  #waiting = null;
  #taken = null;

  connectedCallback() {
    this.input = this.querySelector("input");
    this.buttons = [...this.querySelectorAll("[data-binds]")];
    this.input.form.addEventListener("change", () => this.#draw());
    this.addEventListener("click", (event) => this.#click(event));
    this.addEventListener("keydown", (event) => this.#press(event));
    // Firefox clicks a button at the release of Space, even if its press was taken.
    this.addEventListener("keyup", (event) => {
      if (event.key === " " && this.pressWasTaken) event.preventDefault();
    });
    this.addEventListener("focusout", () => this.#waiting && this.#wait(null, ""));
    this.#draw();
  }

  #draw() {
    for (const button of this.buttons) {
      showKeys(button.lastElementChild, keysFor(this.input.value, button.dataset.binds), "No key");
      button.setAttribute("aria-pressed", button === this.#waiting);
    }
  }

  #say(text) {
    this.querySelector("[role=status]").textContent = text;
  }

  #wait(button, text) {
    [this.#waiting, this.#taken] = [button, null];
    this.#say(text);
    this.#draw();
  }

  #click({ target }) {
    const button = target.closest("button");
    if (!button) return;
    // Safari gives a clicked button no focus, and so no keys.
    button.focus();
    if (button.dataset.binds) {
      this.#wait(button, `Press a key for ${labelOf(button)}, or Esc to leave it as it is.`);
    } else {
      this.input.value = this.dataset.defaults;
      this.#wait(null, "The keys are as they were at first.");
    }
  }

  #press(event) {
    const key = keyOf(event);
    this.pressWasTaken = Boolean(this.#waiting);
    if (!this.#waiting || key === "tab" || MODIFIERS.includes(key)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (key === "escape") this.#wait(null, "");
    else if (event.ctrlKey || event.altKey || event.metaKey) this.#say("Press one key by itself.");
    else if (/^[^\s\p{C}]$/u.test(key) || this.dataset.named.split(" ").includes(key))
      this.#bind(key);
    else this.#say(`${event.key} is kept for moving about or for the browser. Press another key.`);
  }

  #bind(key) {
    const action = this.#waiting.dataset.binds;
    const pairs = pairsOf(this.input.value);
    const [owner] = pairs.find((pair) => pair[1] === key && pair[0] !== action) ?? [];
    const rival = this.buttons.find((button) => button.dataset.binds === owner);
    if (rival && this.#taken !== key) {
      this.#taken = key;
      const choices = "Press it again to take it from there, or press another key.";
      return this.#say(`${keyName(key)} is already ${labelOf(rival)}. ${choices}`);
    }
    const kept = pairs.filter((pair) => pair[0] !== action && pair[1] !== key);
    this.input.value = [...kept, [action, key]].map((pair) => pair.join(":")).join(" ");
    const isBereft = rival && keysFor(this.input.value, owner).length === 0;
    const loss = isBereft ? ` ${labelOf(rival)} has no key.` : "";
    this.#wait(null, `${keyName(key)} is now ${labelOf(this.#waiting)}.${loss}`);
  }
}

customElements.define("key-editor", KeyEditor);

// The dialog previews more, since it has a board.
const pageForm = document.querySelector("form.settings[method=post]");
pageForm?.addEventListener("change", () => {
  const { theme, skin } = pageForm.elements;
  Object.assign(document.documentElement.dataset, { theme: theme.value, skin: skin.value });
});
