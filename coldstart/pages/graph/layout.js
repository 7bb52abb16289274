// Where each file lies on the sphere. A group is a continent, and a subfolder is one patch of it.
// Nothing is random: the same repository always has the same map.

const FRONT = [0, 0, 1];
const LAND_SHARE = 0.84; // of the sphere; the rest is the water between continents
const MOST_AREA_PER_FILE = 0.03; // so that a small repository huddles on the side that shows
const MOST_AREA_PER_GROUP = 4; // short of a hemisphere: a larger coast could not be drawn as one outline
const SIZE_EXPONENT = 0.8; // below 1, small groups get more than their share, and room for a label
const SHORE = 0.03; // radians of water between two continents
const STRETCH = 1.18; // how far past the reach of a round continent one may spread where there is room
const COAST_POINTS = 72;
const SETTLING_ROUNDS = 160;

/** Gives each group a `centre`, `reach`, `coast` and `spacing`, and each file a `point`. */
function layOut({ groups, files }) {
  const weights = groups.map((group) => (group.files.length + 1) ** SIZE_EXPONENT);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const land = Math.min(4 * Math.PI * LAND_SHARE, (files.length + 6 * groups.length) * MOST_AREA_PER_FILE);
  const seed = spiralAround(FRONT);
  let taken = 0;
  groups.forEach((group, at) => {
    group.area = Math.min((land * weights[at]) / total, MOST_AREA_PER_GROUP);
    group.reach = Math.acos(1 - group.area / (2 * Math.PI));
    group.centre = at ? seed(at, (taken + group.area / 2) / LAND_SHARE / (at + 0.5)) : FRONT;
    taken += group.area;
  });
  for (let round = 0; round < SETTLING_ROUNDS; round++) pushApart(groups);
  for (const group of groups) {
    const isOurs = territoryOf(group, groups);
    group.coast = coastOf(group, isOurs);
    assignPatches(group.files, plotsOf(group, isOurs));
  }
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

/** Whether a point is of this group's land, which ends short of where another group's begins. */
function territoryOf(group, groups) {
  const rivals = groups.filter(
    (other) =>
      other !== group &&
      angleBetween(group.centre, other.centre) < (group.reach + other.reach) * STRETCH + SHORE,
  );
  return (point, margin) => {
    const own = angleBetween(point, group.centre);
    // The core is always the group's, however crowded the sphere, so there is always somewhere to put its files.
    if (own < group.reach * 0.4) return true;
    const isContested = (other) =>
      own - group.reach + SHORE + 2 * margin > angleBetween(point, other.centre) - other.reach;
    return own < group.reach * STRETCH - margin && !rivals.some(isContested);
  };
}

/** The outline of the land: found by bisection along rays from the centre, then rounded off. */
function coastOf(group, isOurs) {
  const around = compassAt(group.centre);
  const bearings = Array.from({ length: COAST_POINTS }, (_, at) => (2 * Math.PI * at) / COAST_POINTS);
  const distances = bearings.map((bearing) => {
    let [land, water] = [0, group.reach * STRETCH];
    while (water - land > 0.001) {
      const between = (land + water) / 2;
      if (isOurs(around(bearing, Math.cos(between)), 0)) land = between;
      else water = between;
    }
    return land;
  });
  const near = (at) => [-2, -1, 0, 1, 2].map((step) => distances.at((at + step) % COAST_POINTS));
  return bearings.map((bearing, at) =>
    around(bearing, Math.cos(near(at).reduce((sum, one) => sum + one) / 5)),
  );
}

/** Evenly spaced points on the land, one for each file. They close ranks until all fit. */
function plotsOf(group, isOurs) {
  const spiral = spiralAround(group.centre);
  const wanted = group.files.length;
  for (let area = Math.min(group.area / wanted, MOST_AREA_PER_FILE); ;) {
    const plots = [];
    group.spacing = Math.sqrt(area);
    for (let n = 0; plots.length < wanted && n * area < group.area * STRETCH ** 2; n++) {
      const point = spiral(n, area);
      if (isOurs(point, Math.min(group.spacing * 0.4, SHORE))) plots.push(point);
    }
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
