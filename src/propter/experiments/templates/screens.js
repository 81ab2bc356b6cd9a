"use strict";
// Each screen draws itself into an element, and resolves to the data that it adds.

const STILL_SECONDS = 0.4; // before a clip starts

class ScreenPlugin {
  static info = {
    name: "propter-screen",
    version: "1.0.0",
    parameters: { show: { type: jsPsychModule.ParameterType.FUNCTION, default: undefined } },
    data: {},
  };

  async trial(display, trial, onLoad) {
    const shown = trial.show(freshScreen(display));
    const began = performance.now();
    onLoad();
    return { ...(await shown), rt: Math.round(performance.now() - began) };
  }
}

function freshScreen(display) {
  display.replaceChildren();
  const screen = add(display, "div", { class: "screen", tabindex: -1 });
  screen.focus({ preventScroll: true });
  window.scrollTo(0, 0);
  return screen;
}

// Resolves to the place of the one that is pressed. Several also answer to their numbers.
function buttons(screen, labels, areNumbered = false) {
  const group = add(screen, "div", { class: areNumbered ? "options" : "" });
  const made = labels.map((label, place) => {
    const button = add(group, "button", { type: "button" });
    if (areNumbered) add(button, "kbd", { "aria-hidden": true }, place + 1);
    button.append(label);
    return button;
  });
  const pressed = new Promise((resolve) => {
    // The second click of a double click must not answer the next screen.
    made.forEach((button, place) => (button.onclick = (event) => event.detail > 1 || resolve(place)));
  });
  const onKey = (event) => {
    if (!event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey) made[event.key - 1]?.click();
  };
  if (areNumbered) document.addEventListener("keydown", onKey);
  pressed.then(() => document.removeEventListener("keydown", onKey));
  return { controls: made, pressed };
}

function slider(screen, ends) {
  const scale = add(screen, "div", { class: "scale" });
  const label = `From ${ends[0]} to ${ends[1]}`;
  const input = add(scale, "input", { type: "range", min: 0, max: 100, class: "untouched", "aria-label": label });
  const row = add(scale, "div", { class: "ends" });
  ends.forEach((text) => add(row, "span", {}, text));
  const { controls: [next], pressed } = buttons(screen, ["Continue"]);
  next.disabled = true;
  input.oninput = input.onclick = () => {
    input.classList.remove("untouched");
    next.disabled = false;
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && next.click());
  return { controls: [input], pressed: pressed.then(() => Number(input.value)) };
}

// Returns a function that shows one frame. A mirrored clip keeps its lettering the right way round.
function drawClip(parent, clip, look) {
  const [left, bottom, right, top] = clip.bounds;
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `${look.mirrored ? -right : left} ${-top} ${right - left} ${top - bottom}`);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", "An animation");
  svg.style.aspectRatio = `${right - left} / ${top - bottom}`;
  parent.append(svg);
  const side = look.mirrored ? -1 : 1;
  const paths = new Map(clip.paths);
  const [one, other] = clip.sprites.filter((sprite) => look.swapped && clip.swappable.includes(sprite.name));
  const swapped = new Map([[one, other], [other, one]]);
  const movers = [];
  for (const sprite of clip.sprites) {
    const { fill, ink } = swapped.get(sprite) ?? sprite;
    const corners = sprite.corners.map(([x, y]) => [side * x, y]);
    const place = drawSprite(svg, { ...sprite, fill, ink, corners });
    const move = (x, y, degrees) => place(side * x, y, side * degrees);
    if (paths.has(sprite.name)) movers.push([move, paths.get(sprite.name)]);
    else move(sprite.x, sprite.y, sprite.angle);
  }
  return (frame) => movers.forEach(([move, keys]) => move(...poseAt(keys, frame)));
}

// Time stands still while the tab is hidden, so nobody can miss a clip.
function play(clip, show) {
  let seconds = -STILL_SECONDS;
  let last = null;
  show(0);
  return new Promise((resolve) => {
    const tick = (now) => {
      if (last !== null && now - last < 500) seconds += (now - last) / 1000;
      last = now;
      const frame = Math.min(Math.max(seconds, 0) * clip.rate, clip.steps);
      show(frame);
      if (frame < clip.steps) requestAnimationFrame(tick);
      else resolve();
    };
    requestAnimationFrame(tick);
  });
}

// Resolves to the option's place, or to the slider's value.
async function clipScreen(screen, { clips, question, options, ends }, look, progress) {
  add(screen, "p", { class: "progress" }, progress);
  const row = add(screen, "div", { class: "clips" });
  const views = clips.map((code) => [STUDY.clips[code], drawClip(row, STUDY.clips[code], look)]);
  views.forEach(([, show]) => show(0));
  add(screen, "p", { class: "question" }, question);
  const answer = options ? buttons(screen, options.map(([, text]) => text), true) : slider(screen, ends);
  const again = add(add(screen, "div"), "button", { type: "button" }, "Watch again");
  let watched = 0;
  const watch = async () => {
    again.disabled = true;
    for (const view of views) await play(...view);
    watched += 1;
    again.disabled = false;
  };
  again.onclick = watch;
  answer.controls.forEach((control) => (control.disabled = true));
  await watch();
  answer.controls.forEach((control) => (control.disabled = false));
  return { answer: await answer.pressed, watched };
}

function textScreen(screen, section, labels = ["Continue"]) {
  screen.append(section.cloneNode(true));
  return buttons(screen, labels).pressed;
}

const sectionsOf = (id) => [...document.getElementById(id).content.querySelectorAll("section")];
