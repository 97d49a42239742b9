// Brings some cells and the words about them into sight together, with neither over the other.

const GAP_PX = 4;
const FEWEST_ROWS = 5;
// Below this size a badge cannot be read.
const SMALLEST_LEGIBLE_PX = 20;
const LEGIBLE_PX = 30;

const edges = (element) => element.getBoundingClientRect();

export function slotAt({ viewport: { surface, field } }, x, y) {
  const index = field.index(x, y);
  // The slot's own `cell` is a frame behind.
  return { ...surface.slots[index], cell: field.cells[index] };
}

/** In focus mode the table scrolls, and the page does not. */
function scrollPage(box, by) {
  if (by) (box.closest(".table.focused") ?? window).scrollBy({ top: by, behavior: "instant" });
}

/** The least scroll that shows `from` to `to` between `start` and `end`; `from` comes first. */
const shift = (from, to, start, end) => Math.min(from - start, Math.max(0, to - end));

function windowTop() {
  const bars = [...document.querySelectorAll("[data-keep-clear]")];
  return Math.max(0, ...bars.map((bar) => edges(bar).bottom));
}

/** Give the board its whole height again, leaving its cells where they are if the page allows. */
export function releaseRoom({ viewport: { surface } }) {
  const { box, sheet } = surface;
  if (!box.classList.contains("squeezed")) return;
  const { top } = edges(sheet);
  box.classList.remove("squeezed");
  scrollPage(box, edges(sheet).top - top);
}

/**
 * Scroll the page to the board and the words. If both do not fit, the board's box gives way; with
 * `keepTop` it does so before the page moves.
 */
export function makeRoom({ viewport: { surface } }, words, { keepTop = false } = {}) {
  const { box, size } = surface;
  const slab = box.closest(".table-slab") ?? box;
  const [start, end] = [windowTop(), innerHeight - GAP_PX];
  const { scrollTop } = box;
  box.classList.remove("squeezed");
  const isBeside = edges(words).left >= edges(box).right || edges(words).right <= edges(box).left;
  const parts = isBeside ? [slab] : [slab, words];
  const top = () => Math.min(...parts.map((part) => edges(part).top));
  const bottom = () => Math.max(...parts.map((part) => edges(part).bottom));
  const highest = keepTop ? Math.max(start, Math.min(top(), end / 3)) : start;
  const excess = bottom() - top() - (end - highest);
  const height = Math.max(edges(box).height - excess, FEWEST_ROWS * size);
  if (height < edges(box).height) {
    box.style.setProperty("--squeezed", `${Math.floor(height)}px`);
    box.classList.add("squeezed");
    box.scrollTop = scrollTop;
  }
  scrollPage(box, shift(top(), bottom(), start, end));
  // If that is not enough, the counter and the clock may go, but no cell.
  scrollPage(box, Math.max(0, Math.min(edges(words).bottom - end, edges(box).top - start)));
}

/** Zoom in on a board whose cells are too small to read a step from. Return whether it did. */
export function makeLegible({ viewport }) {
  if (viewport.size >= SMALLEST_LEGIBLE_PX) return false;
  viewport.zoomTo(LEGIBLE_PX, [0, 0], 0, 0);
  return true;
}

/** Scroll the board's box to each group of cells in turn, so the last one is surest to show. */
export function showCells(board, ...groups) {
  const { box, size } = board.viewport.surface;
  for (const cells of groups.filter((group) => group.length > 0)) {
    const slots = cells.map((cell) => slotAt(board, ...cell));
    const along = (axis, scroll, span) => {
      const places = slots.map((slot) => slot[axis] * size);
      const [from, to] = [Math.min(...places), Math.max(...places) + size];
      const margin = Math.max(0, Math.min(size, (span - (to - from)) / 2));
      return shift(from - margin, to + margin, scroll, scroll + span);
    };
    box.scrollBy(
      along("column", box.scrollLeft, box.clientWidth),
      along("row", box.scrollTop, box.clientHeight),
    );
  }
}
