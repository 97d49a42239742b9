// Joins a recorded game to a board, its controls and its review.

import { createBoard } from "../games/board.js";
import { formatTime } from "../games/clock.js";
import { letterOf } from "../games/keys.js";
import { isOpen } from "../games/rules.js";
import { make, update } from "../games/surface.js";
import { createMoments } from "./moments.js";
import { createOdds } from "./odds.js";
import { createPlayback } from "./playback.js";
import { createProofs } from "./proofs.js";

const LONG_STEP = 10;
// Safari throws when a page changes its address too often.
const ADDRESS_REST_MS = 400;
// The slab's own head and controls, and on a phone the note below them.
const SLAB_PX = 170;
const NOTE_PX = 170;
const LOWEST_TOP_PX = 170;
const KEYS = {
  " ": "toggle",
  k: "toggle",
  arrowleft: "back",
  arrowright: "forward",
  home: "start",
  end: "end",
  p: "previousMoment",
  n: "nextMoment",
  "-": "slower",
  "+": "faster",
  "=": "faster",
  o: "odds",
  t: "practise",
  z: "zoom",
};
const WELCOME = "Play the game through, or go from moment to moment to see what could be proven.";
const ENDINGS = { won: "The field is clear.", lost: "A mine went off." };
const REMARKS = {
  proven: "The open numbers, or the mine count, left no room for a mine here.",
  forced: "No safe move could settle this. Step back to compare the odds.",
  needless: "Another cell could be proven safe. Step back to see why.",
  unknown: "The solver could not search this position in full.",
  beacon: "There is no mine under this beacon.",
  wasted: "This click changed nothing.",
};

function createPlayer(root) {
  const script = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const { size, moves, names, end, dealt } = script;
  const parts = {};
  for (const part of root.querySelectorAll("[data-part]")) parts[part.dataset.part] = part;
  let moment = null;
  let pointedSeat = 0;
  let clickedBoard = false;
  let addressTimer = 0;
  let oddsAreOn = false;
  root.classList.toggle("shared", Object.keys(names).length > 0);

  const board = createBoard(parts.board, {
    ...size,
    readOnly: true,
    label: "The replayed minefield",
    frame: root,
    room,
    onDraw({ minesLeft, zoomed, zoomable }) {
      parts.counter.textContent = minesLeft;
      update(parts.zoom, { hidden: !zoomable, "aria-pressed": zoomed });
    },
  });
  const playback = createPlayback(moves, {
    first: dealt,
    onPosition,
    onTime(ms) {
      parts.clock.textContent = formatTime(Math.round(ms), 1);
    },
    onPlaying(playing) {
      root.classList.toggle("playing", playing);
      parts.toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
      // A screen reader cannot keep up with several moves a second.
      parts.words.setAttribute("aria-live", playing ? "off" : "polite");
      annotate();
    },
  });
  const moments = createMoments(root, script, parts, (chosen) => {
    showMoment(chosen);
    if (chosen.proof) return;
    parts.slab.scrollIntoView({ block: "nearest" });
    parts.note.scrollIntoView({ block: "nearest" });
  });
  const proofs = createProofs(script.address, parts, board);
  const odds = createOdds(script.address, (asked, answer) => {
    if (!wantsOdds() || (asked !== lastOpening() && !playback.playing)) return;
    showOdds(answer);
  });

  function room() {
    const { clientHeight } = document.documentElement;
    const rim = 2 * Number.parseFloat(getComputedStyle(parts.slab).paddingLeft);
    const stacked = getComputedStyle(root).getPropertyValue("--stacked").trim() === "1";
    const top = Math.min(root.getBoundingClientRect().top + scrollY, LOWEST_TOP_PX);
    const height = clientHeight - SLAB_PX - (stacked ? NOTE_PX : top);
    return { width: parts.stage.clientWidth - rim, height: Math.max(height, clientHeight / 2) };
  }

  function stateAt(position) {
    const cells = Array(size.width * size.height).fill("#");
    const owners = [];
    for (const move of moves.slice(0, position)) {
      for (const [x, y, cell] of move.cells) {
        cells[y * size.width + x] = cell;
        if (cell === "F") owners.push([x, y, move.seat]);
      }
    }
    return { ...size, view: cells.join(""), owners, end: position === moves.length ? end : null };
  }

  function onPosition(position, from) {
    if (position > from && (playback.playing || position === from + 1)) {
      for (let at = from; at < position; at++) {
        board.apply({ ...moves[at], end: at + 1 === moves.length ? end : null });
      }
    } else {
      board.reset(stateAt(position));
    }
    root.dataset.position = position;
    parts.position.textContent = position - dealt;
    parts.scrubber.value = position;
    parts.scrubber.setAttribute(
      "aria-valuetext",
      `Move ${position - dealt} of ${moves.length - dealt}`,
    );
    parts.practise.search = `move=${position}`;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, ADDRESS_REST_MS);
    annotate();
  }

  /** Show the last move, or while paused the moment that is about to happen. */
  function annotate(chosen) {
    const { position, playing } = playback;
    moment = chosen ?? (playing ? null : moments.at(position));
    const move = moves[moment ? position : position - 1];
    const name = names[move?.seat];
    const caption = moment?.title ?? move?.caption ?? "Before the first click";
    parts.note.dataset.topic = (moment ?? move)?.topic ?? "";
    parts.title.textContent = caption;
    // In a <bdi>, a name keeps its words in any skin.
    if (name) parts.title.append(" (", Object.assign(make("bdi"), { textContent: name }), ")");
    parts.text.textContent = moment?.text ?? remarkOn(position);
    board.setCursor(pointedSeat, null);
    pointedSeat = move?.seat ?? 0;
    // A guess's cell shows its risk, and a label would lie over a number that explains it.
    const label = name ?? (moment ? "Next" : "");
    board.setCursor(pointedSeat, move?.cell, moment?.odds.length > 0 ? "" : label);
    const focus = moment?.highlight.safe?.[0] ?? move?.cell;
    if (focus) board.reveal(...focus);
    proofs.show(moment, { still: !chosen });
    moments.select(moment);
    refreshOdds();
  }

  function remarkOn(position) {
    if (position <= Math.max(1, dealt)) return WELCOME;
    const ending = position === moves.length ? ENDINGS[end.status] : "";
    return [ending, REMARKS[moves[position - 1].topic]].join(" ").trim();
  }

  function showMoment(chosen) {
    playback.seek(chosen.at);
    annotate(chosen);
  }

  const wantsOdds = () => oddsAreOn && playback.position < moves.length;

  /** Marks change no probability, so every position since the last open has the same odds. */
  function lastOpening() {
    const opens = ({ cells }, at) => at < playback.position && cells.some((c) => isOpen(c[2]));
    return moves.findLastIndex(opens) + 1;
  }

  function refreshOdds() {
    const answer = wantsOdds() && odds.at(lastOpening());
    if (answer) return showOdds(answer);
    // During play the old figures stay for the moment that the new ones take; blanks would flicker.
    if (wantsOdds() && playback.playing) return;
    parts.oddsState.textContent = "";
    board.setOdds(wantsOdds() ? null : moment?.odds);
  }

  function showOdds(answer) {
    const { view } = stateAt(playback.position);
    // A beacon on a certain mine needs no figure over it.
    const telling = ([x, y, chance]) => {
      const cell = view[y * size.width + x];
      return !isOpen(cell) && !(cell === "F" && chance === 1);
    };
    board.setOdds(answer?.odds.filter(telling));
    const partial = answer?.complete ? "" : "Too tangled for exact odds: only certain cells show.";
    parts.oddsState.textContent = answer ? partial : "The odds could not be loaded.";
  }

  function changeSpeed(by) {
    const { speed } = parts;
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
    playback.setSpeed(Number(speed.value));
  }

  function toMoment(forward) {
    const next = moments.beside(moment, playback.position, forward);
    if (next) showMoment(next);
  }

  const stride = ({ shiftKey }) => (shiftKey ? LONG_STEP : 1);
  const actions = {
    toggle: playback.toggle,
    back: (event) => playback.seek(playback.position - stride(event)),
    forward: (event) => playback.seek(playback.position + stride(event)),
    start: () => playback.seek(0),
    end: () => playback.seek(moves.length),
    previousMoment: () => toMoment(false),
    nextMoment: () => toMoment(true),
    slower: () => changeSpeed(-1),
    faster: () => changeSpeed(1),
    odds() {
      oddsAreOn = !oddsAreOn;
      update(parts.odds, { "aria-pressed": oddsAreOn });
      refreshOdds();
    },
    practise: () => parts.practise.click(),
    zoom: board.toggleZoom,
  };

  function onKey(event) {
    const { target, key } = event;
    const action = KEYS[letterOf(event) || key.toLowerCase()];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    if (target !== document.body && !root.contains(target)) return;
    if (target === parts.speed || (key === " " && target.matches("button"))) return;
    // In the stepper, the arrows go from step to step.
    if (key.length > 1 && parts.proof.contains(target)) return;
    // Someone who tabbed to the grid reads it with the arrows; a click there changes no key.
    if (key.length > 1 && parts.board.contains(target) && !clickedBoard) return;
    event.preventDefault();
    event.stopPropagation();
    actions[action](event);
  }

  const addressed = () => Number(/^#move=(\d+)$/.exec(location.hash)?.[1] ?? Math.max(1, dealt));
  const followAddress = () => playback.seek(addressed());

  /** So that Back and a reload return to this place. */
  function writeAddress() {
    const { position } = playback;
    if (position !== addressed()) history.replaceState(history.state, "", `#move=${position}`);
  }

  parts.board.addEventListener("pointerdown", () => {
    clickedBoard = true;
  });
  parts.board.addEventListener("focusout", () => {
    clickedBoard = false;
  });
  addEventListener("keydown", onKey, { capture: true });
  addEventListener("hashchange", () => location.hash.startsWith("#move=") && followAddress());
  root.addEventListener("click", (event) => {
    actions[event.target.closest("[data-do]")?.dataset.do]?.(event);
  });
  parts.practise.addEventListener("click", writeAddress);
  parts.scrubber.addEventListener("input", () => playback.seek(parts.scrubber.valueAsNumber));
  parts.speed.addEventListener("change", () => changeSpeed(0));
  followAddress();
}

for (const root of document.querySelectorAll(".replay")) createPlayer(root);
