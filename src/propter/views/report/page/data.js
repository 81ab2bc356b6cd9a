// The page's data. An entry is parsed only when it is shown, so that a long report opens at once.
import { byId } from "report/dom.js";

/** @type {Summary[]} */
export const summaries = JSON.parse(byId("summaries").textContent);

/** @param {number} place @returns {Entry} */
export const entryAt = (place) => JSON.parse(byId(`entry-${place}`).textContent);

/** A scene with several targets has a title for each. @param {string} name */
export function placeOf(name) {
  const place = summaries.findIndex((each) => each.title === name);
  return place >= 0 ? place : summaries.findIndex((each) => each.scene === name);
}
