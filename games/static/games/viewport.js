// How large the cells are and which part of the board its box shows.

import { store, stored } from "../core/stored.js";

const SMALLEST = 6;
const SMALLEST_FOR_MOUSE = 20;
const LARGEST_FITTED = 52;
const LARGEST = 72;
const FINGER = 40;
const HITTABLE = 28;
// Narrower boards fit a phone as they are, and keep the shape that lessons describe.
const WIDEST_NEVER_TURNED = 16;

const KEY = "board-zoom";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const coarse = matchMedia("(pointer: coarse)");

export class Viewport {
  // A size from the zoom button or a pinch, "overview", or null for the player's setting.
  #chosen = null;
  #game = null;

  constructor(surface, { frame, room, preferences, signal, onChange }) {
    Object.assign(this, { surface, room, preferences, onChange });
    const refit = () => this.fit(this.field);
    surface.onWipe(refit);
    addEventListener("resize", refit, { signal });
    // A phone may discard a hidden tab without a `pagehide`.
    addEventListener("pagehide", () => this.#remember(), { signal });
    document.addEventListener("visibilitychange", () => this.#remember(), { signal });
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
    const dark = theme === "dark" || (theme !== "light" && darkSystem.matches);
    this.surface.dress(this.size, dark, this.preferences);
    this.surface.box.style.maxHeight = `${this.height}px`;
    this.surface.box.classList.toggle("zoomed", this.zoomed);
    this.onChange();
  }

  #remember() {
    const { box, size, upright } = this.surface;
    const scroll = [box.scrollLeft / size, box.scrollTop / size];
    if (this.#game) store(KEY, { game: this.#game, chosen: this.#chosen, upright, scroll });
  }

  /** Follow a game, with the zoom and the place that it had before a reload. */
  follow(game) {
    if (game === this.#game) return;
    this.#game = game;
    const before = stored(KEY);
    if (!game || before?.game !== game) return;
    this.#chosen = before.chosen;
    this.#resize();
    const { box, size, upright } = this.surface;
    if (upright === before.upright) box.scrollTo(...before.scroll.map((cells) => cells * size));
  }

  /** Unless one of these cells shows, scroll the box to the one nearest to their middle. */
  showAnyOf(indexes) {
    if (!this.zoomed || indexes.length === 0) return;
    const { box, size, slots } = this.surface;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = box;
    const scrolls = indexes.map((index) => [
      (slots[index].column + 0.5) * size - clientWidth / 2,
      (slots[index].row + 0.5) * size - clientHeight / 2,
    ]);
    const shows = ([left, top]) =>
      Math.abs(left - scrollLeft) < clientWidth / 2 && Math.abs(top - scrollTop) < clientHeight / 2;
    if (scrolls.some(shows)) return;
    const mean = (axis) => scrolls.reduce((sum, scroll) => sum + scroll[axis], 0) / scrolls.length;
    const [x, y] = [mean(0), mean(1)];
    const away = ([left, top]) => Math.hypot(left - x, top - y);
    box.scrollTo(...scrolls.reduce((best, scroll) => (away(scroll) < away(best) ? scroll : best)));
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
