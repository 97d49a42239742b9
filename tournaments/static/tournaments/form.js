// The tournament form takes the browser's time zone, and suggests a set time in it.

const HOUR_MS = 3_600_000;

const form = document.querySelector(".tournament-form");
const { at, start, time_zone: zones } = form.elements;

function takeBrowsersZone() {
  const given = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!given || given === "Etc/Unknown") return;
  const names = [JSON.parse(zones.dataset.renamed)[given], given];
  const listed = [...zones.options].find((option) => names.includes(option.value));
  // The server knows more names than it lists, and says so if it does not know this one.
  if (!listed) zones.add(new Option(given));
  zones.value = listed?.value ?? given;
}

/** The next whole hour on the chosen zone's clocks, in the field's own format. */
function nextHour() {
  const options = { timeZone: zones.value, dateStyle: "short", timeStyle: "short" };
  try {
    const text = new Intl.DateTimeFormat("sv-SE", options).format(Date.now() + HOUR_MS);
    return `${text.slice(0, 10)}T${text.slice(11, 13)}:00`;
  } catch {
    return ""; // The zone is newer than this browser.
  }
}

// Only a new form has `data-renamed`. Going back to one restores the zone that was chosen.
if (zones.dataset.renamed && zones.selectedOptions[0].defaultSelected) takeBrowsersZone();

form.addEventListener("input", ({ target }) => {
  if (target === at) start.value = "at";
  else if (target.name === "start" && start.value === "at") at.value ||= nextHour();
  // A half-typed date would stop the form from a field that is out of sight.
  else if (target.name === "start" && at.validity.badInput) at.value = "";
});

form.querySelector("[aria-invalid=true]")?.focus();
