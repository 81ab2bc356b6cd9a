// The candidates: buttons to pick one, and a table that sets them side by side.
import { addMeter, byId, choices, emptied } from "report/dom.js";
import { add } from "report/stage.js";

const COMPARED_ASPECTS = 4;
const ROW = 135; // letters
const PADDING = 10;

/** @param {Element} parent @param {Cause} cause */
function addName(parent, cause) {
  if (cause.rank) add(parent, "span", { class: "rank" }, cause.rank);
  add(parent, "span", {}, cause.title);
  const value = cause.value === "no" ? "(not so)" : cause.value;
  if (value && value !== "yes") add(parent, "span", { class: "quiet" }, ` ${value}`);
}

/** Past about one row, the rest wait behind a button. @param {Element[]} labels @param {Cause[]} causes */
function fold(labels, causes) {
  const list = byId("candidates");
  list.classList.remove("unfolded");
  let letters = 0;
  const further = labels.filter((_, place) => {
    letters += causes[place].title.length + (causes[place].value?.length ?? 0) + PADDING;
    return place > 1 && letters > ROW;
  });
  if (further.length < 2) return;
  for (const label of further) label.classList.add("further");
  const button = add(
    list,
    "button",
    { type: "button", "aria-expanded": false },
    `All ${labels.length}`,
  );
  button.addEventListener("click", () => {
    button.setAttribute("aria-expanded", String(list.classList.toggle("unfolded")));
  });
}

/** @param {Entry} entry @param {number} picked @param {(place: number) => void} pick */
export function showCandidates(entry, picked, pick) {
  const labels = choices("candidates", entry.causes.length, picked, pick);
  for (const [place, label] of labels.entries()) addName(label, entry.causes[place]);
  fold(labels, entry.causes);
  const aspects = entry.aspects.slice(0, COMPARED_ASPECTS).map(([name]) => name);
  const isScored = entry.causes.some((cause) => cause.pertinence !== null);
  const head = emptied("compared-head");
  for (const name of ["candidate", "word", ...(isScored ? ["pertinence"] : []), ...aspects]) {
    add(head, "th", { scope: "col" }, name);
  }
  const rows = emptied("compared");
  for (const [place, cause] of entry.causes.entries()) {
    const row = add(rows, "tr");
    const button = add(add(row, "th", { scope: "row" }), "button", { type: "button" });
    addName(button, cause);
    button.addEventListener("click", () => {
      pick(place);
      byId("picker").scrollIntoView({ block: "start" });
    });
    const tie = cause.tiedWords.map((word) => `, tied with ${word}`).join("");
    add(row, "td", {}, `${cause.word ?? "undecided"}${tie}`);
    const score = cause.pertinence ?? (cause.word && !cause.matters ? 0 : null);
    if (isScored) addMeter(add(row, "td"), score);
    for (const value of cause.aspects.slice(0, aspects.length)) addMeter(add(row, "td"), value);
  }
  const more = `${entry.moreCauses.toLocaleString("en")} more candidates rank lower. `;
  byId("more-causes").textContent = entry.moreCauses
    ? `${more}The --json output has them all.`
    : "";
  byId("pertinence-meaning").hidden = !isScored;
  byId("side-by-side").hidden = entry.causes.length < 2;
}

/** @param {number} picked */
export function markCandidate(picked) {
  byId("candidates").querySelectorAll("input")[picked].checked = true;
  for (const [place, row] of [...byId("compared").children].entries()) {
    row.classList.toggle("winner", place === picked);
  }
}
