// An offline game: its record, the fold of its log, and its clock. Every entry is stored at once.

import { Kind, Playthrough } from "./playthrough.js";
import { forgetGame, isOutrun, runningGame, savedGames, saveGame } from "./saved.js";

const HEARTBEAT = "offline-heartbeat";
const SILENT_MS = 15_000;

// Where storage is off or full, this page's latest game is nowhere else.
let latest = null;

const isCurrent = (game) => game && (game.play.over || !isOutrun(game.record));

export class Game {
  saved = true;
  #heard = 0;
  #read = 0;
  #setBack = 0;

  constructor(record) {
    this.record = record;
    this.play = new Playthrough(record);
  }

  /** Milliseconds since the first click. A system clock that is set back takes none away. */
  now() {
    const at = Date.now() - this.record.started_at + this.#setBack;
    this.#read = Math.max(at, this.#read, this.play.at);
    this.#setBack += this.#read - at;
    return this.#read;
  }

  /** Log an entry, and return what `Playthrough.apply` does. */
  append(kind, { x = 0, y = 0, at = this.now() } = {}) {
    const entry = [kind, x, y, at];
    const applied = this.play.apply(entry);
    this.record.entries.push(entry);
    this.record.over = this.play.over;
    this.saved = saveGame(this.record);
    // A copy from before storage filled up would come back as unfinished.
    if (this.play.over && !this.saved && !isOutrun(this.record)) forgetGame(this.record.id);
    return applied;
  }

  /** Note that the tab which controls the clock is alive. */
  beat() {
    this.#heard = this.now();
    try {
      localStorage.setItem(HEARTBEAT, JSON.stringify([this.record.id, this.#heard]));
    } catch {}
  }

  /** If that tab died or slept with the clock running, stop it from the last sign of life. */
  stopIfSilent() {
    if (this.play.over || this.play.stopped) return null;
    const at = Math.max(this.play.at, this.#heard, this.#storedBeat());
    return this.now() - at > SILENT_MS ? this.append(Kind.away, { at }) : null;
  }

  #storedBeat() {
    try {
      const [id, at] = JSON.parse(localStorage.getItem(HEARTBEAT));
      return id === this.record.id ? at : 0;
    } catch {
      return 0;
    }
  }
}

/** Begin a game with its first click. */
export function beginGame({ id, level, style, width, height, mines }, x, y) {
  const started_at = Date.now();
  latest = new Game({ id, level, style, width, height, mines, started_at, entries: [] });
  latest.append(Kind.open, { x, y, at: 0 });
  return latest;
}

/** The game as far as any tab has played it, or null once it has left for the server. */
export function findGame(id) {
  if (latest?.record.id === id && isCurrent(latest)) return latest;
  const record = savedGames().find((saved) => saved.id === id);
  if (!record) return null;
  latest = new Game(record);
  return latest;
}

export function runningRecord() {
  return latest && !latest.play.over && isCurrent(latest) ? latest.record : runningGame();
}

/** Somebody else is using this browser now. */
export function forgetLatest() {
  latest = null;
}
