// A JSON socket that keeps itself connected. It touches no element, so any page can use it.

const HEARTBEAT_MS = 3000;
const SILENCE_MS = 8000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const REFUSALS_BEFORE_ASKING = 2;

const SIGNED_OUT = 4401;
const SUSPENDED = 4403;
const TOO_FAST = 4429;
const UNAVAILABLE = 4503;
// Errors that the server follows with a close, and that code.
const PARTING_ERRORS = new Map([
  ["unavailable", UNAVAILABLE],
  ["too_many", TOO_FAST],
]);

/**
 * A browser tells a page nothing about a refused handshake, so ask the same address over HTTP.
 * `again` says that it answered before the last refusal too, which rules out a restart.
 * Resolves to the cause, to "" if the server sees none, or to null if the server is away.
 */
async function askWhyRefused(path, again) {
  const url = new URL(path, location.href);
  url.search = again ? "again" : "";
  try {
    const headers = { "X-Page-Origin": location.origin };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(SILENCE_MS) });
    const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
    return response.ok && plain ? await response.text() : null;
  } catch {
    return null;
  }
}

/**
 * Open `path` on this site and reopen it whenever it drops.
 *
 * `onOpen` runs after every (re)connection: subscribe or resend there. `onMessage` gets every
 * message, pongs included. `onStatus` gets "open", "offline", or one of two ends that a reconnect
 * cannot mend: "signed-out" (reload the page) and "suspended". With "offline" comes the server's
 * reason, if it gave one, or what is wrong with its proxy. `onPing` gets each round trip in ms.
 */
export function openSocket(path, { onOpen, onMessage, onStatus, onPing } = {}) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let socket = null;
  let status = "connecting";
  let reason;
  let failures = 0;
  let refusals = 0;
  let diagnosis = null;
  let retry = 0;
  let heartbeat = 0;
  let waitingSince = null;
  let finished = false;

  function setStatus(next, why) {
    if (next === status && why === reason) return;
    [status, reason] = [next, why];
    onStatus?.(status, reason);
  }

  function send(message) {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  }

  // Silence counts from an unanswered ping, not from the last message: a background tab's timers
  // may sleep for a minute on a healthy link.
  function beat() {
    const now = performance.now();
    if (waitingSince !== null && now - waitingSince > SILENCE_MS) return lose();
    waitingSince ??= now;
    send({ type: "ping", t: Math.round(now) });
    beatIn(HEARTBEAT_MS);
  }

  function beatIn(ms) {
    clearTimeout(heartbeat);
    heartbeat = setTimeout(beat, ms);
  }

  // In a hidden tab Chrome runs a chain of timers once a minute, and the server would hang up.
  // A timer that is set from a message starts no chain.
  function ponged({ t }) {
    const roundTrip = Math.round(performance.now() - t);
    beatIn(HEARTBEAT_MS - Math.min(roundTrip, HEARTBEAT_MS / 2));
    onPing?.(roundTrip);
  }

  function receive({ data }) {
    const message = JSON.parse(data);
    const parting = PARTING_ERRORS.get(message.code);
    if (parting) return lose(parting, message.message);
    waitingSince = null;
    failures = 0;
    // A handshake proves little: the server accepts one even while its database is away.
    setStatus("open");
    if (message.type === "pong") ponged(message);
    onMessage?.(message);
  }

  function connect() {
    if (finished || socket) return;
    clearTimeout(retry);
    socket = new WebSocket(url);
    waitingSince = performance.now();
    beatIn(HEARTBEAT_MS);
    socket.onmessage = receive;
    socket.onclose = refused;
    socket.onopen = () => {
      socket.onclose = ({ code }) => lose(code);
      [waitingSince, refusals, diagnosis] = [null, 0, null];
      onOpen?.();
      beat();
    };
  }

  async function refused() {
    lose(undefined, diagnosis || undefined);
    if (++refusals < REFUSALS_BEFORE_ASKING) return;
    const answer = await askWhyRefused(path, diagnosis !== null);
    if (finished || refusals === 0) return;
    diagnosis = answer;
    setStatus("offline", diagnosis || undefined);
  }

  // A dead link may take minutes to report its close, so it is dropped without waiting for that.
  function drop() {
    clearTimeout(retry);
    clearTimeout(heartbeat);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function lose(code, why) {
    drop();
    if (finished) return;
    if (code === SIGNED_OUT || code === SUSPENDED) {
      finished = true;
      setStatus(code === SUSPENDED ? "suspended" : "signed-out");
      return;
    }
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    const wait = code === TOO_FAST ? LONGEST_RETRY_MS : backoff;
    // Jitter keeps a restarted server from meeting every player in the same instant.
    retry = setTimeout(connect, wait * (0.75 + Math.random() / 2));
    setStatus("offline", why);
  }

  const listening = new AbortController();
  const listen = (type, handler) => addEventListener(type, handler, { signal: listening.signal });
  listen("online", connect);
  listen("offline", () => lose());
  listen("pagehide", drop);
  listen("pageshow", connect);
  connect();

  return {
    /** Send now, or return false: nothing is queued. */
    send,
    close() {
      finished = true;
      listening.abort();
      drop();
    },
    get status() {
      return status;
    },
  };
}
