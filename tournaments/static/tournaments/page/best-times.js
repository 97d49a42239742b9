// Best times: the front page's table, with a choice among the levels that count.

export function bestTimes({ root, table, plan, config, listen, isBusy, offer }) {
  let { level } = config.start;

  function markLevel(shown) {
    for (const tab of root.querySelectorAll("[data-level]")) {
      tab.setAttribute("aria-pressed", tab.dataset.level === shown);
    }
  }

  function offerLevel() {
    markLevel(level);
    offer(level, { level }, { firstClick: true, ownRestart: false });
  }

  function choose(chosen) {
    if (isBusy()) table.newField();
    level = chosen;
    history.replaceState(history.state, "", `?level=${level}`);
    offerLevel();
    table.board.focus();
  }

  listen("click", ({ target }) => {
    const chosen = target.closest("[data-level]")?.dataset.level;
    if (!chosen || (chosen === level && isBusy())) return;
    if (!isBusy()) return choose(chosen);
    table.say(`Changing to ${plan.levels[chosen].name} gives this game up.`, {
      choice: { label: "Give it up", action: () => choose(chosen) },
      cancel: "Keep playing",
    });
  });

  markLevel(level);
  return { offer: offerLevel, restartLabel: () => "New field" };
}
