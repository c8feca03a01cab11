// Throughput against cores and against message size, for the cores of the chosen front.
import { data, distinct, references, usable } from "dashboard/data.js";
import { clockOf, interval, number, streamCount, tilde, title } from "dashboard/figures.js";
import { basisLegend, describeRow, heading, marker, rowTraces, style } from "dashboard/marks.js";
import { axes, draw, plain, showInstead } from "dashboard/plot.js";
import { select, state } from "dashboard/state.js";

const MOST_SERIES = 8;
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const NOTHING = "Nothing on this front is routed and passes the filters.";

export function drawScaling(view) {
  const families = chosenFamilies(view);
  drawCores(families, view);
  const selected = view.selected.filter((row) => usable(row, "gbps"));
  const sized = new Set([...families.map(([row]) => row), ...selected, ...view.referenceRows]);
  const hasCurve = (row) => usable(row, "fmax_mhz") && data.curves[row.curve].length > 0;
  drawSizes([...sized].filter(hasCurve), view);
}

/** Groups of rows that differ only in cores. Those selected or on the front are taken first. */
function chosenFamilies({ rivals, shown, fronts, focus, selected }) {
  const leading = [selected, fronts.get(focus) ?? [], rivals].flat();
  const families = Map.groupBy(
    shown.filter((row) => usable(row, "gbps")),
    (row) => row.core,
  );
  const cores = new Set(
    distinct(leading, "core")
      .filter((core) => families.has(core))
      .slice(0, MOST_SERIES),
  );
  const total = distinct(rivals, "core").filter((core) => families.has(core)).length;
  for (const note of document.querySelectorAll(".series-note")) {
    note.textContent =
      total > MOST_SERIES
        ? `${MOST_SERIES} of ${total} cores, the front's first; select a variant to add it.`
        : "";
  }
  return [...families].filter(([core]) => cores.has(core)).map(([, family]) => family);
}

/** A name without the algorithm and the rounds, which the plot's subtitle gives. */
function shortName(name, row, { rivals }) {
  if (references.has(name)) return references.get(name);
  if (row.arch === null || !rivals.includes(row)) return name;
  return name.replace(`${row.algo}-${row.c}-${row.d}-`, "");
}

/** Series of one colour differ in their dashes. */
function lineOf(row, index, series) {
  const { color } = style(row);
  const earlier = series.slice(0, index).filter((other) => style(other).color === color).length;
  return {
    color,
    dash: DASHES[earlier % DASHES.length],
    width: state.selected.some(({ core }) => core === row.core) ? 3 : 1.5,
  };
}

function drawCores(everyFamily, view) {
  const families = everyFamily.filter(([row]) => row.cores !== null);
  const rows = families.flat();
  if (!rows.length) return showInstead("cores-plot", NOTHING);
  const firsts = families.map(([row]) => row);
  const lines = families.map((family, index) => ({
    name: plain(shortName(family[0].core, family[0], view).replace(/-x1\b/, "")),
    showlegend: true,
    mode: "lines",
    x: family.map((row) => row.cores),
    y: family.map((row) => row.gbps),
    line: lineOf(family[0], index, firsts),
  }));
  const counts = distinct(rows, "cores");
  const ticks = counts.filter((cores) => cores < 3 || cores % 2 === 0);
  const rates = rows.flatMap((row) => interval(row, "gbps") ?? row.gbps);
  const x = { title: "Cores", values: counts };
  const options = { log: false, notes: [view.subject, view.filters], ticks };
  const layout = axes("cores-plot", x, { title: title("gbps"), values: rates }, options);
  const traces = [...lines, ...rowTraces(rows, "cores", "gbps"), ...basisLegend(rows)];
  draw("cores-plot", traces, layout, { describe: (row) => describeRow(row), choose: select });
}

function drawSizes(rows, view) {
  if (!rows.length) return showInstead("sizes-plot", NOTHING);
  const traces = rows.map((row, index) => {
    const curve = data.curves[row.curve].filter(([bytes]) => bytes > 0);
    const streams = streamCount(row);
    const caveats = [tilde(row) && "estimated", row.stale && "stale"].filter(Boolean).join(", ");
    return {
      name: plain(shortName(row.variant, row, view) + (caveats && ` (${caveats})`)),
      showlegend: true,
      items: curve.map(() => row),
      mode: "lines+markers",
      x: curve.map(([bytes]) => bytes),
      y: curve.map(([bytes, cycles]) => (8 * bytes * streams * clockOf(row)) / cycles / 1000),
      line: lineOf(row, index, rows),
      marker: marker(row, 5.5),
    };
  });
  const layout = axes(
    "sizes-plot",
    { title: "Message size, bytes", values: traces.flatMap(({ x }) => x) },
    { title: title("gbps"), values: traces.flatMap(({ y }) => y) },
    {
      notes: [view.subject, "One core, unless a name gives more", view.filters],
      ticks: Array.from({ length: 10 }, (_, n) => 4 ** n),
    },
  );
  const describe = (row, { x, y }) => [
    heading(row),
    `${tilde(row)}${number(y, "gbps")} Gb/s on ${x}-byte messages`,
  ];
  draw("sizes-plot", traces, layout, { describe, choose: select });
}
