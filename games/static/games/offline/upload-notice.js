// Tells the player what became of their offline games. It floats, so that it moves no board.

const SHOWN_MS = 10_000;

let styled;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function loadStyle() {
  const href = new URL("upload-notice.css", import.meta.url);
  return new Promise((done) => {
    document.head.append(make("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  });
}

function words({ joined, refused, held }) {
  const parts = [];
  if (joined.length) {
    const games =
      joined.length === 1 ? "Your offline game is" : `${joined.length} offline games are`;
    const link = make("a", { href: joined[0].history, textContent: "your history" });
    parts.push(`${games} now in `, link, ". ");
  }
  if (refused.length) {
    const games = refused.length === 1 ? "An offline game" : `${refused.length} offline games`;
    parts.push(`${games} could not be kept. ${refused[0]} `);
  }
  if (held) parts.push(`The rest will follow. ${held}`);
  return parts;
}

export async function tell(news) {
  const parts = words(news);
  if (!parts.length) return;
  styled ??= loadStyle();
  await styled;
  const tone = news.refused.length ? "warning" : "success";
  const notice = make("div", { className: `notice upload-notice ${tone}` });
  const text = make("p");
  const close = make("button", { className: "quiet small", textContent: "×" });
  text.setAttribute("role", "status");
  close.setAttribute("aria-label", "Dismiss");
  close.addEventListener("click", () => notice.remove());
  notice.append(text, close);
  document.querySelector(".upload-notice")?.remove();
  document.querySelector("main").before(notice);
  // A screen reader speaks only what changes in a status that was already there.
  requestAnimationFrame(() => {
    text.append(...parts);
    // Frames wait while the tab is hidden, so the time runs only once it can be read.
    if (news.refused.length) return;
    setTimeout(() => notice.matches(":hover, :focus-within") || notice.remove(), SHOWN_MS);
  });
}
