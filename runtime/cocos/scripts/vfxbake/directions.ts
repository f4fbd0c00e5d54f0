/** From `s`, which faces the viewer, through `w`, which is screen left. */
const COMPASS = "s ssw sw wsw w wnw nw nnw n nne ne ene e ese se sse".split(" ");

/** Keeps a vector that lies between two headings from flickering with rounding noise. */
const TIE = 1e-6;

export interface Vector {
  readonly x: number;
  readonly y: number;
}

/** The unit vector on screen, y up, of a compass name. */
export function headingOf(direction: string): Vector | undefined {
  const index = COMPASS.indexOf(direction);
  if (index < 0) return undefined;
  const angle = (2 * Math.PI * index) / COMPASS.length;
  return { x: -Math.sin(angle), y: -Math.cos(angle) };
}

/** The choice whose heading is nearest to `vector`. A tie goes to `current`. */
export function nearest<T extends { readonly heading: Vector }>(
  choices: readonly T[],
  vector: Vector,
  current: T,
): T {
  const margin = TIE * (Math.abs(vector.x) + Math.abs(vector.y));
  let best = current;
  // Runs every frame, where an iterator would allocate.
  for (let index = 0; index < choices.length; index++) {
    const { heading } = choices[index];
    const gain = (heading.x - best.heading.x) * vector.x + (heading.y - best.heading.y) * vector.y;
    if (gain > margin) best = choices[index];
  }
  return best;
}
