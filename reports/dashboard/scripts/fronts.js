// Which rows compete, and which of them win. The fronts follow the filters and the chosen axes,
// so they are found here; a test holds them equal to those of `explore list --pareto`.
import { FIGURES, PLACE_AXES, data, distinct, references, rows, usable } from "dashboard/data.js";

/** A figure with its sign set so that lower is better. */
const cost = (row, field) => (FIGURES[field].better === "lower" ? row[field] : -row[field]);

/** The fields that tell the fronts of one device apart. A chosen front outlasts the device. */
const FRONT_FIELDS = data.front_fields.filter((name) => !PLACE_AXES.includes(name));

export const frontKey = (row) => FRONT_FIELDS.map((name) => row[name]).join("_");

export function paretoFront(rivals, x, y) {
  const sorted = rivals
    .filter((row) => usable(row, x, y))
    .sort((a, b) => cost(a, x) - cost(b, x) || cost(a, y) - cost(b, y));
  const front = [];
  for (const row of sorted) {
    if (!front.length || cost(row, y) < cost(front.at(-1), y)) front.push(row);
  }
  return front;
}

/** The winner on one figure; of equals, the smallest. */
export const best = (rivals, field, area) => paretoFront(rivals, field, area)[0];

/** The key of the front to open on: one with results, and as near the standard as there is. */
export function standardFront(candidates) {
  const score = (rivals) =>
    100 * rivals.some((row) => usable(row, "gbps") && !references.has(row.variant)) +
    FRONT_FIELDS.filter((name) => rivals[0][name] === data.standard[name]).length;
  return [...Map.groupBy(candidates, frontKey)].sort(([, a], [, b]) => score(b) - score(a))[0][0];
}

const samples = new Map(rows.map((row) => [frontKey(row), row]));
const generated = [...samples.values()].filter(
  (row) => !row.is_own && !references.has(row.variant),
);
const NAMED = ["algo", "c", "d"];
const valuesOf = (name) => distinct(generated, name).filter((value) => value !== null);
const telling = FRONT_FIELDS.filter((name) => !NAMED.includes(name) && valuesOf(name).length > 1);

/** A front's algorithm and rounds, and whatever else tells it from the page's other fronts. */
export function frontLabel(key) {
  const row = samples.get(key);
  if (!row) return key;
  if (row.is_own) return `${row.algo}, unverified`;
  const known = (names) => names.filter((name) => row[name] !== null);
  const algorithm = known(NAMED).map((name) => row[name]);
  return [algorithm.join("-"), ...known(telling).map((name) => `${name} ${row[name]}`)].join(", ");
}
