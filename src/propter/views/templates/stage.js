"use strict";
// Drawing a scene from its keyframes. Users' text only ever goes in through textContent.
const INK = "#222";

function add(parent, tag, attributes = {}, text = "") {
  const element = parent instanceof SVGElement
    ? document.createElementNS(parent.namespaceURI, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function poseAt(keys, frame) {
  const after = Math.max(1, keys.findIndex((key) => key[0] >= frame));
  const [from, to] = [keys[after - 1], keys[after]];
  const share = (frame - from[0]) / (to[0] - from[0]);
  return [1, 2, 3].map((axis) => from[axis] + share * (to[axis] - from[axis]));
}

// The scene's y axis points up, and SVG's down.
const points = (list) => list.map(([x, y]) => `${x},${-y}`).join(" ");

function drawSprite(svg, sprite) {
  const group = add(svg, "g", { "data-name": sprite.name });
  const look = { fill: sprite.fill, stroke: sprite.text ? INK : "none", "stroke-width": 1.5 };
  const [width, height] = [sprite.half_width, sprite.half_height];
  const shape = sprite.is_disc
    ? add(group, "circle", { r: width, ...look })
    : sprite.corners.length
    ? add(group, "polygon", { points: points(sprite.corners), ...look })
    : add(group, "rect", { x: -width, y: -height, width: 2 * width, height: 2 * height, ...look });
  const centred = { "text-anchor": "middle", "dominant-baseline": "central" };
  if (sprite.text) add(group, "text", { fill: sprite.ink, "font-size": sprite.size, ...centred }, sprite.text);
  return (x, y, degrees) => {
    group.setAttribute("transform", `translate(${x} ${-y})`);
    shape.setAttribute("transform", `rotate(${-degrees})`);
  };
}
