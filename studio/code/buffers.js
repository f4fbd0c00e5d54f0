// The shaders that are open in the page, and their files.

import * as api from "../api.js";
import { complain } from "../notices.js";
import { keep } from "../project/storage.js";
import { state, update } from "../state.js";

/**
 * @typedef {object} Buffer
 * @property {string} name Its path, or the id of a built-in effect.
 * @property {boolean} builtIn
 * @property {boolean} writable
 * @property {string} text
 * @property {{text: string, revision: string}} base The file that `text` was written from.
 * @property {{text: string, revision: string}} disk The file as it is now.
 */

/** @type {Map<string, Buffer>} By name. */
const buffers = new Map();
/** @type {Promise<unknown>} A file that is read during a save would seem to have been changed by someone else. */
let turn = Promise.resolve();

const changed = () => update({ shaderEdits: state.shaderEdits + 1 });

/** @type {<T>(work: () => Promise<T>) => Promise<T>} */
function inTurn(work) {
  const result = turn.then(work);
  turn = result.catch(() => {});
  return result;
}

/** @type {(buffer: Buffer) => boolean} */
export const isUnsaved = ({ text, base }) => text !== base.text;
/** @type {(buffer: Buffer) => boolean} Whether its file has changed under unsaved text. */
export const isBehind = ({ base, disk }) => base.revision !== disk.revision;
export const unsavedShaders = () => [...buffers.values()].filter(isUnsaved);

export function startBuffers() {
  keep("shaders", unsavedShaders, (stored) => {
    for (const buffer of stored) buffers.set(buffer.name, buffer);
    changed();
  });
}

/** @type {(effect: string) => Promise<Buffer>} Reads an id or a path. Text with no unsaved change follows its file. */
export const readShader = (effect) =>
  inTurn(async () => {
    const { path, builtIn, writable, text, revision } = await api.shader(effect);
    const [name, disk] = [path ?? effect, { text, revision }];
    const buffer = buffers.get(name) ?? { name, builtIn, writable, text, base: disk, disk };
    buffers.set(name, Object.assign(buffer, { disk, writable }));
    if (!isUnsaved(buffer) || buffer.text === text) takeFile(buffer);
    changed();
    return buffer;
  });

/** @type {(buffer: Buffer, text: string) => void} */
export function setText(buffer, text) {
  buffer.text = text;
  changed();
}

/** @param {Buffer} buffer */
export function takeFile(buffer) {
  buffer.base = buffer.disk;
  setText(buffer, buffer.disk.text);
}

/** @returns {Promise<Buffer | undefined>} One that could not be written, if there is any. The status bar says why. */
export async function saveShaders() {
  for (const buffer of unsavedShaders()) {
    const failure = await inTurn(() => write(buffer)).catch((failure) => failure);
    if (!failure) continue;
    await readShader(buffer.name).catch(() => {});
    const { base } = buffer;
    complain(
      `${buffer.name} was not saved: ${failure.message}`,
      () => buffer.base === base && isUnsaved(buffer),
    );
    return buffer;
  }
}

/** @param {Buffer} buffer */
async function write(buffer) {
  const { name, text, base } = buffer;
  const { revision } = await api.saveShader(name, text, base.revision);
  buffer.base = buffer.disk = { text, revision };
  changed();
}
