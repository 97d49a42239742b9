// A name may be three letters or twenty of the widest, so type shrinks until its text fits.

const STEPS = [0.88, 0.76, 0.62, 0.56, 0.5, 0.43];
const WORDS_BREAK_FROM = 0.62;
// Emoji and tall scripts reach this many ems beyond their line.
const OVERHANG = 0.12;

function overflows(box) {
  const overhang = OVERHANG * Number.parseFloat(getComputedStyle(box).fontSize);
  return box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + overhang + 1;
}

function setSize(box, size) {
  box.style.setProperty("--fit", size);
  box.dataset.fit = size <= WORDS_BREAK_FROM ? "tight" : "";
}

/** Set `--fit` on each `[data-fit]`. All are measured together, which costs one layout a step. */
export function fitText(root) {
  let boxes = [...root.querySelectorAll("[data-fit]")];
  for (const box of boxes) setSize(box, 1);
  for (const step of STEPS) {
    boxes = boxes.filter(overflows);
    for (const box of boxes) setSize(box, step);
  }
}
