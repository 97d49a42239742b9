// The offline page: the front page's chooser and table, with a referee in the browser.

import { askedPath, askForBoard, firstQuery, showAddress, watchSite } from "../../core/offline.js";
import { pagePreferences } from "../board.js";
import { applyPreferences } from "../settings/apply.js";
import { closeSettings, openSettings } from "../settings/dialog.js";
import { labelKeys } from "../settings/key-names.js";
import { createTable } from "../table.js";
import { choose, queryOf } from "./choice.js";
import { isTyping, onChoice, showChoice } from "./chooser.js";
import { forgetLatest, runningRecord } from "./game.js";
import { referee } from "./referee.js";
import { resultCard } from "./result.js";
import { onOwnerChange, rememberedPreferences } from "./saved.js";

const PRACTICE = "Offline practice: it does not rank.";
const DEALING = "Looking for a board that needs no guess…";
const SLOW_DEAL_MS = 700;
const LIMITS = JSON.parse(document.getElementById("limits").textContent);
const DEFAULT_PREFERENCES = pagePreferences();
const settingsLink = document.getElementById("open-settings");
const stage = document.getElementById("stage");

let table = null;
let choice = null;
let saved = true;

const part = (name) => stage.querySelector(`[data-part=${name}]`);
const status = () => stage.querySelector(".table").dataset.status;
const choiceOf = ({ level, style, width, height, mines }) => {
  return { level, style, width, height, mines: mines.length };
};

/** The current owner's: those of the last online page, with what has been changed since. */
function loadSettings() {
  closeSettings();
  applyPreferences({ ...DEFAULT_PREFERENCES, ...rememberedPreferences() });
}

/** A table reads its size once, so each board gets a new one. */
function layTable(game) {
  const focused = stage.contains(document.activeElement);
  table?.destroy();
  stage.replaceChildren(document.getElementById("stage-parts").content.cloneNode(true));
  const other = game ? null : runningRecord();
  const warning = stage.querySelector("[data-replaces]");
  if (other) {
    warning.dataset.replaces = other.id;
    warning.querySelector("a").setAttribute("href", `?${queryOf(choiceOf(other))}`);
  } else warning.remove();
  const config = { ...choice, start: choice, game, result: false, practice: PRACTICE };
  table = createTable(stage.querySelector(".table"), config, referee);
  labelKeys(pagePreferences().keys);
  if (focused) table.board.focus();
}

/** A query that names a board gets that board, and a bare one gets back to the running game. */
function show(query) {
  const chosen = choose(query, LIMITS);
  const running = new URLSearchParams(query).has("new") ? null : runningRecord();
  const isWanted =
    running && (!chosen.named || queryOf(choiceOf(running)) === queryOf(chosen.choice));
  choice = isWanted ? choiceOf(running) : chosen.choice;
  showAddress();
  showChoice({ ...chosen, choice });
  layTable(isWanted ? running.id : null);
}

function showSaved(message) {
  saved = message.saved;
  part("unsaved").hidden = saved;
}

stage.addEventListener("table:start", ({ target, detail }) => {
  const isDealing = () => target.isConnected && target.dataset.game === detail.game && !table.game;
  setTimeout(() => isDealing() && table.say(DEALING), SLOW_DEAL_MS);
});
stage.addEventListener("table:change", ({ detail }) => showSaved(detail));
stage.addEventListener("table:snapshot", ({ detail }) => {
  if (part("text").textContent === DEALING) table.say();
  showSaved(detail);
  showAddress(`?${queryOf(choice)}`);
});
stage.addEventListener("table:end", ({ detail }) => {
  part("result").replaceChildren(resultCard(detail, saved));
  showAddress();
});
for (const type of ["table:new", "table:error"]) {
  stage.addEventListener(type, () => status() === "ready" && showAddress());
}

onChoice((query) => {
  askForBoard(query);
  show(query);
});
settingsLink.addEventListener("click", (event) => {
  event.preventDefault();
  openSettings();
});
onOwnerChange(() => {
  // It stops its game first, which makes that the latest again.
  table.destroy();
  forgetLatest();
  loadSettings();
  show("");
});

loadSettings();
show(firstQuery);
if (askedPath === settingsLink.pathname) openSettings();
const isIdle = () => status() === "ready" && !isTyping() && !document.querySelector("dialog:modal");
stage.addEventListener("table:new", watchSite(isIdle));
