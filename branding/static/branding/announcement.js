// Takes the announcement away when it is dismissed. htmx tells the server.

const announcement = document.querySelector(".announcement");

announcement.querySelector("button").addEventListener("click", () => {
  // It keeps its room above a running game, whose cells must stay under the pointer.
  const playing = document.querySelector(".table[data-status='playing']");
  announcement.classList.add("dismissed");
  announcement.hidden = !playing;
  (document.querySelector(".table") ?? document.querySelector("main")).focus({
    preventScroll: true,
  });
  if (!playing) dispatchEvent(new Event("resize")); // A board takes the room that is now free.
});
