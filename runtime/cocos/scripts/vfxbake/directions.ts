/** Compass names in the baker's order: from `s`, which faces the viewer, through `w`, which is screen left. */
const COMPASS = "s ssw sw wsw w wnw nw nnw n nne ne ene e ese se sse".split(" ");

/** A unit vector on screen, y up. */
export interface Heading {
  readonly x: number;
  readonly y: number;
}

export function headingOf(direction: string): Heading | undefined {
  const index = COMPASS.indexOf(direction);
  if (index < 0) return undefined;
  const angle = (2 * Math.PI * index) / COMPASS.length;
  return { x: -Math.sin(angle), y: -Math.cos(angle) };
}
