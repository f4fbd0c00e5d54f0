//! Builds a figure from bones that carry rigid solids. Points are in model space: y is up, and a figure faces +z.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::moves::{Gait, Limb};

/// An sRGB colour, `0xrrggbb`, perhaps with [`GLOWS`].
pub(super) type Finish = u32;
pub(super) const GLOWS: Finish = 1 << 24;
pub(super) const RINGS: usize = 10;
pub(super) const SEGMENTS: usize = 12;

/// A UV sphere of `RINGS` by `SEGMENTS` vertices, deformed into some shape.
pub(super) struct Solid {
    /// `[position, normal]` for each vertex, ring by ring from the top.
    pub(super) points: Vec<[Vec3; 2]>,
    pub(super) paint: Finish,
}

pub(super) struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// The point that the bone rotates about, in model space.
    pub(super) joint: Vec3,
    pub(super) limb: Limb,
    pub(super) solids: Vec<Solid>,
}

/// A model under construction. A new solid goes on the bone that was added last.
pub(super) struct Figure {
    pub(super) gait: Gait,
    pub(super) bones: Vec<Bone>,
}

impl Figure {
    /// Starts with the root bone, whose joint is at the height `centre`.
    pub(super) fn new(gait: Gait, centre: f32) -> Figure {
        let root = Bone {
            name: "body".to_owned(),
            parent: None,
            joint: Vec3::Y * centre,
            limb: Limb::Body,
            solids: Vec::new(),
        };
        Figure { gait, bones: vec![root] }
    }

    /// Adds a bone, and returns its index.
    pub(super) fn bone(&mut self, name: impl ToString, parent: usize, joint: [f32; 3], limb: Limb) -> usize {
        self.bones.push(Bone {
            name: name.to_string(),
            parent: Some(parent),
            joint: joint.into(),
            limb,
            solids: Vec::new(),
        });
        self.bones.len() - 1
    }

    /// Adds a solid. `shape` maps a point on the unit sphere to `[position, normal]`.
    fn solid(&mut self, paint: Finish, shape: impl Fn(Vec3) -> [Vec3; 2]) -> &mut Self {
        let point = |number: usize| {
            let (down, around) = (
                PI * (number / SEGMENTS) as f32 / (RINGS - 1) as f32,
                TAU * (number % SEGMENTS) as f32 / SEGMENTS as f32,
            );
            shape(Quat::from_rotation_y(around) * Quat::from_rotation_x(down) * Vec3::Y)
        };
        let solid = Solid { points: (0..RINGS * SEGMENTS).map(point).collect(), paint };
        self.bones.last_mut().expect("there is a root").solids.push(solid);
        self
    }

    /// Adds a superellipsoid. `squareness` runs from 0, for an ellipsoid, toward 1, for a box.
    pub(super) fn lump(
        &mut self,
        centre: [f32; 3],
        radii: [f32; 3],
        squareness: f32,
        paint: Finish,
    ) -> &mut Self {
        let bent = |unit: Vec3, power: f32| unit.abs().powf(power).copysign(unit);
        let (centre, radii) = (Vec3::from(centre), Vec3::from(radii));
        self.solid(paint, |unit| {
            [
                centre + radii * bent(unit, 1.0 - squareness),
                (bent(unit, 1.0 + squareness) / radii).normalize(),
            ]
        })
    }

    pub(super) fn ball(&mut self, centre: [f32; 3], radius: f32, paint: Finish) -> &mut Self {
        self.lump(centre, [radius; 3], 0.0, paint)
    }

    /// Adds a tapered capsule, with a radius for each end.
    pub(super) fn rod(&mut self, from: [f32; 3], to: [f32; 3], radii: [f32; 2], paint: Finish) -> &mut Self {
        let ends = [from, to].map(Vec3::from);
        let turn = Quat::from_rotation_arc(Vec3::Y, (ends[1] - ends[0]).normalize());
        self.solid(paint, |unit| {
            let end = usize::from(unit.y > 0.0);
            [ends[end] + turn * unit * radii[end], turn * unit]
        })
    }

    /// Calls `build` with 1 for the left side (+x), and then with -1 for the right.
    pub(super) fn both(&mut self, mut build: impl FnMut(&mut Self, f32)) -> &mut Self {
        [1.0, -1.0].into_iter().for_each(|side| build(self, side));
        self
    }

    fn points(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.bones.iter_mut().flat_map(|bone| {
            let points = bone.solids.iter_mut().flat_map(|solid| &mut solid.points).map(|[point, _]| point);
            points.chain([&mut bone.joint])
        })
    }

    pub(super) fn scaled(mut self, factor: f32) -> Figure {
        self.points().for_each(|point| *point *= factor);
        self
    }

    pub(super) fn height(&self) -> f32 {
        let solids = self.bones.iter().flat_map(|bone| &bone.solids);
        solids.flat_map(|solid| &solid.points).map(|[point, _]| point.y).fold(0.0, f32::max)
    }
}
