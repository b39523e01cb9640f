// The checking page. The desk draws every part of it; this script chooses, asks and redraws.

import { all, ask, one, redraw, tell } from "./common.js";
import { closeEditor, escapeEditor, keepingTyping, openEditor, showProblem, unsaved } from "./editing.js";
import { showSource, turnTo, zoomBy } from "./viewer.js";

const CONFLICT = "The review was changed in another tab or by hand, so your change was not saved. It is now up to date: look, and make your change again.";
const KEYS = {
  a: "[data-do=accept]", c: "[data-do=correct]", x: "[data-do=strike]", t: "#tick", u: "#undo", r: "#redo",
  "[": "#page-back", "]": "#page-on", "+": "#zoom-in", "=": "#zoom-in", "-": "#zoom-out", "?": "[popovertarget]",
};
const [review, panel, hits, split] = ["#review", "#panel", "#hits", ".split"].map((selector) => one(selector));
const hint = panel.innerHTML;
let state;
let chosen = null;
let turn = Promise.resolve();

/** One thing at a time, so that a key pressed early acts on what the last one led to. */
function inTurn(work) {
  const done = turn.then(work);
  turn = done.catch(async (error) => {
    if (error.isShown) return;
    if (error.status !== 409) return tell(error.message, true);
    await refresh();
    tell(CONFLICT, true);
  }).catch((error) => tell(error.message, true));
}

function draw(next) {
  state = next;
  keepingTyping(() => redraw(review, state.html));
  for (const name of ["undo", "redo"]) {
    Object.assign(one(`#${name}`), { disabled: !state[name], title: state[name] ?? "" });
  }
}

async function refresh() {
  const next = await ask("state");
  if (next.html === state.html && next.version === state.version) return;
  await drawAndChooseAgain(next);
}

/** Keeps to the same statement, or to the one that has taken its place. */
async function drawAndChooseAgain(next) {
  const place = state.statements.indexOf(chosen);
  draw(next);
  if (!chosen) return;
  const { statements } = state;
  await choose(statements.find((each) => each.id === chosen.id) ?? statements[place] ?? statements.at(-1), { stay: true });
}

/** `onSaved` runs before the review is drawn again. */
async function change(asked, onSaved) {
  const next = await ask("changes", { method: "POST", body: JSON.stringify({ ...asked, version: state.version }) });
  onSaved?.();
  tell(next.message);
  await drawAndChooseAgain(next);
}

async function saveTyping() {
  const typed = unsaved();
  if (!typed) return closeEditor();
  await change(typed, closeEditor).catch((error) => {
    error.isShown = error.status !== 409;
    if (error.isShown) showProblem(error.message);
    throw error;
  });
}

async function choose(statement, { stay = false } = {}) {
  chosen = statement ?? null;
  const asked = chosen && { id: chosen.id, version: state.version };
  redraw(panel, chosen ? await ask(`statement?${new URLSearchParams(asked)}`) : hint);
  all(".is-chosen").forEach((each) => each.classList.remove("is-chosen"));
  if (!chosen) return showSource(null);
  all(`[data-statement="${CSS.escape(chosen.id)}"]`, review).forEach((each) => each.classList.add("is-chosen"));
  history.replaceState(null, "", `#${chosen.id}`);
  if (!stay) {
    (one(".statement.is-chosen") ?? fieldOf(chosen))?.scrollIntoView({ block: "nearest" });
    showSide();
  }
  if (hits.hidden || !stay) actions.source({ number: 0 });
}

function fieldOf({ where, start }) {
  const fields = all(`.field[data-where="${CSS.escape(where)}"], select[data-where="${CSS.escape(where)}"]`);
  return fields.findLast((field) => (field.dataset.start ?? 0) <= start);
}

function showSide() {
  split.classList.add("shows-source");
  if (getComputedStyle(review).visibility === "hidden" && !one("#side").contains(document.activeElement)) panel.focus();
}

function press(button, source) {
  all("[aria-pressed]").forEach((each) => (each.ariaPressed = each === button));
  // Not waited for: a slow page must not hold up the next key.
  showSource(button && source).catch((error) => tell(error.message, true));
}

// By a button's `data-do`. Each is given the button's data, and the button.
const actions = {
  undo: () => change({ action: "undo" }),
  redo: () => change({ action: "redo" }),
  accept: ({ number }) => change({ action: "accept", statement: chosen.id, number }),
  reopen: ({ number }) => change({ action: "reopen", statement: chosen.id, number }),
  uncite: ({ number }) => change({ action: "uncite", statement: chosen.id, number }),
  strike: () => change({ action: "strike", statement: chosen.id }),
  remove: (_, button) => change({ action: "remove", where: button.parentElement.dataset.where }),
  edit: (_, button) => openEditor(button.parentElement),
  cancel: closeEditor,
  page: ({ page }) => turnTo(page),
  zoom: ({ by }) => zoomBy(Number(by)),
  hit: ({ hit }, button) => press(button, { hit }),

  async move({ to }, button) {
    await change({ action: "move", where: button.parentElement.dataset.where, number: to });
    const moved = document.getElementById(button.id.replace(/\d+$/, to));
    (moved.disabled ? one("button:enabled", moved.parentElement) : moved).focus();
  },
  async tick({ value }) {
    await change({ action: "tick", statement: chosen.id, value });
    if (value && chosen !== state.statements.at(-1)) await actions.step({ by: 1 });
  },
  async cite({ hit }) {
    await change({ action: "cite", statement: chosen.id, value: hit });
    actions["close-search"]({ number: all("[data-do=source]").length - 1 });
  },
  async step({ by, doubts }) {
    const order = by > 0 ? state.statements : state.statements.toReversed();
    const after = order.indexOf(chosen) + 1;
    const next = [...order.slice(after), ...order.slice(0, after)].find((each) => !doubts || each.doubted);
    if (!next) return tell("No doubts are left.");
    hits.hidden = true;
    await choose(next);
  },
  correct() {
    const { start, end } = (one(".doubt[data-start]") ?? one("[data-do=correct]")).dataset;
    const field = fieldOf(chosen);
    split.classList.remove("shows-source");
    if (!field) return tell("This doubt is about no one text. Correct what it names in the review, or accept it.");
    if (field.matches("select")) return field.focus();
    const offset = field.dataset.start ?? 0;
    openEditor(field, start - offset, end - offset);
  },
  source({ number }) {
    press(all("[data-do=source]")[number], { id: chosen?.id, version: state.version, number });
  },
  search() {
    showSide();
    one("#search input").select();
  },
  "close-search"({ number = 0 }) {
    hits.hidden = true;
    panel.focus();
    actions.source({ number });
  },
  back() {
    split.classList.remove("shows-source");
    (one(".statement.is-chosen") ?? review).focus();
  },
};

// These leave a correction open, since its writer may need to look something up.
const LOOKING = ["page", "zoom", "hit", "source", "search", "close-search", "back", "cancel"];
// These go on after saving it. Any other might now be aimed at words that have moved.
const MOVING = ["step", "edit"];

async function act(button) {
  const { do: name, statement } = button.dataset;
  if (!LOOKING.includes(name) && one(".editor")) {
    const wasTyping = unsaved();
    await saveTyping();
    if (wasTyping && name && !MOVING.includes(name)) return;
  }
  if (statement) {
    hits.hidden = true;
    return choose(state.statements.find((each) => each.id === statement) ?? chosen);
  }
  // A button that was drawn again since it was pressed belongs to another moment.
  const current = button.isConnected ? button : MOVING.includes(name) && (document.getElementById(button.id) ?? button);
  if (current) await actions[name](current.dataset, current);
}

function actOnKey(key) {
  const step = { n: [1, true], p: [-1, true], j: [1], k: [-1] }[key];
  if (step) return saveTyping().then(() => actions.step({ by: step[0], doubts: step[1] }));
  if (key === "s") {
    const sources = all("[data-do=source]");
    return actions.source({ number: (sources.findIndex((each) => each.ariaPressed === "true") + 1) % sources.length });
  }
  const button = one(KEYS[key]);
  if (button?.popoverTargetElement) return button.click();
  // A hidden button is one that a search has covered.
  if (button?.checkVisibility() && !button.disabled) return act(button);
}

function leave(target) {
  if (one("#keys:popover-open")) return;
  if (target.closest(".editor")) escapeEditor();
  else if (!hits.hidden) actions["close-search"]({});
  else actions.back();
}

addEventListener("click", (event) => {
  const button = event.target.closest("[data-do], [data-statement]");
  if (button) inTurn(() => act(button));
  const link = event.target.closest(".bar a, #review a");
  if (link && unsaved()) {
    event.preventDefault();
    inTurn(() => saveTyping().then(() => location.assign(link.href)));
  }
});

addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (key === "escape") return leave(target);
  // A rating or a verdict is no exception: left to the menu, J would choose "Justified" and save it.
  if (target.matches("input, textarea, .adder select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches(".statement") && ["enter", " "].includes(key)) target.click();
  else if (key === "/") actions.search();
  else if (event.repeat && "axt".includes(key)) event.preventDefault();
  else if (key in KEYS || "npjks".includes(key)) inTurn(() => actOnKey(key));
  else return;
  event.preventDefault();
});

review.addEventListener("change", ({ target }) => {
  if (!target.matches("select[data-where]")) return;
  const asked = { action: "set", where: target.dataset.where, value: target.value };
  inTurn(() => saveTyping().then(() => change(asked)).catch((error) => {
    // The menu must not show a choice that was not saved.
    draw(state);
    throw error;
  }));
});

review.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "post") return;
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  inTurn(async () => {
    if (!form.isConnected) return;
    await saveTyping();
    if (!form.dataset.adds) return;
    await change({ action: "add", where: form.dataset.adds, value: fields.value ?? fields }, () => form.reset());
    document.getElementById(`add-${form.dataset.adds}`).focus();
  });
});

one("#search").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!event.target.elements.query.value.trim()) return;
  Object.assign(hits, { hidden: false, textContent: "Searching…" });
  showSource(null);
  hits.innerHTML = await ask(`search?${new URLSearchParams(new FormData(event.target))}`).catch((error) => {
    hits.hidden = true;
    throw error;
  });
  (one(".hit", hits) ?? hits).focus();
  one(".hit", hits)?.click();
});

addEventListener("focus", () => inTurn(refresh));

draw(JSON.parse(one("#first-state").textContent));
const linked = state.statements.find((each) => `#${each.id}` === decodeURIComponent(location.hash));
inTurn(() => choose(linked ?? state.statements.find((each) => each.doubted), { stay: !linked }));
