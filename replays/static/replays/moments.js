// The review's list of moments, its filter, and their marks on the timeline.

import { make, update } from "../games/surface.js";

export function createMoments(root, { moments, moves, dealt }, { marks, list }, onChoose) {
  const rows = [...(list?.children ?? [])];
  const filters = root.querySelectorAll("[data-filter]");
  // Fast players waste dozens of clicks; they would bury the rest.
  const quiet = moments.some(({ topic }) => topic !== "wasted") ? "wasted" : null;
  let filter = null;
  let shown = [];

  function refilter() {
    shown = moments.filter(({ topic }) => (filter ? topic === filter : topic !== quiet));
    rows.forEach((row, place) => {
      row.hidden = !shown.includes(moments[place]);
    });
    for (const button of filters)
      update(button, { "aria-pressed": button.dataset.filter === filter });
    marks.replaceChildren(
      ...shown.map(({ topic, at }) => {
        const mark = make("span", "", { "data-topic": topic });
        mark.style.left = `${(100 * (at - dealt)) / (moves.length - dealt)}%`;
        return mark;
      }),
    );
  }

  root.addEventListener("click", ({ target }) => {
    const data = target.closest("[data-filter], [data-moment]")?.dataset;
    if (data?.moment) onChoose(moments[data.moment]);
    if (!data?.filter) return;
    filter = filter === data.filter ? null : data.filter;
    refilter();
  });
  refilter();

  return {
    at: (position) => shown.findLast(({ at }) => at === position),
    /** The next moment, or the previous one. It wraps round, so the button always does something. */
    beside(current, position, forward) {
      const order = forward ? shown : shown.toReversed();
      const ahead = ({ at }) => (forward ? at > position : at < position);
      const next = order.includes(current) ? order[order.indexOf(current) + 1] : order.find(ahead);
      return next ?? order[0];
    },
    select(moment) {
      list?.querySelector("[aria-current]")?.removeAttribute("aria-current");
      const row = rows[moments.indexOf(moment)];
      if (!row) return;
      row.firstElementChild.setAttribute("aria-current", "true");
      // Only the list scrolls: the page must stay on the board.
      const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop);
    },
  };
}
