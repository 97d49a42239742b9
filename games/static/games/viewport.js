// How large the cells are and which part of the board its box shows.

const SMALLEST = 6;
const SMALLEST_FOR_MOUSE = 20;
const LARGEST_FITTED = 52;
const LARGEST = 72;
const FINGER = 40;
const HITTABLE = 28;
// Narrower boards fit a phone as they are, and keep the shape that lessons describe.
const WIDEST_NEVER_TURNED = 16;

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const coarse = matchMedia("(pointer: coarse)");

export class Viewport {
  // A size from the zoom button or a pinch, "overview", or null for the player's setting.
  #chosen = null;

  constructor(surface, { frame, room, preferences, signal, onChange }) {
    Object.assign(this, { surface, room, preferences, onChange });
    const refit = () => this.fit(this.field);
    surface.onWipe(refit);
    addEventListener("resize", refit, { signal });
    darkSystem.addEventListener("change", refit, { signal });
    const themes = new MutationObserver(refit);
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    let width = frame.clientWidth;
    const widths = new ResizeObserver(() => {
      if (frame.clientWidth !== width) requestAnimationFrame(refit);
      width = frame.clientWidth;
    });
    widths.observe(frame);
    signal.addEventListener("abort", () => {
      themes.disconnect();
      widths.disconnect();
    });
  }

  #upright({ width, height }) {
    if (width <= Math.max(height, WIDEST_NEVER_TURNED)) return false;
    const layout = this.preferences.hard_layout;
    return layout === "upright" || (layout !== "sideways" && innerHeight > innerWidth);
  }

  fit(field) {
    this.field = field;
    const { surface } = this;
    surface.build(field, this.#upright(field));
    const { width, height } = this.room();
    const tallest = Math.max(height / surface.rows, coarse.matches ? 0 : SMALLEST_FOR_MOUSE);
    const fitted = Math.min(width / surface.columns, tallest, LARGEST_FITTED);
    this.overview = Math.max(SMALLEST, Math.min(fitted, this.preferences.cell_size || fitted));
    this.height = Math.max(height, this.overview * surface.rows);
    surface.box.style.maxWidth = `${width}px`;
    this.#resize();
  }

  #resize() {
    const wanted = this.#chosen ?? this.preferences.cell_size;
    this.size = Math.max(this.overview, Number(wanted) || 0);
    const theme = document.documentElement.dataset.theme;
    this.surface.dress(this.size, theme === "dark" || (theme !== "light" && darkSystem.matches));
    this.surface.box.style.maxHeight = `${this.height}px`;
    this.surface.box.classList.toggle("zoomed", this.zoomed);
    this.onChange();
  }

  get zoomed() {
    return this.size > this.overview;
  }

  get tooSmall() {
    return this.size < HITTABLE;
  }

  /** The spot of the board, in cells, that lies under a point of the window. */
  spotAt(clientX, clientY) {
    const { left, top } = this.surface.sheet.getBoundingClientRect();
    return [(clientX - left) / this.surface.size, (clientY - top) / this.surface.size];
  }

  /** Change the cell size, and scroll `spot` to a point of the window. */
  zoomTo(size, spot, clientX, clientY) {
    this.#chosen = size > this.overview ? Math.min(size, LARGEST) : "overview";
    this.#resize();
    const [column, row] = this.spotAt(clientX, clientY);
    const { box, size: actual } = this.surface;
    box.scrollBy((spot[0] - column) * actual, (spot[1] - row) * actual);
  }

  zoomIn(clientX, clientY) {
    const size = Math.max(FINGER, this.preferences.cell_size || 0);
    this.zoomTo(size, this.spotAt(clientX, clientY), clientX, clientY);
  }

  zoomOut() {
    this.#chosen = "overview";
    this.#resize();
  }

  /** Scroll the box, never the page, so that a cell and its neighbours show. */
  reveal(index) {
    const { box, size, slots } = this.surface;
    const { column, row } = slots[index];
    const within = (scroll, at, span) =>
      Math.min(Math.max(scroll, (at + 2.5) * size - span), (at - 1.5) * size);
    box.scrollTo(
      within(box.scrollLeft, column, box.clientWidth),
      within(box.scrollTop, row, box.clientHeight),
    );
  }
}
