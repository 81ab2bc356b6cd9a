"use strict";
// This replays the engine's keyframes. Users' text only ever goes in through textContent.
const BLUE = "#0072b2", ORANGE = "#e69f00";
const byId = (id) => document.getElementById(id);
const entries = JSON.parse(byId("entries").textContent);
const state = { entry: null, cause: 0, frame: 0, request: null, views: [] };

// Returns a function that shows one frame.
function drawTake(svg, stage, take, without) {
  const [left, bottom, right, top] = stage.bounds;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `${left} ${-top} ${right - left} ${top - bottom}`);
  const paths = new Map([...stage.actual.paths, ...take.paths]);
  const line = { fill: "none", stroke: BLUE, "stroke-linejoin": "round" };
  const fan = take.fan.map(() => add(svg, "polyline", { ...line, "stroke-width": 2, opacity: 0.16 }));
  const dashes = take === stage.actual ? {} : { stroke: INK, "stroke-dasharray": "9 7" };
  const trail = add(svg, "polyline", { ...line, "stroke-width": 3, ...dashes });
  const movers = [];
  for (const sprite of stage.sprites.filter((each) => each.name !== without)) {
    const move = drawSprite(svg, sprite);
    if (paths.has(sprite.name)) movers.push([move, paths.get(sprite.name)]);
    else move(sprite.x, sprite.y, sprite.angle);
  }
  const target = paths.get(stage.target);
  return (frame) => {
    for (const [move, keys] of movers) move(...poseAt(keys, frame));
    const passed = target.filter((key) => key[0] < frame).map((key) => key.slice(1));
    trail.setAttribute("points", points([...passed, poseAt(target, frame)]));
    fan.forEach((each, index) =>
      each.setAttribute("points", points(take.fan[index].slice(0, frame / stage.fanStride + 1))));
  };
}

function seek(frame) {
  state.frame = frame;
  byId("time").value = frame;
  byId("clock").textContent = `${(frame / state.entry.stage.rate).toFixed(2)} s`;
  state.views.forEach((show) => show(Math.floor(frame)));
}

function pause() {
  cancelAnimationFrame(state.request);
  state.request = null;
  byId("play").textContent = "Play";
}

function play() {
  const last = state.entry.stage.steps;
  const from = state.frame >= last ? 0 : state.frame;
  let began = null;
  const tick = (now) => {
    began ??= now;
    seek(Math.min(last, from + ((now - began) / 1000) * state.entry.stage.rate));
    if (state.frame < last) state.request = requestAnimationFrame(tick);
    else pause();
  };
  byId("play").textContent = "Pause";
  state.request = requestAnimationFrame(tick);
}

function showStage(stage, cause) {
  state.views = [drawTake(byId("actual"), stage, stage.actual, null)];
  byId("actual-caption").textContent = `What happened: ${stage.actual.result}`;
  byId("other-figure").hidden = !cause;
  if (cause) {
    const take = stage.without[state.cause];
    state.views.push(drawTake(byId("other"), stage, take, take.gone));
    const fan = take.fan.length ? " (faint: with noise)" : "";
    byId("other-caption").textContent = `${take.change}: ${take.result}${fan}`;
  }
  seek(state.frame);
}

// A large graph scrolls, and only its own box should move.
function centre(svg, graph, node) {
  const [box, scale] = [svg.parentElement, svg.clientWidth / graph.size[0]];
  box.scrollTo(node.x * scale - box.clientWidth / 2, node.y * scale - box.clientHeight / 2);
}

function showGraph(graph, cause) {
  const svg = byId("graph");
  const [width, height] = graph.nodeSize;
  const fit = (text) => (text.length > 16 ? `${text.slice(0, 15)}\u2026` : text);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${graph.size[0]} ${graph.size[1]}`);
  svg.style.cssText = `width:100%;max-width:${graph.size[0]}px;min-width:${0.7 * graph.size[0]}px`;
  const head = { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" };
  add(add(svg, "marker", head), "path", { d: "M0 0L8 4L0 8z", fill: "#555" });
  for (const line of graph.lines) {
    let path = `M${line[0][0]} ${line[0][1] + height / 2}`;
    line.slice(1).forEach(([x, y], index) => {
      const [fromX, fromY] = line[index];
      const isLast = index === line.length - 2;
      const end = isLast ? x + Math.max(-width / 3, Math.min(width / 3, (fromX - x) / 6)) : x;
      const middle = (fromY + y) / 2;
      path += `C${fromX} ${middle} ${end} ${middle - 8} ${end} ${y - height / 2}${isLast ? "" : `v${height}`}`;
    });
    add(svg, "path", { d: path, fill: "none", stroke: "#555", "stroke-width": 1.2, "marker-end": "url(#head)" });
  }
  for (const node of graph.nodes) {
    const group = add(svg, "g", { transform: `translate(${node.x} ${node.y})`, "text-anchor": "middle", "font-size": 13 });
    if (node.name === cause?.candidate) centre(svg, graph, node);
    add(group, "title", {}, node.label ? `${node.name}: ${node.label}` : node.name);
    const chosen = cause?.candidate === node.name;
    add(group, "rect", {
      x: -width / 2, y: -height / 2, width, height, rx: 8,
      fill: node.effect ? BLUE : node.rank ? "#fbe9c2" : "#fff",
      stroke: INK, "stroke-width": chosen ? 3 : 1, "stroke-dasharray": node.absent ? "5 3" : "none",
    });
    const fill = node.effect ? "#fff" : INK;
    add(group, "text", { y: -3, fill, "font-weight": 600 }, fit(node.name));
    add(group, "text", { y: 14, fill }, fit(`= ${node.value}`));
    if (node.rank) {
      add(group, "circle", { cx: width / 2 - 4, cy: 2 - height / 2, r: 11, fill: ORANGE, stroke: INK });
      add(group, "text", { x: width / 2 - 4, y: 6.5 - height / 2, "font-weight": 700 }, node.rank);
    }
    const index = state.entry.causes.findIndex((each) => each.candidate === node.name);
    if (index >= 0) group.addEventListener("click", () => byId("candidates").querySelectorAll("input")[index].click());
  }
  const hidden = graph.hidden ? ` ${graph.hidden} more variables are not shown.` : "";
  byId("graph-caption").textContent = `Causes are numbered by rank, and the effect is blue. A dashed box did not happen, and a question mark was not observed.${hidden}`;
}

function showBars(id, pairs) {
  const body = byId(id).tBodies[0];
  body.replaceChildren();
  for (const [name, value] of pairs) {
    const row = add(body, "tr");
    add(row, "th", { scope: "row" }, name.replaceAll("_", " "));
    add(add(add(row, "td"), "div", { class: "track" }), "div", { class: "bar", style: `width:${100 * (value ?? 0)}%` });
    add(row, "td", {}, value === null ? "undecided" : value.toFixed(2));
  }
}

function showCause(index) {
  state.cause = index;
  const { causes, stage, graph } = state.entry;
  const cause = causes[index];
  if (stage) showStage(stage, cause);
  if (graph) showGraph(graph, cause);
  byId("details").hidden = !cause;
  if (!cause) return;
  byId("sentence").textContent = cause.sentence;
  byId("reasons").replaceChildren();
  cause.reasons.forEach((reason) => add(byId("reasons"), "li", {}, reason));
  showBars("aspects", cause.aspects);
  showBars("words", cause.words);
}

function showEntry(index) {
  pause();
  const entry = (state.entry = entries[index]);
  byId("scene").selectedIndex = index;
  byId("headline").textContent = entry.sentence;
  byId("notes").textContent = [entry.why_not, ...entry.notes].filter(Boolean).join(" ");
  byId("player").hidden = !entry.stage;
  byId("model").hidden = !entry.graph;
  byId("time").max = entry.stage?.steps ?? 0;
  // Open on the moment of the outcome, since the first frame is often empty.
  state.frame = entry.stage ? Math.max(0, (entry.stage.actual.exit ?? entry.stage.steps) - 14) : 0;
  state.fresh = true;
  byId("candidates").replaceChildren();
  entry.causes.forEach((cause, place) => {
    const label = add(byId("candidates"), "label");
    const input = add(label, "input", { type: "radio", name: "candidate" });
    input.checked = place === 0;
    input.addEventListener("change", () => showCause(place));
    label.append(` ${cause.candidate}`);
  });
  showCause(0);
}

const turn = (by) => showEntry((byId("scene").selectedIndex + by + entries.length) % entries.length);
byId("scene").addEventListener("change", (event) => showEntry(event.target.selectedIndex));
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
byId("play").addEventListener("click", () => {
  if (state.fresh) state.frame = 0;
  state.fresh = false;
  if (state.request === null) play();
  else pause();
});
byId("time").addEventListener("input", (event) => {
  pause();
  state.fresh = false;
  seek(Number(event.target.value));
});
showEntry(0);
