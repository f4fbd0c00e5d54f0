// Numbers and names as people read them.

const ACRONYMS = /\b(astc|bc|bgra|dds|exr|fps|ktx2|orm|png|png16|psnr|url)\b/g;
/** The names that no rule spells rightly. */
const SPELLINGS = new Map([
  ["libgdx", "libGDX"],
  ["negative", "Six-way −"],
  ["positive", "Six-way +"],
  ["sixWay", "Six-way"],
  ["sixWayLight", "Six-way light"],
  ["texturepacker", "TexturePacker"],
  ["webp", "WebP"],
]);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(value: number, digits?: number) => number} Drops the noise of a 32-bit float. */
export const tidy = (value, digits = 6) =>
  Number.isInteger(value) ? value : Number(value.toPrecision(digits));

/** @type {(value: number, step: number) => number} */
export const roundTo = (value, step) => tidy(Math.round(value / step) * step);

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(bytes: number) => string} */
export const memory = (bytes) =>
  bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${tidy(bytes / (1 << 20), 3)} MiB`;

/** @type {(name: string) => string} `rotationDeg` and `rotation_deg` both become `Rotation deg`. */
export function sentence(name) {
  if (SPELLINGS.has(name)) return SPELLINGS.get(name);
  const words = name.replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`);
  const spaced = words
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .replace(ACRONYMS, (word) => word.toUpperCase());
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** @type {(codec: string) => string} `astc 6x6` becomes `ASTC 6×6`. */
export const codecName = (codec) => codec.toUpperCase().replace(/(?<=\d)X/, "×");

/** @type {(stem: string, isTaken: (name: string) => boolean) => string} The stem, with a number if it is taken. */
export function freeName(stem, isTaken) {
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}_${number}`;
  return name;
}

/** @type {(path: string) => string} */
export const fileName = (path) => path.split(/[/\\:]/).at(-1);

/** @type {(path: string) => string} With its last slash, so that a name can follow it. */
export const folderOf = (path) => path.slice(0, path.length - fileName(path).length);

/** @type {(path: string) => string} A file's name, without its folders and its extension. */
export const stemOf = (path) => fileName(path).replace(/\.[^.]*$/, "");

/** @type {(path: string) => string} What art or a model is called. Frames that are only numbered go by their folder. */
export function subjectName(path) {
  const stem = stemOf(path).replace(/[-_. ]*\[0-9\]\*$/, "");
  return stem || fileName(folderOf(path).slice(0, -1)) || "art";
}
