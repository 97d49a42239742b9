// Sends what was played and changed offline. The server takes a game once, however often it is sent,
// so a record is forgotten only after its answer.

import { fillForm } from "./fill-form.js";
import {
  changedPreferences,
  currentOwner,
  forgetGame,
  savedGames,
  settlePreferences,
} from "./saved.js";
import { tell } from "./upload-notice.js";

const PATIENCE_MS = 30_000;
const RETRY_MS = [3_000, 15_000, 60_000, 300_000];
const FINAL_REFUSALS = [400, 413];

let busy = false;
let retry;

/** Return the server's last word: what was asked for, or `{error}`. Throw if it may yet say more. */
async function send(url, fields) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...JSON.parse(document.body.getAttribute("hx-headers")),
    },
    body: JSON.stringify(fields),
    redirect: "error",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  // A proxy's or a hotel's page is not JSON, and so is never taken for an answer.
  const answer = await response.json();
  if (response.ok || (FINAL_REFUSALS.includes(response.status) && answer.error?.code))
    return answer;
  throw Object.assign(new Error(answer.error?.message), { code: answer.error?.code });
}

/** `latest` is sent too, for a browser whose storage could not keep it. */
export async function sendPreferences({ owner, preferencesUrl }, latest = null) {
  const changes = { ...latest, ...(owner === currentOwner() && changedPreferences()) };
  if (!Object.keys(changes).length) return;
  const answer = await send(preferencesUrl, { ...changes, owner });
  settlePreferences(owner, changes, answer.error ? null : answer);
}

async function sendGames({ owner, gamesUrl }, news) {
  if (owner !== currentOwner()) return;
  for (const record of savedGames().filter(({ over }) => over)) {
    const answer = await send(gamesUrl, { ...record, owner });
    forgetGame(record.id);
    if (answer.error) news.refused.push(answer.error.message);
    else news.joined.push(answer);
  }
}

async function sendAll(page, failures) {
  const news = { joined: [], refused: [], held: "" };
  try {
    await sendGames(page, news);
    await sendPreferences(page);
  } catch (error) {
    if (error.code === "too_fast" && news.joined.length) news.held = error.message;
    // Another page will have this visitor's cookies, and tries for itself.
    if (error.code !== "other_owner" && failures < RETRY_MS.length) {
      retry = setTimeout(() => upload(page, failures + 1), RETRY_MS[failures]);
    }
  }
  if (page.owner === currentOwner()) await tell(news);
}

/** `page` is the data of remember.js's element: the owner that it was drawn for, and the addresses. */
export async function upload(page, failures = 0) {
  if (busy) return;
  busy = true;
  // The settings page was drawn before these arrived, and its Save would undo them.
  const form = document.querySelector("form.settings[method=post]");
  if (form && !failures && page.owner === currentOwner()) fillForm(form, changedPreferences());
  clearTimeout(retry);
  const run = () => sendAll(page, failures);
  try {
    // Tabs take turns, so that one of them tells the player. Plain HTTP has no locks.
    await (navigator.locks?.request("offline-upload", run) ?? run());
  } finally {
    busy = false;
  }
}
