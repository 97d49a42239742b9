// The words on the veil, for each reason to hide the field.

const KEPT = "Your moves are kept. The game resumes by itself.";
const NEEDS_SITE = "This board comes from the site, as soon as that can be reached.";
const RANK_WARNING = "Your own time is stopped. Leaderboards count this time in.";

/** Return the veil's title, text and button, or null when the field should show. */
export function coverFor({ phase, game, stopped, trouble, playsOn, config }, actions) {
  if (trouble === "signed-out") {
    const choice = { label: "Reload", action: () => location.reload() };
    return { title: "Your sign-in has changed", text: "Reload the page to play on.", choice };
  }
  if (trouble === "suspended") {
    return { title: "This account is suspended", text: "Sign in again to see why." };
  }
  const waitsForSite = phase === "ready" ? config.firstClick : phase !== "ended" && !playsOn;
  if (trouble === "offline" && waitsForSite) {
    // Only the service worker has that page now.
    const choice = navigator.serviceWorker?.controller && {
      label: "Play offline meanwhile",
      action: () => location.assign("/offline/"),
    };
    return { title: "Reconnecting…", text: phase === "playing" ? KEPT : NEEDS_SITE, choice };
  }
  if (phase === "joining") return { title: "" };
  if (phase === "ready" && !config.firstClick) {
    const { title = "Ready?", text, button = "Start" } = config.veil ?? {};
    return {
      title,
      text,
      choice: config.start ? { label: button, action: actions.restart } : null,
    };
  }
  if (!stopped || phase !== "playing") return null;
  if (game?.role === "spectator") {
    return { title: "Paused", text: "The field is hidden until the player is back." };
  }
  const choice = { label: "Resume", action: actions.pause };
  return {
    title: "Paused",
    text: config.paused ?? (game?.could_rank ? RANK_WARNING : "The clock is stopped."),
    choice,
  };
}
