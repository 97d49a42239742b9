// Stands in for the server, behind the interface of `connect` in connection.js.

import { randomUuid } from "../connection.js";
import { placeOf } from "../rules.js";
import { queryOf } from "./choice.js";
import { deal } from "./deal.js";
import { beginGame, findGame, runningRecord } from "./game.js";
import { change, explanation, HINTS, hintFor, snapshot } from "./messages.js";
import { Kind } from "./playthrough.js";

const BEAT_MS = 3000;
// The server takes no longer log: see games/offline/records.py.
const LONGEST_LOG = 10_000;
// The table's id for this tab. Any other is 0.
const TAB = 1;

const GONE = "This game was finished in another tab.";
const UNFINISHED = "You have an unfinished offline game. Starting here gives it up.";

export function referee({ onSnapshot, onChange, onMessage, onPending, onError, onStatus }) {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  let followed = null;
  let game = null;
  // The `start`, and the moves behind it, while its mines are being laid.
  let waiting = [];
  let keeping = false;
  let leaving = false;

  const keeper = () => (keeping ? TAB : 0);
  const isRunning = () => game && !game.play.over;

  /** As from a socket, no answer comes while the table is still asking. */
  function tell(handler, ...message) {
    const about = followed;
    queueMicrotask(() => {
      if (signal.aborted || about !== followed) return;
      handler?.(...message);
      onPending(waiting);
    });
  }

  function follow(id) {
    letGo();
    [followed, game, waiting, keeping] = [id, null, [], false];
  }

  function letGo() {
    if (keeping && isRunning()) refresh();
    if (keeping && isRunning() && !game.play.stopped) game.append(Kind.away);
  }

  function refuseGame(error) {
    const id = followed;
    follow(null);
    tell(onError, { type: "error", game: id, ...error }, true);
  }

  function refuseMove(message) {
    tell(onError, { type: "error", game: followed, code: "not_allowed", message }, false);
  }

  function log(kind, cell, given) {
    const applied = game.append(kind, cell);
    if (applied.kind !== "stop") keeping = true;
    tell(onChange, change(game, keeper(), applied, given));
  }

  /** Take up the stored log, which another tab may have added to. */
  function refresh() {
    const found = findGame(followed);
    if (!found) {
      keeping = false;
      return refuseGame({ code: "not_found", message: GONE });
    }
    const stop = found.stopIfSilent();
    if (found !== game) {
      [game, keeping] = [found, false];
      tell(onSnapshot, snapshot(game, keeper()));
    } else if (stop) tell(onChange, change(game, keeper(), stop));
  }

  function judge({ type, x, y, to, reason }) {
    if (isRunning()) refresh();
    if (!isRunning() || leaving) return;
    const { play } = game;
    if (type === "resign") return log(Kind.resign);
    // Room is kept for a resume before this entry, and for a stop and a resignation after it.
    if (play.number + 4 > LONGEST_LOG) {
      return refuseMove(`A game may have at most ${LONGEST_LOG.toLocaleString("en")} moves.`);
    }
    if (type === "pause") {
      const due = reason === "pause" ? play.stopped !== "pause" : keeping && !play.stopped;
      return due && log(Kind[reason]);
    }
    if (type === "resume") return (play.stopped || !keeping) && log(Kind.resume);
    if (type === "hint" && play.hints >= HINTS) {
      return refuseMove(`You have used all ${HINTS} hints of this game.`);
    }
    if (play.stopped) log(Kind.resume);
    if (type !== "hint") return log(Kind[to ?? type], { x, y });
    const given = hintFor(play);
    log(Kind.hint, { x: given.cell[0], y: given.cell[1] }, given);
  }

  /** Return a new game's board and first click. With a `source`, they are that game's. */
  async function layOut(options, source) {
    if (source) {
      const [, x, y] = source.entries[0];
      return { ...source, x, y };
    }
    const place = (index) => placeOf(options, index);
    return { ...options, mines: (await deal(options)).map(place) };
  }

  function begin(board, replaces) {
    const running = runningRecord();
    if (running && !replaces.includes(running.id)) {
      const url = `?${queryOf({ ...running, mines: running.mines.length })}`;
      return refuseGame({ code: "would_replace", message: UNFINISHED, running: running.id, url });
    }
    const replaced = running && findGame(running.id);
    replaced?.stopIfSilent();
    replaced?.append(Kind.resign);
    const moves = waiting.slice(1);
    game = beginGame({ ...board, id: followed }, board.x, board.y);
    [waiting, keeping] = [[], true];
    tell(onSnapshot, snapshot(game, keeper()));
    for (const move of moves) judge(move);
  }

  function look() {
    if (isRunning() && !leaving) refresh();
  }

  const timer = setInterval(() => {
    look();
    if (keeping && isRunning() && !game.play.stopped) game.beat();
  }, BEAT_MS);
  addEventListener("storage", look, { signal });
  addEventListener(
    "pagehide",
    () => {
      letGo();
      leaving = true;
    },
    { signal },
  );
  addEventListener(
    "pageshow",
    ({ persisted }) => {
      leaving = false;
      look();
      if (persisted && isRunning()) tell(onSnapshot, snapshot(game, keeper()));
    },
    { signal },
  );
  queueMicrotask(() => onStatus("open"));

  return {
    tab: TAB,
    start(options) {
      const source = options.source && findGame(options.source)?.record;
      const id = randomUuid();
      follow(id);
      if (options.source && !source) return refuseGame({ code: "not_found", message: GONE });
      waiting = [{ ...options, type: "start" }];
      onPending(waiting);
      layOut(options, source).then(
        (board) => followed === id && begin(board, options.replaces),
        ({ message }) => followed === id && refuseGame({ code: "too_dense", message }),
      );
    },
    join(id) {
      follow(id);
      refresh();
    },
    leave: () => follow(null),
    send(move) {
      if (waiting.length === 0) return judge(move);
      waiting = [...waiting, move];
      onPending(waiting);
    },
    post({ type }) {
      const why = type === "explain" && explanation(game);
      if (why) tell(onMessage, why);
    },
    close() {
      follow(null);
      clearInterval(timer);
      lifetime.abort();
    },
    get game() {
      return followed;
    },
    get pending() {
      return waiting;
    },
  };
}
