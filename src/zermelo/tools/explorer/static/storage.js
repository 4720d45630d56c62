// What lasts through a reload, in this tab. The browser may forbid it, and then nothing does.

const key = (name) => `zermelo ${name} ${location.pathname}`;

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(key(name)));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    sessionStorage.setItem(key(name), JSON.stringify(value));
  } catch {
    // A reload forgets it.
  }
}
