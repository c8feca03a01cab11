// The panel of the selected variant.
import { data, metricsAt } from "dashboard/data.js";
import { byId, element } from "dashboard/dom.js";
import { badge, spread, tilde, withUnit } from "dashboard/figures.js";
import { state, update } from "dashboard/state.js";

const STALE = "Stale: these figures are of a design, tools or a way of counting that has changed.";

let drawn = null;

/** The plot of standard cells can select a row from another place than the chosen one. */
const placeOf = (row) =>
  data.places.find(({ target, flow }) => target === row.target && flow === row.flow);

export function drawDetails() {
  const row = state.selected;
  const panel = byId("details");
  panel.hidden = !row;
  if (row && row !== drawn) {
    panel.replaceChildren(...contents(row).filter(Boolean));
    panel.focus({ preventScroll: true });
  }
  drawn = row;
}

function contents(row) {
  const close = {
    className: "push",
    ariaLabel: "Close",
    onclick: () => update({ show: null }),
  };
  const figures = metricsAt(placeOf(row))
    .filter(({ field }) => row[field] !== null)
    .map(({ field, name, meaning }) =>
      line(name, meaning, withUnit(row, field), remark(row, field)),
    );
  const parameters = data.axes
    .filter(({ name }) => row[name] !== null)
    .map(({ name, help }) => line(`--${name}`, help, String(row[name])));
  return [
    element(
      "div",
      { className: "toolbar" },
      element("h2", { className: "name" }, row.variant),
      element("button", close, "✕"),
    ),
    element(
      "p",
      { className: "caption" },
      badge(row),
      ` on ${placeOf(row).part ?? row.target}, ${row.flow} flow`,
    ),
    row.basis === "estimated" && element("p", { className: "caption" }, `Scaled from ${row.core}.`),
    row.stale && element("p", { className: "caption warning" }, STALE),
    row.parameters && element("p", { className: "caption" }, `With ${row.parameters}.`),
    row.reason && element("p", { className: "caption" }, row.reason),
    row.export && command(row.export),
    ...section("Figures", figures),
    ...section("Parameters", parameters),
  ];
}

function remark(row, field) {
  const capacity = placeOf(row).capacity[field];
  const share =
    capacity &&
    row[field] &&
    `${tilde(row)}${((100 * row[field]) / capacity).toFixed(1)}% of the device`;
  const traffic =
    ["mpps", "latency_ns"].includes(field) &&
    `at ${row.message_bytes} bytes, cycles ${row.traffic_basis}`;
  return [spread(row, field), share, traffic].filter(Boolean);
}

function line(label, title, value, remarks = []) {
  const cell = element("td", {}, value, ...remarks.map((text) => element("small", {}, text)));
  return element("tr", { title }, element("td", {}, label), cell);
}

const section = (name, lines) =>
  lines.length ? [element("h3", {}, name), element("table", {}, ...lines)] : [];

function command(text) {
  const button = element("button", {}, "Copy");
  button.dataset.copy = "";
  return element("div", { className: "command" }, element("code", {}, text), button);
}
