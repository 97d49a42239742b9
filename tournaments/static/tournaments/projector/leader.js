// The live board. The server says which game, and the play socket shows it as to any spectator.
// One game stays on the screen, with its caption, until the next one's snapshot replaces both.

import { createBoard } from "../../games/board.js";
import { connect } from "../../games/connection.js";
import { createCountedClock } from "../counted-clock.js";
import { fitText } from "./fit.js";

const RETRY_MS = 5000;
const NOBODY = "A live board shows here when someone with a public profile plays.";
const NOT_LIVE = "The board is not live.";
const ENDINGS = { won: "cleared", lost: "hit a mine", abandoned: "gave up" };
// Whoever has opened the page may have settings that would zoom the board or turn it.
const PREFERENCES = { cell_size: 0, hard_layout: "sideways" };
const LEAST_ENLARGEMENT = 1.2;

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const titleOf = (place) =>
  place === 1 ? "Leader" : place && `${place}${SUFFIXES[ordinals.select(place)]}`;

export function createLeader(section) {
  const part = (selector) => section.querySelector(selector);
  const [stage, holder] = [part(".wall-stage"), part(".wall-board")];
  const clock = createCountedClock(part(".time"));
  const sizes = new ResizeObserver(scale);
  let wanted = { game: null };
  // The game on the screen: its id, player, status and stop.
  let shown = null;
  let link = null;
  let board = null;
  let live = true;
  let retry = 0;

  // A board's cells have a least and a greatest size, and a wall may need either passed.
  function scale() {
    const box = part(".board-box");
    if (!box?.offsetWidth) return;
    const room = Math.min(
      stage.clientWidth / box.offsetWidth,
      stage.clientHeight / box.offsetHeight,
    );
    holder.style.scale = room < 1 || room > LEAST_ENLARGEMENT ? room : 1;
  }

  function render() {
    const { game = "", player, status = "", stopped } = shown ?? {};
    Object.assign(section.dataset, { game, status, player: player?.player_id ?? "" });
    part(".place").textContent = titleOf(player?.place);
    part("bdi").textContent = player?.name;
    part(".doing").textContent = ENDINGS[status];
    let veil = stopped ? "Paused" : "";
    if (!wanted.game) veil = NOBODY;
    else if (!live) veil = NOT_LIVE;
    part(".wall-veil").textContent = veil;
    fitText(section);
  }

  function follow(message) {
    const { stopped = null, end } = message;
    clock.follow(message);
    const status = end?.status ?? "playing";
    if (stopped === shown.stopped && status === shown.status) return;
    Object.assign(shown, { stopped, status });
    board.setHidden(Boolean(stopped));
    render();
  }

  function onSnapshot(snapshot) {
    const room = () => ({ width: stage.clientWidth, height: stage.clientHeight });
    const { width, height, mines, view, end } = snapshot;
    const field = { width, height, mines, view, end };
    board ??= createBoard(holder, { ...field, readOnly: true, preferences: PREFERENCES, room });
    board.reset(field);
    sizes.observe(part(".board-box"));
    shown = { ...wanted };
    follow(snapshot);
  }

  function onChange(change) {
    board.apply(change);
    follow(change);
  }

  function onStatus(status) {
    live = status === "open";
    if (!live) clock.stop();
    if (status === "signed-out" || status === "suspended") tryAgainLater();
    render();
  }

  function clear() {
    clearTimeout(retry);
    link?.close();
    board?.destroy();
    sizes.disconnect();
    clock.stop(0);
    link = board = shown = null;
  }

  function tryAgainLater() {
    clear();
    live = false;
    retry = setTimeout(() => show(wanted), RETRY_MS);
    render();
  }

  /** Take a `leader` message. */
  function show({ game, player }) {
    wanted = { game, player };
    if (game) {
      const onError = (_, wholeGame) => wholeGame && tryAgainLater();
      link ??= connect({ onSnapshot, onChange, onStatus, onError });
      if (link.game !== game) link.watch(game);
      if (shown?.game === game) shown.player = player;
      sizes.observe(stage);
    } else clear();
    render();
  }

  return { show };
}
