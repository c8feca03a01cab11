// What all plots share: the theme, the axes, zooming and saving.
import { byId, download } from "dashboard/dom.js";
import { listen } from "dashboard/pointer.js";
import { state, update } from "dashboard/state.js";

const CONFIG = {
  displayModeBar: false,
  responsive: true,
  doubleClick: "autosize",
  showTips: false,
};

const NO_POINT = { x: [null], y: [null], mode: "markers", showlegend: true };

export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Plotly reads tags and TeX in labels, so text from the database is escaped on its way in. */
export const plain = (text) =>
  String(text).replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The axes of a plot, each from a `title` and `values`, as far as zoomed. `notes` go below. */
export const axes = (id, x, y, { log = true, notes, ticks }) => ({
  xaxis: axis({ ...x, log, notes, ticks }, state.zooms[id]?.x),
  yaxis: axis({ ...y, log }, state.zooms[id]?.y),
});

/** An axis that holds `values` with a margin. Its range is in decades if it is logarithmic. */
function axis({ title, values, log, notes = [], ticks }, zoomed) {
  const scaled = log ? values.map(Math.log10) : [0, ...values];
  const low = scaled.reduce((a, b) => Math.min(a, b), Infinity);
  const high = scaled.reduce((a, b) => Math.max(a, b), -Infinity);
  const margin = Math.max(0.06 * (high - low), log ? 0.12 : 0) || 1;
  const range = [...(zoomed ?? [log ? low - margin : 0, high + margin])];
  const small = (text) => `<br><span style="font-size:11px">${plain(text)}</span>`;
  return {
    title: { text: plain(title) + notes.filter(Boolean).map(small).join(""), standoff: 8 },
    type: log ? "log" : "linear",
    range,
    tickvals: (!zoomed && ticks) || (log ? logTicks(...range) : undefined),
    tickformat: ",~r",
    gridcolor: colour("grid"),
    linecolor: colour("rule"),
    zeroline: false,
    automargin: true,
  };
}

/** Round values between two powers of ten, and few enough that their labels stay apart. */
function logTicks(low, high) {
  if (high - low > 0.8) return roundValues(low, high, high - low > 4);
  const [first, last] = [10 ** low, 10 ** high];
  const least = (last - first) / 7;
  const step = roundValues(Math.log10(least), Math.log10(least) + 1).find((size) => size >= least);
  return Array.from({ length: 8 }, (_, n) => step * (Math.ceil(first / step) + n));
}

/** 1, 2, 5, 10, 20 and so on between two powers of ten; only the powers if `sparse`. */
export function roundValues(low, high, sparse) {
  const steps = sparse ? [1] : [1, 2, 5];
  const values = [];
  for (let power = Math.floor(low); power <= high; power++) {
    values.push(...steps.map((step) => Number(`${step}e${power}`)));
  }
  return values;
}

export const legendEntry = (name, style) => ({ ...NO_POINT, name: plain(name), ...style });

export function showInstead(id, message) {
  byId(id).hidden = Boolean(message);
  document.querySelector(`[data-save="${id}"]`).disabled = Boolean(message);
  document.querySelector(`[data-zoom-out="${id}"]`).hidden = !state.zooms[id];
  Object.assign(byId(`${id}-empty`), { hidden: !message, textContent: message });
}

/** Only a trace with `items`, one for each point, takes the `reactions` that `listen` describes. */
export function draw(id, traces, layout, reactions) {
  showInstead(id, "");
  const plot = byId(id);
  const isNew = !plot.data;
  const unlisted = traces.map((trace) => ({ showlegend: false, ...trace }));
  Plotly.react(plot, unlisted, { ...baseLayout(), ...layout }, CONFIG);
  listen(plot, reactions);
  if (isNew) plot.on("plotly_relayout", (changes) => storeZoom(plot, changes));
}

/** A double click turns on `autorange`, which ends the zoom. */
function storeZoom({ id, layout: { xaxis, yaxis } }, changes) {
  if (!Object.keys(changes).some((name) => /^[xy]axis/.test(name))) return;
  const ends = [...xaxis.range, ...yaxis.range].map((end) => Number(end.toPrecision(7)));
  update({ [id]: xaxis.autorange ? null : ends });
}

export async function savePlot(id) {
  const { clientWidth: width, clientHeight: height } = byId(id);
  const svg = await Plotly.toImage(byId(id), { format: "svg", imageDataOnly: true, width, height });
  download(`${id.replace(/-plot$/, "")}.svg`, "image/svg+xml", svg);
}

function baseLayout() {
  return {
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("ink") },
    margin: { l: 48, r: 8, t: 12, b: 40 },
    showlegend: true,
    legend: {
      orientation: "h",
      x: 0,
      y: 1.01,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
    },
    hovermode: false,
    // A finger must scroll the page, not zoom the plot.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
}
