// Shows settings on a page that is already open. It brings what a first load leaves out: the
// Classic skin, focus mode and the names of rebound keys.

import "./words.js";
import { loadStyle } from "../surface.js";
import { SKINS } from "../tiles.js";
import { classic } from "./classic-tiles.js";
import { labelKeys } from "./key-names.js";

const page = document.documentElement;
// A page with no board has none.
const carrier = document.getElementById("preferences");

export const loadLooks = () =>
  Promise.all([
    loadStyle(new URL("./classic.css", import.meta.url)),
    loadStyle(new URL("./focus.css", import.meta.url)),
  ]);

/** Boards and tables follow by themselves, and a running game goes on. */
export function applyPreferences(preferences) {
  carrier.textContent = JSON.stringify(preferences);
  Object.assign(page.dataset, { theme: preferences.theme, skin: preferences.skin });
  labelKeys(preferences.keys);
  // The way out of focus mode must not wait for a connection.
  if (preferences.focus_mode) import("./dialog.js").catch(() => {});
  dispatchEvent(new Event("preferences:change"));
}

const applyAgain = () => applyPreferences(JSON.parse(carrier.textContent));

SKINS.classic = classic;
if (carrier) {
  applyAgain();
  // A style sheet that comes late changes the board's room and its flags' colours.
  loadLooks().then(applyAgain, () => page.style.setProperty("--skin-loaded", 1));
}
