// How figures are written. An estimate carries a tilde wherever it appears.
import { FIGURES, data, placeOf } from "dashboard/data.js";
import { element } from "dashboard/dom.js";

const formats = new Map(
  data.figures.map(({ name, format }) => {
    const digits = format.match(/\.(\d+)f/)?.[1];
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    return [name, new Intl.NumberFormat("en", options)];
  }),
);

export const number = (value, field) => formats.get(field).format(value);

export const title = (field) => `${FIGURES[field].label}, ${FIGURES[field].unit}`;

export const tilde = (row) => (row.basis === "estimated" ? "~" : "");

export const figure = (row, field) =>
  row[field] === null ? "–" : tilde(row) + number(row[field], field);

export const withUnit = (row, field) => `${figure(row, field)} ${FIGURES[field].unit}`;

/** The low and high ends of a figure, or null if it has no spread. */
export function interval(row, field) {
  const ends = FIGURES[field].interval?.map((name) => row[name]);
  return ends && ends[0] !== ends[1] ? ends : null;
}

export function spread(row, field) {
  const ends = interval(row, field)
    ?.map((value) => number(value, field))
    .join(" to ");
  if (row.is_own && field === "cycles_per_byte") return "your claim";
  if (row.is_own && field === "gbps") return "by your claim of cycles per byte";
  if (row.basis === "estimated" && row.luts_low === null) return "uncalibrated";
  if (row.basis === "estimated") return ends ? `interval ${ends}` : "";
  if (field === "fmax_mhz" && row.trials) return `best of ${row.trials} trials`;
  if (field !== "fmax_mhz" || !row.seeds) return ends ?? "";
  if (row.seeds === 1) return "1 seed";
  return `median of ${row.seeds} seeds${ends ? `, ${ends}` : ""}`;
}

export function badge(row) {
  const basis = (row.basis === "synthesized" && placeOf(row).caveat) || row.basis;
  const text = row.status === "ok" ? basis : row.status + (basis ? ` (${basis})` : "");
  const className = `badge ${row.status === "ok" && row.verified ? row.basis : ""}`;
  const words = [text, row.is_own && "unverified", row.stale && "stale"].filter(Boolean);
  return element("span", { className: row.stale ? "badge stale" : className }, words.join(", "));
}

/** The clock at which a row's rates are given. */
export function clockOf(row) {
  return row.clock_mhz ?? row.fmax_mhz;
}

/** The independent streams that a design needs to reach its rate. */
export const streamCount = (row) => (row.streams === "one" ? 1 : row.cores);
