"use strict";
// The order of a session. Scenes and sentences are in study.js, and the longer texts in index.html.

const VERSIONS_OF_A_LIST = 4; // two mirrorings, by two colourings
const display = document.getElementById("study");
const onJatos = STUDY.upload.kind === "jatos";

// Anyone can write a link, and a spreadsheet would run some texts.
function parameter(name) {
  const given = onJatos ? jatos.urlQueryParameters[name] : new URLSearchParams(location.search).get(name);
  return String(given ?? "").replace(/[^\w.-]|^-+/g, "").slice(0, 64);
}

async function conditionNumber() {
  let number = parseInt(parameter("condition"));
  if (!(number >= 0) && onJatos) number = parseInt(jatos.studyResultId);
  if (!(number >= 0) && STUDY.upload.kind === "datapipe") {
    number = await askDataPipe("condition", {}).then((reply) => parseInt(reply.condition), () => NaN);
  }
  const count = STUDY.lists.length * VERSIONS_OF_A_LIST;
  return number >= 0 ? number % count : Math.floor(Math.random() * count);
}

const step = (phase, show, data = {}) => ({ type: ScreenPlugin, show, data: { phase, ...data } });
const textSteps = (id) => sectionsOf(id).map((own) => step(id, (screen) => textScreen(screen, own).then(() => ({}))));

// It asks only what the instructions have just said, and repeats them until that is known.
function comprehension(jsPsych) {
  const [cause, target] = [STUDY.causes[0], STUDY.targets[0]];
  const questions = [["When can you answer?", "Once the clip has ended", "Before the clip starts", "Only after the last clip"]];
  if (STUDY.causes.length === 1 && STUDY.targets.length === 1) {
    const about = (one, other) => `The part that ${one} played in what happened to ${other}`;
    questions.push(["What are the questions about?", about(cause, target), about(target, cause), "The colours in the clip"]);
  }
  const steps = questions.map(([question, ...options]) =>
    step("comprehension", async (screen) => {
      const shown = jsPsych.randomization.shuffle(options);
      add(screen, "p", { class: "question" }, question);
      return { passed: shown[await buttons(screen, shown, true).pressed] === options[0] };
    }));
  const hasFailed = (data) => data.filter({ phase: "comprehension" }).last(steps.length).select("passed").values.includes(false);
  const notice = step("instructions", (screen) => {
    add(screen, "p", {}, "That was not quite right. Please read the instructions again.");
    return buttons(screen, ["Continue"]).pressed.then(() => ({}));
  });
  const ifFailed = { timeline: [notice], conditional_function: () => hasFailed(jsPsych.data.get()) };
  return { timeline: [...textSteps("instructions"), ...steps, ifFailed], loop_function: hasFailed };
}

// `plan` holds what stays the same for one person.
function clipStep(phase, trial, plan, isFlipped, progress) {
  const isPair = trial.clips.length > 1;
  const look = { mirrored: STUDY.mirror && !isPair && isFlipped, swapped: plan.swapsColours };
  const shown = { ...trial, clips: isPair && isFlipped ? [...trial.clips].reverse() : trial.clips };
  if (trial.options) shown.options = plan.wordOrder.map((place) => trial.options[place]);
  let isAsAsked = null;
  if (phase === "attention" && trial.options) {
    const place = Math.floor(Math.random() * shown.options.length);
    shown.question = `This is a check on your attention. Whatever happened, choose sentence ${place + 1}.`;
    isAsAsked = (answer) => answer === place;
  } else if (phase === "attention") {
    const isRight = Math.random() < 0.5;
    shown.question = `This is a check on your attention. Whatever happened, move the slider all the way to the ${isRight ? "right" : "left"}.`;
    isAsAsked = (answer) => (isRight ? answer >= 90 : answer <= 10);
  }
  const show = async (screen) => {
    const { answer, watched } = await clipScreen(screen, shown, look, progress);
    if (isAsAsked) return { passed: isAsAsked(answer) };
    if (trial.options) return { response: shown.options[answer][0], button: answer + 1, watched };
    return { rating: isPair && isFlipped ? 100 - answer : answer, watched }; // always toward scene_b
  };
  return step(phase, show, { ...trial.data, flipped: isPair ? isFlipped : look.mirrored });
}

function mainSteps(jsPsych, condition) {
  const { shuffle } = jsPsych.randomization;
  const list = condition % STUDY.lists.length;
  const version = Math.floor(condition / STUDY.lists.length);
  const words = STUDY.practice[0].options ?? [];
  const plan = { swapsColours: version >= 2, wordOrder: shuffle([...words.keys()].concat(words.length ? [] : [0])) };
  jsPsych.data.addProperties({ condition, list: list + 1, colours_swapped: plan.swapsColours });
  const order = shuffle(STUDY.lists[list].map((trial, place) => ["trial", trial, (place + version) % 2 === 1]));
  const count = order.length;
  for (let check = STUDY.checks; check > 0; check--) {
    const place = Math.ceil((count * check) / (STUDY.checks + 1));
    order.splice(place, 0, ["attention", STUDY.practice[check % STUDY.practice.length], check % 2 === 1]);
  }
  const begin = step("instructions", (screen) => {
    add(screen, "p", {}, "That was the practice. The study begins now.");
    return buttons(screen, ["Continue"]).pressed.then(() => ({}));
  });
  return [
    ...STUDY.practice.map((trial) => clipStep("practice", trial, plan, false, "Practice")),
    begin,
    ...order.map(([phase, trial, isFlipped], place) => clipStep(phase, trial, plan, isFlipped, `${place + 1} of ${order.length}`)),
  ];
}

async function debrief() {
  const sections = sectionsOf("debrief");
  for (const section of sections.slice(0, -1)) await textScreen(freshScreen(display), section);
  const screen = freshScreen(display);
  screen.append(...sections.slice(-1).map((section) => section.cloneNode(true)));
  if (onJatos) {
    await buttons(screen, ["Finish"]).pressed;
    if (STUDY.completion) jatos.endStudyAndRedirect(STUDY.completion);
    else jatos.endStudy();
  }
  if (STUDY.completion) add(screen, "a", { class: "button", href: STUDY.completion }, "Complete the study");
  else add(screen, "p", {}, "You may now close this page.");
}

async function hasConsented() {
  const sections = sectionsOf("consent");
  for (const section of sections.slice(0, -1)) await textScreen(freshScreen(display), section);
  return !sections.length || !(await textScreen(freshScreen(display), sections.at(-1), ["I agree", "I do not agree"]));
}

async function run() {
  for (const session of unsentSessions()) {
    await save(display, session);
    if (session.person && session.person === parameter("PROLIFIC_PID")) return debrief();
  }
  if (!(await hasConsented())) {
    return add(freshScreen(display), "p", {}, "Nothing was recorded. You may close this page.");
  }
  display.replaceChildren();
  const id = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const person = parameter("PROLIFIC_PID");
  const jsPsych = initJsPsych({ display_element: display });
  jsPsych.data.addProperties({
    propter_study: STUDY.id,
    participant: person || parameter("participant") || id,
    STUDY_ID: parameter("STUDY_ID"),
    SESSION_ID: parameter("SESSION_ID"),
  });
  await jsPsych.run([comprehension(jsPsych), ...mainSteps(jsPsych, await conditionNumber())]);
  const data = jsPsych.data.get();
  await save(display, { id, person, csv: data.csv(), json: data.json() });
  return debrief();
}

if (onJatos) jatos.onLoad(run);
else run();
