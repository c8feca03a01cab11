// The main plot: two figures against each other, with the fronts and the reference hashes.
import { FIGURES, distinct, references, usable } from "dashboard/data.js";
import { byId } from "dashboard/dom.js";
import { interval, title } from "dashboard/figures.js";
import { basisLegend, describeRow, rowTraces, style } from "dashboard/marks.js";
import {
  axes,
  colour,
  draw,
  legendEntry,
  plain,
  roundValues,
  showInstead,
} from "dashboard/plot.js";
import { fraction } from "dashboard/pointer.js";
import { select, state } from "dashboard/state.js";

const ID = "trade-off-plot";
/** Beyond these numbers of points and fronts, bars and lines hide the points. */
const CROWD = 600;
const MOST_FRONTS = 12;
/** A cell of this grid over the plot is about as large as a small mark. */
const GRID = { x: 110, y: 70 };

export function drawTradeOff(view) {
  const { x, y, log } = state;
  const plottable = (row) => usable(row, x, y) && (!log || (row[x] > 0 && row[y] > 0));
  const referenceRows = view.referenceRows.filter(plottable);
  const plotted = view.shown.filter((row) => plottable(row) && !references.has(row.variant));
  // The user's own cores are there to be compared, so they stand out beside any front.
  const own = plotted.filter((row) => row.is_own);
  const points = plotted.filter((row) => !row.is_own);
  const everything = [...plotted, ...referenceRows];
  const focused = new Set(view.rivals);
  const rivals = points.filter((row) => focused.has(row));
  const others = points.filter((row) => !focused.has(row));
  const missing = view.shown.filter((row) => !plottable(row));
  byId("trade-off-note").textContent = note(rivals, others, missing);
  if (missing.length === view.shown.length) {
    const lack = "No variant here can be plotted on these axes. The table has what is known.";
    return showInstead(ID, view.shown.length ? lack : "No variant passes the filters.");
  }

  const axisOf = (field) => ({
    title: title(field),
    values: everything.flatMap((row) => interval(row, field) ?? row[field]),
  });
  const notes = [`Front of ${view.subject}`, view.filters];
  const { xaxis, yaxis } = axes(ID, axisOf(x), axisOf(y), { log, notes });
  const isRateAgainstArea = log && x === state.place.area && FIGURES[y].unit === "Gb/s";
  const efficiency = isRateAgainstArea ? equalEfficiency(xaxis, yaxis, everything[0]) : [];
  const front = view.fronts.get(view.focus) ?? [];
  const prominent = new Set(
    rivals.length > CROWD ? rivals.filter((row) => front.includes(row)) : rivals,
  );
  const background = [...others, ...rivals.filter((row) => !prominent.has(row))];
  const drawn = background.length > CROWD ? uncovered(background, xaxis, yaxis) : background;
  const byFocus = Map.groupBy(drawn, (row) => focused.has(row));
  const traces = [
    ...efficiency.map(({ line }) => line),
    ...rowTraces(byFocus.get(false) ?? [], x, y, { size: 5, faint: true, background: true }),
    ...rowTraces(byFocus.get(true) ?? [], x, y, { size: 4, background: true }),
    ...frontLines(view),
    ...rowTraces([...prominent], x, y),
    ...rowTraces(own, x, y, { size: 8 }),
    ...rowTraces(referenceRows, x, y, { size: 11 }),
    ...everything.filter((row) => state.selected.includes(row)).map(ring),
    ...distinct(points, "arch").map((arch) => styleLegend(arch ?? "other", { arch })),
    ...own.slice(0, 1).map((row) => styleLegend("your own, unverified", row)),
    ...basisLegend(everything),
    ...others.slice(0, 1).map(faintLegend),
  ];
  const hasBars = traces.some((trace) => trace.error_x?.array || trace.error_y?.array);
  if (hasBars) traces.push(barLegend());
  const annotations = [
    ...efficiency.map(({ label }) => label),
    ...referenceRows.map(referenceLabel),
  ];
  const describe = (row) => describeRow(row, x, y);
  draw(ID, traces, { xaxis, yaxis, annotations }, { describe, choose: select });
}

/** One row for each occupied cell in view, because thousands of marks take seconds to draw. */
function uncovered(rows, xaxis, yaxis) {
  const cells = new Map();
  for (const row of rows) {
    const x = Math.floor(GRID.x * fraction(row[state.x], xaxis));
    const y = Math.floor(GRID.y * fraction(row[state.y], yaxis));
    if (x >= 0 && x < GRID.x && y >= 0 && y < GRID.y) cells.set(x * GRID.y + y, row);
  }
  return [...cells.values()];
}

function note(rivals, others, missing) {
  const reasons = Map.groupBy(missing, (row) => {
    if (row.status !== "ok") return row.status;
    return usable(row, state.x, state.y) ? "at zero on a log axis" : "without these figures";
  });
  const counts = [...reasons].map(
    ([reason, rows]) => `${rows.length.toLocaleString("en")} ${reason}`,
  );
  return [
    state.place.caveat
      ? `These figures are ${state.place.caveat}.`
      : "Filled marks are routed. Bars are an estimate's interval, or the range over seeds.",
    rivals.length > CROWD ? "Among so many points only the front has bars." : "",
    rivals.length + others.length > CROWD
      ? "Points that lie under others appear as you zoom in."
      : "",
    counts.length ? `Not plotted: ${counts.join(", ")}.` : "",
  ].join(" ");
}

/** A front is drawn in steps, because no design lies between two of its points. */
function frontLines({ fronts, focus }) {
  const line = (key, [stale, front]) => ({
    name: stale ? "front of stale rows" : "Pareto front",
    showlegend: key === focus,
    legendrank: 2000,
    mode: "lines",
    x: front.map((row) => row[state.x]),
    y: front.map((row) => row[state.y]),
    opacity: key === focus ? 0.85 : 0.16,
    line: { shape: "hv", color: colour(stale ? "stale" : "ink"), width: key === focus ? 1.5 : 1 },
  });
  return [...fronts]
    .filter(([key]) => key === focus || fronts.size <= MOST_FRONTS)
    .flatMap(([key, rows]) => [...Map.groupBy(rows, (row) => row.stale)].map((f) => line(key, f)));
}

/** Diagonals of equal throughput per area, each labelled where it enters the plot. */
function equalEfficiency({ range: [left, right] }, { range: [bottom, top] }, sample) {
  const color = colour("muted");
  const field = state.place.figures.find((name) => FIGURES[name].scaling === "EFFICIENCY");
  // The powers of ten between the efficiency's unit and Gb/s for each unit of area.
  const decades = Math.round(Math.log10((sample[field] * sample[state.x]) / sample.gbps));
  const offsetOf = (mbps) => Math.log10(mbps) - decades;
  const inView = (mbps) =>
    offsetOf(mbps) + left < top - 0.2 && offsetOf(mbps) + right > bottom + 0.2;
  const sparse = byId(ID).parentElement.clientWidth < 600 || top - bottom + right - left > 7;
  return roundValues(bottom - right + decades, top - left + decades, sparse)
    .filter(inView)
    .map((mbps) => {
      const offset = offsetOf(mbps);
      const end = Math.min(right, top - offset);
      return {
        line: {
          mode: "lines",
          x: [10 ** left, 10 ** right],
          y: [10 ** (left + offset), 10 ** (right + offset)],
          opacity: 0.45,
          line: { color, width: 1, dash: "dot" },
        },
        label: {
          text: `${mbps} ${FIGURES[field].unit}`,
          x: end,
          y: end + offset,
          xanchor: "right",
          yanchor: "top",
          showarrow: false,
          bgcolor: `${colour("card")}bb`,
          font: { color, size: 10 },
        },
      };
    });
}

function referenceLabel(row) {
  const at = (value) => (state.log ? Math.log10(value) : value);
  return {
    text: `<b>${plain(references.get(row.variant))}</b>`,
    x: at(row[state.x]),
    y: at(row[state.y]),
    yanchor: "top",
    yshift: -8,
    showarrow: false,
    bgcolor: `${colour("card")}bb`,
  };
}

const ring = (row) => ({
  mode: "markers",
  x: [row[state.x]],
  y: [row[state.y]],
  marker: { symbol: "circle-open", size: 22, color: colour("ink"), line: { width: 2 } },
});

/** Faint points may lie above the front, so a saved plot must say what they are. */
const faintLegend = () =>
  legendEntry("faint: other fronts", { marker: { color: `${colour("muted")}55`, size: 7 } });

const barLegend = () =>
  legendEntry("range or interval", {
    marker: { color: colour("muted"), symbol: "line-ns-open", size: 10 },
  });

function styleLegend(name, row) {
  const { color, shape } = style(row);
  return legendEntry(name, { marker: { color, symbol: shape, size: 10 } });
}
