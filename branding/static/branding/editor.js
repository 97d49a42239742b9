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
  const most = Number(logo.dataset.megabytes);
  const tooLarge = logo.files[0]?.size > most * 1e6;
  logo.setCustomValidity(tooLarge ? `Use a file of at most ${most} MB.` : "");
  logo.reportValidity();
});
logo.addEventListener("invalid", () => {
  // Once said, it must not keep the other fields from being saved.
  logo.value = "";
  logo.addEventListener("blur", () => logo.setCustomValidity(""), { once: true });
});

(form.querySelector("[aria-invalid]") ?? form.querySelector(".preview"))?.scrollIntoView({
  block: "center",
});
