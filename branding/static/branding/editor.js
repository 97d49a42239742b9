// Joins the colour picker to its text field, and stops a logo that is too large from being sent.

const form = document.querySelector(".branding-form");
const { accent, logo } = form.elements;
const picker = form.querySelector("[type=color]");

picker.addEventListener("input", () => {
  accent.value = picker.value;
});
accent.addEventListener("input", () => {
  if (/^#[0-9a-f]{6}$/i.test(accent.value)) picker.value = accent.value;
});

// The server refuses a much larger request unread, and what was typed would go with it.
logo.addEventListener("change", () => {
  const tooLarge = logo.files[0]?.size > Number(logo.dataset.megabytes) * 1e6;
  document.getElementById("logo-too-large").hidden = !tooLarge;
  if (tooLarge) logo.value = "";
});

(form.querySelector("[aria-invalid]") ?? form.querySelector(".preview"))?.scrollIntoView({
  block: "center",
});
