// Drawing a scene from its keyframes. An experiment's page uses this too, so it imports nothing.
// Users' text only ever goes in through textContent.
const INK = "#222";

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, unknown>} attributes
 * @param {string | number} text
 */
export function add(parent, tag, attributes = {}, text = "") {
  const element =
    parent instanceof SVGElement || tag === "svg"
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = String(text);
  return parent.appendChild(element);
}

/** @param {Pose[]} keys @param {number} frame @returns {[number, number, number]} */
export function poseAt(keys, frame) {
  const found = keys.findIndex((key) => key[0] >= frame);
  const after = found < 0 ? keys.length - 1 : Math.max(1, found);
  const [from, to] = [keys[after - 1], keys[after]];
  const part = Math.min(1, (frame - from[0]) / (to[0] - from[0]));
  const share = to[4] ? Math.floor(part) : part;
  const along = (/** @type {number} */ axis) => from[axis] + share * (to[axis] - from[axis]);
  return [along(1), along(2), along(3)];
}

/**
 * Returns a function that moves it. The scene's y axis points up, and SVG's down.
 * @param {Element} svg
 * @param {Sprite} sprite
 * @returns {(x: number, y: number, degrees: number) => void}
 */
export function drawSprite(svg, sprite) {
  const group = add(svg, "g", { "data-name": sprite.name, class: sprite.kind });
  const turning = add(group, "g");
  const look = { fill: sprite.fill, stroke: sprite.text ? INK : "none", "stroke-width": 1.5 };
  const [width, height] = [sprite.half_width, sprite.half_height];
  const points = sprite.corners.map(([x, y]) => `${x},${-y}`).join(" ");
  const box = { x: -width, y: -height, width: 2 * width, height: 2 * height };
  if (sprite.is_disc) add(turning, "circle", { r: width, ...look });
  else if (points) add(turning, "polygon", { points, ...look });
  else add(turning, "rect", { ...box, ...look });
  const centred = { "text-anchor": "middle", "dominant-baseline": "central" };
  const lettering = { fill: sprite.ink, "font-size": sprite.size, ...centred };
  if (sprite.text) add(group, "text", lettering, sprite.text);
  return (x, y, degrees) => {
    group.setAttribute("transform", `translate(${x} ${-y})`);
    turning.setAttribute("transform", `rotate(${-degrees})`);
  };
}
