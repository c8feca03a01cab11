// Published figures: one source and unit at a time, as thin crosses that no variant is drawn with.
import { distinct, sources } from "dashboard/data.js";
import { byId, element } from "dashboard/dom.js";
import { axes, colour, draw, plain } from "dashboard/plot.js";
import { state } from "dashboard/state.js";

const ID = "published-plot";
const CROSSES = ["x-thin", "cross-thin", "asterisk", "y-up", "y-down", "hash", "y-left", "y-right"];
/** About what a label covers, in pixels. */
const LABEL = { width: 70, height: 14 };
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export function drawPublished() {
  const points = sources.get(state.source);
  const derived = points.some((point) => point.gbps_derived);
  const subtitle = state.source + (derived ? "; † from clock and cycles" : "");
  const title = `Published area, ${points[0].area_unit}`;
  const { xaxis, yaxis } = axes(
    ID,
    { title, values: distinct(points, "area"), log: true, subtitle },
    { title: "Published throughput, Gb/s", values: distinct(points, "gbps"), log: true },
  );
  const labelled = withRoomForLabels(points, xaxis, yaxis);
  const traces = [...Map.groupBy(points, (point) => point.device)].map(
    ([device, items], index) => ({
      items,
      name: plain(device || "device not given"),
      showlegend: true,
      mode: "markers+text",
      x: items.map((point) => point.area),
      y: items.map((point) => point.gbps),
      text: items.map((point) => (labelled.includes(point) ? plain(label(point, points)) : "")),
      textposition: "top center",
      textfont: { size: 11, color: colour("muted") },
      cliponaxis: false,
      marker: {
        symbol: CROSSES[index % CROSSES.length],
        size: 9,
        line: { width: 1.5, color: colour("ink") },
      },
    }),
  );
  draw(ID, traces, { xaxis, yaxis }, { describe });
}

function label(point, points) {
  const algorithmTells = point.algorithm && distinct(points, "algorithm").length > 1;
  return (algorithmTells ? point.algorithm : point.label) + (point.gbps_derived ? " †" : "");
}

/** The others have only their tooltips. */
function withRoomForLabels(points, xaxis, yaxis) {
  const pixels = (a, b, { range: [low, high] }, size) =>
    (Math.abs(Math.log10(a / b)) * size) / (high - low);
  const { clientWidth, clientHeight } = byId(ID);
  const apart = (a, b) =>
    pixels(a.area, b.area, xaxis, clientWidth) > LABEL.width ||
    pixels(a.gbps, b.gbps, yaxis, clientHeight) > LABEL.height;
  const labelled = [];
  for (const point of points) {
    if (labelled.every((other) => apart(point, other))) labelled.push(point);
  }
  return labelled;
}

function describe(point) {
  return [
    element(
      "span",
      {},
      element("b", {}, point.label),
      " ",
      element("span", { className: "badge" }, "published"),
    ),
    point.citation,
    [point.algorithm, point.device].filter(Boolean).join(" on "),
    `${digits.format(point.area)} ${point.area_unit}`,
    `${digits.format(point.gbps)} Gb/s${point.gbps_derived ? ", from its clock and cycles per byte" : ""}`,
    ...point.flags.map((flag) => `Does not add up: ${flag}`),
  ];
}
