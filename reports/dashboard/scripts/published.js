// Published figures: one source and unit at a time, as thin crosses that no variant is drawn with.
import { distinct, sources } from "dashboard/data.js";
import { element } from "dashboard/dom.js";
import { labelSides } from "dashboard/labels.js";
import { axes, colour, draw, plain } from "dashboard/plot.js";
import { state } from "dashboard/state.js";

const ID = "published-plot";
const CROSSES = ["x-thin", "cross-thin", "asterisk", "y-up", "y-down", "hash", "y-left", "y-right"];
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export function drawPublished() {
  const points = sources.get(state.source);
  const derived = points.some((point) => point.gbps_derived);
  const notes = [state.source, derived && "† from clock and cycles"];
  const x = { title: `Published area, ${points[0].area_unit}`, values: distinct(points, "area") };
  const y = { title: "Published throughput, Gb/s", values: distinct(points, "gbps") };
  const { xaxis, yaxis } = axes(ID, x, y, { notes });
  const texts = points.map((point) => ({
    x: point.area,
    y: point.gbps,
    text: label(point, points),
  }));
  const sides = labelSides(ID, texts, xaxis, yaxis);
  const side = (point) => sides[points.indexOf(point)];
  const traces = [...Map.groupBy(points, (point) => point.device)].map(
    ([device, items], index) => ({
      items,
      name: plain(device || "device not given"),
      showlegend: true,
      mode: "markers+text",
      x: items.map((point) => point.area),
      y: items.map((point) => point.gbps),
      text: items.map((point) => (side(point) ? plain(label(point, points)) : "")),
      textposition: items.map((point) => side(point) ?? "top center"),
      textfont: { size: 11, color: colour("muted") },
      marker: {
        symbol: CROSSES[index % CROSSES.length],
        size: 9,
        line: { width: 1.5, color: colour("ink") },
      },
    }),
  );
  draw(ID, traces, { xaxis, yaxis }, { describe });
}

/** The row's own label, unless another row of the plot has the same and the algorithm differs. */
function label(point, points) {
  const namesakes = points.filter((other) => other.label === point.label);
  const algorithm = distinct(namesakes, "algorithm").length > 1 ? `, ${point.algorithm}` : "";
  return point.label + algorithm + (point.gbps_derived ? " †" : "");
}

function describe(point) {
  const badge = element("span", { className: "badge" }, "published");
  return [
    element("span", {}, element("b", {}, point.label), " ", badge),
    point.citation,
    [point.algorithm, point.device].filter(Boolean).join(" on "),
    `${digits.format(point.area)} ${point.area_unit}`,
    `${digits.format(point.gbps)} Gb/s${point.gbps_derived ? ", from its clock and cycles per byte" : ""}`,
    ...point.flags.map((flag) => `Does not add up: ${flag}`),
  ];
}
