// The position in a game and its clock. It knows no DOM: position n is the field after n moves.

// A longer think is skipped, so that nobody waits through a lunch break.
const LONGEST_WAIT_MS = 5000;

/** It never goes back past `first`: the moves before that were dealt, not played. */
export function createPlayback(moves, { first = 0, onPosition, onTime, onPlaying }) {
  let position = 0;
  let ms = 0;
  let speed = 1;
  let frame = 0;
  let lastTick = null;

  const timeAt = (at) => moves[at - 1]?.ms ?? 0;

  function tick(now) {
    frame = requestAnimationFrame(tick);
    // A hidden tab gets no frames; it must not leap ahead when it returns.
    ms += Math.min(now - (lastTick ?? now), 250) * speed;
    lastTick = now;
    if (ms - timeAt(position) > LONGEST_WAIT_MS) ms = Math.max(ms, moves[position].ms);
    const from = position;
    while (position < moves.length && moves[position].ms <= ms) position++;
    if (position === moves.length) pause();
    if (position > from) onPosition(position, from);
    onTime(ms);
  }

  function pause() {
    if (!frame) return;
    cancelAnimationFrame(frame);
    [frame, lastTick, ms] = [0, null, timeAt(position)];
    onTime(ms);
    onPlaying(false);
  }

  function seek(wanted) {
    pause();
    const from = position;
    position = Math.min(Math.max(wanted, first), moves.length);
    ms = timeAt(position);
    onPosition(position, from);
    onTime(ms);
  }

  function play() {
    if (position === moves.length) seek(0);
    frame ||= requestAnimationFrame(tick);
    onPlaying(true);
  }

  return {
    seek,
    toggle: () => (frame ? pause() : play()),
    setSpeed(value) {
      speed = value;
    },
    get position() {
      return position;
    },
    get playing() {
      return Boolean(frame);
    },
  };
}
