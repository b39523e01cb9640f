// The box in which one text of the review is corrected. There is at most one.

import { all, one } from "./common.js";

/** Opens the box in `field`, with the characters from `start` to `end` of its value selected. */
export function openEditor(field, start, end = start) {
  closeEditor();
  const form = one("#editor").content.firstElementChild.cloneNode(true);
  const box = form.elements.value;
  box.defaultValue = field.dataset.value;
  box.ariaLabel = one(".edit", field).ariaLabel;
  field.append(form);
  // The desk counts a character such as an emoji as one, and the browser as two.
  const position = (index) => [...box.value].slice(0, index).join("").length;
  box.setSelectionRange(position(start), position(end));
  box.focus();
  form.scrollIntoView({ block: "nearest" });
  return form;
}

export function closeEditor() {
  const form = one(".editor");
  const button = form && one(".edit", form.parentElement);
  form?.remove();
  button?.focus();
}

/** Esc is easily pressed by mistake, and there is no undoing it. */
export function escapeEditor() {
  if (!unsaved() || confirm("Discard what you have typed?")) closeEditor();
}

/** The forms for a new item in which something has been typed. */
const begunItems = () => all(".adder").filter((adder) => all("input, textarea", adder).some((box) => box.value));

/** What has been typed and not saved, as a change for the desk. Null if there is none. */
export function unsaved() {
  const box = one(".editor textarea");
  if (!box || box.value === box.defaultValue) return null;
  const { where, start, end } = box.closest(".field").dataset;
  return { action: "set", where, value: box.value, span: start && [start, end] };
}

/** Runs `draw`, which replaces the review, and puts back what was being typed, with what now stands there. */
export function keepingTyping(draw) {
  const [typed, field] = [unsaved(), one(".field:has(.editor)")];
  const adders = begunItems();
  draw();
  for (const adder of adders) document.getElementById(one("summary", adder).id)?.parentElement.replaceWith(adder);
  if (!typed) return;
  const now = document.getElementById(field.id) ?? one("#review").appendChild(field);
  const form = openEditor(now);
  form.elements.value.value = typed.value;
  if (now === field) showProblem("This text has been removed meanwhile. Copy your words, and add them again.");
  else if (now.dataset.value !== field.dataset.value) {
    showProblem(`This text has been changed meanwhile, and now reads:\n\n${now.dataset.value}\n\nSave to replace that with your words, or Cancel to keep it.`);
  }
}

export function showProblem(message) {
  Object.assign(one(".editor .notice"), { hidden: false, textContent: message });
}

addEventListener("beforeunload", (event) => (unsaved() || begunItems().length) && event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("#review textarea")) return;
  if (event.target.closest(".prose") && !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
