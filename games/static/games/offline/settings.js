// The player's settings: those of the last online page, with what is changed in the dialog here.

import { pagePreferences } from "../board.js";
import { fillForm } from "./fill-form.js";
import { keepPreferences, rememberedPreferences } from "./saved.js";

const DEFAULTS = pagePreferences();
const dialog = document.getElementById("settings");
const form = dialog.querySelector("form");

function apply(preferences) {
  document.getElementById("preferences").textContent = JSON.stringify(preferences);
  document.documentElement.dataset.theme = preferences.theme;
}

/** Only what differs is kept, so that a change made on another device is not undone. */
function changesInForm() {
  const current = pagePreferences();
  const chosen = Object.entries(DEFAULTS).map(([name, usual]) => {
    const { checked, value } = form.elements[name];
    if (typeof usual === "boolean") return [name, checked];
    return [name, typeof usual === "number" ? Number(value) : value];
  });
  return Object.fromEntries(chosen.filter(([name, value]) => value !== current[name]));
}

/** Give the page the current owner's settings. A table reads them when it is made. */
export function loadSettings() {
  dialog.close();
  apply({ ...DEFAULTS, ...rememberedPreferences() });
}

export function openSettings() {
  fillForm(form, pagePreferences());
  dialog.showModal();
  // That stops the clock, and older browsers do not announce it.
  dialog.dispatchEvent(new Event("toggle"));
}

export function onSettingsSaved(callback) {
  form.addEventListener("submit", ({ submitter }) => {
    if (submitter?.value === "cancel") return;
    if (submitter?.value === "defaults") fillForm(form, DEFAULTS);
    const changes = changesInForm();
    if (Object.keys(changes).length === 0) return;
    keepPreferences(changes);
    apply({ ...pagePreferences(), ...changes });
    callback();
  });
}

form.addEventListener("change", () => {
  document.documentElement.dataset.theme = form.elements.theme.value;
});
dialog.addEventListener("close", () => apply(pagePreferences()));
document.getElementById("open-settings").addEventListener("click", (event) => {
  event.preventDefault();
  openSettings();
});
