"use strict";
// A finished session stays in the browser's storage until it has been uploaded or downloaded.

const PAUSES = [1000, 3000]; // ms, between tries
const PATIENCE = 20000; // ms, for one try
const UNSENT = `propter-${STUDY.id}-unsent-`;

function storage(work) {
  try {
    return work(localStorage);
  } catch {
    return null; // it is off, or full
  }
}

const unsentSessions = () =>
  storage((own) => Object.keys(own).filter((key) => key.startsWith(UNSENT)).map((key) => JSON.parse(own[key]))) ?? [];

async function askDataPipe(route, body) {
  const response = await fetch(`${STUDY.upload.server}/api/${route}/`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ experimentID: STUDY.upload.id, ...body }),
    signal: AbortSignal.timeout(route === "data" ? PATIENCE : PATIENCE / 4),
  });
  return { ok: response.ok, ...(await response.json()) };
}

const SENDERS = {
  async datapipe(session) {
    const reply = await askDataPipe("data", { filename: `${session.id}.csv`, data: session.csv });
    // The name is this session's alone, so if it is taken, an earlier try got through.
    const isSaved = (reply.ok && !reply.error) || /FILE_EXISTS$/.test(reply.error);
    if (!isSaved) throw new Error(reply.error);
  },
  jatos: (session) =>
    Promise.race([jatos.submitResultData(session.json), new Promise((_, fail) => setTimeout(fail, 3 * PATIENCE))]),
};

async function upload(session) {
  for (const pause of [...PAUSES, null]) {
    try {
      await SENDERS[STUDY.upload.kind](session);
      return true;
    } catch {
      if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return false;
}

function download(session) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([session.csv], { type: "text/csv" }));
  link.download = `${session.id}.csv`;
  link.click();
}

// Resolves once the data are safe.
async function save(display, session) {
  const isLocal = STUDY.upload.kind === "download";
  const warn = (event) => event.preventDefault();
  window.addEventListener("beforeunload", warn);
  storage((own) => own.setItem(UNSENT + session.id, JSON.stringify(session)));
  let isDownloaded = false;
  let choice = isLocal ? "Download the file" : "Try again";
  while (choice !== "Continue") {
    if (choice === "Try again") {
      add(freshScreen(display), "p", { role: "status" }, "Saving your answers. Please keep this page open.");
      if (await upload(session)) break;
    } else {
      download(session);
      isDownloaded = true;
    }
    const screen = freshScreen(display);
    const text = isLocal
      ? "Your answers have been downloaded as a file. Please leave it for the researcher."
      : "Your answers could not be sent. Please try again, or download them and send the file to the researcher.";
    add(screen, "p", { role: "alert" }, text);
    const labels = [...(isLocal ? [] : ["Try again"]), "Download the file", ...(isDownloaded ? ["Continue"] : [])];
    choice = labels[await buttons(screen, labels).pressed];
  }
  storage((own) => own.removeItem(UNSENT + session.id));
  window.removeEventListener("beforeunload", warn);
}
