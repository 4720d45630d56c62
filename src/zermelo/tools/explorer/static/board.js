// Paints a board record (see model/boards/spots.py) as SVG, and turns clicks and keys into moves.

import * as dom from "./dom.js";
import { leavesArrowsToPage } from "./keyboard.js";

const SIDE = 100; // of one spot's square, in the picture's own units
const MARGIN = 36; // for the names of rows and columns
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CHESSMEN = "♔♕♖♗♘♙♚♛♜♝♞♟";
const KINDS = ["king", "queen", "rook", "bishop", "knight", "pawn"];

// Where the keyboard was on each container's board, so that it stays there from move to move.
const cursors = new WeakMap();

/**
 * Replace the container's contents. Without `onMove`, the board is only to be looked at. `badges`
 * has { kind, text, words } for each label, best first. `last` has the numbers of spots to tint.
 */
export function drawBoard(container, board, onMove, badges, last) {
  const hadFocus = container.contains(document.activeElement);
  if (!board) return container.replaceChildren();
  const spots = spotsOf(board);
  const picture = paint(board, spots);
  const [prompt, buttons] = [html("p", "board-prompt"), html("div", "board-buttons")];
  prompt.setAttribute("aria-live", "polite");
  const whole = html("div", "board-whole");
  whole.append(picture);
  if (board.caption) whole.append(html("p", "board-caption", board.caption));
  whole.append(buttons, prompt);
  container.replaceChildren(whole);

  for (const spot of spots) spot.element.classList.toggle("is-last", last.includes(spot.number));
  const moves = (onMove ? board.moves : []).map(([label, path, spelling = label]) => ({
    label,
    spelling,
    path: path.map((number) => spots.find((spot) => spot.number === number).target),
  }));
  let chosen = []; // the targets clicked so far
  const following = (path) => moves.filter((move) => path.every((t, i) => move.path[i] === t));

  function choose(target) {
    // A click that does not go on with the move begins another, or else lets go.
    const starts = chosen.includes(target) ? [] : [[target]];
    chosen = [[...chosen, target], ...starts].find((path) => following(path).length) ?? [];
    const [move, rival] = following(chosen);
    const isMade = chosen.length && !rival && move.path.length === chosen.length;
    if (isMade) chosen = [];
    refresh();
    if (isMade) onMove(move.label);
  }

  function refresh() {
    const open = following(chosen);
    const next = new Set(open.map((move) => move.path[chosen.length]));
    const best = new Map(); // by target: the badge of the best move that goes on there
    for (const [label, badge] of [...badges].reverse()) {
      best.set(open.find((move) => move.label === label)?.path[chosen.length], badge);
    }
    for (const spot of spots) {
      const { element, target, description } = spot;
      const badge = best.get(target);
      element.querySelector(".board-badge")?.remove();
      if (badge && spot === bearer(spots, target)) element.append(paintBadge(badge, spot));
      element.classList.toggle("is-next", next.has(target));
      element.classList.toggle("is-chosen", chosen.includes(target));
      const facts = [description, next.has(target) && "playable", badge?.words];
      element.setAttribute("aria-label", facts.filter(Boolean).join(", "));
      element.setAttribute("aria-pressed", chosen.includes(target));
    }
    picture.classList.toggle("is-midway", chosen.length > 0);
    const complete = open.filter((move) => move.path.length === chosen.length);
    buttons.replaceChildren(...complete.map(button));
    const task = complete.length ? "Choose the move." : "Now choose a marked spot.";
    prompt.textContent = chosen.length ? task : "";
  }

  function button({ label, spelling }) {
    const element = html("button", "board-button", spelling);
    element.type = "button";
    element.addEventListener("click", () => onMove(label));
    return element;
  }

  function putCursor(spot) {
    for (const other of spots) other.element.tabIndex = other === spot ? 0 : -1;
    cursors.set(container, spot.number);
  }

  function press(event, spot) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const arrow = Object.hasOwn(ARROWS, event.key) && !leavesArrowsToPage() && ARROWS[event.key];
    if (arrow) neighbour(spots, spot, arrow).element.focus();
    else if (event.key === "Enter" || event.key === " ") choose(spot.target);
    else if (event.key === "Escape" && chosen.length) choose(null);
    else return;
    event.preventDefault();
    event.stopPropagation(); // the page has its own use for these keys
  }

  for (const spot of spots) {
    spot.element.addEventListener("click", () => choose(spot.target));
    spot.element.addEventListener("keydown", (event) => press(event, spot));
    spot.element.addEventListener("focus", () => putCursor(spot));
    for (const type of ["pointerenter", "pointerleave"]) {
      spot.element.addEventListener(type, () => {
        for (const { element, target } of spots) {
          element.classList.toggle("is-hovered", type === "pointerenter" && target === spot.target);
        }
      });
    }
  }
  refresh();
  const cursor =
    spots.find((spot) => spot.number === cursors.get(container)) ??
    spots.find((spot) => spot.element.classList.contains("is-next")) ??
    spots[0];
  if (cursor) putCursor(cursor);
  if (hadFocus) cursor?.element.focus({ preventScroll: true });
}

/** The numbers of the spots that a move changed: those of its clicks, if any of them did. */
export function changedBy(before, after, label) {
  const [old, now] = [before, after].map((board) => [...(board?.marks ?? [])]);
  if (!old.length || old.length !== now.length) return [];
  const spots = spotsOf(before);
  const path = before.moves.find((move) => move[0] === label)?.[1] ?? [];
  const targets = spots.filter(({ number }) => path.includes(number)).map(({ target }) => target);
  const changed = spots.filter(({ number }) => old[number] !== now[number]);
  const clicked = changed.filter(({ target }) => targets.includes(target));
  const isWhole = clicked.length > 1 || clicked.some(({ piece }) => piece.isEmpty);
  return (isWhole ? clicked : changed).map(({ number }) => number);
}

/** Of the spots that are clicked as one, the lowest empty one. */
function bearer(spots, target) {
  const alike = spots.filter((spot) => spot.target === target);
  return alike.findLast((spot) => spot.piece.isEmpty) ?? alike[0];
}

/** It fills an empty spot, and sits at the foot of a piece. */
function paintBadge({ kind, text: words }, { piece }) {
  const [height, y] = piece.isEmpty ? [46, 0] : [36, 30];
  const size = Math.min(height * 0.68, 108 / [...words].length);
  const width = Math.min(96, Math.max(height, size * 0.84 * [...words].length + 14));
  const label = text("", words, 0, y);
  label.setAttribute("font-size", size);
  const badge = svg("g", `board-badge is-${kind}`);
  badge.append(svg("rect", "", { x: -width / 2, y: y - height / 2, width, height, rx: 12 }), label);
  return badge;
}

/** Spots that share a name have the same `target`. */
function spotsOf({ layout: { width, names, pieces = {}, stones = {} }, marks }) {
  const all = [...marks];
  return all.flatMap((mark, number) => {
    if (mark === " ") return [];
    const [x, y] = [number % width, Math.floor(number / width)];
    const name = names?.[number] ?? (x < 26 ? file(x) + (all.length / width - y) : "");
    const piece = pieceOf(Object.hasOwn(pieces, mark) ? pieces[mark] : mark, stones);
    const description = [name, piece.words].filter(Boolean).join(": ");
    return [{ number, x, y, name, piece, description, target: name || number }];
  });
}

/** `stones` has the fill, the edge and the lettering of each colour on the board. */
function pieceOf(look, stones) {
  if (look === "." || !look) return { words: "empty", isEmpty: true };
  const [colour, ...words] = look.split(" ");
  if (Object.hasOwn(stones, colour)) {
    return { words: look, stone: stones[colour], text: words.join(" ") };
  }
  if (look === "X") return { words: look, kind: "cross" };
  if (look === "O") return { words: look, kind: "nought" };
  const man = look.length === 1 ? CHESSMEN.indexOf(look) : -1;
  if (man < 0) return { words: look, text: look };
  // Both sides are the solid figures, painted. U+FE0E keeps the pawn from being an emoji.
  const side = man < 6 ? "white" : "black";
  return { words: `${side} ${KINDS[man % 6]}`, side, text: `${CHESSMEN[6 + (man % 6)]}\uFE0E` };
}

/** The nearest spot that way, and by preference straight that way. */
function neighbour(spots, from, [dx, dy]) {
  const ahead = (spot) => (spot.x - from.x) * dx + (spot.y - from.y) * dy;
  const cost = (spot) =>
    ahead(spot) + 9 * Math.abs((spot.x - from.x) * dy + (spot.y - from.y) * dx);
  return spots.filter((spot) => ahead(spot) > 0).sort((a, b) => cost(a) - cost(b))[0] ?? from;
}

function paint({ layout, marks }, spots) {
  const { width, names, lines, shaded = [] } = layout;
  const height = [...marks].length / width;
  const style = lines ? "points" : (layout.style ?? "plain");
  const byColumn = names?.every((name, i) => name === names[i % width]) && height > 1;
  const files = Array.from({ length: width }, (_, x) => (names ? names[x] : x < 26 ? file(x) : ""));
  const [left, below] = [
    names ? 4 : MARGIN,
    names && !(byColumn && names.some(Boolean)) ? 4 : MARGIN,
  ];
  const [across, down] = [width * SIDE + 2 * left, height * SIDE + 4 + below];
  const picture = svg("svg", `board-picture board-${style}`, {
    viewBox: `${-left} -4 ${across} ${down}`,
    role: "group",
    "aria-label": "The board. The arrow keys move about it, and Enter chooses.",
  });
  picture.style.setProperty("--across", across / SIDE);
  picture.style.setProperty("--shape", across / down);
  const middle = (number) => [(number % width) + 0.5, Math.floor(number / width) + 0.5];

  picture.append(
    svg("rect", "board-ground", { width: width * SIDE, height: height * SIDE, rx: 8 }),
  );
  for (const line of lines ?? []) {
    const [x1, y1, x2, y2] = line.flatMap(middle).map((place) => place * SIDE);
    picture.append(svg("line", "board-line", { x1, y1, x2, y2 }));
  }
  for (const spot of spots) {
    const isDark = style === "chequered" && (spot.x + height - spot.y) % 2 === 1;
    spot.element = paintSpot(spot, isDark || shaded.includes(spot.number), names && !byColumn);
    picture.append(spot.element);
  }
  if (!names || byColumn) {
    const y = height * SIDE + MARGIN / 2;
    picture.append(...files.map((name, x) => text("board-axis", name, (x + 0.5) * SIDE, y)));
  }
  for (let y = 0; !names && y < height; y++) {
    picture.append(text("board-axis", height - y, -MARGIN / 2, (y + 0.5) * SIDE));
  }
  return picture;
}

function paintSpot({ x, y, name, piece }, isShaded, showsName) {
  const element = svg("g", "board-spot", {
    transform: `translate(${(x + 0.5) * SIDE} ${(y + 0.5) * SIDE})`,
    role: "button",
    "data-spot": name,
  });
  element.classList.toggle("is-shaded", isShaded);
  element.classList.toggle("is-empty", Boolean(piece.isEmpty));
  const square = (kind, side) =>
    svg("rect", kind, { x: -side / 2, y: -side / 2, width: side, height: side });
  element.append(square("board-square", SIDE), svg("circle", "board-point", { r: 9 }));
  element.append(square("board-last", SIDE), svg("circle", "board-hole", { r: 40 }));
  element.append(square("board-glow", SIDE));
  const [fill, stroke, lettering] = piece.stone ?? [];
  if (piece.stone) element.append(svg("circle", "board-stone", { r: 37, fill, stroke }));
  if (piece.kind === "nought") element.append(svg("circle", "board-nought", { r: 25 }));
  if (piece.kind === "cross") {
    element.append(svg("path", "board-cross", { d: "M-23-23 23 23M23-23-23 23" }));
  }
  if (piece.side) element.append(text(`board-man board-${piece.side}`, piece.text, 0, 0));
  else if (piece.text) {
    const mark = text("board-mark", piece.text, 0, 0);
    if (piece.stone) mark.style.fill = lettering;
    const room = piece.stone ? 88 : 128;
    mark.setAttribute("font-size", Math.min(piece.stone ? 42 : 50, room / [...piece.text].length));
    element.append(mark);
  }
  if (showsName) element.append(text("board-name", name, -47, -37));
  element.append(svg("circle", "board-hint", { r: piece.isEmpty ? 12 : 45 }));
  element.append(square("board-cursor", SIDE - 8));
  return element;
}

const file = (x) => String.fromCharCode(97 + x);

// Each element of the board has a class, its `kind`.
const html = (tag, kind, ...children) => dom.html(tag, { class: kind }, ...children);
const svg = (tag, kind, attributes) => dom.svg(tag, { class: kind, ...attributes });
const text = (kind, content, x, y) =>
  dom.svg("text", { class: kind, x, y, "aria-hidden": true }, content);
