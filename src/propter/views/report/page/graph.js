// A causal model's graph, in what happened or in another world.
import { add } from "report/stage.js";

const LINE = 17; // px, as in graphs.py

/** @param {Element} svg */
function addMarkers(svg) {
  const size = { viewBox: "0 0 12 16", markerWidth: 12, markerHeight: 16, refX: 10, refY: 8 };
  const shapes = { arrow: "M0 3L10 8L0 13z", stop: "M4 0h4v16h-4z" };
  for (const [name, d] of Object.entries(shapes)) {
    for (const state of ["plain", "lit"]) {
      const look = { id: `${name}-${state}`, markerUnits: "userSpaceOnUse", orient: "auto" };
      add(add(svg, "marker", { ...size, ...look }), "path", { d, class: `head ${state} ${name}` });
    }
  }
}

/** @param {Element} svg @param {Graph} graph @param {number[]} route @param {number | null} blocked */
function drawEdges(svg, graph, route, blocked) {
  const reach = blocked === null ? route.length : route.indexOf(blocked);
  const [plain, lit] = [add(svg, "g"), add(svg, "g")];
  for (const { link, curve, opposes } of graph.edges) {
    const step = route.indexOf(link[1]);
    const isOnRoute = step > 0 && route[step - 1] === link[0];
    const kinds = [opposes && "opposes", isOnRoute && "lit", isOnRoute && step > reach && "cut"];
    const edge = add(isOnRoute ? lit : plain, "path", {
      d: curve,
      class: ["edge", ...kinds].filter(Boolean).join(" "),
      "marker-end": `url(#${opposes ? "stop" : "arrow"}-${isOnRoute ? "lit" : "plain"})`,
    });
    if (isOnRoute && step === reach && edge instanceof SVGPathElement) {
      const { x, y } = edge.getPointAtLength(Math.max(0, edge.getTotalLength() - 26));
      const mark = add(lit, "g", { class: "blocked", transform: `translate(${x} ${y})` });
      add(mark, "circle", { r: 10 });
      add(mark, "path", { d: "M-4-4L4 4M4-4L-4 4" });
    }
  }
}

/** A line that this browser's font makes too wide is squeezed. @param {Element} line @param {number} room */
function fitLine(line, room) {
  if (line instanceof SVGTextElement && line.getComputedTextLength() > room) {
    line.setAttribute("textLength", String(room));
    line.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

/** @param {Element} svg @param {GraphNode} node @param {string | undefined} picked @param {OtherWorld} [world] */
function drawNode(svg, node, picked, world) {
  const state = world?.states.find(([id]) => id === node.id);
  const [, value, isAbsent, isChanged, isSet] = state ?? [node.id, node.value, node.isAbsent];
  const [width, height] = node.size;
  const kinds = {
    effect: node.isEffect,
    cause: node.rank && !world,
    absent: isAbsent,
    changed: isChanged,
    picked: node.name === picked,
  };
  const group = add(svg, "g", {
    class: ["node", ...Object.entries(kinds).flatMap(([kind, is]) => (is ? [kind] : []))].join(" "),
    "data-name": node.name,
    transform: `translate(${node.at.join(" ")})`,
  });
  add(group, "title", {}, node.title === node.name ? node.name : `${node.title} (${node.name})`);
  add(group, "rect", { x: -width / 2, y: -height / 2, width, height, rx: 8 });
  for (const [place, text] of [...node.lines, value].entries()) {
    const look = {
      y: 4.5 + LINE * (place - node.lines.length / 2),
      class: node.lines[place] ? "" : "value",
    };
    fitLine(add(group, "text", look, text), width - 10);
  }
  const badge = world ? isSet && "set" : node.rank;
  if (!badge) return;
  const corner = `translate(${width / 2 - 3} ${-height / 2})`;
  const mark = add(group, "g", { class: "badge", transform: corner });
  const half = Math.max(10, 4 + 3.6 * String(badge).length);
  add(mark, "rect", { x: -half, y: -10, width: 2 * half, height: 20, rx: 10 });
  add(mark, "text", { y: 4.5 }, badge);
}

/**
 * @param {Element} svg
 * @param {Graph} graph
 * @param {GraphView | undefined} view
 * @param {string | undefined} picked
 * @param {OtherWorld} [world]
 */
export function drawGraph(svg, graph, view, picked, world) {
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${graph.size.join(" ")}`);
  addMarkers(svg);
  const blocked = world?.kind === "no_rival" ? null : (view?.blocked ?? null);
  drawEdges(svg, graph, view?.route ?? [], blocked);
  for (const node of graph.nodes) drawNode(svg, node, picked, world);
}

/** Its shape alone. @param {Element} svg @param {Graph} graph */
export function drawOutline(svg, graph) {
  svg.setAttribute("viewBox", `0 0 ${graph.size.join(" ")}`);
  for (const { curve } of graph.edges) add(svg, "path", { d: curve, class: "edge" });
  for (const { at, size, isEffect, rank } of graph.nodes) {
    const group = add(svg, "g", { class: `node ${isEffect ? "effect" : rank ? "cause" : ""}` });
    const [width, height] = size;
    add(group, "rect", { x: at[0] - width / 2, y: at[1] - height / 2, width, height, rx: 8 });
  }
}
