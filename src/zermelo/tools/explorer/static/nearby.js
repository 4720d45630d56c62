// The part of a graph that lies just ahead of a position, in rows by the number of moves to it.

import { html, svg } from "./dom.js";
import { PLAYERS, spelling } from "./words.js";

const ROWS = 4;
const [WIDTH, HEIGHT] = [92, 42]; // of a node
const [ACROSS, DOWN] = [108, 100]; // from one node to the next
const MARGIN = 34; // room for the arcs that go round

const clip = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

const nodeName = ({ text }) => text.replace(/ \(second to move\)$/, "");

// Each node is { position, steps, x, y, edge }: `steps` lead to it, and `edge` is its row's last x.
async function gather(source, here, perRow) {
  const nodes = new Map([[here.address, { position: here, steps: [] }]]);
  const rows = [[...nodes.values()]];
  while (rows.length < ROWS) {
    const ahead = new Map();
    for (const { position, steps } of rows.at(-1)) {
      for (const move of position.moves) {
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
  rows.forEach((row, down) => {
    const edge = ((row.length - 1) / 2) * ACROSS;
    row.forEach((node, i) => Object.assign(node, { x: i * ACROSS - edge, y: down * DOWN, edge }));
  });
  return { nodes, rows };
}

// The four points of a cubic curve.
function curve(a, b) {
  const [w, h] = [WIDTH / 2, HEIGHT / 2];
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
      [b.x - lean, b.y - h],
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
  if (a.y - b.y === DOWN && side * b.x < b.edge) {
    // a neighbour is in the way: go between the rows
    const [from, to] = [
      [a.x + side * 30, a.y - h],
      [b.x + side * 38, b.y + h],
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

// Several moves between the same two nodes share an arc.
function drawArc(from, to, moves, showsValues) {
  const points = curve(from, to);
  const best = showsValues && moves.some((move) => move.grade === "best");
  const labelled = moves.filter((move) => move.odds || move.label !== nodeName(to.position));
  const names = labelled.map((move) => move.odds ?? spelling(move));
  const [x, y] = [0, 1].map((axis) =>
    [1, 3, 3, 1].reduce((sum, k, i) => sum + (k * points[i][axis]) / 8, 0),
  );
  return [
    svg("path", {
      class: best ? "arc best" : "arc",
      d: `M${points[0]} C${points.slice(1).join(" ")}`,
      "marker-end": `url(#${best ? "best-head" : "head"})`,
    }),
    svg("text", { class: "small label", x, y: y + 4 }, clip(names.join(", "), 10)),
  ];
}

function drawNode({ position, steps, x, y }, showsValues, follow) {
  const { text, turn, value } = position;
  const short = /^-?\d+\.\d{4,}$/.test(value) ? `≈${Number(Number(value).toPrecision(2))}` : value;
  const facts = [turn ?? "end", ...(showsValues || !turn ? [short] : [])].join(" · ");
  const name = `${text}: ${turn ? `${PLAYERS[turn]} to move` : "an end"}${showsValues ? `, value ${value}` : ""}`;
  const click = () => follow(steps);
  const keydown = (event) =>
    ["Enter", " "].includes(event.key) && (event.preventDefault(), click());
  const control = steps.length && follow ? { role: "button", tabindex: 0, click, keydown } : {};
  return svg(
    "g",
    {
      class: `node ${turn ?? "end"}${steps.length ? "" : " here"}`,
      transform: `translate(${x} ${y})`,
      ...control,
    },
    svg("title", {}, name),
    svg("rect", { x: -WIDTH / 2, y: -HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: turn ? 14 : 2 }),
    svg("text", { y: -2 }, clip(nodeName(position), 10)),
    svg("text", { class: "small", y: 14 }, clip(facts, 14)),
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
export async function drawNearby({ source, position, showsValues, follow }, room) {
  const { nodes, rows } = await gather(source, position, room < 450 ? 3 : 5);
  const [arcs, labels] = [[], []];
  for (const from of nodes.values()) {
    const shown = Map.groupBy(from.position.moves, (move) => nodes.get(move.to.address));
    const more = shown.get(undefined)?.length;
    if (more) {
      const place = { x: from.x, y: from.y + HEIGHT / 2 + 15 };
      labels.push(svg("text", { class: "small label", ...place }, `+${more} more`));
    }
    shown.delete(undefined);
    for (const [to, moves] of shown) {
      const [arc, label] = drawArc(from, to, moves, showsValues);
      arcs.push(arc);
      labels.push(label);
    }
  }
  const width = (Math.max(...rows.map((row) => row.length)) - 1) * ACROSS + WIDTH + 2 * MARGIN;
  const height = (rows.length - 1) * DOWN + HEIGHT + 2 * MARGIN;
  const viewBox = [-width / 2, -HEIGHT / 2 - MARGIN, width, height].join(" ");
  const picture = svg(
    "svg",
    {
      viewBox,
      role: "group",
      "aria-label": "The nearby graph",
      style: `max-width: ${width / 15}rem`,
    },
    svg("defs", {}, arrowhead("head"), arrowhead("best-head")),
    ...arcs,
    ...[...nodes.values()].map((node) => drawNode(node, showsValues, follow)),
    ...labels,
  );
  return html("div", { class: "nearby" }, picture);
}
