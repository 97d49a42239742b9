// Shows a proof on a board, one step at a time. docs/board.md describes the API.

import { pagePreferences } from "./board.js";
import { makeLegible, makeRoom, releaseRoom, showCells, slotAt } from "./in-sight.js";
import { actionOf } from "./keys.js";
import { loadNoteStyle } from "./notes.js";
import { highlightsOf, placesOf, turnWords } from "./step-notes.js";
import { loadStyle, make, update } from "./surface.js";

// The board has the arrows, so these work from the board too, unless the player has bound them.
const KEYS = { ",": -1, ".": 1 };
const OWN_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export const loadLooks = () =>
  Promise.all([loadNoteStyle(), loadStyle(new URL("./stepper.css", import.meta.url))]);

function build(element) {
  const part = (tag, name, attributes, ...content) => {
    const made = make(tag, "", { "data-stepper": name, ...attributes });
    made.append(...content);
    return made;
  };
  const button = (name, label, attributes) =>
    part("button", name, { type: "button", ...attributes }, label);
  const parts = {
    count: part("p", "count"),
    lead: part("span", "lead"),
    text: part("span", "text"),
    places: part("span", "places", { class: "visually-hidden" }),
    back: button("back", "Back", { "data-repeats": "" }),
    next: button("next", "Next", { "data-repeats": "" }),
    close: button("close", "×", { class: "quiet", "aria-label": "Close the proof" }),
    // In a tab of its own, so that a running game stays where it is.
    lesson: part("a", "lesson", { target: "_blank", title: "Opens in a new tab" }),
  };
  parts.sentence = part("p", "sentence", {}, parts.lead, parts.text, parts.places);
  parts.words = part("div", "words", { role: "status" }, parts.count, " ", parts.sentence);
  parts.controls = part("div", "controls", { hidden: "" });
  parts.controls.append(part("div", "buttons", {}, parts.back, parts.next, parts.close));
  parts.controls.append(parts.lesson);
  parts.root = make("div", "stepper idle", { "data-words": "" });
  parts.root.append(parts.words, parts.controls);
  element.append(parts.root);
  return parts;
}

/** A proof from before there were steps, or a hint that had to guess, is one step. */
function inSteps(proof) {
  const { cell, numbers = [], mines = [], text, steps } = proof;
  const whole = { numbers, shared: [], needs: [], mines, safe: cell ? [cell] : [] };
  whole.text = text?.replaceAll("this cell", "the circled cell");
  return { ...proof, steps: steps?.length > 0 ? steps : [whole] };
}

export function createStepper(element, board, { onStep, onClose, keysFrom, within } = {}) {
  const { surface } = board.viewport;
  const parts = build(element);
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const styled = loadLooks().catch(() => {});
  let proof = null;
  let at = 0;
  let upright = surface.upright;
  let zoomedIn = false;

  const wordsOf = ({ text }) => (upright ? turnWords(text) : text);
  const isFree = (key) => !actionOf({ key }, pagePreferences());

  function draw() {
    const { steps, lead, lesson, pattern } = proof;
    const last = steps.length - 1;
    upright = surface.upright;
    board.highlight(highlightsOf(proof, at));
    parts.root.classList.remove("idle");
    parts.root.classList.toggle("single", last === 0);
    update(parts.count, { textContent: `Step ${at + 1} of ${last + 1}` });
    update(parts.lead, { textContent: lead && at === 0 ? `${lead} ` : "" });
    update(parts.text, { textContent: wordsOf(steps[at]) });
    update(parts.places, { textContent: placesOf(steps[at], (x, y) => slotAt(board, x, y)) });
    parts.controls.hidden = false;
    for (const [button, key, end] of [
      [parts.back, ",", 0],
      [parts.next, ".", last],
    ]) {
      // Not `disabled`, which would drop the focus at the last step.
      update(button, { hidden: last === 0, "aria-disabled": at === end });
      update(button, { "aria-keyshortcuts": isFree(key) ? key : "" });
      button.title = isFree(key) ? `${button.textContent} (${key})` : "";
    }
    const label = pattern ? `Lesson: ${pattern}` : "Take the lesson";
    update(parts.lesson, { hidden: !lesson || lesson === location.pathname, textContent: label });
    if (lesson) parts.lesson.href = lesson;
  }

  /** Keep the height of the longest sentence, so that nothing moves from step to step. */
  function keepHeight() {
    const { sentence } = parts;
    const texts = proof.steps.map((step, n) => `${(n === 0 && proof.lead) || ""} ${wordsOf(step)}`);
    const probe = sentence.cloneNode();
    probe.style.minHeight = "";
    probe.textContent = texts.reduce((best, text) => (text.length > best.length ? text : best));
    parts.root.append(probe);
    sentence.style.minHeight = `${probe.offsetHeight}px`;
    probe.remove();
  }

  function showStep() {
    const { numbers, shared, mines, safe } = proof.steps[at];
    const found = safe.length > 0 ? safe : mines;
    const answer = at === proof.steps.length - 1 && proof.cell ? [proof.cell] : found.slice(0, 1);
    const all = [...numbers, ...shared, ...mines, ...safe];
    showCells(board, all, answer);
  }

  function bringIntoSight() {
    keepHeight();
    zoomedIn = makeLegible(board) || zoomedIn;
    makeRoom(board, within ?? parts.root);
    showStep();
  }

  function go(to) {
    const next = Math.min(Math.max(to, 0), proof.steps.length - 1);
    if (next === at) return;
    at = next;
    draw();
    bringIntoSight();
    onStep?.(at, proof);
  }

  /** `lead` goes before the first sentence. With `still`, nothing scrolls until Back or Next. */
  function show(given, { step = 0, lead, opened, still = false } = {}) {
    const shown = { ...inSteps(given), lead, opened };
    proof = shown;
    at = Math.min(step, proof.steps.length - 1);
    draw();
    styled.then(() => {
      if (proof !== shown) return;
      if (still) keepHeight();
      else bringIntoSight();
    });
    onStep?.(at, proof);
  }

  function hide() {
    if (!proof) return;
    proof = null;
    zoomedIn = false;
    if (parts.root.contains(document.activeElement)) board.focus();
    board.highlight(null);
    parts.root.classList.add("idle");
    parts.controls.hidden = true;
    for (const name of ["count", "lead", "text", "places"]) parts[name].textContent = "";
    releaseRoom(board);
  }

  function close() {
    if (zoomedIn) board.viewport.zoomOut();
    hide();
    onClose();
  }

  /** The smallest part of the page that has both the board and the stepper. */
  function scope() {
    let around = element;
    while (around && !around.contains(surface.box)) around = around.parentElement;
    return keysFrom ?? around ?? element;
  }

  function press(event) {
    const { key, target } = event;
    if (!proof || event.ctrlKey || event.altKey || event.metaKey) return;
    if (!scope().contains(target) || target.closest("input:not([type=range]), textarea, dialog")) {
      return;
    }
    const isInside = parts.root.contains(target);
    const by = (isInside && OWN_KEYS[key]) || (isFree(key) && KEYS[key]);
    if (by) go(at + by);
    else if (key === "Escape" && onClose) close();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function follow(button, by) {
    button.addEventListener("click", ({ detail }) => {
      go(at + by);
      // After a pointer's click the keys belong to the board again.
      if (detail > 0 && element.closest(".table")) board.focus();
    });
  }

  parts.close.hidden = !onClose;
  parts.root.classList.toggle("closable", Boolean(onClose));
  follow(parts.back, -1);
  follow(parts.next, 1);
  parts.close.addEventListener("click", close);
  document.addEventListener("keydown", press, { capture: true, signal });
  // The sheet changes its size when the board is turned.
  const turns = new ResizeObserver(() => {
    if (!proof || upright === surface.upright) return;
    draw();
    requestAnimationFrame(() => proof && bringIntoSight());
  });
  turns.observe(surface.sheet);

  return {
    show,
    hide,
    destroy() {
      hide();
      lifetime.abort();
      turns.disconnect();
      parts.root.remove();
    },
  };
}
