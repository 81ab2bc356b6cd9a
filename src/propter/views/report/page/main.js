// Which view the address names, and the buttons that every view has.
import { readAddress, writeAddress } from "report/address.js";
import { placeOf, summaries } from "report/data.js";
import { byId } from "report/dom.js";
import { showExplanation } from "report/explanation.js";
import { filters, showOverview } from "report/overview.js";
import { pause } from "report/player.js";
import { saveFigure } from "report/saving.js";

const root = document.documentElement;
const title = document.title;
let place = -1; // of the scene shown, or -1 for the overview

/** @param {string} message */
function say(message) {
  byId("status").textContent = message;
}

/** @param {Address} address */
function show(address) {
  pause();
  const found = address.scene === undefined ? -1 : placeOf(address.scene);
  place = summaries.length === 1 ? 0 : found;
  byId("overview").hidden = place >= 0;
  byId("explanation").hidden = place < 0;
  byId("turning").hidden = place < 0 || summaries.length < 2;
  document.title = place < 0 ? title : `${summaries[place].title} \u2013 ${title}`;
  let missing = address.scene && found < 0 ? `scene \u201c${address.scene}\u201d` : "";
  if (place < 0) showOverview(address);
  else missing = showExplanation(place, missing ? {} : address) || missing;
  say(missing && `The link names something that this report lacks: there is no ${missing}.`);
}

/** @param {Address} address */
function go(address) {
  const from = place;
  writeAddress(address, true);
  show(address);
  scrollTo(0, 0);
  if (from < 0 || place < 0) byId(place < 0 ? "overview-heading" : "headline").focus();
}

/** @param {number} by */
const turn = (by) => go({ scene: summaries.at((place + by) % summaries.length)?.title });

/** @param {boolean} isDark */
function setTheme(isDark) {
  root.classList.toggle("dark", isDark);
  byId("theme").setAttribute("aria-pressed", String(isDark));
}

/** A notebook's frame has none. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    say("Copied. For a colleague, send this file and the part of the link from # on.");
  } catch {
    say(`Copy this link: ${location.href}`);
  }
}

byId("all").addEventListener("click", () => go(filters));
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
byId("cards").addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(Object.fromEntries(new URLSearchParams(link.hash.slice(1))));
});
byId("theme").addEventListener("click", () => {
  const isDark = !root.classList.contains("dark");
  setTheme(isDark);
  storage()?.setItem("dark", String(isDark));
});
byId("copy").addEventListener("click", copyLink);
byId("copy").hidden = location.protocol === "about:";
byId("print").addEventListener("click", () => print());
for (const format of /** @type {const} */ (["svg", "png"])) {
  byId(`save-${format}`).addEventListener("click", () =>
    saveFigure(format).catch((error) => say(`The figure was not saved: ${error.message}.`)),
  );
}
addEventListener("hashchange", () => show(readAddress()));

const chosen = storage()?.getItem("dark");
setTheme(chosen ? chosen === "true" : matchMedia("(prefers-color-scheme: dark)").matches);
// A report that was written with --candidate opens on it.
const named = location.href.includes("#") ? undefined : summaries.find((each) => each.named);
show(named ? { scene: named.title } : readAddress());
