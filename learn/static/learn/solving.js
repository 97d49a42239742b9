// The solving screen: one position, and the server's word on each answer. See learn/solving.py.

import { ignoreSecondClick } from "../core/second-click.js";
import { store, stored } from "../core/stored.js";
import { createBoard, pagePreferences } from "../games/board.js";
import { actionOf } from "../games/keys.js";
import { BEACON, CLOSED } from "../games/rules.js";
import { createStepper } from "../games/stepper.js";
import { update } from "../games/surface.js";
import { showCounterexample } from "./counterexample.js";
import {
  following,
  ignoreSecondPress,
  isWaiting,
  keepInSight,
  listenForKeys,
  oneAtATime,
} from "./screen.js";
import { send, UNREACHABLE } from "./send.js";

const SMALLEST_CELL_PX = 28;
// Kept free of the window's height: for the bar, the words and a proof; or, beside them, the header.
const STACKED_PX = 340;
const SIDE_BY_SIDE_PX = 220;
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
  let lastPress = null;

  const board = createBoard(parts.board, {
    ...question,
    label: "Puzzle",
    preferences: {
      cell_size: 0,
      chord_on_left: false,
      question_marks: false,
    },
    room,
    onMove,
    onDraw: ({ minesLeft }) => update(parts.counter, { textContent: minesLeft }),
  });
  const stepper = createStepper(parts.stepper, board);

  function room() {
    const kept = sideBySide.matches ? SIDE_BY_SIDE_PX : STACKED_PX;
    const height = document.documentElement.clientHeight - kept;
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
    if (parts.skip) parts.skip.hidden = over;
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

  /** Either `use` what the server says or show its error. */
  async function wait(request, use) {
    const received = await oneAtATime(root, request);
    if (!received) return;
    board.expect([]);
    if (received.error) say(received.error.message ?? UNREACHABLE, "", "bad");
    else use(received);
    keepInSight(root);
  }

  function ask(fields, use = receive) {
    if (!reply?.proof) wait(() => send(question.url, fields), use);
  }

  function onMove({ type, x, y }) {
    if (isWaiting(root) || question.view.split("\n")[y][x] !== CLOSED) return;
    const others = notes.filter((note) => note[0] !== x || note[1] !== y);
    const noted = others.length < notes.length;
    if (type === "open" && !noted) {
      // The reply may scroll another cell under the pointer.
      if (lastPress) ignoreSecondClick(lastPress);
      board.expect([{ type, x, y }]);
      ask({ action: "answer", x, y });
    } else if (reply?.layout) show(null);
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
  parts.next.addEventListener("click", () => wait(() => following(reply), pose));
  // To the server this is giving up: the puzzle is not rated, and is not chosen again.
  parts.skip?.addEventListener("click", () => ask({ action: "give-up" }, ({ next }) => pose(next)));
  ignoreSecondPress(root, parts);
  parts.board.addEventListener("pointerup", (event) => {
    lastPress = event;
  });
  listenForKeys(root, (event) => {
    const { help, mode, next, skip } = parts;
    // Held down, it would go from a nudge to the answer and on to the next puzzle.
    if (event.repeat && [help, next, skip].includes(event.target) && event.key === "Enter") {
      event.preventDefault();
    }
    const buttons = { hint: help, mode, restart: next, "restart-twice": next };
    const button = buttons[actionOf(event, pagePreferences())];
    if (!button || button.hidden || event.repeat || event.defaultPrevented) return;
    event.preventDefault();
    button.click();
  });
  pose(question);
  // A screen further down the page has something to be read before it.
  if (root.getBoundingClientRect().top < innerHeight / 2) keepInSight(root);
}

for (const root of document.querySelectorAll("[data-solving]")) startSolving(root);
