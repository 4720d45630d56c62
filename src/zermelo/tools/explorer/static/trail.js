// The positions that have been visited, and the place among them. It lasts through a reload.
//
// An entry is { address, turn, step }. Its step says how it was reached, unless that was by a jump:
// { turn, label, name, explanation, score, side }, where `side` was the person's then.

import { keep, recall } from "./storage.js";

const LONGEST = 5000;

let { entries, place } = recall("trail") ?? { entries: [], place: -1 };

export const here = () => entries[place];
export const previous = () => (here().step ? entries[place - 1] : undefined);

export function played() {
  const jump = entries.findLastIndex((entry, at) => at <= place && !entry.step);
  return entries.slice(jump + 1, place + 1).map((entry) => entry.step);
}

// Whatever lay ahead is forgotten.
export function extend(more) {
  entries = [...entries.slice(0, place + 1), ...more].slice(-LONGEST);
  moveTo(entries.length - 1);
}

export function begin(entry) {
  place = -1;
  extend([entry]);
}

export function moveTo(index) {
  place = index;
  keep("trail", { entries, place });
}

// The index of the next stop, back or forward, or -1. In play, the computer's turns are passed over.
export function stop(by, side) {
  let at = place + by;
  const isPassed = ({ turn }) => side && turn && turn !== side;
  while (entries[at] && entries[at + by] && isPassed(entries[at])) at += by;
  return entries[at] ? at : -1;
}

export const addressAt = (index) => entries[index].address;
