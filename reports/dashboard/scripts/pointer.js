// Tooltips and clicks, by mouse, finger or keyboard. Plotly's own choice of a mark prefers a small
// one to the large one that covers it, so the mark is found here.
import { byId, element } from "dashboard/dom.js";
import { onChange } from "dashboard/state.js";

/** In pixels: how near a mark the pointer must be, and how far it may move during a click. */
const REACH = 18;
const SLIP = 5;
/** A background mark counts as this many pixels further away, which is more than a mark's radius. */
const BEHIND = 6;

const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

const tooltip = byId("tooltip");
/** The item that the tooltip shows. */
let described = null;
const hide = () => ([tooltip.hidden, described] = [true, null]);
addEventListener("scroll", hide);
onChange(hide); // Its mark may have moved or gone.
/** For each plot, how many marks from the left the keyboard has gone. */
const positions = new Map();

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
    [tooltip.hidden, described] = [false, mark.item];
    const left = Math.max(Math.min(mark.left + 12, innerWidth - tooltip.offsetWidth - 20), 0);
    const top = Math.max(mark.top - tooltip.offsetHeight - 12, 0);
    Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
  };
  plot.onpointermove = (event) => show(markAt(plot, event));
  plot.onpointerleave = ({ pointerType }) => pointerType === "touch" || hide();
  plot.onblur = hide;
  plot.onpointerdown = (down) => {
    // Plotly covers the page while a button is down, so only the window sees the release.
    window.onpointerup = (up) => {
      window.onpointerup = null;
      const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > SLIP;
      const mark = moved || down.button ? null : markAt(plot, down);
      show(mark);
      if (mark) choose?.(mark.item);
    };
  };
  plot.onkeydown = (event) => {
    if (!(event.key in STEPS) && event.key !== "Enter") return;
    event.preventDefault();
    const marks = marksOf(plot).filter(({ background }) => !background);
    marks.sort((a, b) => a.left - b.left || b.top - a.top);
    const wanted = (positions.get(plot) ?? -1) + (STEPS[event.key] ?? 0);
    positions.set(plot, Math.max(Math.min(wanted, marks.length - 1), 0));
    const mark = marks[positions.get(plot)];
    // Enter takes only a mark whose tooltip the reader has seen.
    if (mark && event.key === "Enter" && mark.item === described) choose?.(mark.item);
    else show(mark);
  };
}
