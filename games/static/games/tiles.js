// The Stone skin. Every tile is drawn for the screen's own pixels, so it is crisp at any density.

const LIGHT = {
  mortar: "#2c3b45",
  faces: ["#69828f", "#657d8b", "#6d8592"],
  floor: "#f3e9d2",
  joint: "#dccdab",
  sunk: "#d9cba9",
  digits: ["#1559b7", "#1d7031", "#bf2a1d", "#5b2fa3", "#8a4a00", "#00696e", "#22282c", "#5d5d5d"],
  mineFloor: "#dbc7a4",
  mine: "#232b31",
};
const DARK = {
  mortar: "#090e12",
  faces: ["#465c6b", "#425866", "#4a606e"],
  floor: "#141d24",
  joint: "#212e38",
  sunk: "#1f2c36",
  digits: ["#7db8ff", "#7fdc8f", "#ff8f80", "#c9a6ff", "#ffc266", "#62dcdc", "#f1ecdf", "#aab4ba"],
  mineFloor: "#2c2327",
  mine: "#c4ccd1",
};

// How many niches stand in each row beside the digits 1 to 8. No two outlines are alike.
const NICHES = [[1], [1, 1], [1, 2], [2, 2], [2, 1, 2], [2, 2, 2], [1, 2, 2, 2], [2, 2, 2, 2]];

export function polygon(pen, colour, points) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
  pen.fill();
}

export function box(pen, colour, x, y, width, height = width) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

export function disc(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function glyph(pen, colour, text, x, size, scale = 0.72) {
  pen.font = `700 ${size * scale}px ${getComputedStyle(document.body).fontFamily}`;
  pen.textAlign = "center";
  pen.fillStyle = colour;
  pen.fillText(text, x, Math.round((size + pen.measureText("8").actualBoundingBoxAscent) / 2));
}

function halo(pen, colour, size, y) {
  const light = pen.createRadialGradient(size / 2, y, 0, size / 2, y, size * 0.56);
  light.addColorStop(0, colour);
  light.addColorStop(0.45, `${colour}80`);
  light.addColorStop(1, `${colour}00`);
  box(pen, light, 0, 0, size);
}

export const hairline = (size) => Math.max(1, Math.round(size / 36));

function block(pen, size, palette, face) {
  const far = size - hairline(size);
  const near = Math.max(1, Math.round(size * 0.11));
  const inner = far - near;
  box(pen, palette.mortar, 0, 0, size);
  box(pen, face, 0, 0, far);
  polygon(pen, "#ffffff47", [0, 0, far, 0, inner, near, near, near]);
  polygon(pen, "#ffffff1f", [0, 0, near, near, near, inner, 0, far]);
  polygon(pen, "#0000002b", [far, 0, far, far, inner, inner, inner, near]);
  polygon(pen, "#0000004d", [0, far, near, inner, inner, inner, far, far]);
}

function chisel(pen, size, variant) {
  const line = hairline(size);
  for (let cut = 0; cut < 3; cut++) {
    const x = Math.round(size * (0.2 + ((variant * 5 + cut * 3) % 7) * 0.055));
    const y = Math.round(size * (0.26 + cut * 0.2));
    box(pen, "#00000014", x, y, Math.round(size * 0.22), line);
    box(pen, "#ffffff12", x, y + line, Math.round(size * 0.22), line);
  }
}

function floor(pen, size, palette, colour = palette.floor) {
  box(pen, palette.joint, 0, 0, size);
  box(pen, colour, 0, 0, size - hairline(size));
}

export function digit(pen, size, palette, count, withNiches, scale) {
  if (count === 0) return;
  const colour = palette.digits[count - 1];
  if (!withNiches) return glyph(pen, colour, String(count), size / 2, size, scale);
  glyph(pen, colour, String(count), size * 0.38, size);
  const side = Math.max(1, Math.round(size * 0.085));
  const step = side + Math.max(1, Math.round(size * 0.04));
  const rows = NICHES[count - 1];
  const top = Math.round((size - (rows.length - 1) * step - side) / 2);
  const left = Math.round(size * 0.64);
  pen.globalAlpha = 0.7;
  rows.forEach((across, row) => {
    const start = across === 1 ? left + Math.floor(step / 2) : left;
    for (let at = 0; at < across; at++) box(pen, colour, start + at * step, top + row * step, side);
  });
}

function beacon(pen, size, palette, colour) {
  block(pen, size, palette, "#2f414d");
  halo(pen, colour, size, size * 0.42);
  pen.scale(size / 64, size / 64);
  polygon(pen, "#0d151b", [18, 39, 44, 39, 36, 46, 36, 50, 42, 54, 20, 54, 26, 50, 26, 46]);
  polygon(pen, colour, [31, 7, 43, 25, 31, 40, 19, 25]);
  polygon(pen, "#ffffffd0", [31, 7, 31, 40, 19, 25]);
  polygon(pen, "#ffffff40", [31, 7, 43, 25, 31, 25]);
}

function mine(pen, size, colour) {
  pen.scale(size / 64, size / 64);
  const spikes = Array.from({ length: 16 }, (_, at) => {
    const reach = at % 2 ? 12 : 24;
    return [31 + reach * Math.cos((at * Math.PI) / 8), 31 + reach * Math.sin((at * Math.PI) / 8)];
  });
  polygon(pen, colour, spikes.flat());
  disc(pen, colour, 31, 31, 15);
  disc(pen, "#e8452f", 31, 31, 5.5);
}

function crossOut(pen) {
  pen.lineCap = "round";
  const strokes = new Path2D("M13 13 49 49M49 13 13 49");
  for (const [colour, width] of [
    ["#1a0806", 11],
    ["#ff6a55", 6],
  ]) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke(strokes);
  }
}

export const seatColour = (seat) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--seat-${seat}`).trim();

function stone(pen, size, [kind, variant], { dark, withNiches }) {
  const palette = dark ? DARK : LIGHT;
  if (kind === "#") {
    block(pen, size, palette, palette.faces[variant]);
    chisel(pen, size, Number(variant));
  } else if (kind === "F") {
    beacon(pen, size, palette, seatColour(variant));
  } else if (kind === "?") {
    block(pen, size, palette, palette.faces[1]);
    glyph(pen, "#ffffff", "?", size * 0.48, size);
  } else if (kind === "_") {
    floor(pen, size, palette, palette.sunk);
    box(pen, "#00000030", 0, 0, size, hairline(size) * 2);
  } else if (kind === "*") {
    floor(pen, size, palette, palette.mineFloor);
    mine(pen, size, palette.mine);
  } else if (kind === "X") {
    floor(pen, size, palette, "#c92a17");
    halo(pen, "#ffe08a", size, size / 2);
    mine(pen, size, "#1a0806");
  } else if (kind === "W") {
    beacon(pen, size, palette, "#8d9aa3");
    crossOut(pen);
  } else {
    floor(pen, size, palette);
    digit(pen, size, palette, Number(kind), withNiches);
  }
}

/** What draws a tile in each skin. settings/apply.js adds Classic. */
export const SKINS = { stone };

/**
 * Return a function from a tile's name to its bitmap or its pixels, `size` device pixels square.
 *
 * Names are a cell's character, with the stone (`#0`–`#2`) or seat (`F0`–`F7`) after it, and `_`
 * for a pressed block.
 */
export function tileSet(draw, size, look, asPixels) {
  const made = new Map();
  return (name) => {
    if (!made.has(name)) {
      const canvas = new OffscreenCanvas(size, size);
      const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: asPixels });
      draw(pen, size, name, look);
      made.set(
        name,
        asPixels ? pen.getImageData(0, 0, size, size) : canvas.transferToImageBitmap(),
      );
    }
    return made.get(name);
  };
}
