//! VP8L's predictor and colour transforms, which turn pixels into small residuals, in tiles of 16x16.
//!
//! The predictor transform subtracts a guess made from each pixel's neighbours. The colour transform then subtracts the
//! parts of the red and blue residuals that follow green, or of blue that follows red.

use std::ops::Range;

use crate::base::raster::{Image, OPAQUE, Pixel};
use crate::compute::cpu::Isa;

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

/// One row of a tile, as bytes.
type RowBytes = [u8; 4 * TILE];
type Tile = [[Pixel; TILE]; TILE];

/// `rows` must start on a tile's edge.
pub(super) fn apply(image: &Image, rows: Range<u32>) -> Transformed {
    let (width, isa) = (image.size.width as usize, Isa::best());
    let (mut predictors, mut mixes, mut residuals) = (Vec::new(), Vec::new(), vec![0; rows.len() * width]);
    for (top, lines) in rows.step_by(TILE).zip(residuals.chunks_mut(TILE * width)) {
        let tiles = TileRow::new(image, top as usize);
        isa.vectorised(
            #[inline(always)]
            || {
                for left in (0..width).step_by(TILE) {
                    let (predictor, mut tile) = tiles.predict(left);
                    predictors.push(Pixel::from(predictor) << 8);
                    mixes.push(unmix(&mut tile));
                    for (line, residuals) in lines.chunks_mut(width).zip(&tile) {
                        line[left..].iter_mut().zip(residuals).for_each(|(to, from)| *to = *from);
                    }
                }
            },
        );
    }
    Transformed { predictors, mixes, residuals }
}

/// One row of tiles, with a row of pixels above it and a column on its left. Where those or a tile pass the image's
/// edge, they repeat it.
struct TileRow {
    pixels: Vec<Pixel>,
    stride: usize,
    is_first: bool,
}

impl TileRow {
    fn new(image: &Image, top: usize) -> TileRow {
        let stride = 1 + (image.size.width as usize).next_multiple_of(TILE);
        let mut pixels = Vec::with_capacity((1 + TILE) * stride);
        for line in 0..=TILE {
            let row = image.row(((top + line).saturating_sub(1) as u32).min(image.size.height - 1));
            pixels.push(row[0]);
            pixels.extend_from_slice(row);
            pixels.resize((line + 1) * stride, row[row.len() - 1]);
        }
        TileRow { pixels, stride, is_first: top == 0 }
    }

    /// A row of a tile, and the left, upper and upper-left neighbours of its pixels.
    #[inline(always)]
    fn around(&self, left: usize, line: usize) -> [&RowBytes; 4] {
        let row = |x: usize, y: usize| -> &RowBytes {
            bytemuck::cast_ref(
                self.pixels[y * self.stride + x..].first_chunk::<TILE>().expect("it is padded"),
            )
        };
        [row(left + 1, line + 1), row(left, line + 1), row(left + 1, line), row(left, line)]
    }

    /// Returns the cheapest predictor mode for a tile, and the tile's residuals under it.
    #[inline(always)]
    fn predict(&self, left: usize) -> (u8, Tile) {
        let mut costs = [(0, LEFT), (0, ABOVE), (0, SELECT), (0, GRADIENT)];
        // Every second row tells nearly as much as all of them.
        for line in (1..TILE).step_by(2) {
            let around @ [own, west, ..] = self.around(left, line);
            if own != west || costs[0].0 > 0 {
                for (total, predictor) in &mut costs {
                    *total += cost(own, &guess(*predictor, around));
                }
            }
        }
        let ((_, predictor), mut tile) =
            (costs[0].min(costs[1]).min(costs[2]).min(costs[3]), Tile::default());
        for (line, residuals) in tile.iter_mut().enumerate() {
            let around @ [own, west, north, _] = self.around(left, line);
            // The format always predicts the image's first row from the left, and its first column from above.
            let is_first_row = self.is_first && line == 0;
            let mut guess = if is_first_row { *west } else { guess(predictor, around) };
            if left == 0 {
                let opaque = OPAQUE.to_le_bytes();
                guess[..4].copy_from_slice(if is_first_row { &opaque } else { &north[..4] });
            }
            for (i, residual) in bytemuck::cast_mut::<_, RowBytes>(residuals).iter_mut().enumerate() {
                *residual = own[i].wrapping_sub(guess[i]);
            }
        }
        (predictor, tile)
    }
}

#[inline(always)]
fn guess(predictor: u8, [_, west, north, corner]: [&RowBytes; 4]) -> RowBytes {
    let mut guess = if predictor == ABOVE { *north } else { *west };
    if predictor == GRADIENT {
        for (i, byte) in guess.iter_mut().enumerate() {
            // The sum `west + north - corner`, clamped. One of the two differences is zero.
            let (rise, fall) = (north[i].saturating_sub(corner[i]), corner[i].saturating_sub(north[i]));
            *byte = west[i].saturating_add(rise).saturating_sub(fall);
        }
    } else if predictor == SELECT {
        let (across, down) = (distances(north, corner), distances(west, corner));
        let [mut chosen, above]: [[Pixel; TILE]; 2] = bytemuck::cast([*west, *north]);
        for (i, pixel) in chosen.iter_mut().enumerate() {
            *pixel = if across[i] < down[i] { *pixel } else { above[i] };
        }
        guess = bytemuck::cast(chosen);
    }
    guess
}

/// For each pixel, the Manhattan distance over its four channels.
#[inline(always)]
fn distances(a: &RowBytes, b: &RowBytes) -> [u32; TILE] {
    let mut apart = *a;
    apart.iter_mut().zip(b).for_each(|(a, &b)| *a = a.abs_diff(b));
    let mut sums: [u32; TILE] = bytemuck::cast(apart);
    for sum in &mut sums {
        let pairs = (*sum & 0x00ff_00ff) + (*sum >> 8 & 0x00ff_00ff);
        *sum = (pairs & 0xffff) + (pairs >> 16);
    }
    sums
}

/// A rough measure of the bits that the residuals will take. Like a logarithm, it rises fastest for small errors.
#[inline(always)]
fn cost(own: &RowBytes, guess: &RowBytes) -> u32 {
    let of_miss = |miss: u8| 3 * miss.min(1) + miss.min(4) + miss.min(48) / 4;
    own.iter().zip(guess).map(|(&own, &guess)| u32::from(of_miss(own.abs_diff(guess)))).sum()
}

/// Chooses a tile's colour transform and applies it. Returns its three factors, in 32nds, packed as the format stores
/// them.
#[inline(always)]
fn unmix(tile: &mut Tile) -> Pixel {
    let pixels = tile.as_flattened_mut();
    if pixels.iter().fold(0, |any, pixel| any | pixel) == 0 {
        return 0;
    }
    let [mut rr, mut gg, mut rg, mut rb, mut gb] = [0; 5];
    for &pixel in &*pixels {
        // Large residuals are capped so that a few edges do not decide for the whole tile.
        let capped = |low: u32| ((pixel << (24 - low)) as i32 >> 24).clamp(-4, 4);
        let (red, green, blue) = (capped(0), capped(8), capped(16));
        (rr, gg) = (rr + red * red, gg + green * green);
        (rg, rb, gb) = (rg + red * green, rb + red * blue, gb + green * blue);
    }
    // Each least-squares slope is snapped to 0 or 1. A factor of 1 cancels equal channels exactly, which saves more
    // than a close fit does.
    let mask = |shared: i32, own: i32| if 5 * shared > 3 * own { 0xff } else { 0 };
    let (red_from_green, blue_from_green) = (mask(rg, gg), mask(gb, gg));
    let blue_from_red = mask(rb, rr) & !blue_from_green;
    for pixel in pixels {
        let (red, green, blue) = (*pixel, *pixel >> 8, *pixel >> 16);
        let blue = blue.wrapping_sub(green & blue_from_green | red & blue_from_red);
        let red = red.wrapping_sub(green & red_from_green);
        *pixel = *pixel & 0xff00_ff00 | (blue & 0xff) << 16 | red & 0xff;
    }
    (blue_from_red | blue_from_green << 8 | red_from_green << 16) & 0x0020_2020
}
