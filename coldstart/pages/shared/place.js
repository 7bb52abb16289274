// Where the reader was in a view: how far each part was scrolled and unfolded, and which link had the focus.
// It is kept with the view's entry in the history, so that back, forward and reload return there.

const SAVING_DELAY = 150; // ms after scrolling; browsers limit how often the history may be written
const scrollers = () => [...document.querySelectorAll("[data-scrolls]")];
let shownFragment = null;
let savingTimer = 0;

function savePlace() {
  clearTimeout(savingTimer);
  if (location.hash !== shownFragment) return; // the history has moved on, and the page is about to
  const place = {
    scrolled: scrollers().map((node) => [node.dataset.scrolls, node.scrollTop]),
    unfolded: [...unfolded],
    link: document.activeElement.getAttribute("href"),
    within: document.activeElement.closest("[data-scrolls]")?.dataset.scrolls,
  };
  if (JSON.stringify(place) !== JSON.stringify(history.state)) history.replaceState(place, "");
}

/** Draws a view. One that was seen before is put back as it was left; in a new one, the focus is in sight. */
function keepingPlace(draw) {
  const place = history.state;
  for (const [name, count] of place?.unfolded ?? []) unfolded.set(name, count);
  draw();
  shownFragment = location.hash;
  if (!place) {
    if (document.activeElement.matches("main :is(a, button, input)"))
      document.activeElement.scrollIntoView({ block: "nearest" });
    return;
  }
  const scrolled = new Map(place.scrolled);
  for (const node of scrollers()) node.scrollTop = scrolled.get(node.dataset.scrolls) ?? 0;
  const within = scrollers().find((node) => node.dataset.scrolls === place.within);
  const links = [...(within?.querySelectorAll("a") ?? [])];
  links.find((link) => link.getAttribute("href") === place.link)?.focus({ preventScroll: true });
}

function saveSoon() {
  clearTimeout(savingTimer);
  savingTimer = setTimeout(savePlace, SAVING_DELAY);
}

history.scrollRestoration = "manual";
addEventListener("scroll", saveSoon, true);
addEventListener("click", savePlace, true);
addEventListener("beforeunload", savePlace);
