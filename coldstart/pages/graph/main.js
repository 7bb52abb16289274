// Reads the fragment, and shows the sphere or the trail that it names.

const CRUMBS_SHOWN = 4;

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
  const steps = [["All files", route.href({ file: null, folder: null, symbol: null })]];
  if (group) steps.push([group.label, trailHref([])]);
  trail.forEach((file, at) => steps.push([file.name, trailHref(trail.slice(0, at + 1))]));
  if (steps.length > CRUMBS_SHOWN + 1)
    steps.splice(1, steps.length - CRUMBS_SHOWN, ["…", steps.at(-CRUMBS_SHOWN)[1]]);
  return steps.map(([name, href]) => el("a.clip", { href }, name));
}

/** On the sphere a chip counts connections in the whole repository; on the trail, those of the last file. */
function chipsOf(graph, { trail }) {
  const edges = trail.at(-1)?.edges ?? graph.edges;
  const countOf = ({ bit }) => edges.reduce((count, edge) => count + (edge.relations & bit ? 1 : 0), 0);
  const present = graph.files.reduce((all, file) => all | file.relations, 0);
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
  const trail = new Trail();
  let previous = null;
  startShell(graph.name, () => globe.retheme());
  startSearch(graph, (matches) => globe.highlight(matches));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isTyping(event)) return;
    route.go(previous.trail.length ? { file: null, symbol: null } : { folder: null });
  });
  route.follow((params) => {
    const view = viewOf(graph, params);
    const isFlat = view.trail.length > 0;
    byId("globe").hidden = isFlat;
    byId("trail").hidden = !isFlat;
    fill(byId("crumbs"), crumbsOf(view));
    keepingFocus(() => fill(byId("relations"), chipsOf(graph, view)));
    showPanel(graph, view, previous);
    if (view.trail.at(-1) !== previous?.trail.at(-1) || view.group !== previous?.group)
      byId("main").scrollTop = 0;
    if (isFlat) trail.show(view, previous && view.trail.at(-1) !== previous.trail.at(-1));
    else globe.show(view);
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
