// The solving screen: one position, and the server's word on each answer. See learn/solving.py.

import { store, stored } from "../core/stored.js";
import { createBoard, pagePreferences } from "../games/board.js";
import { actionOf } from "../games/keys.js";
import { BEACON, CLOSED } from "../games/rules.js";
import { createStepper } from "../games/stepper.js";
import { update } from "../games/surface.js";
import { showCounterexample } from "./counterexample.js";
import { send, UNREACHABLE } from "./send.js";

const SMALLEST_CELL_PX = 28;
// Kept free under the board, where the words are not beside it.
const WORDS_PX = 200;
const MARGIN_PX = 16;
const NOTES = "solving-notes";
// A partner's colour tells the player's own beacons from those that were given.
const NOTE_SEAT = 1;
const TONES = { right: "good", wrong: "bad" };

const sideBySide = matchMedia("(min-width: 48rem), (min-width: 34rem) and (max-height: 30rem)");

function startSolving(root) {
  const parts = {};
  for (const part of root.querySelectorAll("[data-part]")) parts[part.dataset.part] = part;
  const task = parts.text.textContent;
  const nextLabel = parts.next.textContent;
  let question = JSON.parse(root.querySelector("script").textContent);
  // The reply that is on show, and the nudge, which outlasts a wrong answer.
  let reply = null;
  let nudge = null;
  let notes = [];
  let waiting = false;

  const board = createBoard(parts.board, {
    ...question,
    label: "Puzzle",
    preferences: {
      cell_size: 0,
      chord_on_left: false,
      hard_layout: "sideways",
      question_marks: false,
    },
    room,
    onMove,
    onDraw: ({ minesLeft }) => update(parts.counter, { textContent: minesLeft }),
  });
  const stepper = createStepper(parts.stepper, board);

  function room() {
    const top = parts.board.getBoundingClientRect().top + scrollY;
    const free = document.documentElement.clientHeight - top;
    const height = free - (sideBySide.matches ? MARGIN_PX : WORDS_PX);
    return {
      width: parts.board.clientWidth,
      height: Math.max(height, question.height * SMALLEST_CELL_PX),
    };
  }

  const tell = (name, detail) =>
    root.dispatchEvent(new CustomEvent(`solving:${name}`, { detail, bubbles: true }));

  function say(text, note, tone = "") {
    update(parts.text, { textContent: text, "data-tone": tone });
    update(parts.note, { textContent: note ?? "" });
  }

  function drawBoard() {
    const { proof, layout } = reply ?? {};
    stepper.hide();
    const rows = question.view.split("\n").map((row) => [...row]);
    const marked = proof || layout ? [] : notes;
    for (const [x, y] of marked) rows[y][x] = BEACON;
    board.reset({
      ...question,
      view: rows.map((row) => row.join("")).join("\n"),
      owners: marked.map((cell) => [...cell, NOTE_SEAT]),
    });
    board.setReadOnly(Boolean(proof));
    board.setOdds(reply?.odds);
    if (proof) stepper.show(proof);
    else if (layout) showCounterexample(board, { ...question, ...reply });
    else if (nudge) board.highlight({ numbers: nudge.numbers });
  }

  function show(shown) {
    reply = shown;
    if (reply?.verdict === "nudged") nudge = reply;
    const focused = document.activeElement;
    const over = Boolean(reply?.proof);
    root.dataset.verdict = reply?.verdict ?? "";
    drawBoard();
    const words = reply ?? nudge ?? { text: task, note: question.note };
    say(words.text, words.note, TONES[words.verdict]);
    update(parts.next, {
      hidden: !(over && (reply.next || reply.nextUrl)),
      textContent: reply?.nextLabel ?? nextLabel,
    });
    parts.again.hidden = !reply?.layout;
    update(parts.help, { hidden: over, textContent: nudge ? "Show the answer" : "Nudge" });
    parts.mode.disabled = over;
    // A button that has gone must not take the keyboard's place with it.
    if (focused.closest("[hidden], :disabled")) refocus();
  }

  function refocus() {
    if (parts.next.hidden) board.focus();
    else parts.next.focus({ preventScroll: true });
  }

  function receive(received) {
    show(received);
    // The question's note spoke of a first try.
    question.note = "";
    tell("reply", received);
  }

  function pose(next) {
    question = next;
    nudge = null;
    const kept = stored(NOTES);
    notes = kept?.view === question.view ? kept.notes : [];
    setMarking(false);
    if (question.address) history.replaceState(null, "", question.address);
    show(null);
    tell("question", question);
    if (question.reply) receive(question.reply);
  }

  async function ask(fields) {
    if (waiting || reply?.proof) return;
    waiting = true;
    root.toggleAttribute("data-waiting", true);
    if ("x" in fields) board.expect([{ type: "open", x: fields.x, y: fields.y }]);
    const received = await send(question.url, fields);
    waiting = false;
    root.toggleAttribute("data-waiting", false);
    board.expect([]);
    if (received.verdict) receive(received);
    else say(received.error?.message ?? UNREACHABLE, "", "bad");
  }

  function onMove({ type, x, y }) {
    if (waiting || question.view.split("\n")[y][x] !== CLOSED) return;
    const others = notes.filter((note) => note[0] !== x || note[1] !== y);
    const noted = others.length < notes.length;
    if (type === "open" && !noted) ask({ action: "answer", x, y });
    else if (reply?.layout) show(null);
    else if (type === "mark") {
      notes = noted ? others : [...notes, [x, y]];
      store(NOTES, { view: question.view, notes });
      board.apply({ cells: [[x, y, noted ? CLOSED : BEACON]], seat: NOTE_SEAT });
    }
  }

  function setMarking(on) {
    parts.mode.setAttribute("aria-pressed", on);
    board.setMode(on ? "beacon" : "dig");
  }

  parts.mode.addEventListener("click", () =>
    setMarking(parts.mode.getAttribute("aria-pressed") !== "true"),
  );
  parts.help.addEventListener("click", () => ask({ action: nudge ? "give-up" : "nudge" }));
  parts.again.addEventListener("click", () => show(null));
  parts.next.addEventListener("click", () => {
    if (reply.next) pose(reply.next);
    else location.assign(reply.nextUrl);
  });
  root.addEventListener("keydown", (event) => {
    const { help, mode, next } = parts;
    const buttons = { hint: help, mode, restart: next, "restart-twice": next };
    const button = buttons[actionOf(event, pagePreferences())];
    if (!button || button.hidden || event.repeat || event.defaultPrevented) return;
    event.preventDefault();
    button.click();
  });
  pose(question);
}

for (const root of document.querySelectorAll("[data-solving]")) startSolving(root);
