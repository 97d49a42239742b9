// The clock on the table. It only imitates the server's, which alone sets times.

// Network jitter below this would make the seconds stutter if it were followed.
const TOLERANCE_MS = 400;

const padded = (number, digits = 2) => String(Math.floor(number)).padStart(digits, "0");

export function formatTime(ms, decimals = 0) {
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  const fraction = decimals ? `.${padded(ms % 1000, 3).slice(0, decimals)}` : "";
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded((ms / 1000) % 60)}${fraction}`;
}

export function createClock(element, preferences) {
  let base = 0;
  let since = null;
  let timer = 0;

  const now = () => Math.round(since === null ? base : base + performance.now() - since);

  function tick() {
    clearTimeout(timer);
    const step = preferences.tenths ? 100 : 1000;
    element.textContent = formatTime(now(), preferences.tenths ? 1 : 0);
    if (since !== null) timer = setTimeout(tick, step - (now() % step));
  }

  tick();
  return {
    tick,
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
