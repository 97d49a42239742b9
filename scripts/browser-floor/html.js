// Finds the elements, attributes and selectors that a Django template uses.

import { featuresInText } from "./css.js";

const DJANGO = /{%.*?%}|{{.*?}}|{#.*?#}/g;
const TAG = /<([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^'">])*)>/g;
const ATTRIBUTE = /([\w:-]+)(?:=(?:"([^"]*)"|'([^']*)'))?/g;
// htmx's attributes, our scripts' and those of <page-refresh>.
const MAY_HOLD_A_SELECTOR = /^(hx-|data-|parts$)/;

export function checkTemplate(source, report) {
  const html = source.replace(DJANGO, " ");
  const lineAt = (index) => html.slice(0, index).split("\n").length;
  for (const { 1: tag, 2: attributes, index: start } of html.matchAll(TAG)) {
    report.use(lineAt(start), `html.elements.${tag}`);
    for (const { 1: name, 2: double, 3: single, index } of attributes.matchAll(ATTRIBUTE)) {
      const value = double ?? single ?? "";
      const line = lineAt(start + 1 + tag.length + index);
      const ids = [
        `html.global_attributes.${name}`,
        `html.elements.${tag}.${name}`,
        `html.elements.${tag}.${name}.${value}`,
        `html.elements.${tag}.${name}_${value}`,
        ...(MAY_HOLD_A_SELECTOR.test(name) ? featuresInText(value) : []),
      ];
      for (const id of ids) report.use(line, id);
    }
  }
}
