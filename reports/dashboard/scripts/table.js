// The sortable table of the rows that pass the filters, and its CSV.
import { FIGURES, data, rowKey } from "dashboard/data.js";
import { byId, download, element } from "dashboard/dom.js";
import { badge, figure, spread } from "dashboard/figures.js";
import { select, state, update } from "dashboard/state.js";

const PAGE_ROWS = 20;
const TEXT_COLUMNS = [
  { name: "variant", label: "Variant" },
  { name: "basis", label: "Basis" },
];
const collator = new Intl.Collator("en", { numeric: true });

export function drawTable({ shown, fronts }) {
  const figures = state.place.figures.map((name) => FIGURES[name]);
  const winners = new Set([...fronts.values()].flat());
  const listed = shown.filter((row) => !state["only-fronts"] || winners.has(row));
  if (state.sort) listed.sort(compare);
  const pages = Math.max(Math.ceil(listed.length / PAGE_ROWS), 1);
  const page = Math.min(state.page, pages);
  const start = (page - 1) * PAGE_ROWS;
  const rows = listed.slice(start, start + PAGE_ROWS);
  const { tHead, tBodies } = byId("rows");
  tHead.replaceChildren(element("tr", {}, ...[...TEXT_COLUMNS, ...figures].map(header)));
  tBodies[0].replaceChildren(...rows.map((row) => line(row, figures, winners.has(row))));
  byId("page").textContent = rows.length
    ? `${start + 1} to ${start + rows.length} of ${listed.length}`
    : "No rows";
  const turnTo = (to) => ({ disabled: to < 1 || to > pages, onclick: () => update({ page: to }) });
  Object.assign(byId("previous"), turnTo(page - 1));
  Object.assign(byId("next"), turnTo(page + 1));
  byId("csv").onclick = () => download("variants.csv", "text/csv", asCsv(listed));
}

/** A missing figure goes last in either direction. */
function compare(first, second) {
  const [a, b] = [first[state.sort], second[state.sort]];
  if (a === null || b === null) return (a === null) - (b === null);
  return (state.descending ? -1 : 1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

/** The first click on a heading puts the best first, and the next turns the order round. */
function header({ name: field, label, unit, better, meaning }) {
  const sorted = state.sort === field;
  const descending = sorted ? !state.descending : better === "higher";
  const button = element(
    "button",
    {
      id: `sort ${field}`,
      title: meaning ?? "",
      onclick: () => update({ sort: field, descending }),
    },
    label,
    element("small", {}, unit || "\u00a0"),
  );
  const ariaSort = sorted ? (state.descending ? "descending" : "ascending") : null;
  return element("th", { className: better ? "" : "text", scope: "col", ariaSort }, button);
}

function line(row, figures, onFront) {
  const name = element("button", { id: `row ${rowKey(row)}`, className: "name" }, row.variant);
  return element(
    "tr",
    { className: state.selected.includes(row) ? "selected" : "", onclick: () => select(row) },
    element("td", {}, name, onFront && " ◆"),
    element("td", { className: "text", title: row.reason ?? "" }, badge(row)),
    ...figures.map(({ name: field }) =>
      element("td", { title: spread(row, field) }, figure(row, field)),
    ),
  );
}

/** The columns of `explore list --format csv`, and the same guard against formulas. */
function asCsv(rows) {
  const cell = (value) => {
    if (typeof value === "boolean") return value ? "True" : "False";
    if (typeof value !== "string") return value ?? "";
    const inert = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
    return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  const lines = [data.columns, ...rows.map((row) => data.columns.map((name) => row[name]))];
  return lines.map((cells) => `${cells.map(cell).join(",")}\n`).join("");
}
