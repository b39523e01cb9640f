// What every page's script needs: asking the desk, and telling the user.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const STOPPED = "The desk is not running, so this was not done. Start it again, and open the link that it prints.";

/** Gives the answer's JSON or HTML. A refusal is thrown, with the desk's own words and the status. */
export async function ask(url, options = {}) {
  const answer = await fetch(url, options).catch(() => null);
  if (!answer || answer.status === 403) throw new Error(STOPPED);
  const body = await (answer.headers.get("Content-Type")?.includes("json") ? answer.json() : answer.text());
  if (answer.ok) return body;
  throw Object.assign(new Error(body.message ?? answer.statusText), { status: answer.status });
}

let fading;

export function tell(message, isBad = false) {
  const status = one("#status");
  status.textContent = message;
  status.classList.toggle("bad", isBad);
  clearTimeout(fading);
  fading = setTimeout(() => status.replaceChildren(), isBad ? 12000 : 2500 + 30 * message.length);
}

/** Replaces an element's content, and keeps the keyboard's focus on whatever has the same id. */
export function redraw(element, html) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.innerHTML = html;
  if (!focused) return;
  const again = focused.id && document.getElementById(focused.id);
  (again && !again.disabled ? again : element).focus({ preventScroll: true });
}

addEventListener("unhandledrejection", (event) => tell(event.reason.message, true));
