// <live-standings> keeps a server-rendered leaderboard up to date for as long as it is on the page.

import { openSocket } from "../core/socket.js";

const RETRY_MS = 2000;
export const MARKS = {
  live: "Live",
  delayed: "Delayed…",
  offline: "Reconnecting…",
  "signed-out": "Reload to go live",
  suspended: "",
  refused: "",
};

/** What each player's row says, apart from its rank, which others' games change. */
function scoresIn(element) {
  const rows = [...element.querySelectorAll("tr[data-player]")];
  return new Map(rows.map((row) => [row.dataset.player, row.querySelector(".score").textContent]));
}

class LiveStandings extends HTMLElement {
  /** The last `standings` message, which also bubbles as `standings:update`. */
  latest = null;
  #socket = null;
  #retry = 0;

  connectedCallback() {
    const follow = () => this.#socket.send(JSON.parse(this.dataset.follow));
    this.#socket = openSocket("/ws/leaderboard/", {
      onOpen: follow,
      onStatus: (status) => status !== "open" && this.#mark(status),
      onMessage: (message) => {
        if (message.type === "standings") this.#receive(message);
        else if (message.type === "delayed") this.#mark("delayed");
        else if (message.code === "too_fast") this.#retry = setTimeout(follow, RETRY_MS);
        else if (message.code === "not_found") this.#refuse(message.message);
      },
    });
  }

  disconnectedCallback() {
    clearTimeout(this.#retry);
    this.#socket.close();
  }

  get #rows() {
    return this.querySelector("[data-part=rows]");
  }

  #mark(link) {
    this.dataset.link = link;
    this.querySelector("[data-part=link]").textContent = MARKS[link];
  }

  #refuse(reason) {
    const notice = Object.assign(document.createElement("p"), { className: "empty" });
    notice.textContent = reason;
    this.#rows.replaceChildren(notice);
    this.#mark("refused");
    this.#emit("group");
  }

  #receive(message) {
    const before = this.latest;
    this.latest = message;
    this.#show(message);
    this.#emit("update", message);
    if (before && before.group !== message.group) this.#emit("group");
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(`standings:${name}`, { bubbles: true, detail }));
  }

  #show({ html, own, player }) {
    const rows = this.#rows;
    const next = rows.cloneNode();
    next.innerHTML = html;
    next.querySelector("[data-own]")?.insertAdjacentHTML("beforeend", own);
    // The rows are drawn once for all viewers.
    const mine = next.querySelector(`tr[data-player="${player}"]`);
    mine?.classList.add("me");
    mine?.querySelector(".report-row")?.remove();
    this.#mark("live");
    // Leaving the same rows alone keeps a selection, or a click that is half made.
    const gist = (element) =>
      element.textContent.trim() + element.querySelectorAll("[href]").length;
    if (gist(next) === gist(rows)) return;

    const before = scoresIn(rows);
    for (const [id, score] of scoresIn(next)) {
      if (before.get(id) !== score)
        next.querySelector(`[data-player="${id}"]`).classList.add("fresh");
    }
    const focused = rows.contains(document.activeElement) && document.activeElement.href;
    const { scrollTop } = rows;
    rows.replaceWith(next);
    next.scrollTop = scrollTop;
    [...next.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
    globalThis.htmx?.process(next);
    this.#emit("change");
  }
}

customElements.define("live-standings", LiveStandings);
