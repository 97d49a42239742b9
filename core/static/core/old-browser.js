// Tells a browser that is too old so. Not a module, and ECMAScript 5, so that any of them runs it.

if (
  typeof OffscreenCanvas === "undefined" || // Safari 16.4
  !CSS.supports("color", "color-mix(in srgb, red, red)") || // Chrome 111
  !Array.prototype.toReversed // Firefox 115
) {
  document.getElementById("old-browser").removeAttribute("hidden");
}
