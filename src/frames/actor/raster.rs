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

use crate::frames::model::{Opacity, Part};

/// The most alpha-blended layers kept at one sample. Farther layers are dropped, to bound memory.
const MAX_VEILS: usize = 64;
/// The standard MSAA patterns of 4 and 16 samples, in sixteenths of a pixel from its centre.
const FOUR: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
#[rustfmt::skip]
const SIXTEEN: [[i8; 2]; 16] = [
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

pub(super) struct Triangle<'a> {
    /// In pixels from the top left, clockwise on screen. z is toward the viewer.
    pub(super) corners: [Vec3A; 3],
    /// The index of each corner in the part's vertex attributes.
    pub(super) vertices: [u32; 3],
    pub(super) part: &'a Part<'a>,
    /// Twice the area.
    area: f32,
    /// Whether the viewer sees the back face, which happens only with a double-sided material.
    pub(super) is_back: bool,
}

/// Projects the parts to the screen. Degenerate triangles are dropped, as are back faces unless they are double-sided.
pub(super) fn triangles<'a>(parts: &'a [Part], origin: Vec2) -> Vec<Triangle<'a>> {
    let mut triangles = Vec::with_capacity(parts.iter().map(|part| part.primitive.triangles.len()).sum());
    let (flip, origin) = (Vec3A::new(1.0, -1.0, 1.0), Vec3A::new(origin.x, origin.y, 0.0));
    for part in parts {
        for &[a, b, c] in &part.primitive.triangles {
            let [at_a, at_b, at_c] = [a, b, c].map(|vertex| part.positions[vertex as usize] * flip + origin);
            let area = (at_b - at_a).cross(at_c - at_a).z;
            let is_back = (area > 0.0) != part.is_mirrored([a, b, c]);
            if area.is_normal() && (part.material.is_double_sided || !is_back) {
                let (corners, vertices) = if area > 0.0 {
                    ([at_a, at_b, at_c], [a, b, c])
                } else {
                    ([at_a, at_c, at_b], [a, c, b])
                };
                triangles.push(Triangle { corners, vertices, part, area: area.abs(), is_back });
            }
        }
    }
    triangles
}

impl Triangle<'_> {
    /// The barycentric weights of a point, each clamped to 0..=1.
    pub(super) fn weights(&self, point: Vec2) -> Vec3A {
        let [a, b, c] = self.corners.map(|corner| corner.truncate() - point);
        (Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / self.area).clamp(Vec3A::ZERO, Vec3A::ONE)
    }
}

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
pub(super) fn point(at: [f32x4; 2], lane: usize) -> Vec2 {
    at.map(|axis| axis.as_array()[lane]).into()
}

/// The z-buffer entry for four samples of one pixel. A greater depth is nearer.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    depths: f32x4,
    /// The index of the nearest solid triangle at each sample, or -1. Stored as floats, so that one mask can select
    /// both depths and indices.
    pub(super) triangles: f32x4,
}

impl Quad {
    pub(super) fn is_clear(&self) -> bool {
        self.triangles.simd_ge(f32x4::splat(0.0)).none()
    }
}

/// One sample of an alpha-blended triangle that no solid triangle hides.
pub(super) struct Veil {
    /// The index in [`CoveredRows::quads`] times four, plus the lane.
    pub(super) sample: u32,
    depth: f32,
    pub(super) triangle: u32,
}

/// A rasterised band of a frame's rows: what is visible at each sample.
pub(super) struct CoveredRows {
    width: u32,
    rows: Range<u32>,
    /// The sample positions within a pixel, from its top left: an x and a y vector for each of the pixel's quads.
    pub(super) pattern: Vec<[f32x4; 2]>,
    /// The z-buffer, pixel by pixel in row order, with `pattern.len()` quads for each pixel.
    pub(super) quads: Vec<Quad>,
    /// Sorted by sample, and then front to back.
    pub(super) veils: Vec<Veil>,
}

impl CoveredRows {
    /// `samples` is 1, 4 or 16 per pixel. A single sample is repeated in all four lanes.
    pub(super) fn draw(triangles: &[Triangle], width: u32, rows: Range<u32>, samples: u32) -> CoveredRows {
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
        covered.draw_solids(triangles, &mut quads);
        CoveredRows { veils: covered.gather_veils(triangles, &mut quads), quads, ..covered }
    }

    fn draw_solids(&self, triangles: &[Triangle], quads: &mut [Quad]) {
        for (number, triangle) in triangles.iter().enumerate() {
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
        let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
        let (columns, rows) = (
            low.x as u32..(high.x as u32).min(self.width),
            (low.y as u32).max(self.rows.start)..(high.y as u32).min(self.rows.end),
        );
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
