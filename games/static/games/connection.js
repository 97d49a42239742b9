// The play protocol: an outbox of unanswered moves, resends and gaps. It touches no element.

import { openSocket } from "../core/socket.js";
import { watchSilence } from "./silence.js";
import { keepMoves, takeMoves } from "./waiting-moves.js";

const BACK_OFF_MS = 1100;
// The server's gap is longer than ours by the way there and back. It caps what we claim.
const TRAVEL_MS = 5000;
const BOARD_MOVES = ["open", "mark", "chord"];

export const isPauseOrResume = ({ type }) => type === "pause" || type === "resume";
/** Whether this is the `resume` that says how long the field stayed in sight through a drop. */
export const isReturn = (message) => message.in_sight_ms !== undefined;

const randomBelow = (limit) => Math.floor(Math.random() * limit);

// crypto.randomUUID is missing over plain HTTP, which is how a home network reaches the site.
export function randomUuid() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * Follow one game at a time. Handlers hear only of that game, in order and without gaps.
 *
 * `onPending` gets its unanswered messages whenever they change. `onError` is also told whether
 * the whole game was refused. `onMessage` gets explanations, cursors and viewer counts.
 * `onStatus` gets the socket's statuses, and "stalled". `timesDrops()` says whether time with the
 * field in sight and no connection goes on the player's clock.
 */
export function connect(handlers) {
  const { onSnapshot, onChange, onPending, onError, onMessage, onStatus, onPing } = handlers;
  const { timesDrops } = handlers;
  const tab = 1 + randomBelow(2 ** 31 - 1);
  let nextId = 1 + randomBelow(2 ** 52);
  let outbox = [];
  let game = null;
  let asking = "join";
  // The last entry applied, or null while a snapshot is awaited.
  let seen = null;
  let backOff = 0;

  const socket = openSocket(`/ws/play/?tab=${tab}&ahead=1`, {
    onOpen() {
      outbox = withReturn(TRAVEL_MS);
      resend();
      // A forgotten tab would take the clock with the moves, and then stop it.
      if (!document.hidden) adopt();
    },
    onMessage: receive,
    onStatus,
    onPing,
  });

  const silence = watchSilence(
    () => socket.send({ type: "ping", t: Math.round(performance.now()) }),
    (stalled) => socket.status === "open" && onStatus?.(stalled ? "stalled" : "open"),
  );

  const pending = () => outbox.filter((message) => message.game === game);

  /** The outbox, with the time in sight ahead of this game's moves, in place of its stops. */
  function withReturn(travelMs) {
    const in_sight_ms = silence.inSightMs(travelMs);
    if (!in_sight_ms || !timesDrops?.()) return outbox;
    const last = pending().findLast((message) => isPauseOrResume(message) && !isReturn(message));
    // New ids, since the old ones may have been stored with their answers lost.
    return [
      ...outbox.filter((message) => message.game !== game),
      { type: "resume", game, id: nextId++, in_sight_ms },
      ...pending().filter((message) => !isPauseOrResume(message)),
      ...(last ? [{ ...last, id: nextId++ }] : []),
    ];
  }

  function keep() {
    const cutOff = socket.status !== "open" || silence.isStalled();
    const isKept = (message) => BOARD_MOVES.includes(message.type) || isReturn(message);
    keepMoves(tab, (cutOff ? withReturn(0) : outbox).filter(isKept));
  }

  /** What another tab could not send goes before anything that this one does next. */
  function adopt() {
    if (asking !== "join") return;
    for (const move of takeMoves(tab, game)) {
      if (!outbox.some(({ id }) => id === move.id)) enqueue(move);
    }
  }

  function askAgain() {
    seen = null;
    if (game && !backOff) socket.send({ type: asking, game });
  }

  function resend() {
    clearTimeout(backOff);
    backOff = 0;
    for (const message of outbox) socket.send(message);
    // Any message that names the game has just joined it.
    if (pending().length === 0) askAgain();
  }

  function enqueue(message) {
    outbox.push(message);
    if (!backOff) socket.send(message);
    keep();
    onPending?.(pending());
  }

  function settle(isAnswered) {
    outbox = outbox.filter((message) => !isAnswered(message));
    keep();
  }

  function refuse(error) {
    if (error.code === "too_fast") {
      backOff ||= setTimeout(resend, BACK_OFF_MS);
      return;
    }
    const current = error.game === game;
    const barred = error.code === "forbidden" || error.code === "not_found";
    const wholeGame = Boolean(error.game) && !error.id && (!current || seen === null || barred);
    settle((sent) => (wholeGame ? sent.game === error.game : sent.id && sent.id === error.id));
    if (error.game && !current) return;
    if (wholeGame) game = null;
    onError?.(error, wholeGame);
  }

  function receive(message) {
    const { type, id, n } = message;
    const current = message.game === game;
    silence.heard();
    if (type === "error") refuse(message);
    else if (type === "snapshot") {
      settle((sent) => sent.type === "start" && sent.game === message.game);
    } else if (id) settle((sent) => sent.id === id && sent.game === message.game);
    if (!current || message.game !== game) return;

    if (type === "snapshot") {
      seen = n;
      onSnapshot?.(message);
    } else if (type === "pong") {
      if (n > (seen ?? -1)) askAgain();
      return;
    } else if (type === "change") {
      if (seen !== null && n > seen + 1) askAgain();
      else if (seen !== null && n === seen + 1) {
        seen = n;
        onChange?.(message);
      }
    } else if (type !== "ack" && type !== "error") {
      return onMessage?.(message);
    }
    onPending?.(pending());
  }

  function follow(id, how) {
    [game, asking] = [id, how];
    askAgain();
    adopt();
  }

  addEventListener("pagehide", keep);

  return {
    tab,
    start(options) {
      [game, asking, seen] = [randomUuid(), "join", null];
      enqueue({ ...options, type: "start", game });
    },
    join: (id) => follow(id, "join"),
    watch: (id) => follow(id, "watch"),
    leave() {
      game = seen = null;
    },
    /** Queue a move until it is answered. */
    send(move) {
      adopt();
      enqueue({ ...move, game, id: nextId++, t: Math.round(performance.now()) });
    },
    /** Send something that is not worth resending. */
    post: (message) => socket.send({ ...message, game }),
    /** Say whether the player has a running game's field in sight. */
    setInSight: silence.setInSight,
    close() {
      silence.stop();
      socket.close();
    },
    get isOffline() {
      return socket.status === "offline";
    },
    get game() {
      return game;
    },
    get pending() {
      return pending();
    },
  };
}
