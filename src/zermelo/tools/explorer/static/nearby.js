// The part of a graph that lies just ahead of a position, in rows by the number of moves to it.

import { html, svg } from "./dom.js";
import { nameOf, spelling } from "./words.js";
import { widthOf, wrap } from "./wrap.js";

const ROWS = 4;
const [NAME, SMALL] = [14, 12]; // sizes of type
const [NARROWEST, WIDEST] = [92, 150]; // of a node, unless a number needs more
const [GAP, LEAST_DROP] = [16, 58]; // between nodes, across and down
const MARGIN = 34; // room for the arcs that go round
const ALONG = [0.5, 0.68, 0.34, 0.8, 0.22]; // where on its arc a label may stand

const lineHeight = (size) => size + 3;
const widest = (lines, size) => Math.max(0, ...lines.map((line) => widthOf(line, size)));

// The best move must not be the leftmost.
const inOrder = ({ moves }) => moves.toSorted((a, b) => a.place - b.place);

const nodeName = ({ text }) => text.replace(/ \(second to move\)$/, "");

// Each node is { position, steps }, where the steps lead to it.
async function gather(source, here, perRow) {
  const nodes = new Map([[here.address, { position: here, steps: [] }]]);
  const rows = [[...nodes.values()]];
  while (rows.length < ROWS) {
    const ahead = new Map();
    for (const { position, steps } of rows.at(-1)) {
      for (const move of inOrder(position)) {
        const { address } = move.to;
        if (nodes.has(address) || ahead.has(address)) continue;
        ahead.set(address, [...steps, { turn: position.turn, move }]);
      }
    }
    if (!ahead.size) break;
    const row = [];
    for (const [address, steps] of [...ahead].slice(0, perRow)) {
      row.push({ position: await source.position(address), steps });
      nodes.set(address, row.at(-1));
    }
    rows.push(row);
  }
  return { nodes, rows };
}

// Give each node its lines of text, its place, and `edge`, which is its row's last x.
function layOut(rows, showsValues, drops) {
  const nodes = rows.flat();
  for (const node of nodes) {
    const { turn, value } = node.position;
    const short = /^-?\d+\.\d{4,}$/.test(value)
      ? `≈${Number(Number(value).toPrecision(2))}`
      : value;
    const facts = [turn ?? "end", ...(showsValues || !turn ? [short] : [])].join(" · ");
    node.name = wrap(nodeName(node.position), NAME, WIDEST - 12);
    node.facts = wrap(facts, SMALL, WIDEST - 12);
  }
  const widths = nodes.map(
    ({ name, facts }) => Math.max(widest(name, NAME), widest(facts, SMALL)) + 12,
  );
  const width = Math.max(NARROWEST, drops.width, ...widths);
  let top = 0;
  rows.forEach((row, level) => {
    const tall = ({ name, facts }) =>
      name.length * lineHeight(NAME) + facts.length * lineHeight(SMALL);
    const [height, edge] = [
      Math.max(...row.map(tall)) + 10,
      ((row.length - 1) / 2) * (width + GAP),
    ];
    const shared = { y: top + height / 2, width, height, edge, level };
    row.forEach((node, i) => Object.assign(node, { x: i * (width + GAP) - edge, ...shared }));
    top += height + drops.below[level];
  });
}

// The four points of a cubic curve.
function curve(a, b) {
  const [w, h, k] = [a.width / 2, a.height / 2, b.height / 2];
  if (a === b) {
    const [x, y] = [a.x + w, a.y - h];
    return [
      [x - 22, y],
      [x - 18, y - 34],
      [x + 34, y],
      [x, y + 15],
    ];
  }
  const lean = Math.max(-26, Math.min(26, (b.x - a.x) / 6));
  if (b.y > a.y) {
    const [from, to] = [
      [a.x + lean, a.y + h],
      [b.x - lean, b.y - k],
    ];
    return [from, from, to, to];
  }
  if (b.y === a.y) {
    const side = b.x > a.x ? -1 : 1; // over the row one way, and under it the other
    const [edge, bend] = [a.y + side * h, a.y + side * (h + 26)];
    return [
      [a.x - side * 30, edge],
      [a.x - side * 36, bend],
      [b.x + side * 36, bend],
      [b.x + side * 30, edge],
    ];
  }
  const side = Math.sign(a.x - b.x) || Math.sign(a.x) || -1;
  if (a.level - b.level === 1 && side * b.x < b.edge) {
    // a neighbour is in the way: go between the rows
    const [from, to] = [
      [a.x + side * 30, a.y - h],
      [b.x + side * 38, b.y + k],
    ];
    return [from, [from[0] + side * 6, from[1] - 24], [to[0] + side * 24, to[1] + 16], to];
  }
  const [from, to] = [
    [a.x + side * (w - 8), a.y - h],
    [b.x + side * w, b.y + 6],
  ];
  const out = side * Math.max(side * from[0] + 16, side * to[0] + 30);
  return [from, [out, from[1] - 30], [out, to[1] + 8], to];
}

const pointOn = (points, t) =>
  [0, 1].map((axis) =>
    [1, 3, 3, 1].reduce((sum, k, i) => sum + k * t ** i * (1 - t) ** (3 - i) * points[i][axis], 0),
  );

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

function boxOf(lines, [x, y]) {
  return {
    lines,
    x,
    y,
    width: widest(lines, SMALL) + 4,
    height: lines.length * lineHeight(SMALL) + 2,
  };
}

// Lines of one size, around a point.
const textOf = (lines, size, kind, x, y) =>
  lines.map((line, i) => {
    const below = (i - (lines.length - 1) / 2) * lineHeight(size) + size * 0.35;
    return svg("text", { class: kind, x, y: y + below }, line);
  });

// Several moves between the same two nodes share an arc. A move named after its target needs no label.
function arcsOf(nodes) {
  return [...nodes.values()].flatMap((from) =>
    [...Map.groupBy(inOrder(from.position), (move) => nodes.get(move.to.address))].map(
      ([to, moves]) => {
        const named = (move) => move.label !== nodeName(move.to) && spelling(move);
        const name = (move) => [named(move), move.odds].filter(Boolean).join(": ");
        const label = to ? moves.map(name).filter(Boolean).join(", ") : `+${moves.length} more`;
        return { from, to, moves, label, lines: label ? wrap(label, SMALL, WIDEST - 4) : [] };
      },
    ),
  );
}

// A label goes where it covers nothing. If there is no such place, a number there refers to a key.
function placeLabels(arcs, taken) {
  const key = [];
  const placed = arcs.flatMap(({ from, to, label, lines }) => {
    if (!label) return [];
    const under = [from.x, from.y + from.height / 2 + 11];
    const spots = to ? ALONG.map((t) => pointOn(curve(from, to), t)) : [under];
    if (to?.level > from.level && widest(lines, SMALL) > to.width / 2) {
      // A wide label would leave no room for its neighbour's.
      spots.unshift([to.x, to.y - to.height / 2 - 16 - (lines.length * lineHeight(SMALL)) / 2]);
    }
    const free = (text) =>
      spots
        .map((spot) => boxOf(text, spot))
        .find((box) => !taken.some((other) => overlap(box, other)));
    let box = free(lines);
    if (!box) {
      key.push(to ? `${nodeName(from.position)} to ${nodeName(to.position)}: ${label}` : label);
      box = free([`[${key.length}]`]) ?? boxOf([`[${key.length}]`], spots[0]);
    }
    taken.push(box);
    return [box];
  });
  return { placed, key };
}

function drawArc({ from, to, moves }, showsValues) {
  const points = curve(from, to);
  const best = showsValues && moves.some((move) => move.grade === "best");
  return svg("path", {
    class: best ? "arc best" : "arc",
    d: `M${points[0]} C${points.slice(1).join(" ")}`,
    "marker-end": `url(#${best ? "best-head" : "head"})`,
  });
}

function drawNode(node, { source, showsValues, mayTake, follow }) {
  const { position, steps, x, y, width, height, name, facts } = node;
  const { text, turn, value } = position;
  const state = turn ? `${nameOf(source.game, turn)} to move` : "an end";
  const click = () => follow(steps);
  const keydown = (event) =>
    ["Enter", " "].includes(event.key) && (event.preventDefault(), click());
  const control =
    steps.length && mayTake(steps) ? { role: "button", tabindex: 0, click, keydown } : {};
  return svg(
    "g",
    {
      class: `node ${turn ?? "end"}${steps.length ? "" : " here"}`,
      transform: `translate(${x} ${y})`,
      ...control,
    },
    svg("title", {}, `${text}: ${state}${showsValues ? `, value ${value}` : ""}`),
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: turn ? 14 : 2 }),
    ...textOf(name, NAME, null, 0, (-facts.length * lineHeight(SMALL)) / 2),
    ...textOf(facts, SMALL, "small", 0, (name.length * lineHeight(NAME)) / 2),
  );
}

const arrowhead = (id) =>
  svg(
    "marker",
    {
      id,
      markerWidth: 11,
      markerHeight: 10,
      refX: 9,
      refY: 5,
      orient: "auto",
      markerUnits: "userSpaceOnUse",
    },
    svg("path", { d: "M0 0 11 5 0 10z" }),
  );

// For a scene, as in view.js. `room` is the width, in pixels.
export async function drawNearby(scene, room) {
  const { source, position, showsValues } = scene;
  const names = position.moves.flatMap((move) => [spelling(move), nodeName(move.to)]);
  const across = (widest(names, NAME) > NARROWEST ? WIDEST : NARROWEST) + GAP;
  const { nodes, rows } = await gather(
    source,
    position,
    Math.min(5, Math.max(2, Math.round(room / across))),
  );
  const arcs = arcsOf(nodes);
  const lineCounts = (row) =>
    arcs.filter(({ from }) => row.includes(from)).map(({ lines }) => lines.length);
  const below = rows.map(
    (row) => LEAST_DROP + lineHeight(SMALL) * (Math.max(1, ...lineCounts(row)) - 1),
  );
  layOut(rows, showsValues, {
    below,
    width: widest(
      arcs.flatMap(({ lines }) => lines),
      SMALL,
    ),
  });
  const boxes = rows.flat();
  const { placed, key } = placeLabels(arcs, boxes);
  const reach = Math.max(...boxes.map(({ x, width }) => Math.abs(x) + width / 2)) + MARGIN;
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height / 2)) + MARGIN;
  const picture = svg(
    "svg",
    {
      viewBox: [-reach, -MARGIN, 2 * reach, bottom + MARGIN].join(" "),
      role: "group",
      "aria-label": "The nearby graph",
      style: `max-width: ${reach / 7.5}rem; max-height: max(var(--room), ${bottom / 18}rem)`,
    },
    svg("defs", {}, arrowhead("head"), arrowhead("best-head")),
    ...arcs.filter(({ to }) => to).map((arc) => drawArc(arc, showsValues)),
    ...rows.flat().map((node) => drawNode(node, scene)),
    ...placed.flatMap(({ lines, x, y }) => textOf(lines, SMALL, "small label", x, y)),
  );
  const notes = key.map((text) => html("li", { class: "quiet" }, text));
  return html("div", { class: "nearby" }, picture, html("ol", {}, ...notes));
}
