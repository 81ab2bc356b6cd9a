// What happened beside what would have, on one timeline.
import { byId, choices, emptied, fieldById, showLegend } from "report/dom.js";
import { drawTake } from "report/replay.js";
import { add } from "report/stage.js";

const slider = fieldById("time");
const playing = {
  rate: 1,
  frame: 0,
  request: 0,
  /** @type {((frame: number) => void)[]} */
  views: [],
  /** @type {(step: string) => void} */
  onStop: () => {},
};

/** @param {number} frame */
const seconds = (frame) => `${(frame / playing.rate).toFixed(2)} s`;

/** @param {number} frame */
function seek(frame) {
  playing.frame = Math.min(Math.max(frame, Number(slider.min)), Number(slider.max));
  const whole = Math.floor(playing.frame);
  slider.value = String(whole);
  slider.setAttribute("aria-valuetext", seconds(whole));
  byId("clock").textContent = seconds(whole);
  for (const show of playing.views) show(whole);
}

export function pause() {
  cancelAnimationFrame(playing.request);
  playing.request = 0;
  byId("play").textContent = "Play";
}

/** @param {number} frame */
function stopAt(frame) {
  pause();
  seek(frame);
  playing.onStop(slider.value);
}

function play() {
  const last = Number(slider.max);
  const from = playing.frame >= last ? Number(slider.min) : playing.frame;
  const began = performance.now();
  const tick = () => {
    seek(from + ((performance.now() - began) / 1000) * playing.rate);
    if (playing.frame < last) playing.request = requestAnimationFrame(tick);
    else pause();
  };
  byId("play").textContent = "Pause";
  playing.request = requestAnimationFrame(tick);
}

/** @param {Stage} stage @param {number} last */
function showEvents(stage, last) {
  const [marks, list] = [emptied("marks"), emptied("events")];
  for (const [step, text] of stage.events) {
    add(marks, "span", { style: `left:${(100 * (step - stage.first)) / (last - stage.first)}%` });
    const button = add(add(list, "li"), "button", { type: "button" });
    add(button, "span", { class: "quiet" }, seconds(step));
    button.append(` ${text}`);
    button.addEventListener("click", () => stopAt(step + 1));
  }
}

/**
 * @param {Stage} stage
 * @param {Entry} entry
 * @param {number} place the picked cause's
 * @param {Address} address
 * @param {(changes: Address) => void} note records a change of view in the address
 */
export function showStage(stage, entry, place, address, note) {
  const view = stage.views[place] ?? { opening: stage.first, without: [] };
  const picked = entry.causes[place]?.name;
  const others = view.without.flatMap((name) =>
    stage.others.filter((each) => each.candidate === name),
  );
  const last = Math.max(stage.actual.end, ...others.map((each) => each.end));
  Object.assign(playing, {
    rate: stage.rate,
    onStop: (/** @type {string} */ step) => note({ step }),
  });
  Object.assign(slider, { min: stage.first, max: last });
  byId("clock").style.minWidth = `${seconds(last).length}ch`;
  byId("actual-caption").textContent = stage.actual.caption;
  byId("other-figure").hidden = !others.length;
  byId("figure-note").textContent =
    picked && !others.length
      ? "Only the best candidates, and one named with --candidate, have a replay without them."
      : "";
  showEvents(stage, last);

  const showOther = (/** @type {number} */ which) => {
    const other = others[which];
    playing.views = [drawTake(byId("actual"), stage, stage.actual, last, picked)];
    if (other) playing.views.push(drawTake(byId("other"), stage, other, last, picked));
    byId("other-caption").textContent = other?.caption ?? "";
    /** @type {[string, string, string?][]} */
    const items = stage.legend.map(([kind, colour, text]) => [kind, text, colour]);
    items.push(["picked", "the picked candidate"], ["trail", "path so far"]);
    items.push(["ahead", "path to come"]);
    if (other?.fan.length) items.push(["fan", "the target's path in simulations with noise"]);
    showLegend(items);
  };
  const which = others[Number(address.world)] ? Number(address.world) : 0;
  const labels = choices("worlds", others.length, which, (chosen) => {
    showOther(chosen);
    seek(playing.frame);
    note({ world: chosen ? String(chosen) : "" });
  });
  for (const [at, label] of labels.entries()) label.append(others[at].change);
  byId("world-picker").hidden = others.length < 2;
  showOther(which);
  seek(Number.isFinite(Number(address.step || Number.NaN)) ? Number(address.step) : view.opening);
}

byId("play").addEventListener("click", () => (playing.request ? stopAt(playing.frame) : play()));
slider.addEventListener("input", () => {
  pause();
  seek(Number(slider.value));
});
slider.addEventListener("change", () => stopAt(Number(slider.value)));
