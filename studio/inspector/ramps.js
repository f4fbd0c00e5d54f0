// The editors for a gradient and a curve. A press adds a stop, a drag moves it, and Delete removes it.

import { element, iconButton, onDrag, painter, theme } from "../dom.js";
import { clamp, roundTo, tidy } from "../format.js";
import { color } from "./colors.js";
import { numberBox, stepOf } from "./inputs.js";
import { curveAt, gradientAt, hexOf, stopsOf } from "./values.js";

/**
 * @typedef {import("./values.js").Stop} Stop
 * @typedef {import("./inputs.js").Maker} Maker
 * @typedef {object} Ramp What differs between the two.
 * @property {Maker} valueControl
 * @property {(stops: Stop[], place: number) => unknown} valueAt
 * @property {(height: number) => number} [valueAtHeight] From 0 at the bottom to 1, if stops move up and down.
 * @property {(stops: Stop[], isDragged: boolean) => void} [fit]
 * @property {(knob: HTMLElement, stop: Stop) => void} dress
 * @property {(context: CanvasRenderingContext2D, stops: Stop[], width: number, height: number) => void} paint
 */

const PLACE_STEP = 0.005;
const HINT = "Click to add a stop, and drag one to move it";
const NUDGES = { ArrowLeft: -0.01, ArrowRight: 0.01 };

/** @type {Maker} */
export const gradient = (field, binding) =>
  editor(field, binding, {
    valueControl: color,
    valueAt: gradientAt,
    dress: (knob, { value }) => (knob.style.background = hexOf(value)?.slice(0, 7)),
    paint(context, stops, width, height) {
      for (let x = 0; x < width; x++) {
        context.fillStyle = gradientAt(stops, (x + 0.5) / width);
        context.fillRect(x, 0, 1, height);
      }
    },
  });

/** @type {Maker} */
export function curve(field, binding) {
  let span = field.slider;
  const heightOf = (value) => clamp((value - span[0]) / (span[1] - span[0] || 1), 0, 1);
  return editor(field, binding, {
    valueControl: numberBox,
    valueAt: (stops, place) => roundTo(curveAt(stops, place), stepOf(span)),
    valueAtHeight: (height) =>
      clamp(roundTo(span[0] + height * (span[1] - span[0]), stepOf(span)), span[0], span[1]),
    fit(stops, isDragged) {
      const values = [...field.slider, ...stops.map(({ value }) => Number(value) || 0)];
      if (!isDragged) span = [Math.min(...values), Math.max(...values)];
    },
    dress: (knob, { value }) => (knob.style.top = `${100 * (1 - heightOf(value))}%`),
    paint(context, stops, width, height) {
      context.beginPath();
      for (let x = 0; x <= width; x++)
        context.lineTo(x, 1 + (height - 2) * (1 - heightOf(curveAt(stops, x / width))));
      Object.assign(context, { strokeStyle: theme("accent"), lineWidth: 1.5 * devicePixelRatio });
      context.stroke();
    },
  });
}

/** @type {(field: Partial<import("./fields.js").Field>, binding: import("./inputs.js").Binding, ramp: Ramp) => import("./inputs.js").Control} */
function editor(field, { label, get, set, refuse }, ramp) {
  let selected = 0;
  let isDragged = false;
  const stops = () => stopsOf(get(), field.size);
  const write = (stops) => set(stops.map(({ place, value }) => [place, value]));
  /** A stop stays between its neighbours. */
  const change = (patch) => {
    const all = stops();
    const { place, value } = { ...all[selected], ...patch };
    write(
      all.with(selected, {
        place: clamp(place, all[selected - 1]?.place ?? 0, all[selected + 1]?.place ?? 1),
        value,
      }),
    );
  };
  const remove = () => stops().length > 1 && write(stops().toSpliced(selected, 1));

  const canvas = element("canvas");
  const knobs = element("div");
  const track = element("div.track", { ariaLabel: label, role: "group", title: HINT }, canvas, knobs);
  const repaint = painter(canvas, (context, width, height) => {
    context.clearRect(0, 0, width, height);
    ramp.paint(context, stops(), width, height);
  });
  const part = (key, name) => ({
    label: `${label} ${name}`,
    get: () => stops()[selected][key],
    set: (value) => value !== undefined && change({ [key]: value }),
    refuse,
  });
  const placeBox = numberBox({ limits: [0, 1] }, part("place", "place"));
  const valueBox = ramp.valueControl(field, part("value", "value"));
  const removal = iconButton("bin", `Remove this stop of ${label}`, remove);

  const show = () => {
    const all = stops();
    selected = Math.min(selected, all.length - 1);
    ramp.fit?.(all, isDragged);
    while (knobs.children.length > all.length) knobs.lastChild.remove();
    while (knobs.children.length < all.length) knobs.append(createKnob(knobs.children.length));
    knobs.querySelectorAll("span").forEach((knob, i) => {
      Object.assign(knob, {
        ariaValueNow: all[i].place,
        className: i === selected ? "stop selected" : "stop",
      });
      knob.style.left = `${100 * all[i].place}%`;
      ramp.dress(knob, all[i]);
    });
    placeBox.show(all[selected].place);
    valueBox.show(all[selected].value);
    removal.disabled = all.length <= 1;
    repaint();
  };
  const createKnob = (i) => {
    const choose = () => {
      selected = i;
      show();
    };
    const onkeydown = (event) => {
      if (event.key in NUDGES) change({ place: tidy(stops()[i].place + NUDGES[event.key]) });
      else if (["Delete", "Backspace"].includes(event.key)) remove();
      else return;
      event.preventDefault();
    };
    return element("span", {
      role: "slider",
      tabIndex: 0,
      ariaLabel: `${label} stop ${i + 1}`,
      onfocus: choose,
      onpointerdown: choose,
      onkeydown,
    });
  };

  /** @type {(place: number) => boolean} Whether there was room. */
  const add = (place) => {
    const all = stops();
    if (all.length >= field.count) refuse(`It has room for ${field.count} stops.`);
    else
      write(
        all.toSpliced((selected = all.findLastIndex((stop) => stop.place <= place) + 1), 0, {
          place,
          value: ramp.valueAt(all, place),
        }),
      );
    return all.length < field.count;
  };
  onDrag(track, (event) => {
    const { left, bottom, width, height } = track.getBoundingClientRect();
    const place = roundTo(clamp((event.clientX - left) / width, 0, 1), PLACE_STEP);
    const value = ramp.valueAtHeight?.((bottom - event.clientY) / height);
    if (event.type === "pointerdown")
      isDragged = knobs.contains(/** @type {Node} */ (event.target)) || add(place);
    else if (isDragged) change({ place, ...(value !== undefined && { value }) });
  });
  track.onlostpointercapture = () => {
    isDragged = false;
    show();
    knobs.querySelectorAll("span")[selected].focus();
  };

  const controls = element(
    "div.stop-controls",
    {},
    element("span", {}, "At"),
    ...placeBox.nodes,
    element("div.control", {}, ...valueBox.nodes),
    removal,
  );
  return { nodes: [track, controls], show };
}
