//! A multisampled z-buffer rasteriser: finds which triangles are visible at each sample, four samples to a SIMD vector.
//!
//! Opaque and alpha-tested ("solid") triangles go into the z-buffer. Alpha-blended triangles are then tested against
//! it, and their visible samples ("veils") are listed and sorted by depth. Shading is left to `resolve.rs`.
//!
//! Opacity comes from edge functions and the top-left fill rule. Two triangles that share an edge evaluate it with the
//! same float operations and opposite signs, so a sample on the seam belongs to exactly one of them, however large the
//! frame.

use std::ops::Range;

use glam::{Vec2, Vec3A};
use wide::f32x4;

use super::triangle::Triangle;
use crate::base::settings::Settings;
use crate::frames::model::Opacity;

/// The most alpha-blended layers kept at one sample. Farther layers are dropped, to bound memory.
const MAX_VEILS: usize = 64;
/// A frame is drawn in bands of rows, to bound memory. These are the samples per band without alpha blending, and with.
const BAND_SAMPLES: [u32; 2] = [1 << 18, 1 << 14];
/// The standard MSAA patterns of 4 and 16 samples, in sixteenths of a pixel from its centre.
const FOUR: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
#[rustfmt::skip]
const SIXTEEN: [[i8; 2]; 16] = [
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// An edge function: [`Edge::at`] is greater than `least` for a sample on the triangle's side of the edge.
struct Edge {
    start: [f32x4; 2],
    step: [f32x4; 2],
    least: f32x4,
}

impl Edge {
    fn new(from: Vec3A, to: Vec3A) -> Edge {
        // The top-left rule: a sample exactly on an edge belongs to the triangle for which that is a top or left edge.
        let is_top_left = (to.y, from.x) < (from.y, to.x);
        // Both triangles that share the edge measure from the same end, so that they round alike.
        let (start, step) = (if is_top_left { from } else { to }, to - from);
        let least = f32x4::splat(if is_top_left { -f32::MIN_POSITIVE } else { 0.0 });
        Edge { start: [start.x, start.y].map(f32x4::splat), step: [step.x, step.y].map(f32x4::splat), least }
    }

    #[inline]
    fn at(&self, x: f32x4, y: f32x4) -> f32x4 {
        self.step[0] * (y - self.start[1]) - self.step[1] * (x - self.start[0])
    }
}

fn lanes_of(mask: f32x4) -> impl Iterator<Item = usize> {
    (0..4).filter(move |lane| mask.to_bitmask() >> lane & 1 != 0)
}

/// The position of one sample, from the x and y vectors of four.
fn point(at: [f32x4; 2], lane: usize) -> Vec2 {
    at.map(|axis| axis.as_array()[lane]).into()
}

/// The z-buffer entry for four samples of one pixel. A greater depth is nearer.
#[derive(Clone, Copy)]
struct Quad {
    depths: f32x4,
    /// The index of the nearest solid triangle at each sample, or -1. Stored as floats, so that one mask can select
    /// both depths and indices.
    triangles: f32x4,
}

impl Quad {
    fn is_clear(&self) -> bool {
        self.triangles.simd_ge(f32x4::splat(0.0)).none()
    }

    fn is_full(&self) -> bool {
        self.triangles.simd_ge(f32x4::splat(0.0)).all()
    }
}

/// One sample of an alpha-blended triangle that no solid triangle hides.
struct Veil {
    /// The index in [`CoveredRows::quads`] times four, plus the lane.
    sample: u32,
    depth: f32,
    triangle: u32,
}

/// What a caller reads of the solid triangles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Nearest,
    /// Only whether there is one at each sample. Most can then be skipped.
    Silhouette,
}

/// A rasterised band of a frame's rows: what is visible at each sample.
pub(super) struct CoveredRows {
    width: u32,
    rows: Range<u32>,
    /// The sample positions within a pixel, from its top left: an x and a y vector for each of the pixel's quads.
    pattern: Vec<[f32x4; 2]>,
    /// The z-buffer, pixel by pixel in row order, with `pattern.len()` quads for each pixel.
    quads: Vec<Quad>,
    /// Sorted by sample, and then front to back.
    veils: Vec<Veil>,
}

/// What is visible in one pixel.
pub(super) struct PixelSamples<'a> {
    /// The pixel's top left.
    pub(super) corner: Vec2,
    pattern: &'a [[f32x4; 2]],
    quads: &'a [Quad],
    veils: &'a [Veil],
    triangles: &'a [Triangle<'a>],
}

impl<'a> PixelSamples<'a> {
    pub(super) fn count(&self) -> usize {
        4 * self.quads.len()
    }

    /// From the pixel's top left.
    pub(super) fn offset(&self, sample: usize) -> Vec2 {
        point(self.pattern[sample / 4], sample % 4)
    }

    /// The index of the nearest solid triangle at a sample.
    pub(super) fn solid(&self, sample: usize) -> Option<usize> {
        let triangle = self.quads[sample / 4].triangles.as_array()[sample % 4];
        (triangle >= 0.0).then_some(triangle as usize)
    }

    /// Each alpha-blended triangle that shows, with its sample. At one sample they come front to back.
    pub(super) fn veils(&self) -> impl Iterator<Item = (usize, &'a Triangle<'a>)> {
        self.veils
            .iter()
            .map(|veil| (veil.sample as usize % self.count(), &self.triangles[veil.triangle as usize]))
    }
}

impl CoveredRows {
    /// The rows of a frame that the triangles reach, from the top down.
    pub(super) fn bands(
        triangles: &[Triangle],
        settings: &Settings,
        need: Need,
    ) -> impl Iterator<Item = CoveredRows> {
        let ([width, height], samples) = (settings.frame.to_array(), settings.samples);
        let has_veils = triangles.iter().any(|triangle| triangle.part.material.opacity == Opacity::Blend);
        let rows = (BAND_SAMPLES[usize::from(has_veils)] / (width * samples.max(4))).max(1);
        let reach = triangles.iter().map(|triangle| triangle.pixels()[1].clone());
        let reach = reach.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        let end = reach.end.min(height);
        let band = move |top| CoveredRows::draw(triangles, width, top..end.min(top + rows), samples, need);
        (reach.start..end).step_by(rows as usize).map(band)
    }

    /// Calls `visit` for each pixel in which anything shows, with its index in the frame.
    pub(super) fn for_each_pixel(&self, triangles: &[Triangle], mut visit: impl FnMut(usize, &PixelSamples)) {
        let (pattern, mut later) = (&self.pattern[..], &self.veils[..]);
        for (number, quads) in self.quads.chunks(pattern.len()).enumerate() {
            let own = later
                .iter()
                .take_while(|veil| (veil.sample as usize) < 4 * (number + 1) * pattern.len())
                .count();
            let veils = later.split_off(..own).unwrap_or_default();
            if !veils.is_empty() || !quads.iter().all(Quad::is_clear) {
                let pixel = self.rows.start * self.width + number as u32;
                let corner = Vec2::new((pixel % self.width) as f32, (pixel / self.width) as f32);
                visit(pixel as usize, &PixelSamples { corner, pattern, quads, veils, triangles });
            }
        }
    }

    /// `samples` is 1, 4 or 16 per pixel. A single sample is repeated in all four lanes.
    fn draw(triangles: &[Triangle], width: u32, rows: Range<u32>, samples: u32, need: Need) -> CoveredRows {
        let offsets: &[[i8; 2]] = match samples {
            1 => &[[0; 2]; 4],
            4 => &FOUR,
            _ => &SIXTEEN,
        };
        let lanes = |four: &[[i8; 2]; 4]| {
            [0, 1].map(|axis| f32x4::from(four.map(|at| f32::from(at[axis] + 8) / 16.0)))
        };
        let pattern = Vec::from_iter(offsets.as_chunks().0.iter().map(lanes));
        let clear = Quad { depths: f32x4::splat(f32::NEG_INFINITY), triangles: f32x4::splat(-1.0) };
        let mut quads = vec![clear; width as usize * rows.len() * pattern.len()];
        let covered = CoveredRows { width, rows, pattern, quads: Vec::new(), veils: Vec::new() };
        covered.draw_solids(triangles, &mut quads, need);
        CoveredRows { veils: covered.gather_veils(triangles, &mut quads), quads, ..covered }
    }

    /// The columns and the rows of this band that a triangle may touch.
    fn pixels_of(&self, triangle: &Triangle) -> [Range<u32>; 2] {
        let [columns, rows] = triangle.pixels();
        let right = columns.end.min(self.width);
        [columns.start.min(right)..right, rows.start.max(self.rows.start)..rows.end.min(self.rows.end)]
    }

    /// Whether every sample that a triangle may touch is already solid.
    fn is_filled(&self, triangle: &Triangle, quads: &[Quad]) -> bool {
        let [columns, mut rows] = self.pixels_of(triangle);
        rows.all(|row| {
            let at =
                |column: u32| ((row - self.rows.start) * self.width + column) as usize * self.pattern.len();
            quads[at(columns.start)..at(columns.end)].iter().all(Quad::is_full)
        })
    }

    fn draw_solids(&self, triangles: &[Triangle], quads: &mut [Quad], need: Need) {
        for (number, triangle) in triangles.iter().enumerate() {
            if need == Need::Silhouette && self.is_filled(triangle, quads) {
                continue;
            }
            let own = f32x4::splat(number as f32);
            let take = |quad: &mut Quad, depths, taken: f32x4| {
                *quad = Quad {
                    depths: taken.bitselect(depths, quad.depths),
                    triangles: taken.bitselect(own, quad.triangles),
                };
            };
            match triangle.part.material.opacity {
                Opacity::Opaque => {
                    self.scan(triangle, quads, |_, quad, depths, nearer, _| take(quad, depths, nearer))
                }
                Opacity::Mask(cutoff) => self.scan(triangle, quads, |_, quad, depths, nearer, at| {
                    let mut alphas = [0.0; 4];
                    lanes_of(nearer).for_each(|lane| alphas[lane] = triangle.at(point(at, lane)).color().w);
                    take(quad, depths, nearer & f32x4::from_array(alphas).simd_ge(f32x4::splat(cutoff)));
                }),
                Opacity::Blend => {}
            }
        }
    }

    /// Collects the visible samples of alpha-blended triangles. The solid triangles must be in `quads` already.
    fn gather_veils(&self, triangles: &[Triangle], quads: &mut [Quad]) -> Vec<Veil> {
        let keep_nearest = |veils: &mut Vec<Veil>| {
            veils.sort_by(|a, b| {
                a.sample.cmp(&b.sample).then(b.depth.total_cmp(&a.depth)).then(b.triangle.cmp(&a.triangle))
            });
            let (mut sample, mut layers) = (0, 0);
            veils.retain(|veil| {
                (sample, layers) = (veil.sample, if veil.sample == sample { layers + 1 } else { 1 });
                layers <= MAX_VEILS
            });
        };
        let mut veils = Vec::new();
        for (number, triangle) in
            (0..).zip(triangles).filter(|(_, own)| own.part.material.opacity == Opacity::Blend)
        {
            self.scan(triangle, quads, |quad, _, depths, nearer, _| {
                let veil = |lane: usize| Veil {
                    sample: (4 * quad + lane) as u32,
                    depth: depths.as_array()[lane],
                    triangle: number,
                };
                veils.extend(lanes_of(nearer).map(veil));
            });
            if veils.len() > 2 * MAX_VEILS * 4 * quads.len() {
                keep_nearest(&mut veils);
            }
        }
        keep_nearest(&mut veils);
        veils
    }

    /// Calls `visit` for each quad in the triangle's bounding box, with:
    ///
    /// - the quad's index, and the quad;
    /// - the triangle's depth at the four samples;
    /// - a mask of the samples that are inside the triangle and pass the depth test;
    /// - the samples' x and y, in pixels.
    #[inline]
    fn scan(
        &self,
        triangle: &Triangle,
        quads: &mut [Quad],
        mut visit: impl FnMut(usize, &mut Quad, f32x4, f32x4, [f32x4; 2]),
    ) {
        let [a, b, c] = triangle.corners;
        let [columns, rows] = self.pixels_of(triangle);
        if rows.is_empty() {
            return;
        }
        let edges = [Edge::new(b, c), Edge::new(c, a), Edge::new(a, b)];
        let [base, toward_b, toward_c] =
            [a.z, (b.z - a.z) / triangle.area, (c.z - a.z) / triangle.area].map(f32x4::splat);
        for (offset, &[across, down]) in self.pattern.iter().enumerate() {
            for row in rows.clone() {
                let (first, y) = (((row - self.rows.start) * self.width) as usize, down + row as f32);
                for column in columns.clone() {
                    let (number, x) =
                        ((first + column as usize) * self.pattern.len() + offset, across + column as f32);
                    let sides = [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)];
                    let inside = sides[0].simd_gt(edges[0].least)
                        & sides[1].simd_gt(edges[1].least)
                        & sides[2].simd_gt(edges[2].least);
                    let (depths, quad) =
                        (base + toward_b * sides[1] + toward_c * sides[2], &mut quads[number]);
                    visit(number, quad, depths, inside & depths.simd_ge(quad.depths), [x, y]);
                }
            }
        }
    }
}
