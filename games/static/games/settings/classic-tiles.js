// The Classic skin: grey bevels, red flags and plain digits.

import { box, digit, disc, glyph, hairline, polygon, seatColour } from "../tiles.js";

const LIGHT = {
  face: "#c3c3c3",
  lit: "#ffffff",
  shade: "#7d7d7d",
  floor: "#c9c9c9",
  joint: "#8a8a8a",
  ink: "#000000",
  digits: ["#0000f0", "#007000", "#e00000", "#000080", "#800000", "#007478", "#000000", "#666666"],
};
const DARK = {
  face: "#585858",
  lit: "#8c8c8c",
  shade: "#262626",
  floor: "#2b2b2b",
  joint: "#171717",
  ink: "#f0f0f0",
  digits: ["#6fb0ff", "#62cc62", "#ff6b6b", "#b79bff", "#e0a040", "#4fd0d0", "#f0f0f0", "#a0a0a0"],
};
const RED = "#f01010";
const DIGIT_SCALE = 0.82;
// Pictures are drawn on a grid of this many units a side.
const UNITS = 32;

function bevel(pen, size, { face, lit, shade }) {
  const edge = Math.max(1, Math.round(size / 9));
  box(pen, shade, 0, 0, size);
  polygon(pen, lit, [0, 0, size, 0, 0, size]);
  box(pen, face, edge, edge, size - 2 * edge);
}

function floor(pen, size, palette, colour = palette.floor) {
  const line = hairline(size);
  box(pen, palette.joint, 0, 0, size);
  box(pen, colour, line, line, size - line);
}

/** A rectangle in units, moved to whole pixels so that its edges stay sharp. */
function bar(pen, size, colour, ...edges) {
  const [left, top, right, bottom] = edges.map((edge) => Math.round((edge * size) / UNITS));
  box(pen, colour, left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
}

function flag(pen, size, palette, colour) {
  bevel(pen, size, palette);
  bar(pen, size, palette.ink, 10, 6, 12, 24);
  bar(pen, size, palette.ink, 7, 23.5, 19, 26);
  const [pole, unit] = [Math.round((12 * size) / UNITS), size / UNITS];
  polygon(pen, colour, [pole, 5.5 * unit, 26.5 * unit, 12 * unit, pole, 18.5 * unit]);
  if (colour === RED) return;
  // A partner's colour may be as pale as the tile.
  pen.lineWidth = hairline(size);
  pen.stroke();
}

function mine(pen, size, colour, glint) {
  pen.scale(size / UNITS, size / UNITS);
  pen.strokeStyle = colour;
  pen.lineWidth = 2.2;
  pen.lineCap = "round";
  pen.stroke(new Path2D("M16.5 5v23M5 16.5h23M9 9l15 15M24 9 9 24"));
  disc(pen, colour, 16.5, 16.5, 8);
  disc(pen, glint, 13.8, 13.8, 2.1);
}

function crossOut(pen, size, colour) {
  pen.scale(size / UNITS, size / UNITS);
  pen.strokeStyle = colour;
  pen.lineWidth = 2.6;
  pen.stroke(new Path2D("M5 5 27 27M27 5 5 27"));
}

export function classic(pen, size, [kind, seat], { dark, withNiches }) {
  const palette = dark ? DARK : LIGHT;
  if (kind === "#" || kind === "?") {
    bevel(pen, size, palette);
    if (kind === "?") glyph(pen, palette.ink, "?", size / 2, size);
  } else if (kind === "F") {
    flag(pen, size, palette, seat === "0" ? RED : seatColour(seat));
  } else if (kind === "W") {
    flag(pen, size, { ...palette, face: dark ? "#6e3a3a" : "#f0b4b4" }, RED);
    crossOut(pen, size, palette.ink);
  } else if (kind === "X") {
    floor(pen, size, palette, RED);
    mine(pen, size, "#000000", "#ffffff");
  } else {
    floor(pen, size, palette);
    if (kind === "*") mine(pen, size, palette.ink, dark ? palette.floor : "#ffffff");
    else if (kind !== "_") digit(pen, size, palette, Number(kind), withNiches, DIGIT_SCALE);
  }
}
