// The page's URL: a position's address, and whether the values are hidden.
//
// The browser keeps only some 50 entries, so the trail is the real history. The browser's entries
// are numbered, which is enough to tell its Back from its Forward.

const HIDDEN = "values=hidden";

let serial = history.state?.serial ?? 0;

export function readLink() {
  const parts = location.hash.slice(1).split("&");
  const address = parts.filter((part) => part !== HIDDEN).join("&");
  return { address, hidesValues: parts.includes(HIDDEN) };
}

export function writeLink(address, showsValues, isNew) {
  const hash = [address, !showsValues && HIDDEN].filter(Boolean).join("&");
  try {
    const url = hash ? `#${hash}` : location.pathname + location.search;
    history[isNew ? "pushState" : "replaceState"]({ serial: serial + isNew }, "", url);
    serial += isNew;
  } catch {
    // A browser may limit how often that is done, as when a key is held down.
  }
}

// `onStep` is given -1 or 1, and `onLink` is called for an address that was typed.
export function watchLinks(onStep, onLink) {
  addEventListener("popstate", ({ state }) => {
    const before = serial;
    serial = state?.serial ?? serial + 1;
    if (state) onStep(Math.sign(serial - before));
    else onLink();
  });
}
