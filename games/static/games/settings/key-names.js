// Key bindings as people read them: in the list of keys, in tool tips and for screen readers.

import { make } from "../surface.js";

/** `[action, key]` pairs. The key may itself be a colon. */
export const pairsOf = (bindings) =>
  bindings
    .split(" ")
    .filter(Boolean)
    .map((pair) => pair.match(/^([^:]*):?(.*)$/).slice(1));

export const keyName = (key) => key.replace(/^[a-z]/, (letter) => letter.toUpperCase());

export function keysFor(bindings, action) {
  return pairsOf(bindings).flatMap(([bound, key]) => (bound === action ? [keyName(key)] : []));
}

/** Fill an element with a <kbd> for each key, or else with `none`. */
export function showKeys(element, names, none) {
  const keys = names.flatMap((name) => [" ", Object.assign(make("kbd"), { textContent: name })]);
  element.replaceChildren(...(names.length > 0 ? keys.slice(1) : [none]));
}

/** Make everything that names a key follow the bindings. `data-keys` lists its actions. */
export function labelKeys(bindings) {
  for (const element of document.querySelectorAll("[data-keys]")) {
    const names = element.dataset.keys.split(" ").flatMap((action) => keysFor(bindings, action));
    if (!element.matches("button")) {
      showKeys(element, names, element.matches("dt") ? "No key" : "");
      continue;
    }
    // ARIA joins keys with a plus sign, so that key goes by its name.
    const spoken = names.map((name) => (name === "+" ? "Plus" : name)).join(" ");
    if (spoken) element.setAttribute("aria-keyshortcuts", spoken);
    else element.removeAttribute("aria-keyshortcuts");
    const tip = element.title.split(" (")[0];
    if (tip) element.title = spoken ? `${tip} (${names.join(", ")})` : tip;
  }
}
