// Draws a position. A scene is { source, position, played, side, showsValues, follow }, where
// `follow` takes the steps that a person chooses, and is null while the computer is to move.

import { drawBoard } from "./board.js";
import { byId, html } from "./dom.js";
import { PLAYERS, counted, invitation, mark, result, spelling, verdict, worth } from "./words.js";

const PLAYED_SHOWN = 12;
const ROWS_IN_SIGHT = 9;

export function showGame({ title, positions, symmetric }) {
  document.title = `${title} · zermelo`;
  byId("title").textContent = title;
  const size = counted(positions, "position", "positions");
  byId("size").textContent = `Solved: ${size}${symmetric ? ", up to symmetry" : ""}`;
}

export function showError(id, message) {
  byId(id).textContent = message ?? "";
  byId(id).hidden = !message;
}

// `nearby` is the graph's picture, for a game that is a graph.
function showPicture({ position, follow }, nearby) {
  const { board, drawing, text, turn, moves } = position;
  const onMove = (label) => follow([{ turn, move: moves.find((move) => move.label === label) }]);
  byId("board").hidden = !board;
  drawBoard(byId("board"), board, follow && onMove);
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
  const { position, played, showsValues, follow } = scene;
  const hadFocus = document.activeElement.closest("#moves-part, #line, #figure");
  showStatus(scene);
  showPicture(scene, nearby);
  showMoves(scene);
  byId("text").value = position.text;
  byId("step").textContent = position.turn === "chance" ? "Roll" : "Best move";
  byId("step").disabled = !follow || !position.turn;
  byId("played-part").hidden = !played.length;
  byId("played").replaceChildren(
    ...(played.length > PLAYED_SHOWN ? [html("li", {}, "…")] : []),
    ...played.slice(-PLAYED_SHOWN).map(({ turn, name }) => html("li", playerOf(turn), name)),
  );
  byId("line-part").hidden = !showsValues || !position.turn || position.turn === "chance";
  byId("line").inert = true; // it is the last position's, until showLine
  byId("main").dataset.ready = "";
  if (hadFocus) byId("moves-heading").focus({ preventScroll: true }); // what had it is gone
}

const playerOf = (turn) => ({ "data-turn": turn, title: PLAYERS[turn] });

function showStatus({ source: { game }, position, played, side, showsValues }) {
  const { turn } = position;
  const score = played.at(-1)?.score ?? 0;
  const mover = !turn
    ? "Game over"
    : turn === "chance"
      ? "Chance moves"
      : `${PLAYERS[turn]} to move`;
  const tells = showsValues || !turn;
  byId("turn").replaceChildren(html("span", { "data-turn": turn }, mover));
  byId("verdict").textContent = tells
    ? verdict(game, position, side, score)
    : invitation(turn, side);
  byId("worth").textContent = tells ? worth(game, position, score) : "";
}

function showMoves({ source: { game }, position, showsValues, follow }) {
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
      disabled: !follow,
      title: move.to.text,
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
  byId("moves").className = bare ? "bare" : widest > 3 || game.chance || game.rewards ? "wordy" : "";
  byId("moves").style.setProperty("--name", `${Math.min(widest, 12) * 1.15 + 1}ch`);
  byId("moves").scrollTop = 0;
  const counts = showsValues && !game.chance && moves.some((move) => move.to.distance);
  const notes = [
    !turn && "None: the game is over.",
    moves.length > ROWS_IN_SIGHT && `${moves.length} in all.`,
    counts && "Distances count plies: single moves, by either player.",
    game.prover &&
      `This is a proof, so the ${game.prover} player has only its moves. Best play may do better.`,
  ];
  byId("moves-note").textContent = notes.filter(Boolean).join(" ");
}

export function showLine({ follow }, { steps, note }) {
  const item = ({ turn, move }, ply) => {
    const click = () => follow(steps.slice(0, ply + 1));
    return html(
      "li",
      {},
      html("button", { ...playerOf(turn), disabled: !follow, click }, spelling(move)),
    );
  };
  byId("line").replaceChildren(...steps.map(item));
  byId("line").inert = false;
  byId("line-note").textContent = note;
}
