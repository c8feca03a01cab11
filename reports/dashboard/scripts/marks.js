// How a row is drawn. Colour and shape both give its architecture, and fill gives its basis.
import { data, placeOf, references } from "dashboard/data.js";
import { element } from "dashboard/dom.js";
import { badge, interval, spread, streamCount, withUnit } from "dashboard/figures.js";
import { colour, legendEntry } from "dashboard/plot.js";

const SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon"];
const FILLS = { routed: "", estimated: "-open", synthesized: "-open-dot" };
const architectures = data.axes.find(({ name }) => name === "arch").values;

export function style(row) {
  if (references.has(row.variant)) return { color: colour("ink"), shape: "star" };
  if (row.is_own) return { color: colour("ink"), shape: "x" };
  const index = architectures.indexOf(row.arch);
  if (index < 0) return { color: colour("muted"), shape: "hexagon" };
  const colours = colour("series").split(" ");
  return { color: colours[index % colours.length], shape: SHAPES[index % SHAPES.length] };
}

export function marker(row, size, faint = false) {
  const { color, shape } = style(row);
  const filled = row.basis === "routed";
  const rim = faint ? { width: 0 } : { width: 0.75, color: colour("card") };
  return {
    color: color + (faint ? "55" : ""),
    line: filled ? rim : { width: 1.2 },
    symbol: shape + FILLS[row.basis],
    size: filled ? 1.4 * size : size,
  };
}

/** One trace for each kind of mark, with the routed ones on top. Background marks have no bars. */
export function rowTraces(rows, x, y, { size = 7, faint = false, background = false } = {}) {
  const kinds = Map.groupBy(
    rows,
    (row) => `${row.arch} ${row.basis} ${references.has(row.variant)} ${row.is_own}`,
  );
  const traces = [...kinds.values()]
    .sort((a, b) => (a[0].basis === "routed") - (b[0].basis === "routed"))
    .map((items) => ({
      items,
      background,
      mode: "markers",
      x: items.map((row) => row[x]),
      y: items.map((row) => row[y]),
      marker: marker(items[0], size, faint),
      ...(!background && { error_x: errorBars(items, x), error_y: errorBars(items, y) }),
    }));
  return [...traces, ...strikeStale(rows, x, y, size, faint)];
}

const stroke = (size) => ({ symbol: "line-ne-open", size, color: colour("stale") });

/** A stroke through the mark of each stale row. */
export function strikeStale(rows, x, y, size, faint = false) {
  const stale = rows.filter((row) => row.stale);
  const trace = {
    mode: "markers",
    x: stale.map((row) => row[x]),
    y: stale.map((row) => row[y]),
    opacity: faint ? 0.35 : 1,
    marker: stroke(1.3 * size),
  };
  return stale.length ? [trace] : [];
}

export const staleLegend = (rows) =>
  rows.some((row) => row.stale) ? [legendEntry("stale", { marker: stroke(9) })] : [];

export function basisLegend(rows) {
  const color = colour("muted");
  const entries = Object.entries(FILLS)
    .filter(([basis]) => rows.some((row) => row.basis === basis))
    .map(([basis, fill]) =>
      legendEntry(basis, { marker: { color, size: 9, symbol: `circle${fill}` } }),
    );
  return [...entries, ...staleLegend(rows)];
}

export const heading = (row) =>
  element("span", {}, element("b", { className: "name" }, row.variant), " ", badge(row));

export function describeRow(row, ...fields) {
  const line = (field) => withUnit(row, field) + (spread(row, field) && ` (${spread(row, field)})`);
  // A design's logic may sit in block RAM, which its LUTs do not count.
  const always = [placeOf(row).area, ...(row.brams ? ["brams"] : []), "gbps", "fmax_mhz"];
  const shown = [...new Set([...fields, ...always])].filter((field) => row[field] !== null);
  const lines = shown.filter((field) => field !== "gbps_single").map(line);
  if (row.gbps_single !== null) lines.push(`${withUnit(row, "gbps_single")} on one long message`);
  if (streamCount(row) > 1) lines.push(`summed over ${streamCount(row)} separate streams`);
  return [heading(row), ...lines];
}

function errorBars(rows, field) {
  const ends = rows.map((row) => (field === "cores" ? null : interval(row, field)));
  if (!ends.some(Boolean)) return { visible: false };
  return {
    array: rows.map((row, index) => (ends[index] ? ends[index][1] - row[field] : 0)),
    arrayminus: rows.map((row, index) => (ends[index] ? row[field] - ends[index][0] : 0)),
    color: `${style(rows[0]).color}66`,
    thickness: 1,
    width: 0,
  };
}
