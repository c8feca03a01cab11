// The main plot: two figures against each other, with the fronts and the reference hashes.
import { uncovered } from "dashboard/crowd.js";
import { distinct, metrics, references, usable } from "dashboard/data.js";
import { byId } from "dashboard/dom.js";
import { interval, title } from "dashboard/figures.js";
import { frontKey, frontLabel } from "dashboard/fronts.js";
import { basisLegend, describeRow, rowTraces, style } from "dashboard/marks.js";
import {
  axes,
  colour,
  draw,
  guide,
  legendEntry,
  plain,
  roundValues,
  showInstead,
} from "dashboard/plot.js";
import { select, state } from "dashboard/state.js";

const ID = "trade-off-plot";
/** Beyond these numbers of points and fronts, bars and lines hide the points. */
const CROWD = 600;
const MOST_FRONTS = 12;
/** For each area, its efficiency, and how many decades that lies above Gb/s over the area. */
const EFFICIENCIES = { luts: ["mbps_per_lut", 3], ge: ["mbps_per_kge", 6] };

export function drawTradeOff(view) {
  const { x, y, log } = state;
  const plottable = (row) => usable(row, x, y) && (!log || (row[x] > 0 && row[y] > 0));
  const landmarks = view.landmarks.filter(plottable);
  const plotted = view.shown.filter((row) => plottable(row) && !references.has(row.variant));
  // The user's own cores are there to be compared, so they stand out beside any front.
  const own = plotted.filter((row) => row.is_own);
  const points = plotted.filter((row) => !row.is_own);
  const everything = [...plotted, ...landmarks];
  const focused = new Set(view.rivals);
  const rivals = points.filter((row) => focused.has(row));
  const others = points.filter((row) => !focused.has(row));
  const missing = view.shown.filter((row) => !plottable(row));
  byId("trade-off-note").textContent = note(rivals, others, missing);
  if (missing.length === view.shown.length) {
    const lack = "No variant here can be plotted on these axes. The table has what is known.";
    return showInstead(ID, view.shown.length ? lack : "No variant passes the filters.");
  }

  const extent = (field) => everything.flatMap((row) => interval(row, field) ?? row[field]);
  const { xaxis, yaxis } = axes(
    ID,
    { title: title(x), values: extent(x), log, notes: [`Front of ${view.subject}`, view.filters] },
    { title: title(y), values: extent(y), log },
  );
  const efficiency =
    log && x in EFFICIENCIES && metrics[y].unit === "Gb/s" ? equalEfficiency(xaxis, yaxis) : [];
  const front = view.fronts.get(view.focus) ?? [];
  const prominent = new Set(
    rivals.length > CROWD ? rivals.filter((row) => front.includes(row)) : rivals,
  );
  const lesser = [...others, ...rivals.filter((row) => !prominent.has(row))];
  const drawn =
    lesser.length > CROWD ? uncovered(lesser, { x, y }, { x: xaxis, y: yaxis }) : lesser;
  const traces = [
    ...efficiency.map(({ line }) => line),
    ...rowTraces(
      drawn.filter((row) => !focused.has(row)),
      x,
      y,
      { size: 5, faint: true, background: true },
    ),
    ...rowTraces(
      drawn.filter((row) => focused.has(row)),
      x,
      y,
      { size: 4, background: true },
    ),
    ...frontLines(view),
    ...rowTraces([...prominent], x, y),
    ...rowTraces(own, x, y, { size: 8 }),
    ...rowTraces(landmarks, x, y, { size: 11 }),
    ...everything.filter((row) => state.selected.includes(row)).map(ring),
    ...architectureLegend(points),
    ...own.slice(0, 1).map(ownLegend),
    ...basisLegend(everything),
    ...faintLegend(others),
  ];
  const annotations = [...efficiency.map(({ label }) => label), ...landmarks.map(landmarkLabel)];
  const describe = (row) => describeRow(row, x, y);
  draw(ID, traces, { xaxis, yaxis, annotations }, { describe, choose: select });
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
    state.place.area === "ge"
      ? "These figures are before layout."
      : "Filled marks are routed. Bars are an estimate's interval, or the range over seeds.",
    rivals.length > CROWD ? "Among so many points only the front has bars." : "",
    rivals.length + others.length > CROWD
      ? "Points that lie under others appear as you zoom in."
      : "",
    counts.length ? `Not plotted: ${counts.join(", ")}.` : "",
  ].join(" ");
}

/** Steps, because nothing exists between two designs. */
function frontLines({ fronts, focus }) {
  return [...fronts]
    .filter(([key, front]) => front.length && (key === focus || fronts.size <= MOST_FRONTS))
    .flatMap(([key, both]) =>
      [...Map.groupBy(both, (row) => row.stale)].map((one) => [key, ...one]),
    )
    .map(([key, stale, front]) =>
      guide({
        name: stale ? "front of stale rows" : "Pareto front",
        showlegend: key === focus,
        legendrank: 2000,
        mode: "lines",
        x: front.map((row) => row[state.x]),
        y: front.map((row) => row[state.y]),
        opacity: key === focus ? 0.85 : 0.16,
        line: {
          shape: "hv",
          color: colour(stale ? "stale" : "ink"),
          width: key === focus ? 1.5 : 1,
        },
      }),
    );
}

/** Diagonals of equal throughput per area, each labelled where it enters the plot. */
function equalEfficiency({ range: [left, right] }, { range: [bottom, top] }) {
  const color = colour("muted");
  const [field, decades] = EFFICIENCIES[state.x];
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
        line: guide({
          mode: "lines",
          x: [10 ** left, 10 ** right],
          y: [10 ** (left + offset), 10 ** (right + offset)],
          opacity: 0.45,
          line: { color, width: 1, dash: "dot" },
        }),
        label: {
          text: `${mbps} ${metrics[field].unit}`,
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

function landmarkLabel(row) {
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

const ring = (row) =>
  guide({
    mode: "markers",
    x: [row[state.x]],
    y: [row[state.y]],
    marker: { symbol: "circle-open", size: 22, color: colour("ink"), line: { width: 2 } },
  });

function ownLegend(row) {
  const { color, shape } = style(row);
  return legendEntry("your own, unverified", { marker: { color, symbol: shape, size: 10 } });
}

/** Faint points may lie above the front, so a saved plot must say what they are. */
function faintLegend(rows) {
  const fronts = [...new Set(rows.map(frontKey))].map(frontLabel);
  const names = fronts.join(", ");
  const name = `faint: other fronts${names.length > 45 ? "" : ` (${names})`}`;
  const marker = { color: `${colour("muted")}55`, size: 7 };
  return rows.length ? [legendEntry(name, { marker })] : [];
}

const architectureLegend = (rows) =>
  distinct(rows, "arch").map((arch) => {
    const { color, shape } = style({ arch });
    return legendEntry(arch ?? "other", { marker: { color, symbol: shape, size: 10 } });
  });
