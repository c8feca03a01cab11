// The rows that follow from the reader's choices.
import { FIGURES, data, references, rowsAt, usable } from "dashboard/data.js";
import { frontKey, frontLabel, paretoFront, standardFront } from "dashboard/fronts.js";
import { state } from "dashboard/state.js";

const hasChosenValues = (row, names) =>
  names.every((name) => !state.chosen[name]?.length || state.chosen[name].includes(`${row[name]}`));

/** Papers write SHA-256 and SipHash2-4, where the variants' names have sha256 and siphash-2-4. */
const searchable = (text) => text.toLowerCase().replace(/(?<=[a-z])[- ]/g, "");

/** The filters in words, for a plot that is saved without the page. */
function filtersInWords() {
  const { area } = state.place;
  const [mostArea, leastGbps] = [state[`most-${area}`], state["least-gbps"]];
  const parts = [
    state.search.trim() && `name contains "${state.search.trim()}"`,
    mostArea && `at most ${mostArea} ${FIGURES[area].unit}`,
    leastGbps && `at least ${leastGbps} Gb/s`,
    ...Object.entries(state.chosen).map(([name, values]) => values.length && `${name} ${values}`),
  ].filter(Boolean);
  return parts.length ? `Only: ${parts.join("; ")}` : "";
}

function passingRows(rows) {
  const { area } = state.place;
  const [mostArea, leastGbps] = [state[`most-${area}`], state["least-gbps"]];
  const names = Object.keys(state.chosen).filter((name) => state.chosen[name].length);
  const search = searchable(state.search.trim());
  return rows.filter(
    (row) =>
      hasChosenValues(row, names) &&
      searchable(row.variant).includes(search) &&
      (!mostArea || (row[area] !== null && row[area] <= Number(mostArea))) &&
      (!leastGbps || (row.gbps !== null && row.gbps >= Number(leastGbps))),
  );
}

/** Stale rows have a front of their own, so that none hides a current row. */
const frontsOf = (rivals) =>
  [...Map.groupBy(rivals, (row) => row.stale).values()].flatMap((rows) =>
    paretoFront(rows, state.x, state.y),
  );

export function currentView() {
  const all = rowsAt(state.place);
  const shown = passingRows(all);
  const groups = Map.groupBy(shown, frontKey);
  const fronts = new Map([...groups].map(([key, rivals]) => [key, frontsOf(rivals)]));
  // No limit moves the focus: a front with fewer rounds would win without being asked for.
  const asked = all.filter((row) => hasChosenValues(row, data.front_fields));
  const focus = state.front || standardFront(asked.length ? asked : all);
  const { target, flow, caveat } = state.place;
  return {
    all,
    shown,
    fronts,
    focus,
    subject: `${frontLabel(focus)} on ${target}, ${flow} flow${caveat ? `, ${caveat}` : ""}`,
    filters: filtersInWords(),
    rivals: groups.get(focus) ?? [],
    selected: state.selected.filter((row) => all.includes(row)),
    referenceRows: all.filter((row) => references.has(row.variant) && usable(row)),
  };
}
