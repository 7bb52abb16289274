// Names on the canvas. The more important is placed first, and one that would touch another is left out.

const LONGEST_LABEL = 34;
const LABEL_GAP = 3;

class Labels {
  #widths = new Map();
  #taken = [];

  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  begin(colours) {
    this.colours = colours;
    this.#taken = [];
    this.context.textBaseline = "middle";
    this.context.lineJoin = "round";
  }

  /** A pill centred on the spot, or just above or below it. */
  group(group, { x, y }, colour) {
    const { context, colours } = this;
    const text = shortened(group.label);
    const width = this.#measure(text, `600 12px ${colours.font}`) + 18;
    const left = x - width / 2;
    const top = [y - 10, y - 28, y + 8].find((candidate) => this.#claim(left, candidate, width, 20, group));
    if (top === undefined) return;
    context.beginPath();
    context.roundRect(left, top, width, 20, 10);
    context.fillStyle = colours.raised;
    context.fill();
    context.strokeStyle = colour;
    context.lineWidth = 0.7;
    context.stroke();
    context.fillStyle = colours.ink;
    context.fillText(text, left + 9, top + 10.5);
  }

  /** The group whose pill lies at this place, if any. */
  groupAt(x, y) {
    return this.#taken.find((box) => x > box.left && x < box.right && y > box.top && y < box.bottom)?.group;
  }

  /** A name centred under its point. Says whether there was room. */
  file(name, { x, y, size }) {
    const { context, colours } = this;
    const text = shortened(name);
    const width = this.#measure(text, `11.5px ${colours.font}`);
    const [left, top] = [x - width / 2, y + size + 2];
    // The point is claimed with its name, so that no later name covers it.
    if (!this.#claim(left, y - size, width, 2 * size + 16)) return false;
    context.strokeStyle = colours.surface;
    context.lineWidth = 3;
    context.strokeText(text, left, top + 7);
    context.fillStyle = colours.soft;
    context.fillText(text, left, top + 7);
    return true;
  }

  #measure(text, font) {
    if (this.font !== font || !this.#taken.length) this.context.font = this.font = font;
    const key = font + text;
    if (!this.#widths.has(key)) this.#widths.set(key, this.context.measureText(text).width);
    return this.#widths.get(key);
  }

  #claim(left, top, width, height, group) {
    const box = { left, top, right: left + width + LABEL_GAP, bottom: top + height + LABEL_GAP, group };
    const fits = left > 0 && top > 0 && box.right < this.camera.width && box.bottom < this.camera.height;
    const touches = (other) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (!fits || this.#taken.some(touches)) return false;
    this.#taken.push(box);
    return true;
  }
}

function shortened(text) {
  const half = LONGEST_LABEL / 2;
  return text.length <= LONGEST_LABEL ? text : `${text.slice(0, half - 1)}…${text.slice(-half)}`;
}
