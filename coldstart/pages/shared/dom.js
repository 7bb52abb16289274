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

const FENCED = /^[ \t]*(`{3,}(?!.*`)|~{3,}).*\r?\n([^]*?)(?:^[ \t]*\1[`~]*[ \t\r]*$|(?![^]))/m;

/** The same with fenced blocks. One that is never closed runs to the end. */
function richText(text, plain) {
  const blocks = text.split(FENCED).map((piece, at) => {
    if (at % 3 === 0) return withCode(piece.trim(), plain);
    return at % 3 === 2 && el("pre", piece.trimEnd());
  });
  return el("div.prose", blocks);
}

/** A command for the shell, what it is for, and a button that copies it. */
function commandLine(when, command) {
  const code = el("code", command);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  };
  return el("div.command", el("span.count", when), code, el("button.more", { onclick: copy }, "Copy"));
}

/** How many items each list that was unfolded shows, by its name. */
const unfolded = new Map();

/** The first items of a list, and a button that brings more, so that thousands cost no more than a dozen. */
function paged(name, items, render, first, step = 100) {
  const between = (start, end) => {
    const rest = items.length - end;
    if (rest <= 2) return items.slice(start).map(render);
    const showMore = () => {
      const nodes = between(end, end + step);
      unfolded.set(name, end + step);
      button.replaceWith(...nodes);
      nodes[0].focus();
    };
    const label = rest > step + 2 ? `Show ${step} more of ${formatCount(rest)}` : `Show ${rest} more`;
    const button = el("button.more", { onclick: showMore, "data-item": "" }, label);
    return [...items.slice(start, end).map(render), button];
  };
  return between(0, Math.max(first, unfolded.get(name) ?? 0));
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
