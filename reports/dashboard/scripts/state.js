// What the reader has chosen. The address holds all of it, and every control and plot is drawn
// from there, so a reload, the Back button and a sent link give the same view.
import { PLACE_AXES, data, distinct, placeKey, rowKey, rows, sources } from "dashboard/data.js";

export const FILTERS = [...data.axes, ...data.outcomes].filter(
  ({ name }) => !PLACE_AXES.includes(name),
);
/** The address holds the ends of a zoomed plot's axes under the plot's id. */
const ZOOMS = ["trade-off", "cores", "sizes", "cells", "published"].map((id) => `${id}-plot`);
/** A zoom means nothing once one of these has changed. */
const NEW_AXES = ["device", "x", "y", "log", "library", "source"];
/** The table stays on its page while only these change. */
const SAME_ROWS = ["page", "show", ...ZOOMS];

const listeners = [];
let address = new URLSearchParams(location.hash.slice(1));

export let state = read();

export const onChange = (listener) => listeners.push(listener);

/** Sets parameters of the address to a value or a list of values; null removes one. */
export function update(changes = {}) {
  const names = Object.keys(changes);
  if (names.some((name) => NEW_AXES.includes(name))) ZOOMS.forEach((id) => address.delete(id));
  if (names.some((name) => !SAME_ROWS.includes(name))) address.delete("page");
  for (const [name, values] of Object.entries(changes)) {
    address.delete(name);
    for (const value of [values ?? []].flat()) if (value !== "") address.append(name, value);
  }
  state = read();
  for (const listener of listeners) listener();
  if (names.length) history.replaceState(null, "", `#${address}`);
}

/** The row comes first in the details, and the one that was selected before it stays beside it. */
export const select = (row) =>
  update({ show: [...new Set([row, ...state.selected])].slice(0, 2).map(rowKey) });

export function clearFilters() {
  const limits = ["least-gbps", ...data.places.map(({ area }) => `most-${area}`)];
  const names = ["search", ...limits, ...FILTERS.map(({ name }) => name)];
  update(Object.fromEntries(names.map((name) => [name, null])));
}

addEventListener("hashchange", () => {
  address = new URLSearchParams(location.hash.slice(1));
  update();
});

/** A value that this page does not have, as in a link to an older one, gives the default. */
function read() {
  const text = (name) => address.get(name) ?? "";
  const numeral = (name) => (/^-?\d*\.?\d+(e[-+]?\d+)?$/i.test(text(name)) ? text(name) : "");
  const oneOf = (name, values, standard = values[0]) =>
    values.includes(text(name)) ? text(name) : standard;
  const device = oneOf("device", data.places.map(placeKey));
  const place = data.places.find((other) => placeKey(other) === device) ?? { figures: [] };
  const { figures } = place;
  return {
    device,
    place,
    x: oneOf("x", figures, place.area),
    y: oneOf("y", figures, "gbps"),
    log: text("log") !== "false",
    front: text("front"),
    search: text("search"),
    // Each unit of area has its own limit, so that LUTs are never read as gates.
    [`most-${place.area}`]: numeral(`most-${place.area}`),
    "least-gbps": numeral("least-gbps"),
    chosen: Object.fromEntries(FILTERS.map(({ name }) => [name, address.getAll(name)])),
    selected: address
      .getAll("show")
      .flatMap((key) => rows.find((row) => rowKey(row) === key) ?? []),
    zooms: Object.fromEntries(ZOOMS.map((id) => [id, ranges(address.getAll(id).map(Number))])),
    "only-fronts": text("only-fronts") === "true",
    sort: oneOf("sort", ["variant", "basis", ...figures], null),
    descending: text("descending") === "true",
    page: Math.max(parseInt(text("page")) || 1, 1),
    library: oneOf("library", distinct(data.cell_designs, "target")),
    curves: text("curves") !== "false",
    source: oneOf("source", [...sources.keys()]),
  };
}

function ranges([left, right, bottom, top]) {
  const valid = left < right && bottom < top && Number.isFinite(right - left + top - bottom);
  return valid ? { x: [left, right], y: [bottom, top] } : null;
}
