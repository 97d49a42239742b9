// Brings an open page up to date with settings that another tab has saved, or a later page before
// Back. A settings page that did not follow would undo them at its Save.

import { fillForm } from "../offline/fill-form.js";
import { currentOwner, rememberedPreferences } from "../offline/saved.js";
import { applyPreferences, loadLooks } from "./apply.js";

const page = document.querySelector("script[data-owner]").dataset;
// A page with no board has none.
const carrier = document.getElementById("preferences");
let followed = JSON.parse(page.preferences);

export async function followPreferences() {
  if (carrier) await loadLooks();
  if (page.owner !== currentOwner()) return;
  // Its preview stands until it closes, and it saves only what was changed in it.
  const dialog = document.querySelector("dialog#settings[open]");
  if (dialog) return dialog.addEventListener("close", followPreferences, { once: true });

  const shown = carrier ? JSON.parse(carrier.textContent) : followed;
  const news = Object.entries(rememberedPreferences()).filter(([name, to]) => to !== shown[name]);
  if (news.length === 0) return;
  const changes = Object.fromEntries(news);
  followed = { ...shown, ...changes };
  if (carrier) return applyPreferences(followed);
  Object.assign(document.documentElement.dataset, { theme: followed.theme, skin: followed.skin });
  const form = document.querySelector("form.settings[method=post]");
  if (form) fillForm(form, changes);
}
