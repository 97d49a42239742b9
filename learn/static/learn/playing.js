// The solving screen's parts, for a board that is played in moves: chords, and saving clicks.

import { createBoard, pagePreferences } from "../games/board.js";
import { actionOf } from "../games/keys.js";
import { sendMoves } from "../games/lesson-moves.js";
import { BEACON } from "../games/rules.js";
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
import { send } from "./send.js";
import { showStepsView } from "./step-views.js";

const CELL_PX = 52;
const TONES = { right: "good", wrong: "bad" };

const root = document.querySelector("[data-solving]");
const part = (name) => root.querySelector(`[data-part=${name}]`);
const task = part("text").textContent;
let question = JSON.parse(root.querySelector("script").textContent);
let reply = {};

const board = createBoard(part("board"), {
  ...question,
  label: "Lesson",
  preferences: { cell_size: 0, chord_on_left: true, question_marks: false },
  room: () => ({
    width: part("board").clientWidth,
    height: Math.min(question.height * CELL_PX, document.documentElement.clientHeight * 0.5),
  }),
  onMove(move) {
    const isGiven = question.view.split("\n")[move.y][move.x] === BEACON;
    if (!isGiven && !isWaiting(root)) moves.play(move);
  },
  onDraw: ({ minesLeft }) => update(part("counter"), { textContent: minesLeft }),
});
const stepper = createStepper(part("stepper"), board, { onStep: showStepsView(board) });
const moves = sendMoves(board, {
  ask: (spelt) => send(question.url, { action: "answer", moves: spelt }),
  onAnswer: receive,
});

const tell = (name, detail) => dispatchEvent(new CustomEvent(`solving:${name}`, { detail }));

function show(shown) {
  reply = shown;
  const { verdict, text, note, layout, proof, nextUrl, clicks = 0, view = question.view } = reply;
  const focused = document.activeElement;
  root.dataset.verdict = verdict ?? "";
  stepper.hide();
  if (layout || proof) moves.restart(question);
  board.setReadOnly(Boolean(verdict));
  if (layout) showCounterexample(board, { ...question, ...reply });
  else if (proof) stepper.show(proof);
  else {
    const rows = view.split("\n");
    const unmarked = question.shownMines?.filter(([x, y]) => rows[y][x] !== BEACON);
    board.highlight(reply.end ? null : { mines: unmarked });
  }
  const count = question.par && !verdict ? `Clicks: ${clicks}. Par: ${question.par}.` : "";
  update(part("text"), { textContent: text || task, "data-tone": TONES[verdict] ?? "" });
  update(part("note"), { textContent: note ?? count });
  update(part("next"), { hidden: !nextUrl, textContent: reply.nextLabel });
  part("again").hidden = Boolean(nextUrl) || !(verdict || clicks);
  part("again").classList.toggle("primary", Boolean(verdict));
  part("help").hidden = Boolean(nextUrl);
  if (!focused.closest("[hidden]")) return;
  if (nextUrl) part("next").focus({ preventScroll: true });
  else board.focus();
}

function complain({ message }) {
  update(part("text"), { textContent: message, "data-tone": "bad" });
}

function receive(answer) {
  if (answer.error) return complain(answer.error);
  show(answer);
  tell("reply", answer);
  if (answer.verdict) keepInSight(root);
}

/** Either `use` what the server says or show its error. */
async function wait(request, use) {
  const received = await oneAtATime(root, request);
  if (received?.error) complain(received.error);
  else if (received) use(received);
}

function begin() {
  moves.restart(question);
  show({});
}

function pose(next) {
  question = next;
  setMarking(false);
  begin();
  tell("question", question);
}

function setMarking(on) {
  part("mode").setAttribute("aria-pressed", on);
  board.setMode(on ? "beacon" : "dig");
}

const presses = {
  mode: () => setMarking(part("mode").getAttribute("aria-pressed") !== "true"),
  again: begin,
  next: () => wait(() => following(reply), pose),
  help: () => wait(() => send(question.url, { action: "give-up" }), receive),
};
for (const [name, press] of Object.entries(presses)) part(name).addEventListener("click", press);
listenForKeys(root, (event) => {
  const names = { hint: "help", mode: "mode", restart: "next", "restart-twice": "next" };
  const name = names[actionOf(event, pagePreferences())];
  if (!name || part(name).hidden || event.repeat || event.defaultPrevented) return;
  event.preventDefault();
  presses[name]();
});
ignoreSecondPress(root, { next: part("next"), board: part("board") });
part("help").textContent = "Show the answer";
pose(question);
