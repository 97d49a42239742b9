// Times in the viewer's zone, the button that copies a field, and the step to the next platform.

const two = (number) => String(number).padStart(2, "0");

class DailyCountdown extends HTMLElement {
  #timer = 0;

  connectedCallback() {
    const until = new Date(this.dataset.until);
    // Counted from the server's time, since a device's clock may be wrong.
    const due = Date.now() + (until - new Date(this.dataset.now));
    const hour = until.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
    this.querySelector("time").textContent = hour;
    const tick = () => {
      const left = Math.ceil((due - Date.now()) / 1000);
      if (left <= 0) return this.#announce();
      const clock = `${Math.floor(left / 3600)}:${two(Math.floor(left / 60) % 60)}:${two(left % 60)}`;
      this.querySelector("[data-part=left]").textContent = `in ${clock},`;
    };
    this.#timer = setInterval(tick, 1000);
    tick();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  // <day-change> moves the page on within moments, unless a game of the old day is in the way.
  #announce() {
    clearInterval(this.#timer);
    const link = Object.assign(document.createElement("a"), { href: this.dataset.url });
    link.textContent = "A new Daily is ready";
    this.replaceChildren(link);
  }
}

customElements.define("daily-countdown", DailyCountdown);

const moment = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

class LocalTime extends HTMLElement {
  connectedCallback() {
    const time = this.querySelector("time");
    time.textContent = moment.format(new Date(time.dateTime));
  }
}

customElements.define("local-time", LocalTime);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy-field]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copyField);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard over plain HTTP. The text is selected, ready to be copied by hand.
  }
});

// After a win, Enter climbs on.
document.addEventListener("table:result", ({ target }) => {
  target.querySelector("[data-next-platform]")?.focus();
});
