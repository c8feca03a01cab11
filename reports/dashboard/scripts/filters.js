// The filter panel. As in `explore list`, an axis with nothing chosen filters nothing.
import { FIGURES, distinct } from "dashboard/data.js";
import { byId, element } from "dashboard/dom.js";
import { FILTERS, state, update } from "dashboard/state.js";

export function drawFilters({ shown, all }) {
  const [some, total] = [shown, all].map((rows) => rows.length.toLocaleString("en"));
  byId("count").textContent = `${some} of ${total}`;
  byId("area-limit").textContent = `${FIGURES[state.place.area].unit} at most`;
  byId("most-area").name = `most-${state.place.area}`;
  const offered = FILTERS.map((filter) => ({ ...filter, values: offeredValues(all, filter) }));
  const varies = ({ name, values }) => values.length > 1 || state.chosen[name].length > 0;
  const fixed = offered.filter((filter) => filter.values.length && !varies(filter));
  byId("choices").replaceChildren(...offered.filter(varies).map(choices));
  byId("fixed-choices").replaceChildren(...fixed.map(choices));
}

/** The device's values, and any chosen ones that it lacks, so that no filter acts unseen. */
function offeredValues(rows, { name, values }) {
  const present = distinct(rows, name).filter((value) => value !== null);
  const rank = (text) => Number(text) || values.map(String).indexOf(text);
  return [...new Set([...present.map(String), ...state.chosen[name]])].sort(
    (a, b) => rank(a) - rank(b),
  );
}

function choices({ name, help, values }) {
  const legend = element("legend", {}, element("b", {}, name), ` ${help}`);
  return element("fieldset", { name }, legend, ...values.map((value) => toggle(name, value)));
}

function toggle(name, value) {
  const others = state.chosen[name].filter((other) => other !== value);
  const pressed = state.chosen[name].includes(value);
  const onclick = () => update({ [name]: pressed ? others : [...others, value] });
  return element("button", { id: `filter ${name} ${value}`, ariaPressed: pressed, onclick }, value);
}
