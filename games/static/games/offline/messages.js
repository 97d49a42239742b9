// What the table is told of an offline game: the messages of docs/protocol.md.

import { neighbours, placeOf } from "../rules.js";
import { hint } from "./hint.js";
import { wouldSettle } from "./playout.js";
import { Kind, Playthrough } from "./playthrough.js";

export const HINTS = 3;

/** The hint for a running game, with a link to its lesson. The page lists their addresses. */
export const hintFor = ({ field, isMine }) =>
  hint(field, isMine, JSON.parse(document.getElementById("lessons").textContent));

const places = (field, indices) => indices.map((index) => placeOf(field, index));
const wrongBeacons = (play) => play.beacons.filter((index) => !play.isMine(index));

function view({ width, height, cells }) {
  const row = (_, y) => cells.slice(y * width, (y + 1) * width).join("");
  return Array.from({ length: height }, row).join("\n");
}

/** Beyond the protocol's fields it has the result card's, which no server is there to draw. */
function ending({ record, play }) {
  return {
    status: play.status,
    time_ms: play.timeMs(),
    ranked_ms: play.at,
    clean: play.hints === 0,
    mines: record.mines,
    exploded: places(play.field, play.exploded),
    wrong: places(play.field, wrongBeacons(play)),
    view: view(play.field),
    hints: play.hints,
    clicks: play.clicks,
    three_bv: play.threeBv(),
    no_flags: play.status === "won" && !play.everFlagged,
  };
}

export function snapshot(game, tab) {
  const { record, play, saved } = game;
  const stopped = play.over ? null : play.stopped;
  return {
    type: "snapshot",
    game: record.id,
    n: play.number,
    role: "player",
    seat: 0,
    mode: "offline",
    level: record.level,
    style: record.style,
    width: record.width,
    height: record.height,
    mines: record.mines.length,
    status: play.status,
    view: stopped ? null : view(play.field),
    beacons: play.beacons.length,
    owners: [],
    stopped,
    tab,
    time_ms: play.timeMs(game.now()),
    hints_left: HINTS - play.hints,
    can_pause: true,
    shared: false,
    one_attempt: false,
    could_rank: false,
    practice: true,
    viewers: 0,
    end: play.over ? ending(game) : null,
    saved,
  };
}

/** Describe the entry that `game` has just folded in. */
export function change(game, tab, { kind, cells }, given) {
  const { record, play, saved } = game;
  const [, x, y] = record.entries.at(-1);
  return {
    type: "change",
    game: record.id,
    n: play.number,
    kind,
    seat: 0,
    x,
    y,
    cells: cells.map((index) => [...placeOf(play.field, index), play.field.cells[index]]),
    tab,
    time_ms: play.timeMs(),
    saved,
    ...(kind === "stop" && { stopped: play.stopped }),
    ...(kind === "resume" && { view: view(play.field) }),
    ...(kind === "hint" && { hint: given, hints_left: HINTS - play.hints }),
    ...(play.over && { end: ending(game) }),
  };
}

const NEEDLESS = "No guess was needed: the highlighted cell was provably safe.";
const PERHAPS_FORCED =
  "This guess may have been forced. The highlighted cell was provably safe, but the simple rules" +
  " would never have settled the one that went off.";

/** What the simple rules can say of a loss, or null. They cannot be sure that a guess was forced. */
export function explanation({ record }) {
  const before = new Playthrough({ ...record, entries: record.entries.slice(0, -1) });
  const [kind, x, y] = record.entries.at(-1);
  const trusted = kind === Kind.chord ? neighbours(before.field, y * record.width + x) : [];
  const wrong = wrongBeacons(before).filter((index) => trusted.includes(index));
  const found = hintFor(before);
  const fatal = [...new Playthrough(record).exploded, ...wrong];
  const proven = found.numbers.length > 0;
  const beacons = wrong.length > 1 ? `${wrong.length} wrong beacons` : "a wrong beacon";
  const sentences = [
    wrong.length > 0 && `Your chord trusted ${beacons}.`,
    proven && (wouldSettle(before.field, before.isMine, fatal) ? NEEDLESS : PERHAPS_FORCED),
  ].filter(Boolean);
  if (sentences.length === 0) return null;
  return {
    type: "explanation",
    game: record.id,
    safe: proven ? [found.cell] : [],
    wrong: places(before.field, wrong),
    proof: proven ? found : null,
    text: sentences.join(" "),
  };
}
