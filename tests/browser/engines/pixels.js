// Reading and comparing pixels, in the page.

/** The ImageData of an opaque canvas or image. */
export function pixelsOf(source) {
  const context = new OffscreenCanvas(source.width, source.height).getContext("2d", {
    willReadFrequently: true,
  });
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, source.width, source.height);
}

/** The centre of brightness, in pixels from the top left. */
export function centroidOf({ data, width }) {
  let [x, y, total] = [0, 0, 0];
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    const weight = data[4 * pixel + 1];
    x += weight * ((pixel % width) + 0.5);
    y += weight * (Math.floor(pixel / width) + 0.5);
    total += weight;
  }
  return [x / total, y / total];
}

/** How far apart the colour bytes of two RGBA arrays are. */
export function difference(actual, expected) {
  let [largest, sum] = [0, 0];
  for (let at = 0; at < expected.length; at++) {
    const gap = at % 4 === 3 ? 0 : Math.abs(actual[at] - expected[at]);
    largest = Math.max(largest, gap);
    sum += gap;
  }
  return { largest, mean: sum / (0.75 * expected.length) };
}
