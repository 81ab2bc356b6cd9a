// Every scene as a card, to sort and filter.
import { linkTo, writeAddress } from "report/address.js";
import { entryAt, summaries } from "report/data.js";
import { byId, fieldById } from "report/dom.js";
import { drawOutline } from "report/graph.js";
import { drawTake } from "report/replay.js";
import { add } from "report/stage.js";

const FIELDS = /** @type {const} */ (["find", "word", "outcome", "sort"]);
const compareText = new Intl.Collator("en", { numeric: true }).compare;
/** @type {Record<string, (one: Summary, other: Summary) => number>} */
const ORDERS = {
  name: (one, other) => compareText(one.title, other.title),
  word: (one, other) => compareText(one.word, other.word),
  whether: (one, other) => (other.whether ?? -1) - (one.whether ?? -1),
};
/** @type {Element[]} */
let cards = [];
/** @type {Address} */
export let filters = {};

/** @param {Element} card */
function drawThumbnail(card) {
  const svg = card.querySelector("svg");
  if (!svg || svg.childElementCount) return;
  const { stage, graph } = entryAt(cards.indexOf(card));
  if (stage) {
    drawTake(svg, stage, stage.actual, stage.actual.end)(stage.views[0]?.opening ?? stage.first);
  } else if (graph) drawOutline(svg, graph);
  else svg.remove();
}

function makeCards() {
  const watcher = new IntersectionObserver(
    (seen) => {
      for (const each of seen) if (each.isIntersecting) drawThumbnail(each.target);
    },
    { rootMargin: "600px" },
  );
  cards = summaries.map((summary) => {
    const card = add(byId("cards"), "li");
    const link = add(card, "a", { href: linkTo({ scene: summary.title }) });
    add(link, "svg", { "aria-hidden": true, class: "drawing" });
    const heading = add(link, "span", { class: "card-heading" });
    add(heading, "strong", {}, summary.title);
    add(heading, "span", { class: "chip" }, summary.word + (summary.isTie ? " (tie)" : ""));
    add(link, "span", {}, summary.sentence);
    watcher.observe(card);
    return card;
  });
  for (const word of [...new Set(summaries.map((each) => each.word))].sort()) {
    add(byId("word"), "option", {}, word);
  }
}

/** @param {Summary} summary */
function isWanted({ title, sentence, word, happened }) {
  const text = `${title} ${sentence}`.toLowerCase();
  const isOutcome = !filters.outcome || (filters.outcome === "yes") === happened;
  return (
    isOutcome &&
    (!filters.word || filters.word === word) &&
    text.includes((filters.find ?? "").trim().toLowerCase())
  );
}

function arrange() {
  filters = Object.fromEntries(FIELDS.map((name) => [name, fieldById(name).value]));
  const order = ORDERS[filters.sort ?? ""] ?? (() => 0);
  const places = [...summaries.keys()].filter((place) => isWanted(summaries[place]));
  places.sort((one, other) => order(summaries[one], summaries[other]));
  byId("cards").replaceChildren(...places.map((place) => cards[place]));
  const [shown, all] = [places, summaries].map((each) => each.length.toLocaleString("en"));
  byId("count").textContent =
    shown === all ? `All ${all} are shown.` : `${shown} of ${all} are shown.`;
}

/** @param {Address} address */
export function showOverview(address) {
  if (!cards.length) makeCards();
  for (const name of FIELDS) {
    const field = fieldById(name);
    field.value = address[name] ?? "";
    if (!field.value) field.value = ""; // a menu that lacks the value shows its first option
  }
  byId("sampling").textContent = "";
  arrange();
}

for (const name of FIELDS) {
  byId(name).addEventListener("input", () => {
    arrange();
    writeAddress(filters);
  });
}
addEventListener("beforeprint", () => {
  if (!byId("overview").hidden) [...byId("cards").children].forEach(drawThumbnail);
});
