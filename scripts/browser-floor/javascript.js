// Finds the syntax, built-ins, Web APIs, events and selectors that a script uses.
// The source has no types, so a member of an unknown object is judged by its name alone.

import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { analyze } from "eslint-scope";
import { featuresInText } from "./css.js";
import { children, ECMASCRIPT, feature, lacking, tooNewByName } from "./floor.js";

const WINDOW = ["window", "globalThis", "self"];
const INSTANCES = {
  crypto: "Crypto",
  document: "Document",
  history: "History",
  location: "Location",
  navigator: "Navigator",
  performance: "Performance",
  screen: "Screen",
};
const TAKES_A_SELECTOR = ["querySelector", "querySelectorAll", "closest", "matches"];
const GIVES_AN_ITERATOR = ["keys", "values", "entries", "matchAll"];
// Fields of our own that share a name with something new, as `object.field`.
const OWN_FIELDS = ["game.role"];

// The interfaces that a page's own objects have. Names from the others would mostly be ours.
const COMMON =
  /^api\.((HTML.*|SVG)?Element|.*Event|Node|Document|Canvas.*|Abort.*|URL.*|Re(quest|sponse)|Blob)$/;
const OWNERS = [...children("javascript.builtins"), ...children("api")];
const ALL_MEMBERS = OWNERS.filter((id) => lacking(id).length === 0).flatMap(children);
const isCommon = (id) => id.startsWith("javascript.") || COMMON.test(id.replace(/\.[^.]*$/, ""));
const MEMBERS = tooNewByName(ALL_MEMBERS.filter((id) => isCommon(id) || !lacking(id).length));
const EVENTS = tooNewByName(ALL_MEMBERS.filter((id) => id.endsWith("_event")));

const nameOf = (node) => (node.type === "MemberExpression" ? keyOf(node) : node.name);
const keyOf = ({ computed, property, key = property }) => (computed ? key.value : key.name);
const globalIds = (name) => [`javascript.builtins.${name}`, `api.${name}`, `api.Window.${name}`];

/** Whether the code goes on without `node`: `node?.()`, `node?.member` or `typeof node`. */
function isOptional(node, parent) {
  if (parent.operator === "typeof") return true;
  return Boolean(parent.optional) && (parent.callee ?? parent.object) === node;
}

export function checkScript(source, report, { ecmaVersion = ECMASCRIPT } = {}) {
  const options = { ecmaVersion, sourceType: ecmaVersion > 5 ? "module" : "script" };
  let tree;
  try {
    tree = parse(source, { ...options, locations: true, ranges: true });
  } catch (error) {
    return report.unreadable(error.loc.line, `${error.message} in ECMAScript ${ecmaVersion}`);
  }
  const { through } = analyze(tree, options).globalScope;
  const globals = new Set(through.map(({ identifier }) => identifier));
  const use = (node, ids) => {
    for (const id of ids) if (id) report.use(node.loc.start.line, id);
  };

  function memberIds(object, name) {
    if (globals.has(object)) {
      if (WINDOW.includes(object.name)) return globalIds(name);
      const owner = INSTANCES[object.name] ?? object.name;
      const ids = [...globalIds(`${owner}.${name}`), `api.${owner}.${name}_static`].filter(feature);
      if (ids.length > 0) return ids;
    }
    const { callee } = object;
    if (callee && GIVES_AN_ITERATOR.includes(nameOf(callee)) && callee.object?.name !== "Object") {
      if (name !== "next") return [`javascript.builtins.Iterator.${name}`];
    }
    return OWN_FIELDS.includes(`${nameOf(object)}.${name}`) ? [] : [MEMBERS.get(name)];
  }

  function useText(node, text, parent) {
    const called = parent.arguments?.[0] === node ? nameOf(parent.callee) : null;
    use(node, featuresInText(text, TAKES_A_SELECTOR.includes(called)));
    if (called === "addEventListener") use(node, [EVENTS.get(`${text}_event`)]);
    if (called === "createElement") use(node, [`html.elements.${text}`]);
    if (called === "setAttribute") use(node, [`html.global_attributes.${text}`]);
  }

  ancestor(tree, {
    Identifier(node, path) {
      if (globals.has(node) && !isOptional(node, path.at(-2))) use(node, globalIds(node.name));
    },
    MemberExpression(node, path) {
      const name = keyOf(node);
      if (typeof name !== "string" || node.property.type === "PrivateIdentifier") return;
      if (!isOptional(node, path.at(-2))) use(node.property, memberIds(node.object, name));
    },
    ObjectExpression({ properties }) {
      // Such an object is assigned to an element. Any other key is most likely our own.
      for (const property of properties.filter(({ key }) => /^aria[A-Z]/.test(key?.name))) {
        use(property, [MEMBERS.get(property.key.name)]);
      }
    },
    VariableDeclarator({ id, init }) {
      if (id.type !== "ObjectPattern" || !globals.has(init)) return;
      for (const property of id.properties.filter(({ key }) => key)) {
        use(property, memberIds(init, keyOf(property)));
      }
    },
    Literal(node, path) {
      if (typeof node.value === "string") useText(node, node.value, path.at(-2));
    },
    TemplateLiteral(node, path) {
      useText(node, node.quasis.map(({ value }) => value.raw).join("0"), path.at(-2));
    },
  });
}
