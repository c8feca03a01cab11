// The rows that follow from the reader's choices.
import { data, references, rowsAt, usable } from "dashboard/data.js";
import { frontKey, frontLabel, paretoFront, standardFront } from "dashboard/fronts.js";
import { state } from "dashboard/state.js";

const hasChosenValues = (row, names) =>
  names.every((name) => !state.chosen[name]?.length || state.chosen[name].includes(`${row[name]}`));

function passingRows(rows) {
  const { area } = state.place;
  const [mostArea, leastGbps] = [state[`most-${area}`], state["least-gbps"]];
  const names = Object.keys(state.chosen).filter((name) => state.chosen[name].length);
  const search = state.search.trim().toLowerCase();
  return rows.filter(
    (row) =>
      hasChosenValues(row, names) &&
      row.variant.toLowerCase().includes(search) &&
      (!mostArea || (row[area] !== null && row[area] <= Number(mostArea))) &&
      (!leastGbps || (row.gbps !== null && row.gbps >= Number(leastGbps))),
  );
}

export function currentView() {
  const all = rowsAt(state.place);
  const shown = passingRows(all);
  const groups = Map.groupBy(shown, frontKey);
  const fronts = new Map(
    [...groups].map(([key, rivals]) => [key, paretoFront(rivals, state.x, state.y)]),
  );
  // No limit moves the focus: a front with fewer rounds would win without being asked for.
  const asked = all.filter((row) => hasChosenValues(row, data.front_fields));
  const focus = state.front || standardFront(asked.length ? asked : all);
  const { target, flow, area } = state.place;
  const stage = area === "ge" ? ", before layout" : "";
  return {
    all,
    shown,
    fronts,
    focus,
    subject: `${frontLabel(focus)} on ${target}, ${flow} flow${stage}`,
    rivals: groups.get(focus) ?? [],
    selected: state.selected.filter((row) => all.includes(row)),
    landmarks: all.filter((row) => references.has(row.variant) && usable(row)),
  };
}
