import { headingOf } from "./directions";
import type { AtlasLayout, Bone, Clip, Facing, FrameLayout, Motion, PageLayout } from "./layout";
import type { Manifest, ManifestClip, ManifestFrame, Pair } from "./manifest";
import { readPages } from "./readPages";

const NEWEST_VERSION = 1;
const DEFAULT_PIVOT: Pair = [0.5, 0.9];

/** Adapts the manifest `NAME.json`, of any kind. Throws if it could not be played. */
export function readManifest(name: string, json: unknown, hasImage: (file: string) => boolean): AtlasLayout {
  const manifest = asManifest(name, json);
  const pages = readPages(name, manifest, hasImage);
  const frames: FrameLayout[] = [];
  const clips = new Map<string, Clip>();
  const actors = new Map<string, Map<string, Facing[]>>();

  for (const clipName of Object.keys(manifest.clips)) {
    const source = manifest.clips[clipName];
    const refusal = (reason: string) => new Error(`${name}.json: clip "${clipName}" ${reason}`);
    const sourceFrames = source.frames ?? gridFrames(manifest, source);
    if (sourceFrames.length === 0) throw refusal("needs frames, or startFrame and frameCount");
    if (!sourceFrames.every((frame) => isOnAPage(frame, pages))) {
      throw refusal("has a frame outside the atlas");
    }
    if (!sourceFrames.every(hasValidEvents)) throw refusal("has events that are not a list of names");
    if (!sourceFrames.every(hasValidBones)) throw refusal("has a bone that is not three numbers");
    const frameEnds = frameEndsOf(sourceFrames, source.fps);
    const duration = frameEnds[frameEnds.length - 1];
    if (!(duration > 0 && duration < Infinity)) throw refusal("needs an fps or frame durations above 0");

    const clip = {
      name: clipName,
      loop: source.loop ?? false,
      firstFrame: frames.length,
      frameEnds,
      duration,
    };
    clips.set(clipName, clip);
    const placed = sourceFrames.map((frame) => placeFrame(frame, source, manifest));
    placed.forEach((frame, index) => {
      const next = (index + 1) % placed.length;
      // A sprite draws from one page.
      const blends = next !== index && placed[next].page === frame.page && pages[frame.page].files.motion;
      const motion = blends && motionOf(frame, source, clip.firstFrame + next);
      frames.push(motion ? { ...frame, motion } : frame);
    });

    if (source.actor === undefined || source.action === undefined) continue;
    const heading = headingOf(source.direction ?? "s");
    if (!heading) throw refusal("has an unknown direction");
    const actions = actors.get(source.actor) ?? new Map<string, Facing[]>();
    actions.set(source.action, (actions.get(source.action) ?? []).concat({ clip, heading }));
    actors.set(source.actor, actions);
  }

  return { premultiplied: manifest.alpha === "premultiplied", pages, frames, clips, actors };
}

function asManifest(name: string, json: unknown): Manifest {
  const { version, clips, textureWidth, textureHeight, scale = 1 } = (json ?? {}) as Partial<Manifest>;
  if (version !== undefined && version > NEWEST_VERSION) {
    throw new Error(`${name}.json is version ${version}: copy in the scripts that were exported with it`);
  }
  if (!clips || !textureWidth || !textureHeight) {
    throw new Error(`${name}.json is not an atlas manifest: it needs clips, textureWidth and textureHeight`);
  }
  if (!(scale > 0 && scale < Infinity)) throw new Error(`${name}.json needs a scale above 0`);
  return json as Manifest;
}

function gridFrames(manifest: Manifest, { startFrame, frameCount = 0 }: ManifestClip): ManifestFrame[] {
  if (startFrame === undefined) return [];
  const { frameWidth: w, frameHeight: h } = manifest;
  const columns = Math.floor(manifest.textureWidth / w);
  const rows = Math.floor(manifest.textureHeight / h);
  return Array.from({ length: frameCount }, (_, index) => {
    const cell = startFrame + index;
    const row = Math.floor(cell / columns);
    return { x: (cell % columns) * w, y: (row % rows) * h, w, h, page: Math.floor(row / rows) };
  });
}

function isOnAPage({ x, y, w, h, page = 0 }: ManifestFrame, pages: readonly PageLayout[]): boolean {
  if (!(page in pages)) return false;
  const fitsAcross = x >= 0 && w > 0 && x + w <= pages[page].width;
  const fitsDown = y >= 0 && h > 0 && y + h <= pages[page].height;
  return fitsAcross && fitsDown;
}

function hasValidEvents({ events }: ManifestFrame): boolean {
  return !events || (Array.isArray(events) && events.every((name) => typeof name === "string"));
}

function hasValidBones({ bones }: ManifestFrame): boolean {
  const isPoint = (at: unknown) => Array.isArray(at) && at.length === 3 && at.every(Number.isFinite);
  return !bones || Object.keys(bones).every((name) => isPoint(bones[name]));
}

function frameEndsOf(frames: readonly ManifestFrame[], fps = 0): number[] {
  let end = 0;
  return frames.map((frame) => (end += frame.duration ?? 1 / fps));
}

function placeFrame(frame: ManifestFrame, clip: ManifestClip, manifest: Manifest): FrameLayout {
  const { x, y, w, h } = frame;
  const [left, top] = frame.offset ?? [0, 0];
  const [width, height] = frame.sourceSize ?? [w, h];
  const [pivotX, pivotY] = frame.pivot ?? manifest.defaultPivot ?? DEFAULT_PIVOT;
  const { scale = 1 } = manifest;
  return {
    page: frame.page ?? 0,
    normalY: clip.normalY ?? manifest.normalY ?? "up",
    rect: { x, y, width: w, height: h },
    originalSize: { width, height },
    drawnSize: { width: width / scale, height: height / scale },
    offset: { x: left + w / 2 - width / 2, y: height / 2 - top - h / 2 },
    anchor: { x: steady((left + pivotX * w) / width), y: steady(1 - (top + pivotY * h) / height) },
    ...(clip.slice && { slice: clip.slice }),
    ...(frame.events && { events: frame.events }),
    ...(frame.bones && { bones: placeBones(frame.bones, scale) }),
  };
}

function placeBones(bones: NonNullable<ManifestFrame["bones"]>, scale: number): Map<string, Bone> {
  const placed = new Map<string, Bone>();
  for (const name of Object.keys(bones)) {
    const [right, down, toward] = bones[name];
    // Subtracted, as negating 0 gives -0.
    placed.set(name, { x: right / scale, y: 0 - down / scale, z: toward / scale });
  }
  return placed;
}

function motionOf({ originalSize }: FrameLayout, clip: ManifestClip, next: number): Motion | undefined {
  const { motionScale, motionFlip, tile = false } = clip;
  if (motionScale === undefined) return undefined;
  const right = motionFlip?.includes("x") ? -motionScale : motionScale;
  const up = motionFlip?.includes("y") ? -motionScale : motionScale;
  return { next, reach: { x: right * originalSize.width, y: -up * originalSize.height }, wraps: tile };
}

/** Drops rounding noise, so that a trimmed clip keeps one anchor and raises no engine event each frame. */
function steady(fraction: number): number {
  return Math.round(fraction * 1e5) / 1e5;
}
