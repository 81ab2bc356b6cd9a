// The figure for a causal model: its graph, and the switch between worlds.
import { byId, choices, showLegend } from "report/dom.js";
import { drawGraph } from "report/graph.js";
import { add } from "report/stage.js";
import { centreOn } from "report/zoom.js";

/** What the graph may show: what to look for, the key's class, and its words. */
const KEYS = [
  [".node.effect", "effect", "the outcome"],
  [".node.cause", "cause", "a cause, with its rank"],
  [".node.changed", "changed", "differs from what happened"],
  [".node.absent", "absent", "did not happen"],
  [".edge.lit", "lit", "the picked candidate's route"],
  [".edge.opposes", "opposes", "works against"],
  [".blocked", "blocked", "blocked here"],
];

/**
 * @param {Graph} graph
 * @param {Entry} entry
 * @param {number} place the picked cause's
 * @param {Address} address
 * @param {(changes: Address) => void} note records a change of view in the address
 */
export function showModel(graph, entry, place, address, note) {
  const svg = byId("graph");
  const view = graph.views.at(place);
  const picked = entry.causes[place]?.name;
  const node = graph.nodes.find((each) => each.name === picked);
  const worlds = view?.worlds ?? [];
  const hidden = [
    picked && !node ? "The picked candidate is not drawn: name it with --candidate." : "",
    graph.hidden ? `Variables not drawn: ${graph.hidden.toLocaleString("en")}.` : "",
  ];

  const showWorld = (/** @type {number} */ which) => {
    const world = which ? worlds[which - 1] : undefined;
    drawGraph(svg, graph, view, picked, world);
    byId("graph-caption").textContent = world?.caption ?? `${graph.caption} ${view?.note ?? ""}`;
    add(byId("graph-caption"), "span", { class: "quiet" }, ` ${hidden.join(" ").trim()}`);
    showLegend(
      KEYS.filter(([drawn]) => svg.querySelector(drawn)).map(([, kind, text]) => [kind, text]),
    );
  };
  const which = worlds[Number(address.world) - 1] ? Number(address.world) : 0;
  const names = ["As it was", ...worlds.map((each) => each.name)];
  const labels = choices("worlds", names.length, which, (chosen) => {
    showWorld(chosen);
    note({ world: chosen ? String(chosen) : "" });
  });
  for (const [at, label] of labels.entries()) label.append(names[at]);
  byId("world-picker").hidden = !worlds.length;
  byId("figure-note").textContent = "";
  showWorld(which);
  centreOn((node ?? graph.nodes[graph.nodes.length - 1]).at);
}
