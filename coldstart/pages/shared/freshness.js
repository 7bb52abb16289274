// How a note, or one claim in it, stands against the code.

const STATE_NAMES = {
  fresh: "Fresh",
  usable: "Usable",
  moved: "Moved",
  changed: "Changed",
  missing: "Gone",
  conflict: "In conflict",
  unverified: "Unverified",
  retired: "Retired",
};

const isStale = ({ state }) => ["changed", "missing", "conflict"].includes(state);
const badge = (state, text = STATE_NAMES[state]) => el("span.badge", { "data-state": state }, dot(), text);
