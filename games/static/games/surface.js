// The board on screen: a canvas for the eye, under a transparent ARIA grid that takes the input.
// Restyling hundreds of elements would not fit a cascade into one frame; stamping tiles does.

import { BEACON, CLOSED } from "./rules.js";
import { SKINS, tileSet } from "./tiles.js";

// The largest canvas that Safari on a phone will draw.
const MOST_PIXELS = 16_000_000;
const DENSE = 1.5;
const STONES = ["#0", "#1", "#2"];
const COMMON_TILES = [..."_012345678", "F0"];
const NAMES = {
  "#": "closed",
  0: "blank",
  F: "beacon",
  "?": "question mark",
  "*": "mine",
  X: "exploded mine",
  W: "wrong beacon",
};

export const nameOf = (cell) => NAMES[cell] ?? cell;

export function make(tag, className, attributes = {}) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Set properties that differ. Setting one again would restyle it, or make a screen reader repeat. */
export function update(target, values) {
  for (const [name, value] of Object.entries(values)) {
    // A name with a hyphen is an attribute: Firefox has `ariaPressed` only from version 119.
    if (name.includes("-")) {
      if (target.getAttribute(name) !== String(value)) target.setAttribute(name, value);
    } else if (String(target[name]) !== String(value)) target[name] = value;
  }
}

const styles = {};

/** Add a style sheet, unless the page has it. The promise fails if it cannot be loaded. */
export function loadStyle({ href }) {
  styles[href] ??= new Promise((loaded, failed) => {
    if ([...document.styleSheets].some((sheet) => sheet.href === href)) return loaded();
    const link = make("link", "", { rel: "stylesheet", href });
    link.onload = loaded;
    link.onerror = () => {
      delete styles[href];
      failed(link.remove());
    };
    document.head.append(link);
  });
  return styles[href];
}

let surfaces = 0;

export class Surface {
  #id = `board${++surfaces}`;
  #canvas = make("canvas", "", { "aria-hidden": "true" });
  // Small tiles are copied as pixels, in half the time of drawing them. Large ones suit the GPU.
  #copies = devicePixelRatio < DENSE;
  #pen = this.#canvas.getContext("2d", { alpha: false, willReadFrequently: this.#copies });
  #effects = make("div", "board-effects");
  #look = "";
  #shape = "";
  #stamped = [];

  constructor(element, label) {
    this.grid = make("div", "board-grid", { role: "grid", tabindex: 0, "aria-label": label });
    this.sheet = make("div", "board-sheet");
    this.box = make("div", "board-box");
    this.sheet.append(this.#canvas, this.grid, this.#effects);
    this.box.append(this.sheet);
    element.classList.add("board");
    element.toggleAttribute("data-words", true);
    element.replaceChildren(this.box);
  }

  /** A phone may take a background page's graphics memory. Call `repaint` once it is back. */
  onWipe(repaint) {
    this.#canvas.addEventListener("contextrestored", () => {
      this.#look = "";
      repaint();
    });
  }

  /** Lay the cells out. Upright is a quarter turn, never a mirror, so shapes stay familiar. */
  build(field, upright) {
    const shape = `${field.width} ${field.height} ${upright}`;
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.upright = upright;
    this.columns = upright ? field.height : field.width;
    this.rows = upright ? field.width : field.height;
    this.indexAt = (column, row) =>
      upright ? field.index(row, field.height - 1 - column) : field.index(column, row);
    this.slots = [];
    this.#look = "";
    const lines = Array.from({ length: this.rows }, (_, row) => {
      const line = make("div", "", { role: "row" });
      for (let column = 0; column < this.columns; column++) {
        const index = this.indexAt(column, row);
        const { x, y } = field.place(index);
        const id = `${this.#id}-${index}`;
        const element = make("div", "", { role: "gridcell", id, "data-x": x, "data-y": y });
        const where = `row ${row + 1}, column ${column + 1}`;
        const stone = (x * x + 5 * y + x * y * 7) % STONES.length;
        this.slots[index] = {
          element,
          column,
          row,
          where,
          stone,
          cell: "",
          sunk: false,
          words: "",
        };
        line.append(element);
      }
      return line;
    });
    this.grid.replaceChildren(...lines);
  }

  /** Size the cells to a whole number of device pixels, at most `size` CSS pixels. */
  dress(size, dark, { skin, niches }) {
    const wanted = Math.floor(size * devicePixelRatio);
    // Until a skin has loaded, board.css hides the board.
    const drawn = skin in SKINS ? skin : "stone";
    const withNiches = niches === "auto" ? drawn === "stone" : niches === "on";
    const look = `${wanted} ${devicePixelRatio} ${dark} ${drawn} ${withNiches}`;
    if (look === this.#look) return;
    this.#look = look;
    this.size = wanted / devicePixelRatio;
    this.pixels = Math.min(wanted, Math.floor(Math.sqrt(MOST_PIXELS / this.slots.length)));
    this.tile = tileSet(SKINS[drawn], this.pixels, { dark, withNiches }, this.#copies);
    this.#canvas.width = this.columns * this.pixels;
    this.#canvas.height = this.rows * this.pixels;
    this.#pen.imageSmoothingEnabled = false;
    this.sheet.style.width = `${this.columns * this.size}px`;
    this.sheet.style.height = `${this.rows * this.size}px`;
    this.sheet.style.setProperty("--cell", `${this.size}px`);
    this.#stamped = [];
    // Carved ahead, so that the first cascade does not pay for them.
    clearTimeout(this.carving);
    this.carving = setTimeout(() => COMMON_TILES.map(this.tile), 100);
  }

  /** Show one cell, touching only what changed. `sway` is a sideways shift in cells. */
  show(index, cell, sunk, seat, sway) {
    const slot = this.slots[index];
    let name = cell;
    if (sunk) name = "_";
    else if (cell === CLOSED) name = STONES[slot.stone];
    else if (cell === BEACON) name += seat;
    if (sway || name !== this.#stamped[index]) {
      this.#stamp(slot, name, Math.round(sway * this.pixels));
      this.#stamped[index] = sway ? "" : name;
    }
    if (cell !== slot.cell) slot.element.setAttribute("data-state", cell);
    if (sunk !== slot.sunk) slot.element.toggleAttribute("data-pressed", sunk);
    slot.cell = cell;
    slot.sunk = sunk;
  }

  /** Name each cell for screen readers. `noteOn(index)` adds to its name. */
  describe(noteOn) {
    this.slots.forEach((slot, index) => {
      const words = nameOf(slot.cell) + noteOn(index);
      if (words !== slot.words) slot.element.setAttribute("aria-label", `${words}, ${slot.where}`);
      slot.words = words;
    });
  }

  #stamp({ column, row }, name, shift) {
    const side = this.pixels;
    const [x, y] = [column * side, row * side];
    const tile = this.tile(name);
    const [from, kept] = [Math.max(-shift, 0), side - Math.abs(shift)];
    if (shift) this.#pen.fillRect(x, y, side, side);
    if (this.#copies) this.#pen.putImageData(tile, x + shift, y, from, 0, kept, side);
    else this.#pen.drawImage(tile, from, 0, kept, side, x + shift + from, y, kept, side);
  }

  /** Put a decoration over a cell. It follows the cell through any zoom. */
  pin(element, index) {
    const { column, row } = this.slots[index];
    element.style.translate = `calc(var(--cell) * ${column}) calc(var(--cell) * ${row})`;
    if (!element.isConnected) this.#effects.append(element);
  }

  /** Send a ring of light out from a cell. It runs on the compositor, over the finished result. */
  ripple(index, kind, reach, duration) {
    const ring = make("div", `board-ripple ${kind}`);
    this.pin(ring, index);
    const frames = { scale: [0.1, reach / 4], opacity: [1, 0.7, 0] };
    ring.animate(frames, { duration, easing: "ease-out" }).onfinish = () => ring.remove();
  }
}
