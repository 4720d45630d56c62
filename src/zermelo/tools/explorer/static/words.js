// Values, in words.

const PLAYERS = { first: "First player", second: "Second player", chance: "Chance" };

export const nameOf = ({ sides }, turn) =>
  sides?.[["first", "second"].indexOf(turn)]?.name ?? PLAYERS[turn];

// Where there is little room, and in the middle of a sentence.
const shortName = (game, turn) => (game.sides ? nameOf(game, turn) : PLAYERS[turn].split(" ")[0]);
const theFirst = (game) => (game.sides ? nameOf(game, "first") : "the first player");
const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const spelling = (move) => move.spelling ?? move.label;

export const counted = (number, one, many) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function percent(share) {
  if (share > 0 && share < 0.0001) return "under 0.01%";
  if (share < 1 && share > 0.9999) return "over 99.99%";
  return `${Number((share * 100).toFixed(2))}%`;
}

const winner = ({ sign }) => (sign > 0 ? "first" : "second");
const margin = (game, { value }) => (game.scored ? ` by ${value.replace("-", "")}` : "");
const chances = ({ expected }) => expected.map((end) => percent((end + 1) / 2)).join(" to ");

const plain = (number) => String(Number(number.toPrecision(12)));

// What the whole game comes to, after rewards of `score` on the way here.
function withScore(position, score) {
  const [above, below = 1] = position.value.split(" to ")[0].split("/");
  const total = Number(plain(above / below + score));
  return { ...position, value: plain(total), sign: Math.sign(total) };
}

export function mover(game, { turn, roller, ending }) {
  if (!turn) return ending ? `Game over: ${ending}` : "Game over";
  if (turn !== "chance") return `${nameOf(game, turn)} to move`;
  return roller ? `${nameOf(game, roller)} to roll` : "Chance moves";
}

// A position's headline. `side` is the person's own, if they have played to here.
export function verdict(game, position, side, score) {
  if (score) position = withScore(position, score);
  const { sign, distance, turn, value, announcement } = position;
  if (game.chance && turn) {
    if (game.scored) return `${nameOf(game, "first")} expects ${value}`;
    return `${nameOf(game, "first")}’s chances: ${chances(position)}`;
  }
  if (!sign) return turn ? "A draw with best play" : "A draw";
  if (!turn && side) {
    return `${winner(position) === side ? "You win" : "You lose"}${margin(game, position)}`;
  }
  const when = turn && !game.rewards ? ` in ${counted(distance, "ply", "plies")}` : "";
  const wins = announcement ?? `wins${margin(game, position)}${when}`;
  return `${nameOf(game, winner(position))} ${wins}`;
}

// What stands for the verdict while the values are hidden.
export function invitation(turn, side, isLive) {
  if (turn === "chance")
    return !side ? "Roll, or pick an outcome" : isLive ? "Rolling…" : "Roll to go on";
  if (!side) return "What is the best move?";
  return turn === side ? "Your move" : "The computer’s move";
}

// At an end, the verdict says it all.
export function worth(game, { value, turn }, score) {
  if (!turn) return "";
  const first = theFirst(game);
  if (game.rewards) {
    return `${capital(first)} has been paid ${plain(score)} on the way, and ${value} is still to come.`;
  }
  if (game.chance && !game.scored) return `Value ${value}, with best play. A draw counts as half.`;
  return `Value ${value}: what ${first} is paid.`;
}

// What has just happened, from a step of the trail.
export function news(game, { turn, roller, name, explanation, side }) {
  if (explanation) return explanation;
  if (turn === "chance")
    return roller ? `${nameOf(game, roller)} rolled ${name}.` : `Chance gave ${name}.`;
  return `${side === turn ? "You" : nameOf(game, turn)} played ${name}.`;
}

// What a move leads to. The distance counts from after it.
export function result(game, { to, worth = to, reward }) {
  if (game.rewards) return `${reward ? `Pays ${plain(reward)}; value` : "Value"} ${worth.value}`;
  const first = shortName(game, "first");
  if (game.chance)
    return game.scored ? `${first} expects ${to.value}` : `${first}’s chances: ${chances(to)}`;
  if (!to.sign) return "Draw";
  const when = to.distance ? `in ${to.distance.toLocaleString("en")} more` : "at once";
  return `${shortName(game, winner(to))} ${to.announcement ?? `wins${margin(game, to)} ${when}`}`;
}

// The same in a few letters for the board, from the side of the player who moves.
export function badge(game, { turn }, move) {
  const { to, worth = to, grade } = move;
  const side = turn === "first" ? 1 : -1;
  const words = result(game, move);
  if (game.chance || game.scored) {
    const [above, below = 1] = worth.value.split(" to ")[0].split("/");
    const own = side * (worth.expected?.[0] ?? above / below);
    const amount = game.scored
      ? `${own > 0 ? "+" : ""}${Number(own.toPrecision(3))}`
      : `${Math.round(50 + 50 * own)}%`;
    const [kind, sign] = { best: ["good", "★"], keeps: ["even", "="], worse: ["bad", "▼"] }[grade];
    const standing = ["bad", "even", "good"][Math.sign(own) + 1];
    return { kind: game.chance ? kind : standing, text: sign + amount, words };
  }
  if (!to.sign) return { kind: "even", text: "D", words };
  const count = (to.announcement?.match(/\d+/)?.[0] ?? to.distance) || "";
  return side * to.sign > 0
    ? { kind: "good", text: `W${count}`, words }
    : { kind: "bad", text: `L${count}`, words };
}

export function badgeKey({ chance, scored }) {
  if (scored) return "The board shows each move’s value to the player who makes it.";
  if (chance) return "The board shows the mover’s chances after each move.";
  return "On the board, W wins, D draws and L loses for the player who moves.";
}

export function mark(game, position, move) {
  if (move.odds) return `${move.odds} (${percent(move.probability)})`;
  if (move.grade === "best") return "★ best";
  if (move.grade === "worse") return "▼ worse";
  if (game.chance || game.rewards) return "= same value";
  return position.sign > 0 === (position.turn === "first") ? "= slower win" : "= faster loss";
}
