// Building elements. Strings become text nodes, so nothing from the repository is ever parsed as markup.

const byId = (id) => document.getElementById(id);

/** `el("a.row", {href, onclick}, ...children)`. The attributes are optional; "--name" sets a CSS variable. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces a node's children. Lists are flattened and falsy items left out. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const dot = (tone) => el("span.dot", { "--tone": tone });
const counter = (count) => el("span.count", formatCount(count));
const heading = (text, count) => el("h3.heading", text, count !== undefined && counter(count));
const pathTail = (path) => el("span.clip.tail.muted", el("bdi", { dir: "ltr" }, path));
/** The same in whatever room a row has to spare. */
const sparePath = (path) => el("span.clip.tail.spare.muted", el("bdi", { dir: "ltr" }, path));
/** A path that wraps after its slashes. */
const wrappingPath = (path) => path.split(/(?<=\/)/).map((part) => [part, el("wbr")]);
const emptyState = (title, advice) => el("div.empty", el("h2", title), el("p", withCode(advice)));

/** Text in which `backticks` mark code. `plain` renders what lies between. */
function withCode(text, plain = (piece) => piece) {
  return text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? el("code", piece) : plain(piece)));
}

/** The first items of a list, and a button that brings more, so that thousands cost no more than a dozen. */
function paged(items, render, first, step = 100) {
  const rest = items.length - first;
  if (rest <= 2) return items.map(render);
  const showMore = () => {
    const nodes = paged(items.slice(first), render, step, step);
    button.replaceWith(...nodes);
    nodes[0].focus({ preventScroll: true });
  };
  const label = rest > step + 2 ? `Show ${step} more of ${formatCount(rest)}` : `Show ${rest} more`;
  const button = el("button.more", { onclick: showMore, "data-item": "" }, label);
  return [...items.slice(0, first).map(render), button];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
