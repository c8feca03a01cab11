// Puts each point's label on a side where it covers no other label and no point.
import { byId } from "dashboard/dom.js";
import { fraction } from "dashboard/pointer.js";

/** In pixels: about a letter's width, a line's height, and the gap that a mark needs. */
const LETTER = 6.4;
const LINE = 13;
const GAP = 7;
/** What the axes and the legend take of a plot. */
const MARGINS = { width: 70, height: 100 };
const SIDES = [
  ["middle right", 1, 0],
  ["middle left", -1, 0],
  ["top center", 0, 1],
  ["bottom center", 0, -1],
  ["top right", 1, 1],
  ["bottom right", 1, -1],
  ["top left", -1, 1],
  ["bottom left", -1, -1],
];

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

/** For the points `{x, y, text}` of a plot: a side for each, or null where none is free. */
export function labelSides(id, values, xaxis, yaxis) {
  const plotWidth = byId(id).clientWidth - MARGINS.width;
  const plotHeight = byId(id).clientHeight - MARGINS.height;
  const points = values.map(({ x, y, text }) => ({
    x: plotWidth * fraction(x, xaxis),
    y: plotHeight * fraction(y, yaxis),
    text,
  }));
  const taken = points.map(({ x, y }) => ({ x, y, width: GAP, height: GAP }));
  return points.map(({ x, y, text }) => {
    const width = LETTER * text.length;
    for (const [side, right, up] of SIDES) {
      const box = {
        x: x + right * (GAP + width / 2),
        y: y + up * (GAP + LINE / 2),
        width,
        height: LINE,
      };
      const inside = box.x > width / 2 && box.x < plotWidth - width / 2;
      if (inside && !taken.some((other) => overlap(box, other))) {
        taken.push(box);
        return side;
      }
    }
    return null;
  });
}
