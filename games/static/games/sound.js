// A few synthesised notes, so that there is nothing to download.

const TUNES = {
  open: [330],
  cascade: [330, 440, 554],
  mark: [880],
  hint: [659, 988],
  won: [523, 659, 784, 1047],
  lost: [110, 73],
};
const STEP_SECONDS = 0.07;

let audio;

/** Safari lets sound start only inside a gesture, and a move's answer comes after its gesture. */
export function wakeSound() {
  audio ??= new AudioContext();
  audio.resume();
}

export function playSound({ kind, cells = [], end }) {
  let tune = TUNES[end?.status];
  if (!end && cells.length > 0) tune = TUNES[cells.length > 5 ? "cascade" : kind] ?? TUNES.open;
  // A browser refuses sound, with a warning, until the page has been touched.
  if (!tune || navigator.userActivation?.hasBeenActive === false) return;
  wakeSound();
  const length = end ? 0.5 : 0.09;
  tune.forEach((frequency, step) => {
    const at = audio.currentTime + step * STEP_SECONDS;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.16, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + length);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + length);
  });
}
