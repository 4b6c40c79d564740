// Building and updating elements. Strings only ever become text, never markup.

/**
 * @param {Child} child
 * @return {(Node|string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [String(child)] : [];
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes Functions become handlers, and false leaves an attribute out.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') Object.assign(element, {[name]: value});
    else if (value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...flatten(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string} selector Of an element that is always there. */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** What is carried over from a new element besides its attributes. */
const PROPERTIES = ['onclick', 'onfocus', 'onkeydown', 'onmouseenter', 'onsubmit', 'plot'];

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function updateElement(old, fresh) {
  // Whether it is open is the reader's choice.
  if (old.localName === 'details') fresh.toggleAttribute('open', old.hasAttribute('open'));
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of PROPERTIES) {
    if (name in fresh) Reflect.set(old, name, Reflect.get(fresh, name));
  }
  if (!('plot' in old) && old.localName !== 'datalist') update(old, [...fresh.childNodes]);
}

/**
 * Makes `parent` hold `content`, keeping the nodes that it can, and with them the focus, the
 * selection and the scrolling.
 * @param {Element} parent
 * @param {Child} content
 */
export function update(parent, content) {
  const nodes = flatten(content).map((node) => typeof node === 'string' ? new Text(node) : node);
  nodes.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) updateElement(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > nodes.length) parent.childNodes[nodes.length].remove();
}
