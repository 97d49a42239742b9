// A page that was out of sight, asleep or offline may have missed anything, its own timers too.

const LOOK_MS = 5000;
const SLEPT_MS = 30_000;

/** Call back whenever the page is in use again. Aborting `signal` stops that. */
export function onWake(callback, signal) {
  const wake = () => document.hidden || callback();
  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && wake(), { signal });
  addEventListener("online", wake, { signal });
  // A laptop can sleep and wake without telling the page.
  let lookedAt = Date.now();
  const timer = setInterval(() => {
    const slept = Date.now() - lookedAt > SLEPT_MS;
    lookedAt = Date.now();
    if (slept) wake();
  }, LOOK_MS);
  signal?.addEventListener("abort", () => clearInterval(timer));
}
