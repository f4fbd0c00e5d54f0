// What sprites and nine-slices should look like, worked out from their art alone.

/** The pixel of a side `length` long that shows at `at`, once its middle is stretched to make it `drawn` long. */
function unstretched(at, drawn, length, [before, after]) {
  if (at < before) return at;
  if (at >= drawn - after) return at - drawn + length;
  return before + Math.floor(((at - before + 0.5) * (length - before - after)) / (drawn - before - after));
}

/** The RGBA bytes of a black square with each `art` on it, opaque or clear, at `size` from `corner`. */
export function drawSprites(side, sprites) {
  const pixels = new Uint8Array(4 * side * side).map((_, at) => (at % 4 === 3 ? 255 : 0));
  for (const { art, corner, size = art.size } of sprites) {
    const [left, top, right, bottom] = art.slice ?? [0, 0, 0, 0];
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++) {
        const color = art.at(
          unstretched(x, size[0], art.size[0], [left, right]),
          unstretched(y, size[1], art.size[1], [top, bottom]),
        );
        if (color[3]) pixels.set(color, 4 * ((corner[1] + y) * side + corner[0] + x));
      }
    }
  }
  return pixels;
}
