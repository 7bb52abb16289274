// What is on show lives in the URL fragment, so that back, forward, reload and links all work.

const route = {
  read: () => new URLSearchParams(location.hash.slice(1)),

  /** The fragment with some keys changed. A list repeats its key; an empty value drops it. */
  href(changes) {
    const params = route.read();
    for (const [key, value] of Object.entries(changes)) {
      params.delete(key);
      for (const item of [value].flat()) if (item) params.append(key, item);
    }
    params.sort();
    return "#" + params.toString().replaceAll("%2F", "/");
  },

  go(changes) {
    savePlace();
    location.hash = route.href(changes);
  },

  /** Without a step in the history, for typing. */
  replace(changes) {
    location.replace(route.href(changes));
  },

  follow(show) {
    const arrive = () => keepingPlace(() => show(route.read()));
    addEventListener("hashchange", arrive);
    arrive();
  },
};

/** A button that puts a value into the fragment, or takes it out. With none chosen, nothing is filtered. */
function filterChip(key, value, label, count, attributes) {
  const chosen = route.read().getAll(key);
  const isOn = chosen.includes(value);
  const onclick = () =>
    route.go({ [key]: isOn ? chosen.filter((other) => other !== value) : [...chosen, value] });
  const all = { id: `${key}-${value}`, "aria-pressed": isOn, onclick, ...attributes };
  return el("button.chip", all, attributes && dot(), label, counter(count));
}
