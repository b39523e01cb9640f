// The pages that are plain forms: dropping files, keeping what is typed, progress and copying.

import { all, ask, one, redraw, tell } from "./common.js";

const STOPPED = "<h2>The desk has stopped</h2><p>Start it again, and open this review from its first page.</p>";
let copying = 0;

/** A dropped folder's files, each with its path. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const files = [];
  // A reader gives a hundred entries at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of batch) files.push(...(await filesIn(each)));
  }
  return files;
}

function takeFiles(uploads) {
  const { url } = uploads.dataset;
  const [zone, bar, problem] = [".drop", "progress", ".notice"].map((selector) => one(selector, uploads));
  const named = (name) => `${url}?${new URLSearchParams({ name })}`;

  async function change(work) {
    copying += 1;
    problem.hidden = true;
    try {
      await work();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: error.message });
    }
    bar.hidden = true;
    copying -= 1;
    one(".listing", uploads).innerHTML = await ask(url);
  }

  async function send(files) {
    const sizes = Object.fromEntries(files.map(([name, file]) => [name, file.size]));
    await ask(url, { method: "POST", body: JSON.stringify(sizes) });
    Object.assign(bar, { hidden: false, value: 0, max: files.length });
    for (const [name, file] of files) {
      await ask(named(name), { method: "PUT", body: file });
      bar.value += 1;
    }
  }

  uploads.addEventListener("change", (event) => {
    event.stopPropagation();
    const files = [...event.target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    change(() => send(files)).then(() => (event.target.value = ""));
  });
  uploads.addEventListener("click", async ({ target }) => {
    if (!target.dataset.remove) return;
    await change(() => ask(named(target.dataset.remove), { method: "DELETE" }));
    one("details", uploads)?.setAttribute("open", "");
    one("summary, input", one(".listing:has(summary)", uploads) ?? uploads).focus();
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, () => zone.classList.toggle("is-over", name === "dragover"));
  }
  zone.addEventListener("drop", ({ dataTransfer }) => {
    // The browser gives these only during the event.
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const list = ([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]]);
    change(async () => send((await Promise.all(dropped.map(list))).flat()));
  });
}

async function followProgress(element) {
  for (let shown; ; ) {
    await new Promise((resume) => setTimeout(resume, 400));
    const answer = await ask(element.dataset.progress).catch(() => null);
    if (!answer) return redraw(element.parentElement, STOPPED);
    const { html } = answer;
    if (!html) return location.replace(location.pathname);
    if (html !== shown) redraw(element, (shown = html));
  }
}

/** Sends only what was changed here, so that a tab which was left open cannot undo what another has saved. */
function keepTyping(form) {
  const changed = new Set();
  let saved = Promise.resolve();
  let pause;
  let isSubmitted = false;

  function save() {
    clearTimeout(pause);
    if (!changed.size) return;
    saved = saved.then(async () => {
      const body = new FormData(form);
      await ask(form.action, { method: "POST", body });
      for (const [name, value] of body) if (form.elements[name].value === value) changed.delete(name);
    }).catch((error) => tell(error.message, true));
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name) changed.add(target.name);
    clearTimeout(pause);
    pause = setTimeout(save, 500);
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const { name } of all("input, textarea, select", form)) if (!changed.has(name)) formData.delete(name);
  });
  form.addEventListener("change", save);
  addEventListener("submit", (event) => {
    isSubmitted = !event.defaultPrevented;
    if (isSubmitted) clearTimeout(pause);
  });
  addEventListener("pagehide", () => {
    if (changed.size && !isSubmitted) navigator.sendBeacon(form.action, new FormData(form));
  });
}

all(".uploads").forEach(takeFiles);
all("[data-progress]").forEach(followProgress);

// Dropped beside its zone, a file would open in place of the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("beforeunload", (event) => copying && event.preventDefault());
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (copying) tell("Files are still being copied. Try again when the bar has gone.");
  if (copying || (question && !confirm(question))) event.preventDefault();
});

// After the listener above, which may stop a form from being sent
all("[data-autosave]").forEach(keepTyping);

one("[data-plan]")?.addEventListener("input", ({ target }) => {
  if (target.name === "key") return;
  one("[name=key]")?.removeAttribute("required");
  one("[data-unchanged]").hidden = true;
  one("[data-changed]").hidden = false;
});

one("[data-copy]")?.addEventListener("click", async ({ target }) => {
  await navigator.clipboard.writeText(document.getElementById(target.dataset.copy).textContent);
  tell("Copied. Paste it into the portal's comment box.");
});

// The response must not be copied as it was before a correction in another tab.
const sending = one("[data-version]");
addEventListener("focus", async () => {
  if (sending && (await ask(sending.dataset.state)).version !== sending.dataset.version) location.reload();
});
