// The controls that are not about one position. They last through a reload, in this tab.

import { byId } from "./dom.js";
import { keep, recall } from "./storage.js";

export const settings = {
  side: "",
  errors: 0,
  showsValues: true,
  dark: null,
  ...recall("settings"),
};

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => settings.dark ?? systemIsDark.matches;

export function change(changes) {
  const { side, errors, showsValues } = Object.assign(settings, changes);
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", isDark());
  byId("values").checked = showsValues;
  for (const radio of document.getElementsByName("side")) radio.checked = radio.value === side;
  byId("errors").value = errors;
  byId("rate").textContent = `${errors}%`;
  byId("errors-note").textContent = errors
    ? `On ${errors}% of its turns it picks any move at random. On the rest, a best one.`
    : "It plays perfectly.";
  keep("settings", settings);
}

// `redraw` is told if the computer should now move.
export function watchSettings(redraw) {
  const on = (target, type, changes, then) =>
    target.addEventListener(type, (event) => {
      change(changes(event.target));
      then?.();
    });
  on(systemIsDark, "change", () => ({}));
  on(byId("theme"), "click", () => ({ dark: !isDark() }));
  on(byId("errors"), "input", (dial) => ({ errors: Number(dial.value) }));
  on(
    byId("values"),
    "change",
    (box) => ({ showsValues: box.checked }),
    () => redraw(),
  );
  for (const radio of document.getElementsByName("side")) {
    on(
      radio,
      "change",
      () => ({ side: radio.value, showsValues: !radio.value }),
      () => redraw(true),
    );
  }
}

change({});
