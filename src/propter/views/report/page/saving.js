// The figure as a file that stands alone: its panels, their captions and the legend, in today's colours.
import { byId } from "report/dom.js";
import { add } from "report/stage.js";

const PROPERTIES = `fill fill-opacity stroke stroke-width stroke-dasharray stroke-linecap
  stroke-linejoin opacity font-size font-weight text-anchor vector-effect`.split(/\s+/);
const PANEL = 560; // px wide, for a scene
const GAP = 20;
const LINE = 20;
const FONT = "system-ui, sans-serif";
const MOST_PIXELS = 6000;
const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `15px ${FONT}`;

/** A file has no style sheet, so each element takes its own looks along. @param {SVGSVGElement} svg */
function copyOf(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const originals = svg.querySelectorAll("*");
  for (const [place, element] of copy.querySelectorAll("*").entries()) {
    const style = getComputedStyle(originals[place]);
    for (const name of PROPERTIES) element.setAttribute(name, style.getPropertyValue(name));
  }
  for (const name of ["style", "id", "class", "aria-labelledby"]) copy.removeAttribute(name);
  return copy;
}

/** @param {string} text @param {number} width */
function linesOf(text, width) {
  const lines = [""];
  for (const { segment } of new Intl.Segmenter("en", { granularity: "word" }).segment(text)) {
    const isFull = ruler.measureText(lines[lines.length - 1] + segment).width > width;
    if (isFull && /[\p{L}\p{N}]/u.test(segment)) lines.push("");
    lines[lines.length - 1] += segment;
  }
  return lines;
}

/** Returns the height that it took. @param {Element} sheet @param {number} top @param {number} width */
function addLegend(sheet, top, width) {
  let [x, y] = [GAP, top];
  for (const key of byId("legend").querySelectorAll(".key")) {
    const text = key.parentElement?.textContent ?? "";
    const length = 28 + ruler.measureText(text).width;
    if (x > GAP && x + length > width - GAP) [x, y] = [GAP, y + LINE + 4];
    const style = getComputedStyle(key);
    const dashes = { dashed: "4 3", dotted: "2 3" }[style.borderTopStyle] ?? "none";
    const stroke = { stroke: style.borderTopColor, "stroke-dasharray": dashes };
    const look = { ...stroke, "stroke-width": Number.parseFloat(style.borderTopWidth) };
    if (style.borderLeftStyle === "none") add(sheet, "path", { d: `M${x} ${y + 10}h20`, ...look });
    else {
      const box = { x, y: y + 3, width: 18, height: 14, rx: style.borderTopLeftRadius };
      add(sheet, "rect", { ...box, ...look, fill: style.backgroundColor });
    }
    add(sheet, "text", { x: x + 26, y: y + 15 }, text);
    x += length + GAP;
  }
  return y + LINE - top;
}

function figureSheet() {
  const { color, backgroundColor } = getComputedStyle(document.body);
  const look = { "font-family": FONT, "font-size": 15, fill: color };
  const sheet = add(document.createElement("div"), "svg", look);
  add(sheet, "rect", { width: "100%", height: "100%", fill: backgroundColor });
  const panels = [...byId("figure").querySelectorAll("svg[role=img]")]
    .filter((svg) => !svg.closest("[hidden]"))
    .map((element) => {
      const svg = /** @type {SVGSVGElement} */ (element);
      const box = svg.viewBox.baseVal;
      const width = svg.id === "graph" ? Math.max(box.width, PANEL) : PANEL;
      const height = svg.id === "graph" ? box.height : (PANEL * box.height) / box.width;
      return { svg, width, height, lines: linesOf(byId(`${svg.id}-caption`).textContent, width) };
    });
  const top = GAP + LINE * Math.max(...panels.map((each) => each.lines.length)) + 6;
  let x = GAP;
  for (const { svg, width, height, lines } of panels) {
    for (const [place, line] of lines.entries()) {
      add(sheet, "text", { x, y: GAP + 14 + LINE * place }, line);
    }
    const copy = sheet.appendChild(copyOf(svg));
    for (const [name, value] of Object.entries({ x, y: top, width, height })) {
      copy.setAttribute(name, String(value));
    }
    x += width + GAP;
  }
  const below = top + Math.max(...panels.map((each) => each.height)) + GAP / 2;
  const height = Math.ceil(below + addLegend(sheet, below, x) + GAP);
  sheet.setAttribute("width", String(x));
  sheet.setAttribute("height", String(height));
  sheet.setAttribute("viewBox", `0 0 ${x} ${height}`);
  // XML cannot hold a control character.
  return new XMLSerializer().serializeToString(sheet).replace(/(?![\t\n])\p{Cc}/gu, "\ufffd");
}

/** @param {string} svg @returns {Promise<Blob | null>} */
async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(2, MOST_PIXELS / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {"svg" | "png"} format */
export async function saveFigure(format) {
  const svg = figureSheet();
  const blob = format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await asPng(svg);
  if (!blob) throw new Error("this browser could not draw it");
  const name = byId("scene-name")
    .textContent.replace(/[^\p{L}\p{N}-]+/gu, "_")
    .slice(0, 80);
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(blob), download: `${name}.${format}` });
  link.click();
}
