// Unanswered moves, kept in localStorage so that closing the tab does not take them back.
// Each tab writes a key of its own. Storage may be switched off or full.

const PREFIX = "beaconfield:waiting:";
// A game that nobody has touched for a week has ended.
const LONGEST_MS = 8 * 24 * 3600 * 1000;

function write(key, kept) {
  if (kept.moves.length > 0) localStorage.setItem(key, JSON.stringify(kept));
  else localStorage.removeItem(key);
}

export function keepMoves(tab, moves) {
  try {
    // `t` means nothing on another page's clock.
    write(PREFIX + tab, { at: Date.now(), moves: moves.map(({ t, ...move }) => move) });
  } catch {}
}

/** Take over the moves that other tabs have left in `game`, oldest first. */
export function takeMoves(tab, game) {
  const taken = [];
  try {
    const others = Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX) && key !== PREFIX + tab)
      .map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }))
      .sort((one, other) => one.at - other.at);
    for (const { key, at, moves } of others) {
      taken.push(...moves.filter((move) => move.game === game));
      const left = Date.now() - at > LONGEST_MS ? [] : moves.filter((move) => move.game !== game);
      if (left.length < moves.length) write(key, { at, moves: left });
    }
  } catch {}
  return taken;
}
