// Which hint or explanation of a loss is on show. proofs.js draws it, and is no part of a first load.

import { store, stored } from "../core/stored.js";

const KEY = "hint";
const PREFETCH_MS = 3000;
const PATIENCE_MS = 1500;

export function createHints(table) {
  const { state, link, board, panel } = table;
  // With its `game`, and the `hints_left` after it. It outlasts a reload.
  let hint = stored(KEY);
  let shown = null;
  let covered = false;
  let proofs = null;
  let loading = null;

  function load() {
    loading ??= import("./proofs.js")
      .then(({ createProofs }) => createProofs(table, hide))
      .then((made) => {
        proofs = made;
      })
      .catch(() => {
        loading = null;
      });
    return loading;
  }

  /** Plain words stand in for as long as the stepper is late or cannot be loaded. */
  async function show(what, sayPlainly) {
    shown = what;
    const standIn = () => shown === what && !proofs && sayPlainly();
    if (!proofs) {
      setTimeout(standIn, PATIENCE_MS);
      await load();
    }
    standIn();
    if (shown === what) proofs?.show(what);
  }

  function showHint() {
    if (covered || hint?.game !== link.game || hint.hints_left !== state.game?.hints_left) return;
    const { cell, numbers, mines, text } = hint;
    board.highlight({ numbers, mines, safe: [cell] });
    show(hint, () => {
      board.reveal(...cell);
      panel.say(text, { tone: "hint" });
      panel.parts.message.scrollIntoView({ block: "nearest" });
    });
  }

  function conceal() {
    shown = null;
    proofs?.hide();
    panel.say();
    board.highlight(null);
  }

  function keep(next) {
    if (next || hint?.game === link.game) store(KEY, next);
    hint = next;
  }

  function hide() {
    keep(null);
    conceal();
  }

  return {
    hide,
    conceal,
    onSnapshot({ end }) {
      if (!end) showHint();
      setTimeout(load, PREFETCH_MS);
    },
    /** A hint outlasts a pause and a partner's moves, but not the player's own. */
    onChange({ kind, seat, cells, hint: given, hints_left, end }) {
      const isOwn = seat === (state.game.seat ?? seat);
      if (given && !end) {
        keep({ ...given, game: link.game, hints_left, cells, isOwn });
        showHint();
      } else if (hint && (end || (isOwn && kind !== "stop" && kind !== "resume"))) hide();
    },
    cover(value) {
      if (covered === value) return;
      covered = value;
      if (state.phase !== "playing") return;
      if (!covered) showHint();
      else if (shown) conceal();
    },
    askForExplanation() {
      const { end, role } = state.game;
      if (end.status === "lost" && end.mines && role === "player") link.post({ type: "explain" });
    },
    showExplanation(loss) {
      if (state.phase !== "ended") return;
      board.highlight({ safe: loss.safe, wrong: loss.wrong });
      panel.say(loss.text, { tone: "bad" });
      show(loss, () => {});
    },
  };
}
