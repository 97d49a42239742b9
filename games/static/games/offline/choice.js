// Which board an address asks for, read and refused as in games/views/play.py.

const KEY = "offline-field";
const SIZE = ["width", "height", "mines"];
const CUSTOM = "custom";
const QUOTED_CHARACTERS = 40;

const quoted = (text) => `'${text.slice(0, QUOTED_CHARACTERS)}'`;

export const sizeOptions = ({ level, width, height, mines }) =>
  level === CUSTOM ? { level, width, height, mines } : { level };

export const queryOf = (choice) =>
  String(new URLSearchParams({ ...sizeOptions(choice), style: choice.style }));

function wholeNumber(name, text) {
  if (/^[+-]?\d{1,9}$/.test(text)) return Number(text);
  throw new RangeError(`The ${name} must be a whole number, not ${quoted(text)}.`);
}

function readLevel(text, levels) {
  const isNamed = (name) => name.toLowerCase() === text.toLowerCase();
  const found = levels.find(({ name, alias }) => isNamed(name) || isNamed(alias));
  if (found) return found;
  const names = levels.map(({ name, alias }) => `${name} (${alias})`).join(", ");
  throw new RangeError(`There is no level ${quoted(text)}. Choose one of ${names}.`);
}

function checkSize({ width, height, mines }, { sides: [least, greatest], first_click_cells }) {
  for (const [name, side] of Object.entries({ width, height })) {
    if (side >= least && side <= greatest) continue;
    throw new RangeError(`The ${name} must be from ${least} to ${greatest}, not ${side}.`);
  }
  const most = width * height - first_click_cells;
  if (mines >= 1 && mines <= most) return;
  throw new RangeError(`A ${width} × ${height} board takes from 1 to ${most} mines, not ${mines}.`);
}

function readChoice(fields, limits) {
  const style = fields.style.toLowerCase().replace(/^no[\s_-]*guess$/, "no-guess");
  if (style !== "classic" && style !== "no-guess") {
    throw new RangeError(`There is no style ${quoted(fields.style)}. Choose classic or no-guess.`);
  }
  if (fields.level.toLowerCase() !== CUSTOM) {
    const { key, width, height, mines } = readLevel(fields.level, limits.levels);
    return { level: key, style, width, height, mines };
  }
  const size = Object.fromEntries(SIZE.map((name) => [name, wholeNumber(name, fields[name])]));
  checkSize(size, limits);
  return { level: CUSTOM, style, ...size };
}

function fieldsIn(query, { defaults }) {
  const tidied = [...new URLSearchParams(query)].map(([name, value]) => [
    name.toLowerCase(),
    value.replaceAll("\ufeff", "").trim(),
  ]);
  return Object.fromEntries(tidied.filter(([name, text]) => text && Object.hasOwn(defaults, name)));
}

/** The last choice, and the last Custom size even if a level was chosen since. */
function remembered(limits) {
  try {
    const fields = { ...limits.defaults, ...fieldsIn(localStorage.getItem(KEY) ?? "", limits) };
    readChoice(fields, limits);
    readChoice({ ...fields, level: CUSTOM }, limits);
    return fields;
  } catch {
    return limits.defaults;
  }
}

function remember(fields) {
  try {
    localStorage.setItem(KEY, new URLSearchParams(fields));
  } catch {}
}

/**
 * Return the `choice` that a query leads to, and whether it `named` any part of one. If it names
 * no playable board, the last choice comes with an `error`, and with the Custom size as `typed`.
 */
export function choose(query, limits) {
  const [last, asked] = [remembered(limits), fieldsIn(query, limits)];
  if (SIZE.some((name) => name in asked)) asked.level ??= CUSTOM;
  const fields = { ...last, ...asked };
  const named = Object.keys(asked).length > 0;
  try {
    const choice = readChoice(fields, limits);
    if (named) remember({ ...last, ...sizeOptions(choice), style: choice.style });
    return { choice, named };
  } catch ({ message }) {
    const typed = fields.level.toLowerCase() === CUSTOM ? fields : null;
    return { choice: readChoice(last, limits), named, error: message, typed };
  }
}
