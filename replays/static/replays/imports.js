// Stops an upload that the server would refuse whole, and says that a long one is under way.

const form = document.getElementById("replay-import");
const input = form.elements.file;
const progress = document.getElementById("import-progress");
const PART_HEADERS = 1024;

function whyTooMuch(files) {
  const mostFiles = Number(input.dataset.mostFiles);
  const mostBytes = Number(input.dataset.mostBytes);
  if (files.length > mostFiles) {
    return `That is ${files.length} files. Choose up to ${mostFiles} at once.`;
  }
  const bytes = files.reduce((sum, file) => sum + file.size + PART_HEADERS, 0);
  if (bytes <= mostBytes) return "";
  return `An upload may have at most ${mostBytes / 2 ** 20} MiB. Choose fewer or smaller files.`;
}

input.addEventListener("change", () => {
  input.setCustomValidity(whyTooMuch([...input.files]));
  progress.textContent = input.validity.customError ? input.validationMessage : "";
});

form.addEventListener("submit", () => {
  const count = input.files.length;
  progress.textContent = `Reading ${count} ${count === 1 ? "file" : "files"}…`;
});

addEventListener("pageshow", () => {
  progress.textContent = "";
});
