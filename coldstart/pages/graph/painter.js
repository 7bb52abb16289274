// Draws one frame of the sphere: the ball, the points, the arcs between them and their names.

const SQUARE_BELOW = 1.3; // pixels of radius under which a square passes for a disc, at a fraction of the cost
const FAR_SIDE_UP_TO = 2500; // files; with more, the far side showing through is only noise
const NAMED_FROM_SPACING = 26; // pixels between points at which there is room for names
const MOST_NAMES = 70;
const ARC_STEPS = 20;

class Painter {
  constructor(canvas, camera, graph) {
    this.canvas = canvas;
    this.camera = camera;
    this.graph = graph;
    this.context = canvas.getContext("2d");
    this.labels = new Labels(this.context, camera);
    // Where each file was last drawn, by id. A size is a radius.
    this.spots = graph.files.map(() => ({ x: 0.5, y: 0.5, depth: -0.5, size: 0.5 }));
    const most = Math.log(2 + graph.ranked[0].degree);
    this.prominence = graph.files.map((file) => 0.19 + 0.27 * (Math.log(1 + file.degree) / most) ** 2);
    this.readTheme();
  }

  /** A canvas knows no CSS variables, so the browser is asked what each comes to. */
  readTheme() {
    const resolve = (tone) => {
      this.canvas.style.color = tone;
      return getComputedStyle(this.canvas).color;
    };
    const names = ["ink", "soft", "line", "surface", "raised", "ball-light", "ball-shade"];
    this.colours = Object.fromEntries(names.map((name) => [name, resolve(`var(--${name})`)]));
    this.colours.font = getComputedStyle(this.canvas).fontFamily;
    this.tones = new Map([...this.graph.groups, ...RELATIONS].map((owner) => [owner, resolve(owner.tone)]));
  }

  /** `isLit(file)` picks the files at full strength. An arc is `{from, to, owner}`, in its owner's tone. */
  paint({ isLit, arcs, pointed, isNarrowed }) {
    const { context, camera } = this;
    const project = camera.projection();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.globalAlpha = 1;
    context.clearRect(0, 0, camera.width, camera.height);
    this.#ball();
    for (const group of this.graph.groups) this.#points(group, project, isLit);
    this.#arcs(arcs, project, pointed ? 0.6 : 0.3);
    this.labels.begin(this.colours);
    this.#groupNames(project);
    this.#fileNames(isLit, isNarrowed);
    if (pointed) this.#ring(this.spots[pointed.id]);
  }

  #ball() {
    const { context, colours } = this;
    const { radius, width, height } = this.camera;
    const [x, y] = [width / 2, height / 2];
    const light = context.createRadialGradient(x - radius * 0.3, y - radius * 0.35, radius * 0.2, x, y, radius * 1.05);
    light.addColorStop(0, colours["ball-light"]);
    light.addColorStop(1, colours["ball-shade"]);
    disc(context, x, y, radius * 1.012, light);
    context.strokeStyle = colours.line;
    context.lineWidth = 1;
    context.stroke();
  }

  #points(group, project, isLit) {
    const { context, camera } = this;
    const showsFarSide = this.spots.length <= FAR_SIDE_UP_TO;
    const spacing = group.spacing * camera.radius;
    const room = Math.min(spacing, 8 + Math.sqrt(spacing) * 1.6);
    context.fillStyle = this.tones.get(group);
    for (const file of group.files) {
      const spot = project(file.point, this.spots[file.id]);
      const { x, y, depth } = spot;
      if ((depth < 0 && !showsFarSide) || !camera.shows(spot)) continue;
      const size = (spot.size = room * this.prominence[file.id] * (0.55 + 0.45 * Math.max(depth, 0)));
      context.globalAlpha = (depth < 0 ? 0.1 : Math.min(0.22 + depth * 1.1, 1)) * (isLit(file) ? 1 : 0.2);
      if (size < SQUARE_BELOW) {
        context.fillRect(x - size * 0.9, y - size * 0.9, size * 1.8, size * 1.8);
      } else {
        context.beginPath();
        context.arc(x, y, size, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** Each rises from the surface along the great circle, and is hidden where it passes behind the ball. */
  #arcs(arcs, project, strength) {
    const { context } = this;
    const spot = {};
    context.lineWidth = 1;
    for (const { from, to, owner } of arcs) {
      const depths = [from, to].map((file) => this.spots[file.id].depth);
      if (Math.max(...depths) < 0) continue;
      const rise = angleBetween(from.point, to.point) * 0.05;
      context.globalAlpha = strength * clamp(0.6 + Math.min(...depths), 0.25, 1);
      context.strokeStyle = this.tones.get(owner);
      context.beginPath();
      for (let step = 0, isDrawing = false; step <= ARC_STEPS; step++) {
        const along = step / ARC_STEPS;
        const height = 1 + rise * Math.sin(along * Math.PI);
        project(blend(from.point, 1 - along, to.point, along).map((part) => part * height), spot);
        if (isDrawing) context.lineTo(spot.x, spot.y);
        else context.moveTo(spot.x, spot.y);
        isDrawing = spot.depth > 0;
      }
      context.stroke();
    }
  }

  #groupNames(project) {
    for (const group of this.graph.groups) {
      const spot = project(group.centre, {});
      if (spot.depth < 0.25) continue;
      // A small group would vanish under its own name.
      if (group.files.length < 60) spot.y -= Math.sqrt(group.files.length / Math.PI) * group.spacing * this.camera.radius * 0.6 + 14;
      this.context.globalAlpha = Math.min((spot.depth - 0.2) * 6, 1);
      this.labels.group(group.label, spot, this.tones.get(group));
    }
  }

  #fileNames(isLit, isNarrowed) {
    const { camera } = this;
    const least = isNarrowed ? 0 : NAMED_FROM_SPACING / camera.radius;
    let [placed, tried] = [0, 0];
    this.context.globalAlpha = 1;
    for (const file of this.graph.ranked) {
      const spot = this.spots[file.id];
      if (spot.depth < 0.45 || file.group.spacing < least || !camera.shows(spot) || !isLit(file)) continue;
      if (this.labels.file(file.name, spot)) placed++;
      if (placed === MOST_NAMES || ++tried === MOST_NAMES * 3) return;
    }
  }

  #ring({ x, y, size }) {
    const { context } = this;
    context.globalAlpha = 1;
    context.strokeStyle = this.colours.ink;
    context.lineWidth = 1.5;
    context.beginPath();
    context.arc(x, y, size + 3.5, 0, 2 * Math.PI);
    context.stroke();
  }
}
