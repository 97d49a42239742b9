// Partners' cursors, where several players sit at one board.

const SEND_EVERY_MS = 80;

export function createCursors({ config, state, link, board }) {
  let hovered = null;
  let timer = 0;

  return {
    send(cell) {
      hovered = cell;
      if (!state.game?.shared || !state.isPlaying() || timer) return;
      timer = setTimeout(() => {
        timer = 0;
        if (state.isPlaying()) link.post({ type: "cursor", ...hovered });
      }, SEND_EVERY_MS);
    },
    show({ seat, x, y }) {
      if (!state.game || seat === state.game.seat) return;
      board.setCursor(seat, [x, y], config.names?.[seat]);
    },
  };
}
