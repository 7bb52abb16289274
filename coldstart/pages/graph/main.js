// Reads the fragment, and shows the sphere or the trail that it names.

const CRUMBS_SHOWN = 4;
const isStacked = matchMedia("(max-width: 860px)"); // as in graph.css

/** What the fragment asks for. Whatever it names that this page does not have is ignored. */
function viewOf(graph, params) {
  const chosen = RELATIONS.filter(({ key }) => params.getAll("only").includes(key));
  return {
    relations: chosen.reduce((all, { bit }) => all | bit, 0) || ALL_RELATIONS,
    trail: params
      .getAll("file")
      .map((path) => graph.byPath.get(path))
      .filter(Boolean),
    group: graph.groups.find((group) => group.key === params.get("folder")),
    symbol: params.get("symbol"),
  };
}

function crumbsOf({ trail, group }) {
  const steps = [["All files", trailHref([], null, { folder: null })]];
  if (group) steps.push([group.label, trailHref([])]);
  trail.forEach((file, at) => steps.push([file.name, trailHref(trail.slice(0, at + 1))]));
  if (steps.length > CRUMBS_SHOWN + 1)
    steps.splice(1, steps.length - CRUMBS_SHOWN, ["…", steps.at(-CRUMBS_SHOWN)[1]]);
  return steps.map(([name, href]) => el("a.clip", { href }, name));
}

/** A chip counts the connections of the last file, or else of the folder or the whole repository. */
function chipsOf(graph, { trail, group, relations }) {
  const isInGroup = (edge) => !group || edge.from.group === group || edge.to.group === group;
  const edges = trail.at(-1)?.edges ?? graph.edges.filter(isInGroup);
  const countOf = ({ bit }) => edges.reduce((count, edge) => count + (edge.relations & bit ? 1 : 0), 0);
  const present = graph.files.reduce(
    (all, file) => all | file.relations,
    relations === ALL_RELATIONS ? 0 : relations,
  );
  return RELATIONS.filter(({ bit }) => bit & present).map((relation) =>
    filterChip("only", relation.key, relation.name, countOf(relation), { "--tone": relation.tone }),
  );
}

function showPanel(graph, view, previous) {
  const panel = byId("panel");
  const subjectOf = ({ trail, group }) => trail.at(-1) ?? group;
  const staysPut = previous && subjectOf(view) === subjectOf(previous);
  const focused = [...panel.querySelectorAll("[data-item]")].indexOf(document.activeElement);
  fill(
    panel,
    view.trail.length ? filePanel(graph, view) : view.group ? groupPanel(view.group) : overviewPanel(graph),
  );
  if (!staysPut) panel.scrollTop = 0;
  if (focused >= 0 && (staysPut || !view.trail.length))
    panel.querySelectorAll("[data-item]")[staysPut ? focused : 0]?.focus();
  if (panel.scrollHeight > panel.clientHeight)
    panel.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function startGraph(graph) {
  const globe = new Globe(graph);
  const trail = new Trail(graph);
  let previous = null;
  startShell(graph.name, () => globe.retheme());
  startSearch(graph, (matches) => globe.highlight(matches));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isTyping(event)) return;
    if (previous.trail.length) goTo([]);
    else route.go({ folder: null });
  });
  route.follow((params) => {
    const view = viewOf(graph, params);
    const isFlat = view.trail.length > 0;
    byId("globe").hidden = isFlat;
    byId("trail").hidden = !isFlat;
    fill(byId("crumbs"), crumbsOf(view));
    keepingFocus(() => fill(byId("relations"), chipsOf(graph, view)));
    showPanel(graph, view, previous);
    const isElsewhere = view.trail.at(-1) !== previous?.trail.at(-1) || view.group !== previous?.group;
    // In a narrow window the panel lies below the callers, which a choice in it must bring into view.
    const leavesPanel = isStacked.matches && view.symbol && view.symbol !== previous?.symbol;
    if (isElsewhere || leavesPanel) byId("main").scrollTop = 0;
    if (isFlat) trail.show(view, previous && (isElsewhere || leavesPanel));
    else globe.show(view);
    byId("unlit").hidden = (view.group?.files ?? graph.files).some(
      (file) => view.relations === ALL_RELATIONS || file.relations & view.relations,
    );
    previous = view;
  });
}

const graph = buildGraph(await loadData());
if (graph.files.length) {
  startGraph(graph);
} else {
  startShell(graph.name);
  byId("search").disabled = true;
  const advice =
    "Add some source files and run `coldstart graph` again. If there are some, `coldstart status` says what was skipped, and why.";
  fill(byId("main"), emptyState("No files to draw yet", advice));
}
document.body.dataset.ready = "";
