// Draws a position. A scene is { source, position, before, played, side, showsValues, isLive },
// with `mayTake`, which says if some steps are the person's to take, and `follow`, which takes them.

import { changedBy, drawBoard } from "./board.js";
import { byId, html } from "./dom.js";
import * as words from "./words.js";

const { counted, mark, nameOf, result, spelling } = words;
const PLAYED_SHOWN = 12;
const NEWS_SHOWN = 2;
const ROWS_IN_SIGHT = 9;

export function showGame(game) {
  const { title, positions, symmetric, sides, plays } = game;
  document.title = `${title} · zermelo`;
  byId("title").textContent = title;
  const size = counted(positions, "position", "positions");
  byId("size").textContent = `Solved: ${size}${symmetric ? ", up to symmetry" : ""}`;
  ["first", "second"].forEach((turn, i) => {
    if (sides?.[i].colour) document.body.style.setProperty(`--${turn}`, sides[i].colour);
    if (sides) byId(`${turn}-name`).textContent = ` (${sides[i].name})`;
  });
  byId("choices").hidden = Boolean(plays);
  if (plays)
    byId("play-heading").textContent = `The computer plays ${sides ? nameOf(game, plays) : plays}`;
}

export function showError(id, message) {
  byId(id).textContent = message ?? "";
  byId(id).hidden = !message;
  if (message) byId(id).scrollIntoView({ block: "nearest" });
}

export const showText = (text) => (byId("text").value = text);

// On a phone, the list of moves is below the board.
export function revealStage() {
  if (byId("status").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
}

// `nearby` is the graph's picture, for a game that is a graph.
function showPicture(
  { source: { game }, position, before, played, showsValues, mayTake, follow },
  nearby,
) {
  const { board, drawing, text, turn, moves } = position;
  const onMove = (label) => follow([{ turn, move: moves.find((move) => move.label === label) }]);
  const marked = showsValues && turn !== "chance" ? moves : [];
  const badges = new Map(marked.map((move) => [move.label, words.badge(game, position, move)]));
  const last = changedBy(before.board, board, played.at(-1)?.label);
  byId("board").hidden = !board;
  drawBoard(byId("board"), board, mayTake([position]) && onMove, badges, last);
  byId("figure").hidden = Boolean(board);
  byId("figure").replaceChildren(nearby ?? lettering(drawing || text, Boolean(drawing)));
}

// As large as fits. A drawing keeps its lines, and a position's text may wrap.
function lettering(text, isDrawing) {
  const lines = text.split("\n");
  const longest = lines.reduce((most, line) => Math.max(most, line.length), 1);
  const scale = Math.max(1, Math.min(2.2, 48 / longest, 16 / lines.length));
  return html("pre", { class: isDrawing ? null : "plain", style: `--scale: ${scale}` }, text);
}

export function showScene(scene, nearby) {
  const { source, position, played, showsValues, isLive, mayTake } = scene;
  const hadFocus = document.activeElement.closest("#moves-part, #line, #figure");
  const isPersons = mayTake([position]);
  showStatus(scene);
  showPicture(scene, nearby);
  showMoves(scene);
  const step = isPersons || isLive || !position.turn ? "Best move" : "Play on";
  byId("step").textContent = position.turn === "chance" ? "Roll" : step;
  byId("step").disabled = !position.turn || (isLive && !isPersons);
  byId("played-part").hidden = !played.length;
  byId("played").replaceChildren(
    ...(played.length > PLAYED_SHOWN ? [html("li", {}, "…")] : []),
    ...played
      .slice(-PLAYED_SHOWN)
      .map(({ turn, name }) => html("li", playerOf(source.game, turn), name)),
  );
  byId("line-part").hidden = !showsValues || !position.turn || position.turn === "chance";
  byId("line").inert = true; // it is the last position's, until showLine
  byId("main").dataset.ready = "";
  if (hadFocus) byId("moves-heading").focus({ preventScroll: true }); // what had it is gone
}

const playerOf = (game, turn) => ({ "data-turn": turn, title: nameOf(game, turn) });

function showStatus({ source: { game }, position, played, side, showsValues, isLive }) {
  const { turn, roller } = position;
  const { score = 0, side: then } = played.at(-1) ?? {};
  const tells = showsValues || !turn;
  byId("turn").replaceChildren(
    html("span", { "data-turn": roller ?? turn }, words.mover(game, position)),
  );
  byId("verdict").textContent = tells
    ? words.verdict(game, position, side === then && side, score)
    : words.invitation(turn, side, isLive);
  byId("worth").textContent = tells ? words.worth(game, position, score) : "";
  const recent = played.slice(game.chance ? -NEWS_SHOWN : -1);
  byId("news").textContent = recent.map((step) => words.news(game, step)).join(" ");
}

function showMoves({ source: { game }, position, showsValues, mayTake, follow }) {
  const { turn } = position;
  const byChance = turn === "chance";
  // With the values hidden, the order must not give them away.
  const moves = showsValues ? position.moves : position.moves.toSorted((a, b) => a.place - b.place);
  const bare = !showsValues && !byChance;

  function row(move) {
    const value = game.scored ? [] : [" ", html("small", {}, `value ${move.to.value}`)];
    const facts = [
      html("span", { class: "result" }, ...(showsValues ? [result(game, move), ...value] : [])),
      html("span", { class: "mark" }, mark(game, position, move)),
    ];
    const click = () => follow([{ turn, move }]);
    const attributes = {
      class: bare ? null : move.grade,
      disabled: !mayTake([position]),
      title: move.explanation ?? move.to.text,
      click,
    };
    const name = html("span", { class: "name" }, spelling(move));
    return html("li", {}, html("button", attributes, name, ...(bare ? [] : facts)));
  }

  const heading = byChance
    ? "Outcomes, with their odds"
    : showsValues && turn
      ? "Moves, best first"
      : "Moves";
  byId("moves-heading").textContent = heading;
  byId("moves").replaceChildren(...moves.map(row));
  const widest = moves.reduce((most, move) => Math.max(most, spelling(move).length), 0);
  const form = widest > 12 ? "long" : widest > 3 || game.chance || game.rewards ? "wordy" : "";
  byId("moves").className = bare ? "bare" : form;
  byId("moves").style.setProperty("--name", `${Math.min(widest, 12) * 1.15 + 1}ch`);
  byId("moves").scrollTop = 0;
  const counts =
    showsValues && !game.chance && moves.some(({ to }) => to.distance && !to.announcement);
  const hasBadges =
    showsValues && !byChance && position.board?.moves.some((move) => move[1].length);
  const notes = [
    !turn && "None: the game is over.",
    moves.length > ROWS_IN_SIGHT && `${moves.length} in all.`,
    counts && "Distances count plies: single moves, by either player.",
    hasBadges && words.badgeKey(game),
    game.prover &&
      `This is a proof, so the ${game.prover} player has only its moves. Best play may do better.`,
  ];
  byId("moves-note").textContent = notes.filter(Boolean).join(" ");
}

export function showLine({ source, mayTake, follow }, { steps, note }) {
  const item = ({ turn, move }, ply) => {
    const way = steps.slice(0, ply + 1);
    const control = { disabled: !mayTake(way), click: () => follow(way) };
    return html(
      "li",
      {},
      html("button", { ...playerOf(source.game, turn), ...control }, spelling(move)),
    );
  };
  byId("line").replaceChildren(...steps.map(item));
  byId("line").inert = false;
  byId("line-note").textContent = note;
}
