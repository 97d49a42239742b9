// The guide's lessons, which the course shows too.

import { createBoard, pagePreferences } from "./board.js";
import { actionOf } from "./keys.js";
import { sendMoves } from "./lesson-moves.js";
import { openedBeside } from "./step-notes.js";
import { createStepper } from "./stepper.js";

const CELL_PX = 46;
const UNREACHABLE = "The site cannot be reached just now. Try that move again.";

function teach(section) {
  const part = (name) => section.querySelector(`[data-part=${name}]`);
  const opening = JSON.parse(section.querySelector("script").textContent);
  // The element's own text may be in another skin's words.
  let said = opening.text;

  const board = createBoard(part("board"), {
    ...opening,
    label: `Lesson: ${section.dataset.title}`,
    preferences: { cell_size: 0, chord_on_left: true },
    room: () => ({ width: part("board").clientWidth, height: opening.height * CELL_PX }),
    onMove: (move) => moves.play(move),
    onDraw({ minesLeft }) {
      part("counter").textContent = minesLeft;
    },
  });
  const stepper = createStepper(part("stepper"), board);
  const moves = sendMoves(board, {
    ask: (spelt) =>
      fetch(`${section.dataset.url}?moves=${spelt}`)
        .then((response) => response.json())
        .catch(() => ({ error: UNREACHABLE })),
    onAnswer: (answer, cells) => (answer.error ? say(answer.error) : show(answer, cells)),
  });

  function say(words) {
    if (said !== words) part("text").textContent = words;
    said = words;
  }

  function show({ hint, numbers, text, done }, cells) {
    stepper.hide();
    if (hint) stepper.show(hint, { opened: openedBeside({ ...hint, cells }) });
    else board.highlight({ numbers });
    say(text);
    part("done").hidden = !done;
    section.classList.toggle("lit", done);
  }

  function begin() {
    moves.restart(opening);
    show(opening);
  }

  const askForHint = () => moves.play({ type: "hint" });
  part("hint").addEventListener("click", askForHint);
  part("board").addEventListener("keydown", (event) => {
    if (actionOf(event, pagePreferences()) === "hint" && !event.repeat) askForHint();
  });
  part("again").addEventListener("click", begin);
  begin();
}

for (const section of document.querySelectorAll(".lesson[data-url]")) teach(section);
