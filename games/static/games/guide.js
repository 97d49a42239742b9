// The guide's lessons. The server replays each lesson's moves with the real engine and solver.

import { createBoard, pagePreferences } from "./board.js";
import { differences } from "./field.js";
import { actionOf } from "./keys.js";

const CELL_PX = 46;
const UNREACHABLE = "The site cannot be reached just now. Try that move again.";

const spell = ({ type, to, x, y }) => (type === "hint" ? type : `${to ?? type}.${x}.${y}`);

function teach(section) {
  const part = (name) => section.querySelector(`[data-part=${name}]`);
  const opening = JSON.parse(section.querySelector("script").textContent);
  let state = opening;
  let moves = [];
  let answered = 0;
  // The element's own text may be in another skin's words.
  let said = opening.text;

  const board = createBoard(part("board"), {
    ...opening,
    label: `Lesson: ${section.querySelector("h3").textContent}`,
    preferences: { cell_size: 0, chord_on_left: true },
    room: () => ({ width: part("board").clientWidth, height: opening.height * CELL_PX }),
    onMove: play,
    onDraw({ minesLeft }) {
      part("counter").textContent = minesLeft;
    },
  });

  function show(next) {
    state = next;
    const { hint, numbers, text, done } = state;
    board.highlight(hint ? { ...hint, safe: [hint.cell] } : { numbers });
    const words = hint ? `${hint.text}\n${text}` : text;
    if (said !== words) part("text").textContent = words;
    said = words;
    part("done").hidden = !done;
    section.classList.toggle("lit", done);
  }

  async function play(move) {
    if (state.end) return;
    const asked = [...moves, move];
    moves = asked;
    board.expect(moves.slice(answered));
    const answer = await fetch(`${section.dataset.url}?moves=${asked.map(spell)}`)
      .then((response) => response.json())
      .catch(() => ({ error: UNREACHABLE }));
    if (moves !== asked) return;
    if (answer.error) {
      moves = moves.slice(0, answered);
      said = answer.error;
      part("text").textContent = said;
    } else {
      answered = moves.length;
      board.apply({ ...move, cells: differences(answer.view, state.view), end: answer.end });
      show(answer);
    }
    board.expect([]);
  }

  part("hint").addEventListener("click", () => play({ type: "hint" }));
  part("board").addEventListener("keydown", (event) => {
    if (actionOf(event, pagePreferences()) === "hint" && !event.repeat) play({ type: "hint" });
  });
  part("again").addEventListener("click", () => {
    [moves, answered] = [[], 0];
    board.reset(opening);
    show(opening);
  });
  show(opening);
}

for (const section of document.querySelectorAll(".lesson")) teach(section);
