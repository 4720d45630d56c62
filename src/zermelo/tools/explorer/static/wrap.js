// Text for SVG, which wraps nothing by itself.

const MOST_LINES = 8;
const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

// A word that is too wide is broken, but a number never is.
function pieces(word, size, room) {
  if (/^[(≈+-]*\d[\d.,/e%)+-]*$/.test(word)) return [word];
  const found = [""];
  for (const letter of word) {
    if (found.at(-1) && widthOf(found.at(-1) + letter, size) > room) found.push("");
    found[found.length - 1] += letter;
  }
  return found;
}

// Of a text that would fill the picture, the middle is left out.
export function wrap(text, size, room) {
  const lines = [];
  for (const word of text.split(" ").flatMap((word) => pieces(word, size, room))) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, size) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES - 3), "…", ...lines.slice(-2)]
    : lines;
}
