// The server's endpoints.

/**
 * @typedef {import("./project/edits.js").Edit} Edit
 * @typedef {[x: number, y: number, width: number, height: number]} Rectangle
 * @typedef {{severity: string, code: string, message: string, path?: string, file?: string, line?: number,
 *   column?: number, hint?: string}} Problem
 * @typedef {"float" | "int" | "bool" | "color"} Element
 * @typedef {{name: string, description: string, type: Element | "list", size: number, default: unknown,
 *   range: number[] | null, form?: "gradient" | "curve" | "array", count?: number, element?: Element}} Parameter
 * @typedef {{seed?: number, simulation?: object, readsInputs?: boolean, description: string,
 *   parameters: Parameter[]}} Layer Or a filter.
 * @typedef {{name: string, key: string, frames: number, frame: number[]}} Brief A sprite or a variant, in short.
 * @typedef {{name: string, key: string, override?: string | null, durations: number[], settings: object,
 *   written: {frame: number[], pivot: number[], pixelsPerUnit?: number}, layers?: Layer[], filters?: Layer[], simulated?: boolean,
 *   slice?: number[] | null, variants?: Brief[], actor?: string, action?: string, direction?: string}} Clip
 *   `settings` are as rendered, and `written` is as a recipe gives them, before `scale` and a filter's padding.
 * @typedef {{id: string, file: string, revision: string, saved: object | null, recipe: object | null,
 *   problems: Problem[], clips: Clip[], sprites?: (Brief & {entry: number})[], maps?: string[],
 *   targets?: {name: string}[]}} Project
 * @typedef {object} Frame
 * @property {number} index
 * @property {number} width
 * @property {number} height
 * @property {Rectangle} kept
 * @property {boolean} premultiplied
 * @property {Record<string, Uint8Array | Uint8ClampedArray>} maps
 * @property {boolean} [coarse] Whether it was simulated on a coarse grid.
 * @property {number} [motionScale]
 * @property {string} [motionFlip]
 * @property {Record<string, number | null>} [psnr] By map, if it was decoded from blocks. Null is exact.
 * @property {Record<string, number>} [bytes] What those blocks take on a GPU.
 * @property {Record<string, string>} [codecs]
 * @property {number} [sourceBytes] What one map takes uncompressed.
 * @typedef {{edits: Edit[], clip: string, first: number, count: number, channel: string, coarse?: boolean,
 *   maps?: string[], target?: string, codec?: string}} FrameQuery
 * @typedef {{path: string, kind: "image" | "model" | "folder", images?: number | null}} File
 */

export class Failure extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {Problem[]} problems
   */
  constructor(status, problems) {
    super(problems[0]?.message);
    this.status = status;
    this.problems = problems;
  }

  /** @param {string} code */
  is(code) {
    return this.problems.some((problem) => problem.code === code);
  }
}

const failure = (status, code, message) => new Failure(status, [{ severity: "error", code, message }]);

/** @returns {never} */
function offline() {
  throw failure(0, "offline", "The server did not answer.");
}

/**
 * @param {string} endpoint
 * @param {object} [body] Makes it a POST.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 * @throws {Failure}
 */
async function send(endpoint, body, signal) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${endpoint}`, { cache: "no-store", signal, ...(body && post) }).catch(
    offline,
  );
  if (response.ok) return response;
  const { problems } = await response.json().catch(() => ({}));
  throw problems
    ? new Failure(response.status, problems)
    : failure(response.status, "server", `The server answered ${response.status}.`);
}

/** @type {(endpoint: string, body?: object) => Promise<any>} */
const request = async (endpoint, body) => (await send(endpoint, body)).json().catch(offline);

export const schema = () => request("schema");
/** @type {(edits: Edit[]) => Promise<Project>} */
export const project = (edits) => request("project", { edits });
/** @type {(edits: Edit[], clip: string) => Promise<Clip>} */
export const clip = (edits, clip) => request("clip", { edits, clip });
/** @type {(since: number) => Promise<{generation: number}>} */
export const changes = (since) => request(`changes?since=${since}`);
/** @type {(words: string, filters: boolean) => Promise<{results: {id: string, description: string}[]}>} */
export const find = (words, filters) => request("find", { words, filters });
/** @type {(edits: Edit[], words: string) => Promise<{files: File[], unlisted: number}>} */
export const files = (edits, words) => request("files", { edits, words });
/** @type {(edits: Edit[], path: string) => Promise<{nodes?: {name: string}[], animations?: {name: string}[], tags?: string[]}>} */
export const inspect = (edits, path) => request("inspect", { edits, path });
/** @type {(edits: Edit[], revision: string) => Promise<{revision: string}>} */
export const save = (edits, revision) => request("save", { edits, revision });
/** @type {() => Promise<{summary: string, problems: Problem[]}>} */
export const bake = () => request("bake", {});
export const progress = () => request("progress");
/** @type {(query: {edits: Edit[], target?: string, brief?: boolean}) => Promise<any>} */
export const atlas = (query) => request("atlas", query);

/** @type {(query: {page: number, map: string, target?: string}) => Promise<Blob>} */
export async function page({ page, map, target }) {
  const query = new URLSearchParams({ page: String(page), map, ...(target && { target }) });
  return (await send(`page?${query}`)).blob().catch(offline);
}

/** @type {(effect: string) => Promise<{path: string | null, builtIn: boolean, writable: boolean, text: string, revision: string}>} */
export const shader = (effect) => request("shader", { effect });
/** @type {(path: string, text: string) => Promise<{problems: Problem[]}>} */
export const checkShader = (path, text) => request("shader/check", { path, text });
/** @type {(path: string, text: string, revision: string | null) => Promise<{revision: string}>} Null makes a file. */
export const saveShader = (path, text, revision) => request("shader/save", { path, text, revision });
/** @type {() => Promise<{names: {name: string, signature: string, description: string}[]}>} */
export const library = () => request("library");

// A request overtakes older ones on its channel, and two tabs must not cancel each other's.
const TAB = Math.random().toString(36).slice(2);

/**
 * Gives frames as they are made.
 * @param {FrameQuery} query
 * @param {AbortSignal} signal Ends the server's work too.
 * @returns {AsyncGenerator<{key: string, frames: Frame[], problems: Problem[]}>} `key` is the clip's, as rendered.
 * @throws {Failure}
 */
export async function* frames(query, signal) {
  const { body } = await send(
    "frames",
    { ...query, stream: true, channel: `${query.channel}-${TAB}` },
    signal,
  );
  const take = byteSource(body);
  for (let length; (length = await take(4));) {
    const header = JSON.parse(
      new TextDecoder().decode(await take(new DataView(length.buffer).getUint32(0, true))),
    );
    if (header.errors) throw new Failure(400, header.errors);
    const { key, problems, coarse, motionScale, motionFlip } = header;
    const shared = { coarse, motionScale, motionFlip, premultiplied: header.alpha === "premultiplied" };
    const frames = header.frames.map((frame) => ({ ...shared, ...frame, maps: {} }));
    for (const { width, height, maps } of frames) {
      for (const map of header.maps) maps[map] = (await take(width * height * 4)) ?? offline();
    }
    yield { key, frames, problems };
  }
}

/** @type {(stream: ReadableStream<Uint8Array>) => (length: number) => Promise<Uint8Array | null>} Null at its end. */
function byteSource(stream) {
  const reader = stream.getReader();
  /** @type {Uint8Array} */
  let unread = new Uint8Array();
  return async (length) => {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      if (unread.length === 0) unread = (await reader.read().catch(offline)).value;
      if (!unread) return filled === 0 ? null : offline();
      const part = unread.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      unread = unread.subarray(part.length);
    }
    return bytes;
  };
}
