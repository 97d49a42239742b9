// Offline games and preferences, in localStorage until they are uploaded. It may be off or full.
//
// A record is {id, level, style, width, height, mines, started_at, entries, over}:
//   id          a UUID, which the game keeps on the server
//   level       "easy", "medium", "hard" or "custom"; `style` is "classic" or "no-guess"
//   mines       [[x, y], …]
//   started_at  the first click, in milliseconds since 1970
//   entries     [[kind, x, y, at], …], append-only, and beginning with the first click. `kind` is a
//               number of `Kind` in games/engine/log.py. `at` is in whole milliseconds from the
//               first click, stops included. A stop, a resume or a resignation has the cell 0, 0.
//   over        whether it has ended. With no win and no mine, it was given up.
//
// Each has a key of its own, "offline:<owner>:<id>", so two tabs never write one list. Beside them
// are "offline:<owner>:preferences", and "offline", which core/remember.js writes on online pages.

/** The owner while nobody is signed in. A browser has one guest, who goes along into an account. */
export const GUEST = "guest";
/** For each owner. One more pushes the oldest out. */
export const MOST_GAMES = 200;

const PREFERENCES = "preferences";
const seen = new Set(); // The ids of the games that this tab has found in storage, or put there.

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith("offline:"));
  } catch {
    return [];
  }
}

const ownKey = (name, owner = currentOwner()) => `offline:${owner}:${name}`;
const keyOfGame = (id) => storedKeys().find((key) => key.endsWith(`:${id}`));

/** Whoever the last online page was drawn for: an account's opaque token, or `GUEST`. */
export function currentOwner() {
  return read("offline")?.owner ?? GUEST;
}

/** Call back when another tab has signed in or out, so that this one shows the wrong games. */
export function onOwnerChange(callback) {
  let owner = currentOwner();
  function look() {
    if (owner === currentOwner()) return;
    owner = currentOwner();
    callback();
  }
  addEventListener("storage", look);
  // A page that Back restores has heard nothing meanwhile.
  addEventListener("pageshow", look);
}

/** What was changed offline, and has not reached the server yet. */
export function changedPreferences() {
  return read(ownKey(PREFERENCES)) ?? {};
}

/** The last online page's preferences, with what was changed since. Without such a page, only that. */
export function rememberedPreferences() {
  return { ...read("offline")?.preferences, ...changedPreferences() };
}

/** Return whether the changes could be stored. */
export function keepPreferences(changes) {
  return write(ownKey(PREFERENCES), { ...changedPreferences(), ...changes });
}

/** Stop holding changes that the server has answered. Any that were made meanwhile stay. */
export function settlePreferences(owner, sent, preferences) {
  const key = ownKey(PREFERENCES, owner);
  const left = Object.entries(read(key) ?? {}).filter(([name, value]) => sent[name] !== value);
  write(key, left.length && Object.fromEntries(left));
  if (preferences && owner === currentOwner()) write("offline", { owner, preferences });
}

/** The current owner's records, the oldest first. */
export function savedGames() {
  const own = ownKey("");
  const records = storedKeys()
    .filter((key) => key.startsWith(own))
    .map(read)
    .filter((record) => Array.isArray(record?.entries));
  for (const { id } of records) seen.add(id);
  return records.sort((a, b) => a.started_at - b.started_at);
}

/** The current owner's newest unfinished record, or null. */
export function runningGame() {
  return savedGames().findLast((record) => !record.over) ?? null;
}

/** Whether another tab has played this game further or otherwise, or has uploaded it. */
export function isOutrun(record) {
  const kept = read(keyOfGame(record.id));
  if (!kept) return seen.has(record.id);
  if (kept.over && !record.over) return true;
  return kept.entries.some((entry, index) => `${entry}` !== `${record.entries[index]}`);
}

/**
 * Store a record, and return whether that worked. It does not when storage is off or full, or when
 * the record `isOutrun`: the stored log is the referee between tabs. A game stays its first owner's.
 */
export function saveGame(record) {
  if (isOutrun(record)) return false;
  const key = keyOfGame(record.id);
  if (!key) for (const { id } of savedGames().slice(0, 1 - MOST_GAMES)) forgetGame(id);
  if (!write(key ?? ownKey(record.id), record)) return false;
  seen.add(record.id);
  return true;
}

export function forgetGame(id) {
  const key = keyOfGame(id);
  if (key) write(key, null);
}
