// Reading and comparing pixels, in the page.

/** The ImageData of an opaque canvas or image. */
export function pixelsOf(source) {
  const context = new OffscreenCanvas(source.width, source.height).getContext("2d", {
    willReadFrequently: true,
  });
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, source.width, source.height);
}

/** The centre of brightness, in pixels from the top left, and the radius of a white disc as bright in all. */
export function discOf({ data, width }) {
  let [x, y, total] = [0, 0, 0];
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    const weight = data[4 * pixel + 1];
    x += weight * ((pixel % width) + 0.5);
    y += weight * (Math.floor(pixel / width) + 0.5);
    total += weight;
  }
  return { x: x / total, y: y / total, radius: Math.sqrt(total / 255 / Math.PI) };
}

/** How far apart the first `channels` of two RGBA arrays are. `psnr` is in decibels. */
export function difference(actual, expected, channels = 3) {
  let [largest, sum, squares] = [0, 0, 0];
  for (let at = 0; at < expected.length; at++) {
    const gap = at % 4 < channels ? Math.abs(actual[at] - expected[at]) : 0;
    largest = Math.max(largest, gap);
    sum += gap;
    squares += gap * gap;
  }
  const count = (channels * expected.length) / 4;
  return { largest, mean: sum / count, psnr: 10 * Math.log10((255 * 255 * count) / Math.max(squares, 1)) };
}
