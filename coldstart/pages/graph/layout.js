// Where each file lies on the sphere. A group is a continent, and a subfolder is one patch of it.
// Nothing is random: the same repository always has the same map.

const FRONT = [0, 0, 1];
const LAND_SHARE = 0.84; // of the sphere; the rest is the water between continents
const MOST_AREA_PER_FILE = 0.04; // so that a small repository huddles on the side that shows
const SIZE_EXPONENT = 0.8; // below 1, small groups get more than their share, and room for a label
const SHORE = 0.045; // radians of water on each side of a border
const SETTLING_ROUNDS = 160;

/** Gives each group a `centre`, `reach` and `spacing`, and each file a `point`. */
function layOut({ groups, files }) {
  const weights = groups.map((group) => (group.files.length + 1) ** SIZE_EXPONENT);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const land = Math.min(4 * Math.PI * LAND_SHARE, (files.length + 4 * groups.length) * MOST_AREA_PER_FILE);
  const seed = spiralAround(FRONT);
  let taken = 0;
  groups.forEach((group, at) => {
    group.area = (land * weights[at]) / total;
    group.reach = Math.acos(1 - group.area / (2 * Math.PI));
    group.centre = at ? seed(at, (taken + group.area / 2) / LAND_SHARE / (at + 0.5)) : FRONT;
    taken += group.area;
  });
  for (let round = 0; round < SETTLING_ROUNDS; round++) pushApart(groups);
  for (const group of groups) assignPatches(group.files, plotsOf(group, groups));
}

function pushApart(groups) {
  for (const group of groups) {
    for (const other of groups) {
      const overlap = group.reach + other.reach + SHORE - angleBetween(group.centre, other.centre);
      if (other === group || overlap <= 0) continue;
      const yielded = other.area / (group.area + other.area);
      group.centre = blend(group.centre, 1, other.centre, -overlap * yielded * 0.4);
    }
  }
}

/** Evenly spaced points inside the group's borders, one for each file. They close ranks until all fit. */
function plotsOf(group, groups) {
  const limit = group.reach * 1.25;
  const rivals = groups.filter(
    (other) => other !== group && angleBetween(group.centre, other.centre) < limit + other.reach * 1.25 + 2 * SHORE,
  );
  const isOurs = (point) => {
    const own = angleBetween(point, group.centre);
    // The core is always ours, which is what makes the loop below end.
    if (own < group.reach * 0.4) return true;
    return rivals.every((other) => own - group.reach + 2 * SHORE < angleBetween(point, other.centre) - other.reach);
  };
  const spiral = spiralAround(group.centre);
  const wanted = group.files.length;
  const reachable = 2 * Math.PI * (1 - Math.cos(Math.min(limit, Math.PI)));
  for (let area = Math.min(group.area / wanted, MOST_AREA_PER_FILE); ; ) {
    const plots = [];
    for (let n = 0; plots.length < wanted && n * area < reachable; n++) {
      const point = spiral(n, area);
      if (isOurs(point)) plots.push(point);
    }
    group.spacing = Math.sqrt(area);
    if (plots.length === wanted) return plots;
    area *= clamp(plots.length / wanted, 0.5, 1) * 0.98;
  }
}

/** Halves the files, which are in path order, and the plots along their longest side, down to single ones. */
function assignPatches(files, plots) {
  if (files.length === 1) {
    files[0].point = plots[0];
    return;
  }
  const spreads = [0, 1, 2].map((axis) => spreadAlong(plots, axis));
  const axis = spreads.indexOf(Math.max(...spreads));
  plots.sort((one, other) => one[axis] - other[axis]);
  const half = files.length >> 1;
  assignPatches(files.slice(0, half), plots.slice(0, half));
  assignPatches(files.slice(half), plots.slice(half));
}

function spreadAlong(points, axis) {
  let [low, high] = [1, -1];
  for (const point of points) {
    low = Math.min(low, point[axis]);
    high = Math.max(high, point[axis]);
  }
  return high - low;
}
