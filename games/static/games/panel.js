// The parts of a table around the board: the veil, the message line and the result.

import { ignoreSecondClick } from "../core/second-click.js";
import { update } from "./surface.js";

const COPIED_MS = 2000;
const SIDE_BY_SIDE_PX = 880;
const SHORT_WINDOW_PX = 480;
// A table that starts further down the page than this is sized as if scrolled up to here.
const LOWEST_TOP_PX = 260;
const STATE_LINE_PX = 32;
// The slab's rim, and the side's height in settings/focus.css.
const FOCUS_FOOT_PX = 130;

export async function copyText(button) {
  const text = button.dataset.copy;
  const address = text.startsWith("/") ? new URL(text, location.href).href : text;
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    // There is no clipboard over plain HTTP.
    prompt("Copy this:", address);
    return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = button.dataset.label;
  }, COPIED_MS);
}

export function createPanel(root, mayFloat) {
  const parts = {};
  for (const part of root.querySelectorAll("[data-part]")) parts[part.dataset.part] = part;
  let resultOf = null;
  let lastPress = null;

  function offer(button, choice) {
    update(button, { hidden: !choice, textContent: choice?.label ?? "" });
    button.onclick = choice?.action ?? null;
  }

  function write(name, text) {
    update(parts[name], { textContent: text });
  }

  function say(text = "", { tone = "", choice, back, cancel } = {}) {
    write("text", text);
    update(parts.message.dataset, { tone });
    parts.message.classList.toggle("silent", !text);
    offer(parts.offer, choice);
    update(parts.back, { hidden: !back });
    offer(parts.cancel, cancel && { label: cancel, action: () => say() });
    if (back) parts.back.href = back;
    lower();
    if (!text || tone === "hint" || root.classList.contains("wide") || !mayFloat()) return;
    // The ping's line may yet appear above it, and push its buttons off the screen.
    const spare = choice && !parts.ping.textContent ? STATE_LINE_PX : 0;
    const cutOff = parts.message.getBoundingClientRect().bottom + spare > innerHeight;
    const headInView = parts.head.getBoundingClientRect().top < innerHeight;
    if (!cutOff || !headInView) return;
    parts.message.classList.add("afloat");
    // Its button may now lie under the finger.
    if (choice && lastPress) ignoreSecondClick(lastPress);
    keepBelowHeader();
    addEventListener("scroll", keepBelowHeader, { passive: true });
  }

  function keepBelowHeader() {
    const above = [...document.querySelectorAll("body > header, [data-keep-clear]")];
    const bottom = Math.max(0, ...above.map((element) => element.getBoundingClientRect().bottom));
    parts.message.style.setProperty("--header", `${bottom}px`);
  }

  function lower() {
    parts.message.classList.toggle("afloat", false);
    removeEventListener("scroll", keepBelowHeader);
  }

  async function showResult(game) {
    resultOf = game;
    const response = await fetch(`/games/${game}/result/`).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    if (resultOf !== game) return false;
    if (html === null) {
      const choice = { label: "Try again", action: () => showResult(game) };
      say("The game is saved, but its result could not be loaded.", { tone: "bad", choice });
      return false;
    }
    parts.result.innerHTML = html;
    globalThis.htmx?.process(parts.result);
    root.dispatchEvent(new CustomEvent("table:result", { bubbles: true, detail: { game } }));
    return true;
  }

  parts.board.addEventListener("pointerup", (event) => {
    lastPress = event;
  });
  parts.lower.addEventListener("click", lower);
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-copy]");
    if (button) copyText(button);
  });

  return {
    parts,
    write,
    say,
    isSaying: (text) => parts.text.textContent === text,
    showResult,
    clearResult() {
      resultOf = null;
      parts.result.replaceChildren();
    },
    veil(cover) {
      const focused = parts.veil.contains(document.activeElement);
      update(parts.veil, { hidden: !cover });
      parts.veil.classList.toggle("wordless", !cover?.title);
      write("veilTitle", cover?.title ?? "");
      write("veilText", cover?.text ?? "");
      offer(parts.veilButton, cover?.choice);
      if (focused && !cover?.choice)
        root.querySelector("[role=grid]").focus({ preventScroll: true });
    },
    /** On a touch screen, scroll just enough to show the slab and, if they fit too, its tools. */
    bringIntoView() {
      if (!matchMedia("(pointer: coarse)").matches) return;
      requestAnimationFrame(() => {
        const slab = parts.slab.getBoundingClientRect();
        const bottom = Math.max(slab.bottom, parts.tools.getBoundingClientRect().bottom);
        scrollBy(0, Math.min(slab.top, Math.max(0, bottom - innerHeight)));
      });
    },
    /** Choose the layout, and return the room that it leaves for the board. */
    room() {
      const { clientHeight } = document.documentElement;
      const short = clientHeight < SHORT_WINDOW_PX && root.clientWidth > clientHeight;
      const focused = root.classList.contains("focused");
      const wide = short || (!focused && root.clientWidth >= SIDE_BY_SIDE_PX);
      const turned = short && root.dataset.status && !root.classList.contains("short");
      // On its side a phone has room for the slab alone.
      if (turned) requestAnimationFrame(() => parts.slab.scrollIntoView());
      root.classList.toggle("wide", wide);
      root.classList.toggle("short", short);
      const rim = Number.parseFloat(getComputedStyle(parts.slab).paddingLeft) * 2;
      const gap = Number.parseFloat(getComputedStyle(root).columnGap) || 0;
      const width = root.clientWidth - rim - (wide ? parts.side.offsetWidth + gap : 0);
      if (short) return { width, height: clientHeight - parts.head.offsetHeight - 2 * rim };
      if (focused) return { width, height: clientHeight - parts.head.offsetHeight - FOCUS_FOOT_PX };
      const top = Math.min(parts.stage.getBoundingClientRect().top + scrollY, LOWEST_TOP_PX);
      const below = wide ? 2 * rim : parts.tools.offsetHeight + STATE_LINE_PX + rim;
      return { width, height: clientHeight - top - below };
    },
  };
}
