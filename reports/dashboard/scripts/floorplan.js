// The floorplan of a tiled layout: the whole die, and beside it the slowest tile.
import { element } from "dashboard/dom.js";

const LUTS_PER_PFU = 8;

export function floorplan([[columns, rows], tiles, clocks, luts, path]) {
  const slowest = clocks.indexOf(Math.min(...clocks));
  const [left, top, right, bottom] = tiles[slowest];
  const outlines = tiles.map(([x, y, lastX, lastY], n) =>
    shape(
      "rect",
      { class: "tile", x, y, width: lastX - x + 1, height: lastY - y + 1 },
      shape("title", {}, `Tile ${n + 1}: its paths allow ${clocks[n]} MHz`),
    ),
  );
  const used = luts.flatMap((digits, y) =>
    [...digits].map((count, x) =>
      shape("rect", { x: left + x, y: top + y, width: 1, height: 1, opacity: count / LUTS_PER_PFU }),
    ),
  );
  const caption =
    `The die, with ${tiles.length} ${tiles.length > 1 ? "tiles" : "tile"}, and tile ${slowest + 1}` +
    " with its LUTs in use. The line is the critical path, from the dot.";
  return element(
    "figure",
    { className: "floorplan" },
    picture([0, 0, columns + 3, rows + 3], "The die", outlines, path),
    picture([left, top, right - left + 1, bottom - top + 1], "The slowest tile", used, path),
    element("figcaption", { className: "muted" }, caption),
  );
}

function picture(box, label, shapes, path) {
  const centres = path.map(([x, y]) => [x + 0.5, y + 0.5]);
  return shape(
    "svg",
    { viewBox: box.join(" "), role: "img", "aria-label": label },
    ...shapes,
    shape("polyline", { points: centres.join(" ") }),
    shape("circle", { cx: centres[0][0], cy: centres[0][1], r: box[3] / 40 }),
  );
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
