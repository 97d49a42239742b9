// The settings dialog over a board, online or offline, and the saving of what is changed in it.

import "./form.js";
import { pagePreferences } from "../board.js";
import { fillForm } from "../offline/fill-form.js";
import { keepPreferences } from "../offline/saved.js";
import { sendPreferences } from "../offline/upload.js";
import { loadStyle } from "../surface.js";
import { applyPreferences, loadLooks } from "./apply.js";

// Its dialog is drawn for nobody, and the service worker keeps it through a lost connection.
const OFFLINE_PAGE = "/offline/";
const PATIENCE_MS = 8000;
// Only an online page has remember.js, and with it an owner and an address.
const online = document.querySelector("script[data-owner]")?.dataset;

let preparing = null;
let sending = Promise.resolve();
// The settings from before the dialog's preview, while it is open.
let before = null;

/** Apply changes at once, and keep them in the browser until the site has them. */
export async function savePreferences(changes) {
  await loadLooks();
  applyPreferences({ ...pagePreferences(), ...changes });
  keepPreferences(changes);
  // One at a time, so that the last change is the one that stays. A failure waits for an upload.
  if (online) sending = sending.then(() => sendPreferences(online, changes)).catch(() => {});
}

/** Only what differs is kept, so that a change made on another device is not undone. */
function changesIn(form) {
  const chosen = Object.entries(before).map(([name, saved]) => {
    const { checked = saved, value = saved } = form.elements[name] ?? {};
    if (typeof saved === "boolean") return [name, checked];
    return [name, typeof saved === "number" ? Number(value) : value];
  });
  return Object.fromEntries(chosen.filter(([name, value]) => value !== before[name]));
}

async function borrowDialog() {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const fresh = await fetch(OFFLINE_PAGE, { signal }).catch(() => null);
  const response = fresh?.ok ? fresh : await caches.match(OFFLINE_PAGE, { ignoreVary: true });
  const html = await response.text();
  return new DOMParser().parseFromString(html, "text/html").getElementById("settings");
}

async function prepare() {
  const [dialog] = await Promise.all([
    document.querySelector("dialog#settings") ?? borrowDialog(),
    loadStyle(new URL("../../accounts/accounts.css", import.meta.url)),
    loadStyle(new URL("./form.css", import.meta.url)),
    loadLooks(),
  ]);
  if (dialog.ownerDocument !== document) document.body.append(dialog);
  const form = dialog.querySelector("form");
  form.addEventListener("change", () => applyPreferences({ ...before, ...changesIn(form) }));
  form.addEventListener("submit", ({ submitter }) => {
    if (submitter?.value === "cancel") return;
    if (submitter?.value === "defaults") {
      form.reset();
      form.elements.keys.value = form.querySelector("key-editor").dataset.defaults;
    }
    const changes = changesIn(form);
    applyPreferences({ ...before, ...changes });
    before = null;
    if (Object.keys(changes).length > 0) savePreferences(changes);
  });
  dialog.addEventListener("close", () => dialog.open || closeSettings());
  return dialog;
}

/** Close the dialog, and take back its preview. */
export function closeSettings() {
  document.querySelector("dialog#settings")?.close();
  if (before) applyPreferences(before);
  before = null;
}

export async function openSettings() {
  preparing ??= prepare();
  const dialog = await preparing.catch((error) => {
    preparing = null;
    throw error;
  });
  if (dialog.open) return dialog;
  before ??= pagePreferences();
  fillForm(dialog.querySelector("form"), before);
  // The list of keys gives way, and the clock stays stopped.
  document.querySelector("dialog:modal")?.close();
  dialog.showModal();
  dialog.scrollTop = 0;
  // That stops the clock, and older browsers do not announce it.
  dialog.dispatchEvent(new Event("toggle"));
  return dialog;
}

export async function openKeyEditor() {
  const editor = (await openSettings()).querySelector("key-editor");
  editor.parentElement.scrollIntoView();
  editor.querySelector("button").focus({ preventScroll: true });
}
