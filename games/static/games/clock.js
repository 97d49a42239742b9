// The clock on the table. It only imitates the server's, which alone sets times.

// Network jitter below this would make the seconds stutter if it were followed.
const TOLERANCE_MS = 400;

export function formatTime(ms, decimals = 0) {
  const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, "0");
  const fraction = decimals
    ? `.${String(ms % 1000)
        .padStart(3, "0")
        .slice(0, decimals)}`
    : "";
  return `${Math.floor(ms / 60_000)}:${seconds}${fraction}`;
}

export function createClock(element) {
  let base = 0;
  let since = null;
  let timer = 0;

  const now = () => Math.round(since === null ? base : base + performance.now() - since);

  function tick() {
    clearTimeout(timer);
    element.textContent = formatTime(now());
    if (since !== null) timer = setTimeout(tick, 1000 - (now() % 1000));
  }

  return {
    run(ms = now()) {
      if (since !== null && Math.abs(ms - now()) < TOLERANCE_MS) return;
      [base, since] = [ms, performance.now()];
      tick();
    },
    stop(ms = now()) {
      [base, since] = [ms, null];
      tick();
    },
  };
}
