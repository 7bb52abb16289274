// What both pages do alike: unpack the data, switch the theme, and move through lists by keyboard.

const THEME_KEY = "coldstart-theme";

/** A browser may deny a local file its storage. Then nothing is remembered. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const savedTheme = withStorage((storage) => storage.getItem(THEME_KEY));
if (savedTheme) document.documentElement.dataset.theme = savedTheme;

async function loadData() {
  const binary = atob(byId("data").textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function startShell(repository, onThemeChange = () => {}) {
  byId("repository").textContent = repository;
  document.title = `${repository} · ${document.title}`;
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", onThemeChange);
  byId("theme").addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : system.matches;
    dataset.theme = isDark ? "light" : "dark";
    // Choosing what the system has is the way back to following it.
    const isOwn = (dataset.theme === "dark") !== system.matches;
    if (!isOwn) delete dataset.theme;
    withStorage((storage) =>
      isOwn ? storage.setItem(THEME_KEY, dataset.theme) : storage.removeItem(THEME_KEY),
    );
    onThemeChange();
  });
  addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.defaultPrevented) return;
    if (event.key === "/" && !isTyping(event)) {
      event.preventDefault();
      byId("search").focus();
      byId("search").select();
    } else {
      moveInList(event);
    }
  });
}

const isTyping = (event) => event.target instanceof HTMLInputElement;
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** Up, Down, Home and End move among the `data-item`s of a `data-list`. */
function moveInList(event) {
  const list = event.target.closest?.("[data-list]");
  if (!list || (isTyping(event) && event.key !== "ArrowDown")) return;
  const items = [...list.querySelectorAll("[data-item]")];
  const at = items.indexOf(event.target);
  const next = items[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key]];
  if (next) {
    event.preventDefault();
    next.focus();
  }
}

/** Redraws, and gives the focus back to the element with the same id. */
function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id && document.activeElement === document.body) byId(id)?.focus({ preventScroll: true });
}
