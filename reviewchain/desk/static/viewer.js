// The source's page: showing it at the highlighted words, turning it and zooming.

import { ask, one, redraw } from "./common.js";

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3, 4.5];
const WIDTH_STEP = 400;
const viewer = one("#viewer");
let zoom = 1;
let shown = null;

/** `source` names a statement's source or a hit. With none, the viewer is emptied. */
export async function showSource(source) {
  shown = source;
  const html = source ? await ask(`source?${new URLSearchParams(source)}`) : "";
  if (shown !== source) return;
  redraw(viewer, html);
  await drawPage();
  if (shown === source) centreOn(one("rect, mark", viewer));
}

export const turnTo = (page) => showSource({ ...shown, page });

export async function zoomBy(steps) {
  const pane = one(".pane", viewer);
  const across = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
  const down = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + steps] ?? zoom;
  const drawn = drawPage();
  pane.scrollTo(across * pane.scrollWidth - pane.clientWidth / 2, down * pane.scrollHeight - pane.clientHeight / 2);
  await drawn;
}

async function drawPage() {
  viewer.style.setProperty("--zoom", zoom);
  const image = one("img", viewer);
  if (!image) return;
  // In steps, so that the browser can use a picture that it already has
  const width = Math.ceil((viewer.clientWidth * zoom * Math.max(devicePixelRatio, 1.5)) / WIDTH_STEP) * WIDTH_STEP;
  if (width > image.naturalWidth) image.src = `${image.dataset.src}?width=${width}`;
  // A page that fails to load shows its text instead, and so does one that another has replaced.
  await image.decode().catch(() => {});
}

function centreOn(mark) {
  if (!mark) return;
  const pane = one(".pane", viewer);
  const [inner, outer] = [mark, pane].map((each) => each.getBoundingClientRect());
  pane.scrollBy(inner.left - outer.left - Math.max(20, (outer.width - inner.width) / 2), inner.top - outer.top - outer.height / 3);
}

viewer.addEventListener("change", ({ target }) => target.value && turnTo(target.value));
