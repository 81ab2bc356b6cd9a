// One scene or model, with one of its candidates picked.
import { writeAddress } from "report/address.js";
import { markCandidate, showCandidates } from "report/candidates.js";
import { entryAt, summaries } from "report/data.js";
import { showDetails } from "report/details.js";
import { byId, fill } from "report/dom.js";
import { showModel } from "report/model.js";
import { pause, showStage } from "report/player.js";
import { resetZoom } from "report/zoom.js";

/** Returns what the address names and the report lacks. @param {number} place @param {Address} given */
export function showExplanation(place, given) {
  const summary = summaries[place];
  const entry = entryAt(place);
  const wanted = given.candidate ?? summary.named;
  const found = entry.causes.findIndex((cause) => cause.name === wanted);
  let address = found < 0 && wanted ? {} : given;

  const note = (/** @type {Address} */ changes) => {
    address = { scene: summary.title, ...address, ...changes };
    writeAddress(address);
  };
  const show = (/** @type {number} */ picked) => {
    pause();
    if (entry.stage) showStage(entry.stage, entry, picked, address, note);
    if (entry.graph) showModel(entry.graph, entry, picked, address, note);
    if (!entry.causes.length) return;
    markCandidate(picked);
    showDetails(entry, entry.causes[picked], summary.sentence);
  };
  const pick = (/** @type {number} */ picked) => {
    note({ candidate: entry.causes[picked].name, world: "", step: "" });
    show(picked);
  };

  byId("scene-name").textContent = `${entry.graph ? "Model" : "Scene"} ${summary.title}`;
  byId("headline").textContent = summary.sentence;
  byId("sampling").textContent = `; ${entry.sampling}`;
  fill(
    "notes",
    "p",
    entry.notes.map((note) => note.replaceAll("\n  ", "\n\u2022 ")),
  );
  byId("figure").hidden = !entry.stage && !entry.graph;
  byId("player").hidden = !entry.stage;
  for (const id of ["model", "zoom"]) byId(id).hidden = !entry.graph;
  for (const id of ["picker", "details", "terms"]) byId(id).hidden = !entry.causes.length;
  byId("graph").onclick = (event) => {
    const name = /** @type {Element} */ (event.target).closest(".node")?.getAttribute("data-name");
    const clicked = entry.causes.findIndex((cause) => cause.name === name);
    if (clicked >= 0) pick(clicked);
  };
  showCandidates(entry, found, pick);
  if (entry.graph) resetZoom(entry.graph.size);
  show(Math.max(found, 0));
  return found < 0 && wanted ? `candidate \u201c${wanted}\u201d here` : "";
}
