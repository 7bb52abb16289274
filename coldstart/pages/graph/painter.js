// Draws one frame of the sphere: the ball, the points, the arcs between them and their names.

const SQUARE_BELOW = 1.3; // pixels of radius under which a square passes for a disc, at a fraction of the cost
const FAR_SIDE_UP_TO = 400; // files; with more, the far side showing through is only noise
const NAMES_PER_PIXEL = 0.9; // of spacing between points, beyond the first few: the wider apart, the more are named
const MOST_NAMES = 70;
const ARC_STEPS = 24;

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
    this.prominence = graph.files.map((file) => 0.17 + 0.36 * (Math.log(1 + file.degree) / most) ** 2.5);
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
    this.tones = new Map(this.graph.groups.map((group) => [group, resolve(group.tone)]));
  }

  /** `isLit(file)` picks the files at full strength. An arc is `{from, to, group}`, in that group's tone. */
  paint({ isLit, arcs, pointed, chosen, isNarrowed }) {
    const { context, camera } = this;
    const project = camera.projection();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.globalAlpha = 1;
    context.clearRect(0, 0, camera.width, camera.height);
    this.#ball();
    for (const group of this.graph.groups) this.#land(group, project, !chosen || chosen === group);
    for (const group of this.graph.groups) this.#points(group, project, isLit);
    this.#arcs(arcs, project, Boolean(pointed));
    context.globalAlpha = 1;
    this.labels.begin(this.colours);
    this.#groupNames(project, chosen);
    this.#fileNames((file) => isLit(file) && file !== pointed, isNarrowed);
    if (pointed) this.#ring(this.spots[pointed.id]);
  }

  #ball() {
    const { context, colours } = this;
    const { radius, width, height } = this.camera;
    const [x, y] = [width / 2, height / 2];
    const light = context.createRadialGradient(
      x - radius * 0.3,
      y - radius * 0.35,
      radius * 0.2,
      x,
      y,
      radius * 1.05,
    );
    light.addColorStop(0, colours["ball-light"]);
    light.addColorStop(1, colours["ball-shade"]);
    context.beginPath();
    context.arc(x, y, radius * 1.012, 0, 2 * Math.PI);
    context.fillStyle = light;
    context.fill();
    context.strokeStyle = colours.line;
    context.lineWidth = 1;
    context.stroke();
  }

  /** Where the coast goes round the back, the outline follows the edge of the ball. */
  #land(group, project, isLit) {
    const { context } = this;
    const { radius, width, height } = this.camera;
    const [x, y] = [width / 2, height / 2];
    const coast = group.coast.map((point) => project(point, {}));
    if (coast.every((spot) => spot.depth < 0)) return;
    const bearings = coast.map((spot) => Math.atan2(spot.y - y, spot.x - x));
    let swept = 0;
    context.beginPath();
    coast.forEach((spot, at) => {
      const from = bearings.at(at - 1);
      const step = ((bearings[at] - from + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
      swept += step;
      if (spot.depth < 0) context.arc(x, y, radius, from, from + step, step < 0);
      else context.lineTo(spot.x, spot.y);
    });
    // A coast around the farthest point outlines the water, not the land.
    if (Math.abs(swept) > Math.PI && project(group.centre, {}).depth < 0) {
      context.moveTo(x + radius, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    context.globalAlpha = isLit ? 0.1 : 0.035;
    context.fillStyle = this.tones.get(group);
    context.fill("evenodd");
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

  /** Each rises from the surface along the great circle, and is hidden behind the ball. Unless the set is to be
   * shown whole, one fades as an end nears the edge. */
  #arcs(arcs, project, isWhole) {
    const { context } = this;
    const spot = {};
    context.lineWidth = 1;
    for (const { from, to, group } of arcs) {
      const depths = [from, to].map((file) => this.spots[file.id].depth);
      if (Math.max(...depths) < 0 || (!isWhole && Math.min(...depths) < 0)) continue;
      const rise = Math.min(angleBetween(from.point, to.point), 1) * 0.07;
      context.globalAlpha = isWhole ? 0.5 : Math.min(...depths, 0.5) * 0.6;
      context.strokeStyle = this.tones.get(group);
      context.beginPath();
      for (let step = 0, isDrawing = false; step <= ARC_STEPS; step++) {
        const along = step / ARC_STEPS;
        const height = 1 + rise * Math.sin(along * Math.PI);
        project(
          blend(from.point, 1 - along, to.point, along).map((part) => part * height),
          spot,
        );
        if (isDrawing) context.lineTo(spot.x, spot.y);
        else context.moveTo(spot.x, spot.y);
        isDrawing = spot.depth > 0.15;
      }
      context.stroke();
    }
  }

  #groupNames(project, chosen) {
    for (const group of this.graph.groups) {
      const spot = project(group.centre, {});
      if (spot.depth < 0.33 || group === chosen) continue;
      // A small group would vanish under its own name.
      if (group.files.length < 12)
        spot.y = Math.min(...group.files.map((file) => this.spots[file.id].y)) - 22;
      this.labels.group(group, spot, this.tones.get(group));
    }
  }

  #fileNames(isWanted, isNarrowed) {
    const { camera } = this;
    const spacing = this.graph.groups[0].spacing * camera.radius;
    const most = isNarrowed
      ? 16
      : Math.min(Math.floor(Math.max(spacing - 16, 0) * NAMES_PER_PIXEL), MOST_NAMES);
    let [placed, tried] = [0, 0];
    for (const file of this.graph.ranked) {
      const spot = this.spots[file.id];
      if (spot.depth < 0.45 || !camera.shows(spot) || !isWanted(file)) continue;
      if (placed >= most || ++tried > most * 3) return;
      if (this.labels.file(file.name, spot)) placed++;
    }
  }

  #ring({ x, y, size }) {
    const { context } = this;
    context.strokeStyle = this.colours.ink;
    context.lineWidth = 1.5;
    context.beginPath();
    context.arc(x, y, size + 3.5, 0, 2 * Math.PI);
    context.stroke();
  }
}
