// Small helpers for the page. Strings only ever become text nodes, so no name or message is read as HTML.

/** @type {(id: string) => any} Only index.html knows which kind of element it is. */
export const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector A tag and its classes, such as `span.badge.pass`.
 * @param {object} [properties]
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(/** @type {Tag} */ (tag)), properties);
  node.classList.add(...classes);
  node.append(...children.filter(Boolean));
  return node;
}

/** @param {string} name A symbol in index.html. */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

/** @type {(name: string, label: string, onclick: (event: MouseEvent) => void) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) =>
  element("button.icon", { title: label, ariaLabel: label, onclick }, icon(name));

/**
 * @param {string} id A dialog's.
 * @returns {Promise<string>} The value of the button that closed it.
 */
export function ask(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/**
 * Calls `move` when the pointer is pressed on `node`, and whenever it moves until it is let go.
 * @param {HTMLElement} node
 * @param {(event: PointerEvent) => void} move
 */
export function onDrag(node, move) {
  node.addEventListener("pointerdown", (event) => {
    node.setPointerCapture(event.pointerId);
    move(event);
  });
  node.addEventListener("pointermove", (event) => node.hasPointerCapture(event.pointerId) && move(event));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(context: CanvasRenderingContext2D, width: number, height: number) => void} paint In device pixels.
 * @returns {() => void} Asks for a repaint, which a change of size also does.
 */
export function painter(canvas, paint) {
  let request = 0;
  const paintNow = () => {
    cancelAnimationFrame(request);
    request = 0;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (width === 0 || height === 0) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    paint(canvas.getContext("2d"), width, height);
  };
  new ResizeObserver(paintNow).observe(canvas);
  return () => void (request ||= requestAnimationFrame(paintNow));
}

const rootStyle = getComputedStyle(document.documentElement);

/** @param {string} name A custom property in styles/theme.css, without its dashes. */
export const theme = (name) => rootStyle.getPropertyValue(`--${name}`);
