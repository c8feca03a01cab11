// Every core of one standard-cell library, whatever its algorithm: area against throughput.
import { data, distinct, rowKey, rows } from "dashboard/data.js";
import { clockOf, title } from "dashboard/figures.js";
import { labelSides } from "dashboard/labels.js";
import { describeRow, staleLegend, strikeStale, style } from "dashboard/marks.js";
import { axes, colour, draw, plain } from "dashboard/plot.js";
import { select, state } from "dashboard/state.js";

const ID = "cells-plot";

export function drawCells() {
  const { library } = state;
  const byKey = new Map(rows.filter((row) => row.target === library).map((r) => [rowKey(r), r]));
  const designs = data.cell_designs
    .filter(({ target }) => target === library)
    .map((design) => ({ ...design, row: byKey.get(rowKey(design)) }));
  const curves = state.curves ? designs.map(curve) : [];
  const shown = designs.map(({ row }) => row);
  const axisOf = (field, side) => ({
    title: title(field),
    values: [...distinct(shown, field), ...curves.flatMap((line) => line[side])],
  });
  const notes = [`${library}, before layout`];
  const { xaxis, yaxis } = axes(ID, axisOf("ge", "x"), axisOf("gbps", "y"), { notes });
  const points = designs.map(({ row, label }) => ({ x: row.ge, y: row.gbps, text: label }));
  const sides = labelSides(ID, points, xaxis, yaxis);
  designs.forEach((design, index) => (design.side = sides[index]));
  const marks = [...Map.groupBy(designs, ({ row }) => row.arch).values()].map(trace);
  const stale = [...strikeStale(shown, "ge", "gbps", 9), ...staleLegend(shown)];
  const traces = [...curves, ...marks, ...stale];
  draw(ID, traces, { xaxis, yaxis }, { describe: (row) => describeRow(row), choose: select });
}

const look = (row) => (row.arch ? style(row) : { color: colour("ink"), shape: "hexagon" });

function trace(designs) {
  const items = designs.map(({ row }) => row);
  const { color, shape } = look(items[0]);
  return {
    items,
    name: plain(items[0].arch ? `SipHash, ${items[0].arch}` : "other cores"),
    showlegend: true,
    mode: "markers+text",
    x: items.map((row) => row.ge),
    y: items.map((row) => row.gbps),
    text: designs.map(({ label, side }) => (side ? plain(label) : "")),
    textposition: designs.map(({ side }) => side ?? "top center"),
    textfont: { size: 11 },
    marker: { color, symbol: `${shape}-open-dot`, size: 9, line: { width: 1.5 } },
  };
}

const curve = ({ row, mappings }) => ({
  mode: "lines+markers",
  x: mappings.map(([ge]) => ge),
  y: mappings.map(([, mhz]) => (row.gbps * mhz) / clockOf(row)),
  opacity: 0.4,
  line: { color: look(row).color, width: 1 },
  marker: { size: 3 },
});
