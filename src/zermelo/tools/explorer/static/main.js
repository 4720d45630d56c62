// Goes from position to position. Each is loaded first, so a failure changes nothing but the message.

import { byId } from "./dom.js";
import { watchKeys } from "./keyboard.js";
import { readLink, watchLinks, writeLink } from "./links.js";
import { drawNearby } from "./nearby.js";
import { bestLine, reply, roll } from "./play.js";
import { change, settings, watchSettings } from "./settings.js";
import { openSource } from "./sources.js";
import * as trail from "./trail.js";
import { revealStage, showError, showGame, showLine, showScene, showText } from "./view.js";
import { spelling } from "./words.js";

const PAUSE = 600; // milliseconds before the computer moves, so that the eye can follow
const READING_PAUSE = 1400; // after a move that needed explaining

let source;
let scene; // what is on the page
let latest = 0; // counts the drawings, so that a slow one gives way to a later one
let walking; // the last step back or forward
let isTyping = false; // whether the box has a person's own text

// `commit` changes the trail, once the position is loaded. The computer moves only if `isLive`.
async function show(
  address,
  commit,
  { isLive = true, isNew = false, byPerson = true, errors } = {},
) {
  const mine = ++latest;
  const wanted = () => mine === latest;
  byId("main").ariaBusy = true;
  try {
    const position = await source.position(address);
    if (!wanted()) return true;
    commit(position);
    writeLink(position.address, settings.showsValues, isNew);
    if (byPerson) clearMessages();
    await draw(position, isLive, wanted);
    return true;
  } catch (error) {
    if (!wanted()) return true;
    if (scene) await redraw({ isLive: byPerson && scene.isLive });
    showError(errors ?? "error", error.message);
    return false;
  } finally {
    if (wanted()) byId("main").ariaBusy = false;
  }
}

function clearMessages() {
  isTyping = false;
  showError("error", null);
  showError("text-error", null);
}

async function draw(position, isLive, wanted) {
  const { side, showsValues } = settings;
  const { turn } = position;
  const played = trail.played();
  const before = await source
    .position(trail.previous()?.address ?? position.address)
    .catch(() => position);
  const mayTake = (steps) => !side || steps.every((step) => step.turn === side);
  const follow = (steps) => wanted() && mayTake(steps) && advance(steps, true);
  const next = { source, position, before, played, side, showsValues, isLive, mayTake, follow };
  const nearby = source.game.graph ? await drawNearby(next, byId("picture").clientWidth) : null;
  if (!wanted()) return;
  showScene((scene = next), nearby);
  if (!isTyping) showText(position.text);
  byId("back").disabled = trail.stop(-1, side) < 0;
  byId("forward").disabled = trail.stop(1, side) < 0;
  if (isLive && turn && !mayTake([position])) {
    const pause = played.at(-1)?.explanation ? READING_PAUSE : PAUSE;
    setTimeout(() => wanted() && step(false), pause);
  }
  if (showsValues) {
    const line = await bestLine(source, position, wanted).catch(() => ({ steps: [], note: "" }));
    if (wanted()) showLine(scene, line);
  }
}

// What is on the page needs no loading.
async function redraw({ isLive = scene.isLive } = {}) {
  const mine = ++latest;
  byId("main").ariaBusy = true;
  writeLink(scene.position.address, settings.showsValues, false);
  await draw(scene.position, isLive, () => mine === latest).catch(({ message }) =>
    showError("error", message),
  );
  if (mine === latest) byId("main").ariaBusy = false;
}

function advance(steps, byPerson) {
  let score = scene.played.at(-1)?.score ?? 0;
  const { side } = settings;
  const entries = (last) =>
    steps.map(({ turn, move }, ply) => {
      score += move.reward ?? 0;
      const { label, explanation } = move;
      const { roller } = ply ? {} : scene.position;
      const step = { turn, roller, label, name: spelling(move), explanation, score, side };
      return { address: move.to.address, turn: (steps[ply + 1] ?? last).turn, step };
    });
  const commit = (position) => trail.extend(entries(position));
  show(steps.at(-1).move.to.address, commit, { isNew: byPerson, byPerson });
  if (byPerson) revealStage();
}

const entryOf = ({ address, turn }) => ({ address, turn });
const jump = (address, options) => show(address, (at) => trail.extend([entryOf(at)]), options);

// Steps wait for each other, so that none is lost while a key is held down.
function walk(by) {
  walking = Promise.resolve(walking).then(() => {
    const index = trail.stop(by, settings.side);
    if (index < 0) return redraw();
    return show(trail.addressAt(index), () => trail.moveTo(index), { isLive: false });
  });
}

// A roll, the computer's move, or a best move for the person.
function step(byPerson) {
  const { position, mayTake } = scene;
  const { turn, moves } = position;
  const own = mayTake([position]) ? moves[0] : reply(position, settings.errors / 100);
  advance([{ turn, move: turn === "chance" ? roll(position) : own }], byPerson);
}

async function goToText(event) {
  event.preventDefault();
  const text = byId("text").value;
  if (text === scene.position.text) return clearMessages(); // which `parse` may be unable to read
  const address = `${new URLSearchParams({ position: text })}`;
  if (await jump(address, { isNew: true, errors: "text-error" }))
    (byId("text").blur(), revealStage());
}

async function openLink() {
  const { address, hidesValues } = readLink();
  if (hidesValues) change({ showsValues: false });
  if (scene) return jump(address);
  const resume = (at) => at.address === trail.here()?.address || trail.begin(entryOf(at));
  if (await show(address, resume)) return;
  const problem = byId("error").textContent;
  if (await show("", (at) => trail.begin(entryOf(at)))) {
    showError("error", `${problem}\nThis is the start instead.`);
  }
}

try {
  source = await openSource();
  showGame(source.game);
  if (source.game.plays) {
    const side = source.game.plays === "first" ? "second" : "first";
    change({ side, errors: 0, showsValues: settings.side === side && settings.showsValues });
  }
  watchSettings((isLive) => scene && redraw({ isLive }));
  byId("start").addEventListener("click", () => jump("", { isNew: true }));
  byId("back").addEventListener("click", () => walk(-1));
  byId("forward").addEventListener("click", () => walk(1));
  byId("step").addEventListener("click", () => step(true));
  byId("go").addEventListener("submit", goToText);
  byId("text").addEventListener("input", () => (isTyping = true));
  // The second click of a double click would land on the next position.
  const isEcho = ({ detail, target }) =>
    detail === 2 && target.closest("#picture, #moves, #line, #step");
  addEventListener("click", (event) => isEcho(event) && event.stopPropagation(), true);
  watchKeys();
  watchLinks(walk, openLink);
  openLink();
} catch (error) {
  showError("error", error.message);
}
