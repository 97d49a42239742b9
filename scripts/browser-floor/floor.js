// The oldest browsers that the site supports, and what MDN's data says that they lack.

import { createRequire } from "node:module";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const FLOOR = {
  safari: "16.4",
  safari_ios: "16.4",
  chrome: "111",
  chrome_android: "111",
  firefox: "115",
  firefox_android: "115",
};

// All of this year's syntax is on the floor, and none of the next year's.
export const ECMASCRIPT = 2023;

// A browser that lacks one of these skips it, and the page is as usable as before.
const HARMLESS = [
  "api.Element.touchcancel_event", // A Mac has no touch screen.
  "api.Element.touchend_event",
  "api.Element.touchmove_event",
  "api.Element.touchstart_event",
  "api.HTMLBodyElement.orientationchange_event",
  "api.HTMLCanvasElement.contextrestored_event", // The board also repaints when it is shown again.
  "css.at-rules.property", // The ring of a long press fills at once.
  "css.properties.-webkit-tap-highlight-color",
  "css.properties.-webkit-touch-callout",
  "css.properties.cursor", // A phone has no pointer.
  "css.properties.font-family", // The next in the list is used.
  "css.properties.forced-color-adjust", // Safari forces no colours.
  "css.properties.scrollbar-width",
  "css.properties.text-size-adjust", // Only phones enlarge text, and they have it.
  "css.properties.text-wrap",
  "css.selectors.selection",
  "html.elements.link.rel",
  "html.elements.meta.name",
  "html.global_attributes.autocapitalize",
];

const compare = (a, b) => a.replace("≤", "").localeCompare(b, "en", { numeric: true });

function covers(statement, version, prefixes) {
  const { version_added: added, version_removed: removed, prefix } = statement;
  if (statement.flags || statement.alternative_name) return false;
  if (prefix && !prefixes.includes(prefix)) return false;
  if (!added || added === "preview" || compare(added, version) > 0) return false;
  return !removed || compare(removed, version) > 0;
}

/** The data under an id such as "css.selectors.has", if there is any. */
export function feature(id) {
  const step = (node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined);
  return id.split(".").reduce(step, data);
}

/** The browsers of the floor that lack a feature. `prefixes` are those written beside it. */
export function lacking(id, prefixes = []) {
  const support = feature(id)?.__compat?.support;
  if (!support || HARMLESS.some((harmless) => `${id}.`.startsWith(`${harmless}.`))) return [];
  return Object.entries(FLOOR)
    .filter(([name, version]) => ![support[name]].flat().some((s) => covers(s, version, prefixes)))
    .map(([name, version]) => `${data.browsers[name].name} ${version}`);
}

/** The ids of the features directly under `id`. */
export function children(id) {
  const names = Object.keys(feature(id)).filter((name) => name !== "__compat");
  return names.map((name) => `${id}.${name}`);
}

/**
 * For a name whose owner the source does not show: a map from each name that is on the floor
 * under none of these ids, to the first id that has it.
 */
export function tooNewByName(ids) {
  const nameOf = (id) => id.split(".").at(-1);
  const old = new Set(ids.filter((id) => lacking(id).length === 0).map(nameOf));
  const tooNew = ids.filter((id) => !old.has(nameOf(id)));
  return new Map(tooNew.reverse().map((id) => [nameOf(id), id]));
}
