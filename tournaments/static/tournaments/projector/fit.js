// A name may be three letters or twenty of the widest, so type shrinks until its text fits.

const STEPS = [0.88, 0.76, 0.66, 0.57, 0.5, 0.43];
// Emoji and tall scripts reach a little beyond their line.
const OVERHANG = 1.15;

const overflows = (box) =>
  box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight * OVERHANG;

/** Set `--fit` on each `[data-fit]`. All are measured together, which costs one layout a step. */
export function fitText(root) {
  let boxes = [...root.querySelectorAll("[data-fit]")];
  for (const box of boxes) box.style.removeProperty("--fit");
  for (const step of STEPS) {
    boxes = boxes.filter(overflows);
    for (const box of boxes) box.style.setProperty("--fit", step);
  }
}
