// Choosing moves: the dice, the opponent, and a best line.

const LONGEST_LINE = 40;

const anyOf = (moves) => moves[Math.floor(Math.random() * moves.length)];

export function roll({ moves }) {
  let left = Math.random();
  return moves.find((move) => (left -= move.probability) < 0) ?? moves.at(-1);
}

// With the chance `errorRate`, any move at all, which may happen to be a best one.
export const reply = ({ moves }, errorRate) =>
  anyOf(Math.random() < errorRate ? moves : moves.filter((move) => move.grade === "best"));

// Its steps, and why it stops. It gives up once it is no longer `wanted`.
export async function bestLine(source, position, wanted) {
  const steps = [];
  const met = new Set();
  while (position.turn && wanted()) {
    if (position.turn === "chance") return { steps, note: "Then chance moves." };
    const endless = `Then it repeats. Endless play pays ${source.game.rewards ? "no more" : 0}.`;
    if (met.has(position.address)) return { steps, note: endless };
    if (steps.length === LONGEST_LINE) return { steps, note: "And it goes on." };
    met.add(position.address);
    steps.push({ turn: position.turn, move: position.moves[0] });
    position = await source.position(position.moves[0].to.address);
  }
  return { steps, note: "" };
}
