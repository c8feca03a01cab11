// Connects the controls to the state, and the state to the parts of the page.
import { drawCells } from "dashboard/cells.js";
import { data, placeKey, rows, sources } from "dashboard/data.js";
import { drawDetails } from "dashboard/details.js";
import { byId, copyCommand, keepingFocus, setOptions, whenVisible } from "dashboard/dom.js";
import { title } from "dashboard/figures.js";
import { drawFilters } from "dashboard/filters.js";
import { drawGoals } from "dashboard/goals.js";
import { savePlot } from "dashboard/plot.js";
import { drawPublished } from "dashboard/published.js";
import { drawScaling } from "dashboard/scaling.js";
import { clearFilters, onChange, state, update } from "dashboard/state.js";
import { drawTable } from "dashboard/table.js";
import { drawTradeOff } from "dashboard/tradeoff.js";
import { currentView } from "dashboard/view.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const placeName = ({ target, flow, part }) => `${target}${part ? ` (${part})` : ""}, ${flow} flow`;

function setTheme(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  update();
}

/** The theme is the reader's and not the view's, so the browser keeps it and no link carries it. */
function keptTheme(theme) {
  try {
    if (theme) localStorage.setItem("explore-theme", theme);
    return localStorage.getItem("explore-theme");
  } catch {
    return null; // A browser that blocks cookies refuses its storage too.
  }
}

/** Each control shows the entry of the state that it is named after. */
function drawControls() {
  const { figures } = state.place;
  setOptions("place", new Map(data.places.map((place) => [placeKey(place), placeName(place)])));
  for (const id of ["x", "y"]) setOptions(id, new Map(figures.map((name) => [name, title(name)])));
  setOptions("library", new Map(data.cell_designs.map(({ target }) => [target, target])));
  setOptions("source", new Map([...sources.keys()].map((name) => [name, name])));
  for (const control of document.querySelectorAll("input, select:not(#front)")) {
    const property = control.type === "checkbox" ? "checked" : "value";
    // Writing the same text again would move the caret.
    if (control[property] !== state[control.name]) control[property] = state[control.name];
  }
}

if (rows.length) {
  const parts = [drawFilters, drawGoals, drawTable, drawTradeOff];
  parts.push(whenVisible("scaling", drawScaling));
  if (data.cell_designs.length) parts.push(whenVisible("cells", drawCells));
  onChange(() => {
    const view = currentView();
    keepingFocus(() => parts.forEach((draw) => draw(view)));
    drawDetails();
  });
  byId("filters").open = matchMedia("(min-width: 1151px)").matches;
  byId("reset").onclick = clearFilters;
}
onChange(drawControls);
onChange(whenVisible("related", drawPublished));

addEventListener("input", ({ target }) =>
  update({ [target.name]: target.type === "checkbox" ? target.checked : target.value }),
);
addEventListener("keydown", ({ key }) => key === "Escape" && update({ show: null }));
addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".copy")) copyCommand(target);
  if (target.matches("[data-save]")) savePlot(target.dataset.save);
  if (target.matches("[data-zoom-out]")) update({ [target.dataset.zoomOut]: null });
  if (target.matches("nav a")) {
    event.preventDefault(); // Following the link would overwrite the state in the address.
    document.querySelector(target.hash).scrollIntoView();
  }
});
// Labels are placed for one width. A phone's height changes whenever it scrolls.
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth) update();
  width = innerWidth;
});
systemIsDark.onchange = ({ matches }) => keptTheme() || setTheme(matches);
byId("theme").onclick = () => {
  setTheme(root.dataset.theme !== "dark");
  keptTheme(root.dataset.theme);
};
setTheme(keptTheme() ? keptTheme() === "dark" : systemIsDark.matches);
root.dataset.ready = "";
