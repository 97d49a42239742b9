// A board: element and config in, API out. It knows no socket. docs/board.md describes the API.

import { Field } from "./field.js";
import { listenToKeys } from "./keys.js";
import { listenToMouse } from "./mouse.js";
import { moveFor } from "./moves.js";
import { Notes } from "./notes.js";
import {
  BEACON,
  beaconsAround,
  CLOSED,
  canChord,
  canOpen,
  closedAround,
  isNumber,
  isOpen,
} from "./rules.js";
import { make, nameOf, Surface, update } from "./surface.js";
import { listenToTouch } from "./touch.js";
import { Viewport } from "./viewport.js";

const GESTURES = ["tap", "enter", "dig", "mark", "chord", "hold"];
const SHAKE_MS = 260;
const CASCADE_CELLS = 6;
const PAGE_FURNITURE_PX = 220;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));

/** The player's settings, which every page carries. */
export function pagePreferences() {
  return JSON.parse(document.getElementById("preferences").textContent);
}

/** The page's settings with these overrides, kept up to date. `onChange` follows each change. */
export function livePreferences(overrides, onChange, signal) {
  const preferences = {};
  const read = () => Object.assign(preferences, pagePreferences(), overrides);
  addEventListener("preferences:change", () => onChange(read()), { signal });
  return read();
}

export function createBoard(element, config) {
  const { onMove, onHover, onDraw, label = "Minefield" } = config;
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const refit = () => viewport.fit(field);
  const preferences = livePreferences(config.preferences, refit, signal);
  const surface = new Surface(element, label);
  const notes = new Notes();
  const voice = make("p", "visually-hidden", { "aria-live": "polite", "aria-atomic": "true" });
  const cursorMark = make("div", "board-cursor");
  element.append(voice);

  let field;
  let readOnly = config.readOnly ?? false;
  let hidden = false;
  let mode = "dig";
  let cursor = 0;
  let hovered = null;
  let pressed = [];
  let shake = null;
  let frame = 0;
  // The ids of unanswered moves that have been seen and heard already.
  let shownEarly = new Set();

  const viewport = new Viewport(surface, {
    frame: config.frame ?? element,
    room: config.room ?? ownRoom,
    preferences,
    signal,
    // Resizing a canvas wipes it, so this redraw cannot wait for the next frame.
    onChange: draw,
  });

  function ownRoom() {
    const { clientHeight } = document.documentElement;
    const height = Math.max(clientHeight - PAGE_FURNITURE_PX, clientHeight * 0.7);
    return { width: element.clientWidth, height };
  }

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  function swayNow() {
    const progress = shake ? (performance.now() - shake.since) / SHAKE_MS : 1;
    if (progress >= 1) {
      for (const mark of shake?.marks ?? []) mark.remove();
      shake = null;
      return 0;
    }
    redraw();
    return calm.matches ? 0 : 0.12 * (1 - progress) * Math.sin(progress * 6 * Math.PI);
  }

  function draw() {
    cancelAnimationFrame(frame);
    frame = 0;
    const sway = swayNow();
    field.cells.forEach((known, index) => {
      const cell = hidden ? CLOSED : known;
      const sunk = !hidden && canOpen(cell) && (field.sunk.has(index) || pressed.includes(index));
      const seat = cell === BEACON ? field.ownerOf(index) : 0;
      surface.show(index, cell, sunk, seat, shake?.cells.includes(index) ? sway : 0);
    });
    notes.write(surface);
    if (cursorMark.classList.contains("shown")) surface.pin(cursorMark, cursor);
    surface.grid.setAttribute("aria-activedescendant", surface.slots[cursor].element.id);
    update(surface.grid, { "aria-readonly": !playable() });
    setTimeout(report);
  }

  // Names and the counter's layout cost more than the tiles do, so they follow the frame.
  function report() {
    surface.describe((index) => (hidden ? "" : notes.spoken(index)));
    onDraw?.({
      minesLeft: field.minesLeft,
      zoomed: viewport.zoomed,
      zoomable: viewport.zoomed || viewport.tooSmall,
    });
  }

  function announce(text) {
    // A live region stays silent when its text is the same as before.
    voice.textContent = voice.textContent === text ? `${text}\u00a0` : text;
  }

  const playable = () => !readOnly && !hidden && !field.end;

  function moveAt(gesture, index, event) {
    if (!playable()) return null;
    const fresh = field.sunk.size === 0 && !field.cells.some(isOpen);
    // The setting is about mouse buttons: a finger has no other way to chord.
    const chord_on_left = preferences.chord_on_left || event?.type === "touchend";
    const settings = { mode, fresh, preferences: { ...preferences, chord_on_left } };
    return moveFor(gesture, field.cells[index], settings);
  }

  function refuseChord(index) {
    const cells = closedAround(field, index);
    for (const mark of shake?.marks ?? []) mark.remove();
    const marks = cells.map((other) => {
      const mark = make("div", "board-refused");
      surface.pin(mark, other);
      return mark;
    });
    shake = { cells, marks, since: performance.now() };
    announce(`No chord: this ${field.cells[index]} has ${beaconsAround(field, index)} marked.`);
  }

  const perform = (gesture) => (index, event) => {
    const move = moveAt(gesture, index, event);
    if (!move) return false;
    const cell = field.cells[index];
    if (move.type === "chord" && isNumber(cell) && !canChord(field, index)) refuseChord(index);
    onMove?.({ ...move, ...field.place(index) });
    redraw();
    return true;
  };

  // Everything that an input device may do.
  const hand = {
    ...Object.fromEntries(GESTURES.map((g) => [g, perform(g)])),
    canHold: (index) => moveAt("hold", index) !== null,
    cellOf(target) {
      if (!target.matches?.("[role=gridcell]") || !surface.grid.contains(target)) return null;
      return field.index(Number(target.dataset.x), Number(target.dataset.y));
    },
    press(index, gesture) {
      const type = index === null ? null : moveAt(gesture, index)?.type;
      pressed = type === "open" || type === "chord" ? [index] : [];
      if (type === "chord") pressed.push(...closedAround(field, index));
      redraw();
    },
    point(index) {
      cursor = index;
      surface.grid.focus({ preventScroll: true });
      cursorMark.classList.toggle("shown", false);
    },
    steer(index) {
      cursor = index;
      cursorMark.classList.add("shown");
      viewport.reveal(index);
      surface.slots[index].element.scrollIntoView({ block: "nearest", inline: "nearest" });
      hand.hover(index);
      redraw();
    },
    hover(index) {
      if (index === hovered) return;
      hovered = index;
      if (index !== null) onHover?.(field.place(index));
    },
    get cursor() {
      return cursor;
    },
  };

  function showCursorToKeys() {
    cursorMark.classList.toggle("shown", surface.grid.matches(":focus-visible"));
    redraw();
  }

  function celebrate({ x, y, cells = [], end }) {
    if (calm.matches || hidden) return;
    const [column, row] = end?.exploded?.[0] ?? (x === undefined ? (cells[0] ?? []) : [x, y]);
    if (column === undefined) return;
    const origin = field.index(column, row);
    const whole = 2 * Math.max(field.width, field.height);
    if (end?.status === "won") surface.ripple(origin, "won", whole, 900);
    else if (end?.status === "lost") surface.ripple(origin, "lost", 14, 500);
    else if (cells.length >= CASCADE_CELLS) {
      surface.ripple(origin, "cascade", 2.4 * Math.sqrt(cells.length), 380);
    }
  }

  function narrate({ cells = [], end }) {
    if (end || cells.length === 0 || readOnly) return;
    const [x, y, cell] = cells[0];
    if (cells.length > 1) announce(`Opened ${cells.length} cells.`);
    else if (isOpen(cell)) announce(`${nameOf(cell)}, ${surface.slots[field.index(x, y)].where}.`);
    else announce(`${cell === CLOSED ? "Cleared" : nameOf(cell)}. ${field.minesLeft} left.`);
  }

  function reset(state) {
    const resized = state.width !== field?.width || state.height !== field?.height;
    const wasClosed = resized || !field.cells.some(isOpen);
    field = new Field(state);
    viewport.field = field;
    notes.highlight(field, null);
    notes.setOdds(field, null);
    if (resized) {
      notes.clearPartners();
      cursor = field.index(field.width >> 1, field.height >> 1);
      pressed = [];
      viewport.fit(field);
    } else redraw();
    viewport.follow(state.game);
    if (wasClosed) showOpenCells();
  }

  // Zoomed in on closed cells, a game in progress looks like a new one.
  function showOpenCells() {
    viewport.showAnyOf([...field.cells.keys()].filter((index) => isOpen(field.cells[index])));
  }

  // Both of these cost a layout, which the frame that shows the cells is better without.
  function present(change) {
    const shown = field;
    afterPaint(() => field === shown && celebrate(change));
    afterPaint(() => field === shown && narrate(change));
  }

  /** Return whether the change is news to the player. */
  function apply(change) {
    const wasClosed = change.view && !field.cells.some(isOpen);
    field.apply(change);
    if (wasClosed) showOpenCells();
    redraw();
    const isNews = Boolean(change.end) || !change.id || !shownEarly.has(change.id);
    if (isNews) present(change);
    return isNews;
  }

  /** Return the changes that show for the first time. */
  function expect(moves) {
    field.expect(moves);
    redraw();
    const news = field.foreseen.filter(({ id }) => id && !shownEarly.has(id));
    const waiting = moves.map(({ id }) => id).filter((id) => shownEarly.has(id));
    shownEarly = new Set([...waiting, ...news.map(({ id }) => id)]);
    if (news.length > 0) present(news.at(-1));
    return news;
  }

  /** Wrap a change of state so that a redraw follows it. */
  const redrawing =
    (change) =>
    (...values) => {
      change(...values);
      redraw();
    };

  reset(config);
  listenToMouse(surface, hand, signal);
  listenToTouch(surface, viewport, hand, preferences, signal);
  listenToKeys(surface, hand, preferences, signal);
  surface.grid.addEventListener("focus", showCursorToKeys, { signal });

  return {
    reset,
    announce,
    apply,
    expect,
    highlight: redrawing((groups) => notes.highlight(field, groups)),
    setOdds: redrawing((odds) => notes.setOdds(field, odds)),
    setCursor: redrawing((seat, cell, name) =>
      notes.setPartner(seat, cell ? field.index(...cell) : null, name),
    ),
    setReadOnly: redrawing((value) => {
      readOnly = value;
    }),
    setHidden: redrawing((value) => {
      hidden = value;
      element.classList.toggle("hidden-field", value);
    }),
    setMode(value) {
      mode = value;
    },
    reveal: redrawing((x, y) => {
      cursor = field.index(x, y);
      viewport.reveal(cursor);
    }),
    toggleZoom() {
      if (viewport.zoomed) return viewport.zoomOut();
      const { left, top, width, height } = surface.slots[cursor].element.getBoundingClientRect();
      viewport.zoomIn(left + width / 2, top + height / 2);
    },
    refit,
    // For the stepper, which reads places and scrolls. It is no part of the API.
    viewport,
    focus: () => surface.grid.focus({ preventScroll: true }),
    destroy() {
      lifetime.abort();
      cancelAnimationFrame(frame);
      element.replaceChildren();
    },
    get minesLeft() {
      return field.minesLeft;
    },
  };
}
