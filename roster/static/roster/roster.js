// The sheet's Print button, and the way from a bad row in the preview to its line in the list.

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const link of document.querySelectorAll("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const box = document.querySelector(link.hash);
    const lines = box.value.split("\n");
    const above = lines.slice(0, link.dataset.line - 1);
    const start = above.reduce((length, line) => length + line.length + 1, 0);
    box.focus();
    box.setSelectionRange(start, start + (lines[above.length] ?? "").length);
    box.scrollTop = (box.scrollHeight * above.length) / lines.length - box.clientHeight / 2;
  });
}
