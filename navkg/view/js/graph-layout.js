// Places a few dozen labelled dots in a given room. Cytoscape's own force layout differs from run to run, ignores
// the shape of the room and lets labels collide; this one is seeded, and keeps the least tangled of several tries.

const TRIES = 10;
const ROUNDS = 25;
const AXES = ["x", "y"];

/** `sizes` are each dot's `{x, y}` with its label, and `pairs` the indexes that a line joins. Returns the centres. */
function placeDots(sizes, pairs, room) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const wanted = hopsBetween(sizes.length, pairs);
  const tries = Array.from({ length: TRIES }, () => {
    const dots = sizes.map((size) => ({ x: random(), y: random(), half: { x: size.x / 2, y: size.y / 2 } }));
    relax(dots, wanted, random);
    stretch(dots, room);
    separate(dots, room);
    return { dots, tangles: tangles(dots, pairs) };
  });
  return tries.reduce((best, other) => (other.tangles < best.tangles ? other : best)).dots;
}

/** `[a, b, lines between them]` for every two dots. Those with no path count as a little further than the furthest. */
function hopsBetween(count, pairs) {
  const indexes = [...Array(count).keys()];
  const hops = indexes.map(() => Array(count).fill(Infinity));
  for (const [a, b] of pairs) hops[a][b] = hops[b][a] = 1;
  for (const via of indexes)
    for (const a of indexes) for (const b of indexes) hops[a][b] = Math.min(hops[a][b], hops[a][via] + hops[via][b]);
  const apart = Math.max(1, ...hops.flat().filter(Number.isFinite)) + 1;
  return indexes.flatMap((a) => indexes.slice(0, a).map((b) => [a, b, Math.min(apart, hops[a][b])]));
}

/** Stress minimisation by stochastic gradient descent: each pair in turn moves towards its distance in hops. */
function relax(dots, wanted, random) {
  for (let round = 0; round < ROUNDS; round++) {
    const step = 30 * 0.003 ** (round / ROUNDS);
    for (let done = 0; done < wanted.length; done++) {
      const [from, to, hops] = wanted[Math.floor(random() * wanted.length)];
      const [a, b] = [dots[from], dots[to]];
      const [x, y] = [a.x - b.x, a.y - b.y];
      const length = Math.sqrt(x * x + y * y) || 1;
      const pull = (Math.min(1, step / hops ** 2) * (length - hops)) / (2 * length);
      a.x -= pull * x;
      a.y -= pull * y;
      b.x += pull * x;
      b.y += pull * y;
    }
  }
}

/** Half by place and half by rank, so that one outlier doesn't squeeze the rest together. */
function stretch(dots, room) {
  for (const axis of AXES) {
    const inOrder = dots.toSorted((a, b) => a[axis] - b[axis]);
    const [low, high] = [inOrder[0][axis], inOrder.at(-1)[axis]];
    const extent = Math.min(room[axis], (axis === "x" ? 130 : 80) * dots.length);
    inOrder.forEach((dot, rank) => {
      const share = ((dot[axis] - low) / (high - low || 1) + rank / (dots.length - 1 || 1)) / 2;
      dot[axis] = dot.half[axis] + share * (extent - 2 * dot.half[axis]);
    });
  }
}

/** Pushes overlapping dots apart. If they can't fit, the last rounds let them leave the room, and the picture shrinks. */
function separate(dots, room) {
  for (let round = 0, moved = true; moved && round < 200; round++) {
    moved = false;
    for (let at = 0; at < dots.length; at++)
      for (let other = 0; other < at; other++) moved = pushApart(dots[at], dots[other]) || moved;
    for (const dot of round < 100 ? dots : []) {
      for (const axis of AXES) dot[axis] = Math.max(dot.half[axis], Math.min(room[axis] - dot.half[axis], dot[axis]));
    }
  }
}

function pushApart(a, b) {
  const x = a.half.x + b.half.x - Math.abs(a.x - b.x);
  const y = a.half.y + b.half.y - Math.abs(a.y - b.y);
  if (x <= 0 || y <= 0) return false;
  const axis = x < y ? "x" : "y";
  const push = (Math.sign(a[axis] - b[axis]) || 1) * (Math.min(x, y) / 2 + 0.5);
  a[axis] += push;
  b[axis] -= push;
  return true;
}

/** Lines that cross, and, twice as bad, lines that run through a dot that isn't theirs. */
function tangles(dots, pairs) {
  const side = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const cross = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  const crossHairs = ({ x, y, half }) => [
    [
      { x: x - half.x / 2, y },
      { x: x + half.x / 2, y },
    ],
    [
      { x, y: y - half.y / 2 },
      { x, y: y + half.y },
    ],
  ];
  const lines = pairs.map((pair) => pair.map((at) => dots[at]));
  const marks = dots.map(crossHairs);
  let count = 0;
  for (const [at, line] of lines.entries()) {
    count += lines.slice(0, at).filter((other) => cross(line, other)).length;
    count +=
      2 * dots.filter((dot, which) => !line.includes(dot) && marks[which].some((mark) => cross(line, mark))).length;
  }
  return count;
}
