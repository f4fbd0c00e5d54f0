//! VP8L's predictor and colour transforms, which turn pixels into small residuals, in tiles of 16x16.
//!
//! The predictor transform subtracts a guess made from each pixel's neighbours. The colour transform then subtracts the
//! parts of the red and blue residuals that follow green, or of blue that follows red.

use rayon::prelude::*;

use crate::base::raster::{Image, OPAQUE, Pixel};

pub(super) const TILE_BITS: u32 = 4;
const TILE: usize = 1 << TILE_BITS;

/// The format's numbers for the four predictor modes that are tried.
const LEFT: u8 = 1;
const ABOVE: u8 = 2;
const SELECT: u8 = 11;
const GRADIENT: u8 = 12;

pub(super) struct Transformed {
    /// A pixel for each tile, with its predictor mode in green.
    pub(super) predictors: Vec<Pixel>,
    /// A pixel for each tile, with its colour transform's factors.
    pub(super) mixes: Vec<Pixel>,
    pub(super) residuals: Vec<Pixel>,
}

type Bytes = [u8; 4];
type Tile = [[Bytes; TILE]; TILE];

pub(super) fn apply(image: &Image) -> Transformed {
    let width = image.size.width as usize;
    let mut residuals = vec![0; image.pixels.len()];
    let bands = residuals.par_chunks_mut(TILE * width).enumerate().map(|(band, rows)| {
        let tile = |left: usize| {
            let (predictor, mut tile) = predict(image, left, band * TILE);
            let mix = unmix(&mut tile);
            for (row, residuals) in rows.chunks_mut(width).zip(tile) {
                row[left..].iter_mut().zip(residuals).for_each(|(to, from)| *to = Pixel::from_le_bytes(from));
            }
            (Pixel::from(predictor) << 8, mix)
        };
        (0..width).step_by(TILE).map(tile).collect::<Vec<_>>()
    });
    let (predictors, mixes) = bands.flatten_iter().unzip();
    Transformed { predictors, mixes, residuals }
}

/// Returns the cheapest predictor mode for the tile at (`left`, `top`), and the tile's residuals under it.
fn predict(image: &Image, left: usize, top: usize) -> (u8, Tile) {
    let [width, height] = image.size.to_array().map(|side| side as usize);
    // Tiles that overhang the image repeat its last row and column.
    let at = |x: usize, y: usize| image.pixels[y.min(height - 1) * width + x.min(width - 1)];
    let row = |x: usize, y: usize| -> [Pixel; TILE] {
        image.row(y.min(height - 1) as u32)[x..]
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|step| at(x + step, y)))
    };
    let shifted = |y: usize, first: Pixel| {
        let mut shifted = [first; TILE];
        shifted[1..].copy_from_slice(&row(left, y)[..TILE - 1]);
        shifted
    };
    // The format always predicts the image's first row from the left, and its first column from above. Giving such a
    // pixel three equal neighbours, here and in the loop below, makes every predictor do that.
    let beside = |y: usize, own: usize| match (left, own) {
        (0, 0) => OPAQUE,
        (0, _) => at(0, own - 1),
        _ => at(left - 1, y),
    };
    // The tile's pixels, and each pixel's left, upper and upper-left neighbour.
    let mut planes = [[[0; TILE]; TILE]; 4];
    for (line, y) in (top..top + TILE).enumerate() {
        let west = shifted(y, beside(y, y));
        let (north, corner) =
            if y == 0 { (west, west) } else { (row(left, y - 1), shifted(y - 1, beside(y - 1, y))) };
        planes.iter_mut().zip([row(left, y), west, north, corner]).for_each(|(plane, row)| plane[line] = row);
    }
    if planes[0] == planes[1] {
        return (LEFT, Tile::default());
    }

    let [own, west, north, corner] = bytemuck::cast_ref::<_, [[u8; 4 * TILE * TILE]; 4]>(&planes);
    let gradient = std::array::from_fn(|i| {
        (i16::from(west[i]) + i16::from(north[i]) - i16::from(corner[i])).clamp(0, 255) as u8
    });
    // For `SELECT`: the Manhattan distance, over the four channels, from each `side` pixel to the upper-left one.
    let distances = |side: &[u8; 4 * TILE * TILE]| -> [u32; TILE * TILE] {
        let apart: [u32; TILE * TILE] =
            bytemuck::cast(std::array::from_fn::<_, { 4 * TILE * TILE }, _>(|i| side[i].abs_diff(corner[i])));
        apart
            .map(|bytes| (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff))
            .map(|pairs| (pairs & 0xffff) + (pairs >> 16))
    };
    let (across, down) = (distances(north), distances(west));
    let [_, lefts, aboves, _] = planes.each_ref().map(|plane| plane.as_flattened());
    let select: [Pixel; TILE * TILE] =
        std::array::from_fn(|i| if across[i] < down[i] { lefts[i] } else { aboves[i] });

    let guesses =
        [(LEFT, west), (ABOVE, north), (SELECT, bytemuck::cast_ref(&select)), (GRADIENT, &gradient)];
    let (predictor, guess) =
        guesses.into_iter().min_by_key(|&(_, guess)| cost(own, guess)).expect("there are predictors");
    (
        predictor,
        bytemuck::cast(std::array::from_fn::<_, { 4 * TILE * TILE }, _>(|i| own[i].wrapping_sub(guess[i]))),
    )
}

/// A rough measure of the bits that the residuals will take. Like a logarithm, it rises fastest for small errors.
fn cost(own: &[u8], guess: &[u8]) -> u16 {
    let of_miss = |miss: u8| 3 * miss.min(1) + miss.min(4) + miss.min(48) / 4;
    own.iter().zip(guess).map(|(&own, &guess)| u16::from(of_miss(own.abs_diff(guess)))).sum()
}

/// Chooses a tile's colour transform and applies it. Returns its three factors, in 32nds, packed as the format stores
/// them.
fn unmix(tile: &mut Tile) -> Pixel {
    if *tile == Tile::default() {
        return 0;
    }
    // Large residuals are capped so that a few edges do not decide for the whole tile.
    let plane = |channel: usize| -> [i16; TILE * TILE] {
        std::array::from_fn(|i| i16::from(tile.as_flattened()[i][channel] as i8).clamp(-4, 4))
    };
    let dot = |a: &[i16], b: &[i16]| f32::from(a.iter().zip(b).map(|(a, b)| a * b).sum::<i16>());
    let [red, green, blue] = [0, 1, 2].map(plane);
    let [rr, gg, rg, rb, gb] =
        [(&red, &red), (&green, &green), (&red, &green), (&red, &blue), (&green, &blue)]
            .map(|(a, b)| dot(a, b));
    // Each least-squares slope is snapped to 0 or 1. A factor of 1 cancels equal channels exactly, which saves more
    // than a close fit does.
    let factor = |ratio: f32| if ratio > 0.6 { 32i8 } else { 0 };
    let (red_from_green, blue_from_green) = (factor(rg / gg), factor(gb / gg));
    let blue_from_red = if blue_from_green == 0 { factor(rb / rr) } else { 0 };
    let part = |factor: i8, of: u8| ((i16::from(factor) * i16::from(of as i8)) >> 5) as u8;
    for [red, green, blue, _] in tile.as_flattened_mut() {
        *blue = blue.wrapping_sub(part(blue_from_green, *green)).wrapping_sub(part(blue_from_red, *red));
        *red = red.wrapping_sub(part(red_from_green, *green));
    }
    Pixel::from_le_bytes([blue_from_red, blue_from_green, red_from_green, 0].map(|factor| factor as u8))
}
