// Mine probabilities from the server: one request at a time, always for the latest position wanted.

const REST_MS = 100;

export function createOdds(address, onAnswer) {
  const known = new Map();
  let wanted = null;
  let busy = false;

  async function fetchWanted() {
    if (busy || wanted === null || known.has(wanted)) return;
    busy = true;
    const asked = wanted;
    const answer = await fetch(`${address}odds/${asked}/`)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (answer) known.set(asked, answer);
    else if (wanted === asked) wanted = null;
    onAnswer(asked, answer);
    setTimeout(() => {
      busy = false;
      fetchWanted();
    }, REST_MS);
  }

  return {
    /** Return the answer if it is here already. Otherwise `onAnswer` follows. */
    at(position) {
      wanted = position;
      fetchWanted();
      return known.get(position);
    },
  };
}
