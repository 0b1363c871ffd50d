// Names from logs and plays only ever become text nodes.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(label, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

export const option = (value, label = value) => element("option", { value }, label);

/** A picture that Python drew. */
export const picture = (markup) => new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;

export function markOnly(nodes, className, isMarked) {
  for (const node of nodes) node.classList.toggle(className, isMarked(node));
}

export const isTyping = (event) => event.target.matches("textarea, select, input:not([type=range])");
