// The graph's size. It pans by scrolling, which mouse, touch and keyboard all have.
import { byId } from "report/dom.js";

const STEP = 1.3;
const LARGEST = 2.5;
const LEGIBLE = 0.95;
const phone = matchMedia("(max-width: 700px)");
const [frame, svg] = [byId("graph-frame"), byId("graph")];
/** A null scale fits the whole graph in. @type {{ size: Point, scale: number | null }} */
const zoom = { size: [1, 1], scale: null };

function fittingScale() {
  const height = Number.parseFloat(getComputedStyle(frame).maxHeight) - 4;
  return Math.min((frame.offsetWidth - 4) / zoom.size[0], height / zoom.size[1], 1.15);
}

/** @param {number | null} scale */
function setScale(scale) {
  const middle = [
    (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
    (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
  ];
  zoom.scale = scale;
  svg.style.width = `${zoom.size[0] * (scale ?? fittingScale())}px`;
  frame.scrollTo(
    middle[0] * frame.scrollWidth - frame.clientWidth / 2,
    middle[1] * frame.scrollHeight - frame.clientHeight / 2,
  );
}

/** A phone starts at a size that can be read. @param {Point} size */
export function resetZoom(size) {
  zoom.size = size;
  setScale(phone.matches && fittingScale() < LEGIBLE ? LEGIBLE : null);
}

/** Only the graph's own frame moves, and not the page. @param {Point} point */
export function centreOn([x, y]) {
  const scale = zoom.scale ?? fittingScale();
  frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
}

/** @param {number} factor */
function zoomBy(factor) {
  const scale = Math.min((zoom.scale ?? fittingScale()) * factor, LARGEST);
  setScale(scale > fittingScale() ? scale : null);
}

byId("zoom-in").addEventListener("click", () => zoomBy(STEP));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / STEP));
byId("zoom-fit").addEventListener("click", () => setScale(null));
addEventListener("resize", () => frame.offsetWidth && setScale(zoom.scale));
frame.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) {
    frame.scrollBy(-event.movementX, -event.movementY);
  }
});
