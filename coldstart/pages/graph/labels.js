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
  group(label, { x, y }, colour) {
    const { context, colours } = this;
    const text = shortened(label);
    const width = this.#measure(text, `600 12px ${colours.font}`) + 30;
    const left = x - width / 2;
    const top = [y - 11, y - 30, y + 8].find((candidate) => this.#claim(left, candidate, width, 22));
    if (top === undefined) return;
    context.beginPath();
    context.roundRect(left, top, width, 22, 11);
    context.fillStyle = colours.raised;
    context.strokeStyle = colours.line;
    context.lineWidth = 1;
    context.fill();
    context.stroke();
    disc(context, left + 12, top + 11, 3.5, colour);
    context.fillStyle = colours.ink;
    context.fillText(text, left + 21, top + 11.5);
  }

  /** A name centred under its point. Says whether there was room. */
  file(name, { x, y, size }) {
    const { context, colours } = this;
    const text = shortened(name);
    const width = this.#measure(text, `11.5px ${colours.font}`);
    const [left, top] = [x - width / 2, y + size + 2];
    if (!this.#claim(left, top, width, 14)) return false;
    context.strokeStyle = colours.surface;
    context.lineWidth = 4;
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

  #claim(left, top, width, height) {
    const box = { left, top, right: left + width + LABEL_GAP, bottom: top + height + LABEL_GAP };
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

function disc(context, x, y, radius, colour) {
  context.fillStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}
