// How the sphere is turned and zoomed, and where that puts a point on the canvas.

const MOST_ZOOM = 24;
const SPHERE_SHARE = 0.455; // the radius, of the canvas's shorter side
const GLIDE_MS = 110; // the time in which a move covers about two thirds of what is left

class Camera {
  width = 0;
  height = 0;
  now = { yaw: 0, pitch: 0, zoom: 1 };
  goal = { ...this.now };

  get radius() {
    return Math.min(this.width, this.height) * SPHERE_SHARE * this.now.zoom;
  }

  /** Turns the surface by so many pixels. */
  turn(right, down) {
    this.goal.yaw -= right / this.radius;
    this.goal.pitch = clamp(this.goal.pitch + down / this.radius, -Math.PI / 2, Math.PI / 2);
  }

  /** Zooms, keeping about still what is at this offset from the middle. */
  zoomBy(factor, right = 0, down = 0) {
    const before = this.goal.zoom;
    this.goal.zoom = clamp(before * factor, 0.7, MOST_ZOOM);
    const shift = (1 / this.goal.zoom - 1 / before) * this.now.zoom;
    if (Math.hypot(right, down) < this.radius) this.turn(right * shift, down * shift);
  }

  face([x, y, z], zoom) {
    const yaw = Math.atan2(x, z);
    const laps = Math.round((this.now.yaw - yaw) / (2 * Math.PI));
    this.goal = { yaw: yaw + laps * 2 * Math.PI, pitch: Math.asin(y), zoom };
  }

  /** Moves towards the goal, and says whether there is still a way to go. */
  advance(elapsedMs) {
    const share = 1 - Math.exp(-elapsedMs / GLIDE_MS);
    let left = 0;
    for (const key of ["yaw", "pitch", "zoom"]) {
      this.now[key] += (this.goal[key] - this.now[key]) * share;
      left += Math.abs(this.goal[key] - this.now[key]);
    }
    return left * this.radius > 0.3;
  }

  /** A function that sets `x`, `y` and `depth` (1 nearest, below 0 on the far side) on its second argument. */
  projection() {
    const { radius, width, height, now } = this;
    const [sinYaw, cosYaw] = [Math.sin(now.yaw), Math.cos(now.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(now.pitch), Math.cos(now.pitch)];
    return (point, spot) => {
      const forward = point[0] * sinYaw + point[2] * cosYaw;
      spot.x = width / 2 + (point[0] * cosYaw - point[2] * sinYaw) * radius;
      spot.y = height / 2 - (point[1] * cosPitch - forward * sinPitch) * radius;
      spot.depth = point[1] * sinPitch + forward * cosPitch;
      return spot;
    };
  }

  shows({ x, y }) {
    return x > -10 && y > -10 && x < this.width + 10 && y < this.height + 10;
  }
}
