// Goes from position to position. The browser's history is the only one: an entry has the address
// in its URL, and { depth, played } as its state. The computer's moves replace the entry that they
// answer, so Back returns to the person's last choice.

import { byId } from "./dom.js";
import { onKey } from "./keyboard.js";
import { drawNearby } from "./nearby.js";
import { bestLine, reply, roll } from "./play.js";
import { change, settings, watchSettings } from "./settings.js";
import { openSource } from "./sources.js";
import { showError, showGame, showLine, showScene } from "./view.js";
import { spelling } from "./words.js";

const PAUSE = 600; // milliseconds before the computer moves, so that the eye can follow
const PLAYED_KEPT = 50;

let source;
let scene; // what is on the page
let latest = 0; // counts the drawings, so that a slow one gives way to a later one
let depth = -1;

function go(address, played = [], replaces = false) {
  if (!replaces) change({ furthest: ++depth });
  history[replaces ? "replaceState" : "pushState"]({ depth, played }, "", `#${address}`);
  draw();
}

function advance(steps, replaces) {
  let score = scene.played.at(-1)?.score ?? 0;
  const more = steps.map(({ turn, move }) => {
    score += move.reward ?? 0;
    return { turn, name: spelling(move), score };
  });
  go(steps.at(-1).move.to.address, [...scene.played, ...more].slice(-PLAYED_KEPT), replaces);
}

function arrive() {
  if (!history.state) {
    // the first page, or an address typed by hand
    change({ furthest: depth + 1 });
    history.replaceState({ depth: depth + 1, played: [] }, "");
  }
  depth = history.state.depth;
  draw();
}

async function draw() {
  const mine = ++latest;
  const wanted = () => mine === latest;
  byId("main").ariaBusy = true;
  byId("back").disabled = depth === 0;
  byId("forward").disabled = depth >= settings.furthest;
  try {
    await drawAddress(location.hash.slice(1), wanted);
  } catch (error) {
    if (wanted()) showError("error", error.message);
  }
  if (wanted()) byId("main").ariaBusy = false;
}

async function drawAddress(address, wanted) {
  let problem;
  const position = await source.position(address).catch((error) => {
    problem = `${error.message}\nThis is the start instead.`;
    return source.position("");
  });
  const { side, showsValues } = settings;
  const { turn } = position;
  const isComputers = side && turn && turn !== side;
  const follow = isComputers ? null : (steps) => wanted() && advance(steps, false);
  const next = { source, position, played: history.state.played, side, showsValues, follow };
  const nearby = source.game.graph ? await drawNearby(next, byId("picture").clientWidth) : null;
  if (!wanted()) return;
  showError("error", problem);
  showError("text-error", null);
  showScene((scene = next), nearby);
  if (isComputers && !problem) {
    const choose = () =>
      turn === "chance" ? roll(position) : reply(position, settings.errors / 100);
    setTimeout(() => wanted() && advance([{ turn, move: choose() }], true), PAUSE);
  }
  if (showsValues) {
    const line = await bestLine(source, position, wanted);
    if (wanted()) showLine(scene, line);
  }
}

function step() {
  const { position, follow } = scene;
  const { turn, moves } = position;
  follow([{ turn, move: turn === "chance" ? roll(position) : moves[0] }]);
}

async function goToText(event) {
  event.preventDefault();
  const text = byId("text").value;
  if (text === scene.position.text) return; // which `parse` may be unable to read
  try {
    go((await source.position(`${new URLSearchParams({ position: text })}`)).address);
    byId("text").blur();
  } catch (error) {
    showError("text-error", error.message);
  }
}

try {
  source = await openSource();
  showGame(source.game);
  watchSettings(draw);
  byId("start").addEventListener("click", () => go(""));
  byId("back").addEventListener("click", () => history.back());
  byId("forward").addEventListener("click", () => history.forward());
  byId("step").addEventListener("click", step);
  byId("go").addEventListener("submit", goToText);
  addEventListener("keydown", onKey);
  addEventListener("popstate", arrive);
  arrive();
} catch (error) {
  showError("error", error.message);
}
