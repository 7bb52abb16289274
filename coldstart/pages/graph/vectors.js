// Directions from the sphere's centre, as [x, y, z]: y is up and z faces the viewer at the start.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const dotProduct = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const angleBetween = (a, b) => Math.acos(clamp(dotProduct(a, b), -1, 1));

function normalized([x, y, z]) {
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  return [x / length, y / length, z / length];
}

/** The direction of `a * ofA + b * ofB`. */
const blend = (a, ofA, b, ofB) =>
  normalized([a[0] * ofA + b[0] * ofB, a[1] * ofA + b[1] * ofB, a[2] * ofA + b[2] * ofB]);

/** The point at a bearing from a centre, given the cosine of its angle from there. */
function compassAt(centre) {
  const east = normalized(cross(Math.abs(centre[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0], centre));
  const north = cross(centre, east);
  return (bearing, cosine) => {
    const sideways = blend(east, Math.cos(bearing), north, Math.sin(bearing));
    return blend(centre, cosine, sideways, Math.sqrt(1 - cosine * cosine));
  };
}

/** The nth point of a sunflower spiral around a centre, in which each point has `area` to itself. */
function spiralAround(centre) {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const around = compassAt(centre);
  return (n, area) => around(n * goldenAngle, Math.max(1 - ((n + 0.5) * area) / (2 * Math.PI), -1));
}
