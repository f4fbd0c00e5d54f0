// The server's endpoints.

/**
 * @typedef {import("./project/edits.js").Edit} Edit
 * @typedef {[x: number, y: number, width: number, height: number]} Rectangle
 * @typedef {{severity: string, code: string, message: string, path?: string, file?: string, line?: number,
 *   column?: number, hint?: string}} Problem
 * @typedef {{name: string, description: string, type: "float" | "int" | "bool" | "color" | "list",
 *   size: number,
 *   default: unknown, range: number[] | null}} Parameter
 * @typedef {{seed: number, description: string, parameters: Parameter[]}} Layer
 * @typedef {{name: string, key: string, override: string | null, durations: number[], settings: object,
 *   layers: Layer[], actor?: string, action?: string, direction?: string}} Clip
 * @typedef {{file: string, revision: string, saved: object | null, recipe: object | null,
 *   problems: Problem[], clips: Clip[]}} Project
 * @typedef {{index: number, width: number, height: number, kept: Rectangle, premultiplied: boolean,
 *   maps: Record<string, Uint8Array | Uint8ClampedArray>}} Frame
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

/**
 * @param {string} endpoint
 * @param {object} [body] Makes it a POST.
 * @param {"json" | "arrayBuffer" | "blob"} [format]
 * @throws {Failure}
 */
async function request(endpoint, body, format = "json") {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`/api/${endpoint}`, { cache: "no-store", ...(body && post) });
    if (response.ok) return await response[format]();
  } catch {
    throw failure(0, "offline", "The server did not answer.");
  }
  const { problems } = await response.json().catch(() => ({}));
  throw problems
    ? new Failure(response.status, problems)
    : failure(response.status, "server", `The server answered ${response.status}.`);
}

export const schema = () => request("schema");
/** @type {(edits: Edit[]) => Promise<Project>} */
export const project = (edits) => request("project", { edits });
/** @type {(since: number) => Promise<{generation: number}>} */
export const changes = (since) => request(`changes?since=${since}`);
/** @type {(words: string) => Promise<{results: {id: string, description: string, tags: string[]}[]}>} */
export const find = (words) => request("find", { words });
/** @type {(edits: Edit[], revision: string) => Promise<{revision: string}>} */
export const save = (edits, revision) => request("save", { edits, revision });
/** @type {() => Promise<{summary: string, problems: Problem[]}>} */
export const bake = () => request("bake", {});
export const progress = () => request("progress");
export const atlas = () => request("atlas", {});
/** @type {(page: number, map: string) => Promise<Blob>} */
export const page = (page, map) => request(`page?page=${page}&map=${map}`, undefined, "blob");

// A request overtakes older ones on its channel, and two tabs must not cancel each other's.
const TAB = Math.random().toString(36).slice(2);

/**
 * @param {{edits: Edit[], clip: string, first: number, count: number, astc: boolean, channel: string}} query
 * @returns {Promise<{key: string, frames: Frame[], problems: Problem[]}>} `key` is the clip's, as rendered.
 */
export async function frames(query) {
  const buffer = await request("frames", { ...query, channel: `${query.channel}-${TAB}` }, "arrayBuffer");
  let offset = 4;
  // Copies, so that one kept frame does not hold the whole answer in memory.
  const take = (length) => new Uint8Array(buffer.slice(offset, (offset += length)));
  const header = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
  return {
    key: header.key,
    problems: header.problems,
    frames: header.frames.map((frame) => ({
      ...frame,
      premultiplied: header.alpha === "premultiplied",
      maps: Object.fromEntries(header.maps.map((map) => [map, take(frame.width * frame.height * 4)])),
    })),
  };
}
