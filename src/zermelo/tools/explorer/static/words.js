// Values, in words.

export const PLAYERS = { first: "First player", second: "Second player", chance: "Chance" };

export const spelling = (move) => move.spelling ?? move.label;

export const counted = (number, one, many) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function percent(share) {
  if (share > 0 && share < 0.0001) return "under 0.01%";
  if (share < 1 && share > 0.9999) return "over 99.99%";
  return `${Number((share * 100).toFixed(2))}%`;
}

const winner = ({ sign }) => (sign > 0 ? "First" : "Second");
const margin = (game, { value }) => (game.scored ? ` by ${value.replace("-", "")}` : "");
const chances = ({ expected }) => expected.map((end) => percent((end + 1) / 2)).join(" to ");

const plain = (number) => String(Number(number.toPrecision(12)));

// What the whole game comes to, after rewards of `score` on the way here.
function withScore(position, score) {
  const [above, below = 1] = position.value.split(" to ")[0].split("/");
  const total = Number(plain(above / below + score));
  return { ...position, value: plain(total), sign: Math.sign(total) };
}

// A position's headline. `side` is the person's own, if they are playing.
export function verdict(game, position, side, score) {
  if (score) position = withScore(position, score);
  const { sign, distance, turn, value } = position;
  if (game.chance && turn) {
    if (game.scored) return `First player expects ${value}`;
    return `First player’s chances: ${chances(position)}`;
  }
  if (!sign) return turn ? "A draw with best play" : "A draw";
  if (!turn && side) {
    return `${sign > 0 === (side === "first") ? "You win" : "You lose"}${margin(game, position)}`;
  }
  const when = turn && !game.rewards ? ` in ${counted(distance, "ply", "plies")}` : "";
  return `${winner(position)} player wins${margin(game, position)}${when}`;
}

// What stands for the verdict while the values are hidden.
export function invitation(turn, side) {
  if (turn === "chance") return side ? "Rolling…" : "Roll, or pick an outcome";
  if (!side) return "What is the best move?";
  return turn === side ? "Your move" : "The computer’s move";
}

export function worth(game, { value, turn }, score) {
  if (game.rewards) {
    return `The first player has been paid ${plain(score)} on the way, and ${value} is still to come.`;
  }
  if (!turn) return `The first player is paid ${value}.`;
  if (game.chance && !game.scored) return `Value ${value}, with best play. A draw counts as half.`;
  return `Value ${value}: what the first player is paid.`;
}

// What a move leads to. The distance counts from after it.
export function result(game, { to, worth = to, reward }) {
  if (game.rewards) return `${reward ? `Pays ${plain(reward)}; value` : "Value"} ${worth.value}`;
  if (game.chance)
    return game.scored ? `First expects ${to.value}` : `First’s chances: ${chances(to)}`;
  if (!to.sign) return "Draw";
  const when = to.distance ? `in ${to.distance.toLocaleString("en")} more` : "at once";
  return `${winner(to)} wins${margin(game, to)} ${when}`;
}

export function mark(game, position, move) {
  if (move.odds) return `${move.odds} (${percent(move.probability)})`;
  if (move.grade === "best") return "★ best";
  if (move.grade === "worse") return "▼ worse";
  if (game.chance || game.rewards) return "= same value";
  return position.sign > 0 === (position.turn === "first") ? "= slower win" : "= faster loss";
}
