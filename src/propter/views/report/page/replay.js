// One run of a scene: its parts, each body's trail, and the noisy samples.
import { add, drawSprite, poseAt } from "report/stage.js";

const MARGIN = 46; // px around the scene, in which to see the target leave

/** A jump leaves a gap. @param {Pose[]} keys @param {number} first @param {number} last */
function trailOf(keys, first, last) {
  const passed = keys.filter((key) => key[0] > first && key[0] <= last);
  const steps = [[first, ...poseAt(keys, first), 1], ...passed, [last, ...poseAt(keys, last)]];
  return steps.map(([, x, y, , isJump]) => `${isJump ? "M" : "L"}${x} ${-y}`).join("");
}

/** Arrows show that it is a way out, and no wall. @param {Element} svg @param {Sprite} exit */
function markExit(svg, exit) {
  const transform = `translate(${exit.x} ${-exit.y}) rotate(${-exit.angle})`;
  const arrows = [-0.55, 0, 0.55].map((share) => `M-5 ${share * exit.half_height - 9}l10 9l-10 9`);
  add(svg, "path", { class: "way-out", d: arrows.join(""), transform });
}

/**
 * Returns a function that shows one frame.
 * @param {Element} svg
 * @param {Stage} stage
 * @param {Take} take
 * @param {number} last the frame at which the trails end
 * @param {string} [picked] the candidate to ring
 */
export function drawTake(svg, stage, take, last, picked) {
  const [left, bottom, right, top] = stage.bounds;
  const margin = stage.sprites.some((sprite) => sprite.kind === "exit") ? MARGIN : 0;
  const view = { x: left - margin, y: -top, width: right - left + margin, height: top - bottom };
  const viewBox = Object.values(view).join(" ");
  svg.replaceChildren();
  svg.setAttribute("viewBox", viewBox);
  const scene = add(svg, "svg", { ...view, viewBox }); // which hides what lies outside the view
  add(scene, "rect", { ...view, class: "floor" });
  const [parts, lines, bodies] = [add(scene, "g"), add(scene, "g"), add(scene, "g")];
  for (const d of take.fan) add(lines, "path", { class: "fan", d });

  const paths = new Map([...stage.actual.paths, ...take.paths]);
  /** @type {((frame: number) => void)[]} */
  const movers = [];
  for (const sprite of stage.sprites.filter((each) => !each.name || each.name !== take.gone)) {
    const layer = sprite.kind === "body" ? bodies : parts;
    const move = drawSprite(layer, sprite);
    const name = stage.obstacles.find(([own]) => own === sprite.name)?.[1];
    const below =
      sprite.y - Math.max(sprite.half_height, ...sprite.corners.map(([x, y]) => Math.hypot(x, y)));
    if (name) add(lines, "text", { class: "part-name", x: sprite.x, y: 20 - below }, name);
    layer.lastElementChild?.classList.toggle("picked", sprite.name === picked);
    layer.lastElementChild?.classList.toggle("inked", sprite.fill === "#222222");
    if (sprite.kind === "exit") markExit(parts, sprite);
    const keys = paths.get(sprite.name);
    if (keys) movers.push((frame) => move(...poseAt(keys, frame)));
    else move(sprite.x, sprite.y, sprite.angle);
    if (!keys || sprite.kind !== "body") continue;
    const colour = { stroke: sprite.fill };
    add(lines, "path", { class: "ahead", d: trailOf(keys, stage.first, last), ...colour });
    const trail = add(lines, "path", { class: "trail", "data-trail": sprite.name, ...colour });
    movers.push((frame) => trail.setAttribute("d", trailOf(keys, stage.first, frame)));
  }
  return (/** @type {number} */ frame) => {
    for (const move of movers) move(frame);
  };
}
