// Small helpers for the page's own elements.
import { add } from "report/stage.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export function emptied(id) {
  const element = byId(id);
  element.replaceChildren();
  return element;
}

/** @param {string} id @param {string} tag @param {string[]} texts */
export function fill(id, tag, texts) {
  const parent = emptied(id);
  for (const text of texts) add(parent, tag, {}, text);
}

/** A share is never rounded to nothing, nor to all. @param {number | null} value */
export function shareText(value) {
  if (value === null) return "undecided";
  if (value > 0 && value < 0.005) return "<0.01";
  return value < 1 && value >= 0.995 ? ">0.99" : value.toFixed(2);
}

/** @param {Element} parent @param {number | null} value */
export function addMeter(parent, value) {
  const meter = add(parent, "span", { class: "meter" });
  const track = value === null ? null : add(meter, "span", { class: "track" });
  if (track) add(track, "span", { style: `width:${100 * (value ?? 0)}%` });
  add(meter, "span", {}, shareText(value));
}

/**
 * Radio buttons, whose labels are returned for the caller to fill.
 * @param {string} id
 * @param {number} count
 * @param {number} checked
 * @param {(place: number) => void} pick
 */
export function choices(id, count, checked, pick) {
  const parent = emptied(id);
  return Array.from({ length: count }, (_, place) => {
    const label = add(parent, "label");
    const state = place === checked ? { checked: "" } : {};
    const input = add(label, "input", { type: "radio", name: id, ...state });
    input.addEventListener("change", () => pick(place));
    return label;
  });
}

/** @param {[string, string, string?][]} items each with its class, words and colour */
export function showLegend(items) {
  const legend = emptied("legend");
  for (const [kind, text, colour] of items) {
    const item = add(legend, "li");
    add(item, "span", { class: `key ${kind}`, style: colour ? `--own:${colour}` : "" });
    item.append(text);
  }
}
