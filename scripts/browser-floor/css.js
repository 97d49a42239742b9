// Finds the features that a style sheet uses, and the CSS inside another language's string.

import { parse, walk } from "css-tree";
import { children, tooNewByName } from "./floor.js";

// The data keeps functions under their type: css.types.round, css.types.color.light-dark.
const TYPES = children("css.types");
const FUNCTIONS = tooNewByName([...TYPES, ...TYPES.flatMap(children)]);
// An event such as "table:state" is no selector.
const EVENT_NAME = /^\w+:[\w-]+,?$/;

export function checkStyleSheet(source, report) {
  const tree = parse(source, {
    positions: true,
    parseCustomProperty: true,
    onParseError: ({ line, message }) =>
      report.unreadable(line, `${message} (rules may not be nested)`),
  });
  walk(tree, function (node) {
    const use = (id, prefixes) => report.use(node.loc.start.line, id, prefixes);
    const { type, name } = node;
    if (type === "Atrule" && name === "supports") return walk.skip;
    if (type === "Atrule") use(`css.at-rules.${name}`);
    if (type === "Feature") use(`css.at-rules.${node.kind}.${name}`);
    if (type === "NestingSelector" || (this.rule && ["Rule", "Atrule"].includes(type))) {
      use("css.selectors.nesting");
    }
    if (/^Pseudo/.test(type) && !name.startsWith("-")) use(`css.selectors.${name}`);
    if (type === "Dimension") use(`css.types.length.${node.unit}`);
    if (type === "Function") {
      if (FUNCTIONS.has(name)) use(FUNCTIONS.get(name));
      if (node.children.first?.name === "from") use(`css.types.color.${name}.relative_syntax`);
    }
    if (type === "Declaration" && !this.rule) {
      use(`css.at-rules.${this.atrule.name}.${node.property}`);
    }
    if (this.rule && (type === "Declaration" || this.declaration)) {
      const { property } = this.declaration ?? node;
      const prefixes = prefixesBeside(property, this.block);
      if (type === "Declaration") use(`css.properties.${property}`, prefixes);
      else if (name) use(`css.properties.${property}.${name}`, prefixes);
    }
  });
}

function prefixesBeside(property, block) {
  const written = (prefix) => block.children.some((other) => other.property === prefix + property);
  return ["-webkit-", "-moz-"].filter(written);
}

/** The features in a string that may be a selector or a value, or that `isSelector` for certain. */
export function featuresInText(text, isSelector = false) {
  const words = text.split(/\s+/).filter((word) => isSelector || !EVENT_NAME.test(word));
  const found = (pattern) => [...words.join(" ").matchAll(pattern)].map((match) => match[1]);
  return [
    ...found(/:([a-z][a-z-]*)/g).map((name) => `css.selectors.${name}`),
    ...found(/([a-z][a-z-]*)\(/g).flatMap((name) => FUNCTIONS.get(name) ?? []),
  ];
}
