// Builds the page from nodes and text. Nothing is ever parsed as HTML, so users' text stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, children);
}

/** Replace a node's children. Lists are flattened; null, undefined and false are left out. */
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** h("p.note", {id: "x"}, "text"): the attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const node = fill(document.createElement(tag), attributes, rest);
  node.classList.add(...classes);
  return node;
}

/** One element for each item: each("li", lines). */
export const each = (selector, items) => items.map((item) => h(selector, item));

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const KEY_NAMES = { Escape: "Esc", Delete: "Del", Backspace: "⌫", " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

/** The second click of a double click never counts: another screen may be under it. */
export const once = (action) => (event) => event.detail <= 1 && action();

/**
 * A button that shows its key.
 * @param {string | unknown[]} label
 * @param {string | null} key
 * @param {(() => unknown) | null} action
 * @param {{kind?: string, [attribute: string]: unknown}} [options]
 * @returns {HTMLButtonElement}
 */
export function button(label, key, action, { kind = "plain", ...attributes } = {}) {
  const onclick = once(action);
  const cap = key && h(key.length === 1 ? "kbd.printable" : "kbd", { "aria-hidden": "true" }, KEY_NAMES[key] ?? key);
  const shortcut = key === " " ? "Space" : key;
  return h(`button.${kind}`, { type: "button", "aria-keyshortcuts": shortcut, onclick, ...attributes }, label, cap);
}

/** Gives `node` a `show(data)` that draws it again only when the data has changed, so that focus and clicks survive. */
export function region(node, draw) {
  let drawn;
  function show(data) {
    const now = JSON.stringify(data) ?? "";
    if (now !== drawn) put(node, draw(data));
    drawn = now;
  }
  return Object.assign(node, { show });
}
