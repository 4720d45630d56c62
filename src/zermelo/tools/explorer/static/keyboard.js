// Each key works a control that the page also shows.

import { byId } from "./dom.js";

const BUTTONS = { ArrowLeft: "back", ArrowRight: "forward", b: "step", s: "start", v: "values" };

// Whoever tabs to a control means to work it with the arrows. Whoever clicks on it does not.
let wasClicked = false;
export const leavesArrowsToPage = () => wasClicked;

export function watchKeys() {
  addEventListener("pointerdown", () => (wasClicked = true), true);
  addEventListener("keydown", ({ key }) => key === "Tab" && (wasClicked = false), true);
  addEventListener("keydown", onKey);
}

function focusMove(by) {
  const moves = [...byId("moves").querySelectorAll("button:enabled")];
  const at = moves.indexOf(document.activeElement);
  moves.at(at < 0 ? Math.min(by, 0) : (at + by) % moves.length)?.focus();
}

function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.id === "text") return key === "Escape" && target.blur();
  if (key.startsWith("Arrow") && ["radio", "range"].includes(target.type) && !wasClicked) return;
  const button = BUTTONS[key.length === 1 ? key.toLowerCase() : key];
  if (button) byId(button).click();
  else if (key === "ArrowDown" || key === "ArrowUp") focusMove(key === "ArrowDown" ? 1 : -1);
  else if (key === "/") (byId("text").focus(), byId("text").select());
  else return;
  event.preventDefault();
}
