// The best variant of the chosen front for each common goal.
import { FIGURES } from "dashboard/data.js";
import { byId, element, setOptions } from "dashboard/dom.js";
import { badge, figure, withUnit } from "dashboard/figures.js";
import { best, frontKey, frontLabel } from "dashboard/fronts.js";
import { select, state, update } from "dashboard/state.js";

const MOST_OFFERS = 8;

export function drawGoals({ all, rivals, fronts, focus }) {
  const keys = [...new Set([...all.map(frontKey), focus])];
  setOptions("front", new Map(keys.map((key) => [key, frontLabel(key)])));
  byId("front").value = focus;
  const currentRivals = rivals.filter((row) => !row.stale);
  // The goal of the plot's vertical axis comes first.
  const goals = [...new Set([state.y, ...state.place.figures])].filter(
    (name) => FIGURES[name].goal,
  );
  const cards = goals.flatMap((field) => {
    const winner = best(rivals, field, state.place.area);
    const current = winner?.stale ? best(currentRivals, field, state.place.area) : winner;
    return winner ? card(field, current ?? winner, winner) : [];
  });
  byId("goals").replaceChildren(...(cards.length ? cards : [noWinner(fronts, focus)]));
}

/** Other fronts are offered, and never put in the place of the chosen one. */
function noWinner(fronts, focus) {
  const others = [...fronts.keys()].filter((key) => key !== focus && fronts.get(key).length);
  const offer = (front) =>
    element("button", { onclick: () => update({ front }) }, frontLabel(front));
  return element(
    "p",
    { className: "empty" },
    `No variant of ${frontLabel(focus)} fits this device and passes the filters.`,
    others.length > 0 && " These other fronts have some: ",
    ...others.slice(0, MOST_OFFERS).map(offer),
  );
}

/** A stale `winner` takes the card only if no current row has the figure. */
function card(field, row, winner) {
  const warning = row.stale
    ? "Measure it again before you choose it."
    : `A stale variant had ${withUnit(winner, field)}.`;
  return element(
    "button",
    { id: `goal ${field}`, className: "goal", onclick: () => select(row) },
    element("span", { className: "heading" }, FIGURES[field].goal, badge(row)),
    element(
      "span",
      {},
      element("strong", {}, withUnit(row, field)),
      element("small", {}, context(row, field)),
    ),
    element("span", { className: "name" }, row.variant),
    winner.stale && element("small", { className: "warning" }, warning),
  );
}

/** What must be known beside the figure to judge it. */
function context(row, field) {
  const { area } = state.place;
  const alone = row.is_own ? "by your claim" : `${figure(row, "gbps_single")} on one message`;
  const parts = [
    field === "gbps" && alone,
    FIGURES[field].per_message && `at ${row.message_bytes} bytes`,
    withUnit(row, field === area ? "ffs" : area),
    row.brams && withUnit(row, "brams"),
  ];
  return parts.filter(Boolean).join(", ");
}
