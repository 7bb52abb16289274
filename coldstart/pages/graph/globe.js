// The sphere as a control: what is lit, what is pointed at, and the mouse, fingers and keys that move it.
// It draws only when something has changed.

const RESTING_ARCS = 70;
const POINTED_ARCS = 160;
const POINTING_PIXELS = 14;
const CLICK_PIXELS = 5; // a press that travels further is a drag
const KEY_TURNS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

class Globe {
  #canvas = byId("sphere");
  #camera = new Camera();
  #presses = new Map();
  #travel = 0;
  #lastFrame = null;
  #isSteeredByKeys = false;
  #matches = null;
  #pointed = null;
  #view = {};

  constructor(graph) {
    layOut(graph);
    this.graph = graph;
    this.painter = new Painter(this.#canvas, this.#camera, graph);
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    this.#listenToPointers();
    this.#listenToKeys();
  }

  show({ relations, group }) {
    if (group !== this.#view.group) {
      this.#camera.face(
        group?.centre ?? FRONT,
        group ? clamp(0.62 / Math.sin(Math.min(group.reach, 1.5)), 1, 4) : 1,
      );
    }
    this.#view = { relations, group, arcs: restingArcs(this.graph, relations, group) };
    this.#point(null);
    this.redraw();
  }

  /** Lights only this set of files, or all again for null. */
  highlight(matches) {
    this.#matches = matches;
    this.redraw();
  }

  retheme() {
    this.painter.readTheme();
    this.redraw();
  }

  redraw() {
    if (this.#lastFrame !== null) return;
    this.#lastFrame = performance.now();
    requestAnimationFrame(() => this.#frame());
  }

  #frame() {
    const followsAtOnce = prefersStillness.matches || this.#presses.size;
    const isMoving = this.#camera.advance(followsAtOnce ? Infinity : performance.now() - this.#lastFrame);
    this.#lastFrame = null;
    if (isMoving) this.redraw();
    if (!this.#camera.width || !this.#view.arcs) return;
    this.painter.paint(this.#scene());
    if (this.#isSteeredByKeys && !isMoving)
      this.#point(this.#nearest(this.#camera.width / 2, this.#camera.height / 2, Infinity));
  }

  #scene() {
    const { relations, group, arcs } = this.#view;
    const matches = this.#matches;
    if (this.#pointed) return this.#pointed.scene;
    if (matches) return { isLit: (file) => matches.has(file), arcs: [], isNarrowed: true };
    const isRelated = (file) => relations === ALL_RELATIONS || file.relations & relations;
    return { isLit: (file) => (!group || file.group === group) && isRelated(file), arcs, chosen: group };
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    Object.assign(this.#camera, { width, height });
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.redraw();
  }

  #nearest(x, y, within) {
    let [best, least] = [null, within];
    this.painter.spots.forEach((spot, id) => {
      const distance = spot.depth > 0 ? Math.hypot(spot.x - x, spot.y - y) : Infinity;
      if (distance < least) [best, least] = [this.graph.files[id], distance];
    });
    return best;
  }

  #under({ offsetX: x, offsetY: y }) {
    const group = this.painter.labels.groupAt(x, y);
    return { group, file: group ? null : this.#nearest(x, y, POINTING_PIXELS) };
  }

  #hover({ file, group }) {
    this.#canvas.classList.toggle("pointing", Boolean(file ?? group));
    this.#point(file);
  }

  #point(file) {
    if (file === (this.#pointed?.file ?? null)) return;
    this.#pointed = file && { file, scene: sceneAround(file, this.#view.relations) };
    byId("tip").hidden = !file;
    if (file) showTip(file, this.painter.spots[file.id], this.#camera);
    this.redraw();
  }

  #listenToPointers() {
    const on = (type, handler) => this.#canvas.addEventListener(type, handler, { passive: false });
    on("pointerdown", (event) => {
      if (event.button) return;
      this.#canvas.setPointerCapture(event.pointerId);
      if (!this.#presses.size) this.#travel = 0;
      this.#presses.set(event.pointerId, [event.clientX, event.clientY]);
    });
    on("pointermove", (event) => {
      this.#isSteeredByKeys = false;
      if (this.#presses.has(event.pointerId)) this.#drag(event);
      else this.#hover(this.#under(event));
    });
    on("pointerup", (event) => {
      const isClick = this.#presses.delete(event.pointerId) && this.#travel < CLICK_PIXELS;
      const { file, group } = isClick ? this.#under(event) : {};
      if (file) route.go({ file: file.path });
      else if (group) route.go({ folder: group.key });
    });
    on("pointercancel", (event) => this.#presses.delete(event.pointerId));
    on("pointerleave", () => this.#point(null));
    on("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      const { width, height } = this.#camera;
      this.#zoom(
        Math.exp(-pixels / (event.ctrlKey ? 100 : 500)),
        event.offsetX - width / 2,
        event.offsetY - height / 2,
      );
    });
    byId("zoom-in").addEventListener("click", () => this.#zoom(KEY_ZOOMS["+"]));
    byId("zoom-out").addEventListener("click", () => this.#zoom(KEY_ZOOMS["-"]));
  }

  /** One pointer turns the sphere; two pinch it. */
  #drag({ pointerId, clientX, clientY }) {
    const [x, y] = this.#presses.get(pointerId);
    const other = [...this.#presses].find(([id]) => id !== pointerId)?.[1];
    const span = (fromX, fromY) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
    this.#presses.set(pointerId, [clientX, clientY]);
    this.#travel += Math.hypot(clientX - x, clientY - y);
    if (other) this.#camera.zoomBy(span(clientX, clientY) / span(x, y));
    else this.#camera.turn(clientX - x, clientY - y);
    if (this.#travel >= CLICK_PIXELS) this.#point(null);
    this.redraw();
  }

  #zoom(...how) {
    this.#camera.zoomBy(...how);
    this.#point(null);
    this.redraw();
  }

  #listenToKeys() {
    this.#canvas.addEventListener("blur", () => {
      this.#isSteeredByKeys = false;
      this.#point(null);
    });
    addEventListener("keydown", (event) => {
      const isOurs = this.#camera.width && [this.#canvas, document.body].includes(event.target);
      if (isOurs && !hasModifier(event) && this.#press(event)) event.preventDefault();
    });
  }

  #press({ key, shiftKey }) {
    if (key === "Enter" && this.#pointed) {
      route.go({ file: this.#pointed.file.path });
      return true;
    }
    if (!(key in KEY_TURNS || key in KEY_ZOOMS || key === "Enter")) return false;
    this.#isSteeredByKeys = true;
    this.#camera.turn(...(KEY_TURNS[key] ?? [0, 0]).map((sign) => sign * (shiftKey ? 8 : 48)));
    this.#zoom(KEY_ZOOMS[key] ?? 1);
    return true;
  }
}

/** A sample of the closest ties: each hub's best one, and in a small repository all of them. */
function restingArcs(graph, relations, group) {
  const arcOf = ({ from, to }) => ({ from, to, group: from.group });
  const isShown = (edge) => edge.relations & relations && (!group || edge.from.group === group);
  const shown = graph.edges.filter(isShown);
  if (shown.length <= RESTING_ARCS) return shown.map(arcOf);
  // A tie to another folder says more than one inside it.
  const interest = (edge) => weightOf(edge) * (edge.from.group === edge.to.group ? 0.3 : 1);
  const arcs = [];
  for (const file of graph.ranked) {
    const own = file.edges.filter((edge) => edge.from === file && isShown(edge));
    if (own.length)
      arcs.push(arcOf(own.reduce((best, edge) => (interest(edge) > interest(best) ? edge : best))));
    if (arcs.length === RESTING_ARCS) break;
  }
  return arcs;
}

function sceneAround(file, relations) {
  const neighbours = neighboursOf(file, relations);
  const lit = new Set([file, ...neighbours.map((neighbour) => neighbour.file)]);
  const arcs = neighbours.slice(0, POINTED_ARCS).map(({ file: to }) => ({ from: file, to, group: to.group }));
  return { isLit: (other) => !neighbours.length || lit.has(other), arcs, pointed: file };
}

function showTip(file, { x, y }, { width, height }) {
  const tip = fill(
    byId("tip"),
    el("b.clip", file.name),
    pathTail(folderOf(file.path)),
    el("span.count", `${plural(file.degree, "neighbour")} · ${plural(file.lines, "line")}`),
  );
  const left = clamp(x + 14, 8, width - tip.offsetWidth - 8);
  const top = y + 14 + tip.offsetHeight < height ? y + 14 : y - 14 - tip.offsetHeight;
  tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
}
