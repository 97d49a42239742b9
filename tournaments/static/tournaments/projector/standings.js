// The names, in as many columns as fit, and then in pages that turn under the leaders.
// Each row is put in its place by `translate`, so a change of places is a CSS transition.

import { fitText } from "./fit.js";

const TURN_MS = 7000;
const LEADERS_KEPT = 3;
// In the wall's own ems. A few rows are drawn larger, up to the tallest.
const SHORTEST_ROW = 1.75;
const TALLEST_ROW = 3;
const NARROWEST_COLUMN = { names: 11, scores: 19 };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** `onPage` gets the page that shows, from 1, and how many there are. */
export function createStandings(section, onPage) {
  const list = section.querySelector("ol");
  const blank = section.querySelector("template").content.firstElementChild;
  let items = new Map();
  let placed = 0;
  let page = 0;

  function layOut() {
    const em = Number.parseFloat(getComputedStyle(section).fontSize);
    const [width, height] = [section.clientWidth / em, section.clientHeight / em];
    const narrowest = NARROWEST_COLUMN[placed ? "scores" : "names"];
    const mostRows = Math.max(1, Math.floor(height / SHORTEST_ROW));
    const needed = Math.ceil(items.size / mostRows);
    const columns = Math.max(1, Math.min(needed, Math.floor(width / narrowest)));
    const rows = Math.max(1, Math.min(mostRows, Math.ceil(items.size / columns)));
    const rowHeight = Math.min(height / rows, TALLEST_ROW);
    const type = Math.min(rowHeight / SHORTEST_ROW, width / columns / narrowest);
    const sizes = { columns, row: `${rowHeight * em}px`, type: `${type * em}px` };
    for (const [name, size] of Object.entries(sizes)) list.style.setProperty(`--${name}`, size);
    // This lays the rows out too, so that one that has moved in the list slides from where it was.
    fitText(list);

    const slots = rows * columns;
    const kept = Math.min(LEADERS_KEPT, placed, slots - 1);
    const pages = Math.max(1, Math.ceil((items.size - kept) / (slots - kept)));
    page %= pages;
    for (const [index, item] of [...items.values()].entries()) {
      const turned = index < kept ? index : kept + ((index - kept) % (slots - kept));
      const away = index >= kept && Math.floor((index - kept) / (slots - kept)) !== page;
      item.classList.toggle("away", away);
      item.style.setProperty("--x", Math.floor(turned / rows));
      item.style.setProperty("--y", turned % rows);
    }
    onPage(page + 1, pages);
  }

  function itemFor({ player_id, place, name, wins, score }) {
    const known = items.get(player_id);
    const item = known ?? blank.cloneNode(true);
    const part = (selector) => item.querySelector(selector);
    if (known && score && score !== part(".score").textContent && !calm.matches) {
      item.animate({ backgroundColor: ["#f7b32b99"], offset: [0] }, 2500);
    }
    Object.assign(item.dataset, { player: player_id, place: place ?? "" });
    const texts = { ".place": place, bdi: name, ".wins": wins, ".score": score };
    for (const [selector, text] of Object.entries(texts)) part(selector).textContent = text;
    return item;
  }

  function show(rows) {
    const next = new Map(rows.map((row) => [row.player_id, itemFor(row)]));
    for (const [player, item] of items) if (!next.has(player)) item.remove();
    items = next;
    for (const [index, item] of [...items.values()].entries()) {
      if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    }
    section.querySelector(".wall-empty").hidden = rows.length > 0;
    placed = rows.filter((row) => row.place).length;
    list.classList.toggle("scored", placed > 0);
    layOut();
  }

  new ResizeObserver(layOut).observe(section);
  setInterval(() => {
    page += 1;
    layOut();
  }, TURN_MS);

  function rewind() {
    page = 0;
    layOut();
  }

  return { show, rewind };
}
