// Tooltips and clicks. Plotly's own choice of a mark prefers a small one to the large one that
// covers it, so the mark is found here.
import { byId, element } from "dashboard/dom.js";

/** In pixels: how near a mark the pointer must be, and how far it may move during a click. */
const REACH = 18;
const SLIP = 5;
/** A background mark counts as this many pixels further away, which is more than a mark's radius. */
const BEHIND = 6;

const tooltip = byId("tooltip");
const hide = () => (tooltip.hidden = true);
addEventListener("scroll", hide);

/** How far along an axis a value lies, from 0 to 1. */
export const fraction = (value, { type, range: [low, high] }) =>
  ((type === "log" ? Math.log10(value) : value) - low) / (high - low);

/** The marks in view, in the order of drawing, with their places in the window. */
function marksOf(plot) {
  const box = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const marks = plot.data.flatMap(({ items = [], x, y, background }) =>
    items.map((item, index) => ({
      item,
      background,
      x: x[index],
      y: y[index],
      left: box.left + box.width * fraction(x[index], plot.layout.xaxis),
      top: box.bottom - box.height * fraction(y[index], plot.layout.yaxis),
    })),
  );
  return marks.filter(
    ({ left, top }) => left >= box.left && left <= box.right && top >= box.top && top <= box.bottom,
  );
}

/** The mark under the pointer. Of marks in one place, it is the one that is drawn on top. */
function markAt(plot, { clientX, clientY }) {
  let [nearest, least] = [null, REACH];
  for (const mark of marksOf(plot)) {
    const distance =
      Math.hypot(mark.left - clientX, mark.top - clientY) + (mark.background ? BEHIND : 0);
    if (distance <= least) [nearest, least] = [mark, distance];
  }
  return nearest;
}

/** `describe(item, mark)` gives the lines of a tooltip, and `choose(item)` takes a click. */
export function listen(plot, { describe, choose }) {
  const show = (mark) => {
    if (!mark) return hide();
    tooltip.replaceChildren(...describe(mark.item, mark).map((line) => element("div", {}, line)));
    tooltip.hidden = false;
    const left = Math.max(Math.min(mark.left + 12, innerWidth - tooltip.offsetWidth - 20), 0);
    const top = Math.max(mark.top - tooltip.offsetHeight - 12, 0);
    Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
  };
  plot.onpointermove = (event) => show(markAt(plot, event));
  plot.onpointerleave = hide;
  plot.onpointerdown = (down) => {
    // Plotly covers the page while a button is down, so only the window sees the release.
    window.onpointerup = (up) => {
      window.onpointerup = null;
      const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > SLIP;
      const mark = moved || down.button ? null : markAt(plot, down);
      if (mark) choose?.(mark.item);
    };
  };
}
