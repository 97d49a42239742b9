// Says "flag" for "beacon" in the Classic skin. Pages, fragments, feeds and messages are written
// once, for every viewer, so the word is changed here: in whatever lies inside `data-words`, now
// or later. A <bdi> holds somebody's own text, and is left alone.
//
// It has no import or export, so that it can also run as a plain script, ahead of the first paint.

(() => {
  const page = document.documentElement;
  if (page.hasAttribute("data-reworded")) return;
  page.toggleAttribute("data-reworded");

  const WORD = /\bbeacon(?=s?\b)/gi;
  const FLAGS = { Beacon: "Flag", BEACON: "FLAG" };
  const SPOKEN = ["aria-label", "title"];
  // For each text or attribute node that was changed: what it said, and what it was made to say.
  const changed = new WeakMap();

  const isOurs = (element) =>
    element?.closest("[data-words], bdi, script")?.hasAttribute("data-words");

  function rewordValue(node, owner) {
    if (!node) return;
    const before = changed.get(node);
    const written = before?.shown === node.nodeValue ? before.written : node.nodeValue;
    const isClassic = page.dataset.skin === "classic";
    const shown = isClassic ? written.replace(WORD, (word) => FLAGS[word] ?? "flag") : written;
    if (shown === node.nodeValue || !isOurs(owner)) return;
    changed.set(node, { written, shown });
    node.nodeValue = shown;
  }

  const rewordAttribute = (element, name) => rewordValue(element.getAttributeNode(name), element);

  function reword(node) {
    if (node instanceof Text) rewordValue(node, node.parentElement);
    if (!(node instanceof Element)) return;
    for (const name of SPOKEN) rewordAttribute(node, name);
    for (const child of node.childNodes) reword(child);
  }

  new MutationObserver((records) => {
    for (const { target, attributeName, type, addedNodes } of records) {
      if (SPOKEN.includes(attributeName)) rewordAttribute(target, attributeName);
      else for (const node of type === "childList" ? addedNodes : [target]) reword(node);
    }
  }).observe(page, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: [...SPOKEN, "data-skin"],
  });
  reword(page);
})();
