// Builds and updates the page. A string always becomes a text node, so no server's text is markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} "${id}"`);
  return element;
}

/**
 * Makes these the children of the element with this id. Nodes that stay are changed in place, so
 * focus, selection, scrolling and open details survive. `data-key` tells like elements apart.
 * @param {string} id
 * @param {...Child} children
 */
export function show(id, ...children) {
  updateChildren(byId(id, Element), html('div', {}, ...children));
}

/** Tells `listener` of each click on a button in the element with this id. @param {string} id @param {(data: DOMStringMap) => void} listener */
export function onButton(id, listener) {
  byId(id, HTMLElement).addEventListener('click', ({ target }) => {
    const button = target instanceof Element && target.closest('button');
    if (button) listener(button.dataset);
  });
}

/** @param {Element} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== false && child !== undefined).filter(Boolean));
  return element;
}

/** @param {Node} node */
function identityOf(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute('data-key') : ''}`;
}

/** @param {Element} shown @param {Element} wanted */
function updateChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const old of shown.childNodes) {
    if (!spare.get(identityOf(old))?.push(old)) spare.set(identityOf(old), [old]);
  }
  const children = [...wanted.childNodes].map((child) => {
    const match = spare.get(identityOf(child))?.shift();
    return match ? update(match, child) : child;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  children.forEach((child, index) => {
    if (shown.childNodes[index] !== child) shown.insertBefore(child, shown.childNodes[index] ?? null);
  });
}

/** @param {ChildNode} shown @param {ChildNode} wanted */
function update(shown, wanted) {
  if (shown instanceof Element && wanted instanceof Element) {
    for (const name of shown.getAttributeNames()) {
      if (name !== 'open' && !wanted.hasAttribute(name)) shown.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
    }
    updateChildren(shown, wanted);
  } else if (shown.nodeValue !== wanted.nodeValue) {
    shown.nodeValue = wanted.nodeValue;
  }
  return shown;
}
