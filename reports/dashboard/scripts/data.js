// The embedded content; `content.py` describes it.
import { byId } from "dashboard/dom.js";

export const data = JSON.parse(byId("data").textContent);

const blank = Object.fromEntries(data.columns.map((name) => [name, null]));

export const rows = data.rows.map((cells) => {
  const row = { ...blank }; // copies share one shape, which makes them quick to build and read
  data.columns.forEach((name, index) => (row[name] = cells[index]));
  return row;
});

export const metrics = Object.fromEntries(data.metrics.map((metric) => [metric.field, metric]));

/** An FPGA has no gate equivalents, and a cell library no LUTs. */
export const metricsAt = (place) =>
  data.metrics.filter(({ area }) => area === null || area === place.area);

export const areaField = (row) => (row.ge === null ? "luts" : "ge");

export const references = new Map(Object.entries(data.references));

export const distinct = (items, field) => [...new Set(items.map((item) => item[field]))];

export const placeKey = ({ target, flow }) => `${target} ${flow}`;

export const rowKey = (row) => `${row.variant} ${placeKey(row)}`;

export const rowsAt = (place) =>
  rows.filter((row) => row.target === place.target && row.flow === place.flow);

/** The published points by the name of their plot, which has one table and one unit of area. */
export const sources = new Map(
  [...Map.groupBy(data.published, (point) => `${point.table} ${point.area_unit}`).values()].map(
    (points) => {
      const name = distinct(points, "citation").length === 1 && points[0].citation;
      return [`${name || points[0].table} (${points[0].area_unit})`, points];
    },
  ),
);

/** A design that does not fit, or lacks a figure, is never plotted or recommended. */
export const usable = (row, ...fields) =>
  row.status === "ok" && fields.every((field) => row[field] !== null);
