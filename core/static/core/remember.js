// On every online page: tells the offline page who is here, and has what they left uploaded.
// It is part of the first load, so it does without games/offline/saved.js, which describes the keys.

const page = document.querySelector("script[data-owner]").dataset;
const { owner, deleted } = page;
const keysOf = (who) =>
  Object.keys(localStorage).filter((key) => key.startsWith(`offline:${who}:`));
const read = (key) => JSON.parse(localStorage.getItem(key));

function remember() {
  const preferences = JSON.parse(page.preferences);
  for (const key of keysOf(deleted)) localStorage.removeItem(key);
  // As on the server, a guest's games go along into the account, which keeps its own settings.
  for (const key of owner === "guest" ? [] : keysOf("guest")) {
    const value = localStorage.getItem(key);
    localStorage.removeItem(key);
    if (!key.endsWith(":preferences")) localStorage.setItem(key.replace("guest", owner), value);
  }
  // This page was drawn before the server heard of these. The board has not read them yet.
  const unsent = read(`offline:${owner}:preferences`);
  const current = { ...preferences, ...unsent };
  document.getElementById("preferences")?.replaceChildren(JSON.stringify(current));
  const look = document.documentElement.dataset;
  Object.assign(look, { theme: current.theme, skin: current.skin });
  // A Classic board is invisible until its skin has loaded.
  if (unsent) import("../games/settings/apply.js").catch(() => delete look.skin);
  // If storage is full, nobody is better than the wrong owner.
  if (read("offline")?.owner !== owner) localStorage.removeItem("offline");
  localStorage.setItem("offline", JSON.stringify({ owner, preferences }));
}

async function uploadWhatWaits() {
  try {
    if (keysOf(owner).some((key) => read(key).over !== false)) {
      (await import("../games/offline/upload.js")).upload(page);
    }
  } catch {}
}

async function follow() {
  try {
    await (await import("../games/settings/follow.js")).followPreferences();
  } catch {}
}

try {
  // Back may show a copy that was drawn for whoever was here before.
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") remember();
} catch {}
addEventListener("pageshow", ({ persisted }) => persisted && follow());
addEventListener("storage", ({ key }) => /^offline(.*preferences)?$/.test(key) && follow());
// The connection may fail between a sign-out and the page that follows it.
addEventListener("submit", ({ target }) => {
  try {
    const { pathname } = new URL(target.getAttribute("action") ?? "", location);
    if (pathname === page.signOutUrl) localStorage.removeItem("offline");
  } catch {}
});
addEventListener("load", uploadWhatWaits);
addEventListener("online", uploadWhatWaits);
