// Where positions come from. A source is { game, position(address) }, and the address of the start
// is "". A position that it cannot give is an Error, with the reason.

export function openSource() {
  const embedded = document.getElementById("embedded");
  return embedded ? embeddedSource(JSON.parse(embedded.textContent)) : servedSource();
}

function remembering(load, most) {
  const known = new Map();
  return async (key) => {
    if (known.has(key)) return known.get(key);
    const loaded = await load(key);
    if (known.size >= most) known.delete(known.keys().next().value);
    known.set(key, loaded);
    return loaded;
  };
}

async function servedSource() {
  async function get(path) {
    const reply = await fetch(path).catch(() => {
      throw new Error("The server does not answer. Run zermelo explore again, and reload.");
    });
    const record = await reply.json().catch(() => ({}));
    if (!reply.ok) throw new Error(record.error ?? `The server failed: ${reply.statusText}.`);
    return record;
  }
  const position = remembering((address) => get(`api/position?${address}`), 2000);
  return { game: await get("api/game"), position };
}

function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// As in addresses.py.
const inLink = (text) =>
  encodeURIComponent(text)
    .replaceAll("%2F", "/")
    .replace(
      /[()!*']|[^0-9A-Za-z]$/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );

async function embeddedSource({ game, summaries: packed, blockSize, blocks }) {
  const summaries = await unpack(packed);
  const block = remembering((number) => unpack(blocks[number]), 40);
  const numbers = new Map(); // a text that several positions share names the first
  summaries.forEach(({ text }, number) => numbers.has(text) || numbers.set(text, number));

  function summary(number) {
    const { text } = summaries[number];
    const isOwn = numbers.get(text) === number && text.isWellFormed();
    const address = isOwn ? `position=${inLink(text)}` : `number=${number}`;
    return { address, ...summaries[number] };
  }

  function find(query) {
    const text = query.get("position");
    if (query.has("moves")) throw new Error("That address is the server's, and not this page's.");
    const number =
      text === null ? Number(query.get("number")) : (numbers.get(text) ?? numbers.get(text.trim()));
    if (number in summaries) return number;
    throw new Error(
      `This page has no position "${text ?? query.get("number")}". ` +
        `Write it exactly as the page does, as in ${summaries[0].text}`,
    );
  }

  async function position(address) {
    const number = find(new URLSearchParams(address));
    const detail = (await block(Math.floor(number / blockSize)))[number % blockSize];
    const moves = detail.moves.map((move) => ({ ...move, to: summary(number + move.to) }));
    return { ...summary(number), ...detail, moves };
  }
  return { game: await unpack(game), position };
}
