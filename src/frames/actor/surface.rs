//! Evaluates a triangle's material at one point: colour, emission, ORM and normal.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3A, Vec4};

use super::triangle::Triangle;
use crate::frames::model::{Glass, Opacity, TextureUse};

/// A point on a triangle, given by its barycentric weights.
pub(super) struct Surface<'a> {
    triangle: &'a Triangle<'a>,
    weights: Vec3A,
}

impl Triangle<'_> {
    pub(super) fn at(&self, point: Vec2) -> Surface<'_> {
        Surface { triangle: self, weights: self.weights(point) }
    }
}

/// The share of a surface's reflection that is specular, beyond the 4% that any dielectric has.
fn metalness(diffuse: Vec4, specular: Vec4) -> f32 {
    let excess = (specular.truncate().max_element() - 0.04).max(0.0);
    excess / (excess + diffuse.truncate().max_element()).max(f32::MIN_POSITIVE)
}

impl Surface<'_> {
    /// A vertex attribute at the three corners. `None` if the mesh lacks the attribute.
    fn corners<T: Copy>(&self, attribute: &[T]) -> Option<[T; 3]> {
        (!attribute.is_empty()).then(|| self.triangle.vertices.map(|vertex| attribute[vertex as usize]))
    }

    fn mix<T: Mul<f32, Output = T> + Add<Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }

    /// Toward the viewer, in pixels.
    pub(super) fn nearness(&self) -> f32 {
        self.mix(self.triangle.corners.map(|corner| corner.z))
    }

    /// The two edges from the first corner, in pixels with y up.
    fn sides(&self) -> [Vec3A; 2] {
        let [a, b, c] = self.triangle.corners;
        [b - a, c - a].map(|side| side * Vec3A::new(1.0, -1.0, 1.0))
    }

    fn uvs(&self, usage: &TextureUse) -> [Vec2; 3] {
        let uvs = self.triangle.part.primitive.uvs.get(usage.uv_set).and_then(|set| self.corners(set));
        uvs.unwrap_or_default().map(|uv| usage.transform.transform_point2(uv))
    }

    /// Samples a texture, or gives white if there is none.
    ///
    /// The mip level comes from the triangle's area in 3D, not on screen. Otherwise a triangle seen edge on would blur
    /// the colours of a palette texture together.
    fn texture(&self, usage: Option<&TextureUse>) -> Vec4 {
        let Some(usage) = usage else { return Vec4::ONE };
        let (uvs @ [a, b, c], [first, second]) = (self.uvs(usage), self.sides());
        usage.sample(self.mix(uvs), (b - a).perp_dot(c - a).abs() / first.cross(second).length())
    }

    /// The base colour, or an older material's diffuse colour, in linear RGB with straight alpha.
    fn diffuse(&self) -> Vec4 {
        let (part, (factor, texture)) = (self.triangle.part, &self.triangle.part.material.color);
        let painted = self.corners(&part.primitive.colors).map_or(Vec4::ONE, |colors| self.mix(colors));
        (factor * painted * self.texture(texture.as_ref())).clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// The specular colour and the glossiness of an older material.
    fn specular(&self) -> Option<Vec4> {
        let (factor, texture) = self.triangle.part.material.specular.as_ref()?;
        Some((factor * self.texture(texture.as_ref())).clamp(Vec4::ZERO, Vec4::ONE))
    }

    /// The albedo in linear RGB, with straight alpha.
    pub(super) fn color(&self) -> Vec4 {
        /// Below this a diffuse colour is black, as a metal's is.
        const DARK: f32 = 0.1;
        /// The share of light that clear glass lets through. The rest stands for its reflections, so that it shows.
        const CLEAREST: f32 = 0.85;
        let mut color = self.diffuse();
        if let Some(specular) = self.specular() {
            let darkness = (1.0 - color.truncate().max_element() / DARK).max(0.0);
            color = (color + specular.with_w(0.0) * metalness(color, specular) * darkness).min(Vec4::ONE);
        }
        if let Some(Glass { transmission: (factor, texture), presence }) = &self.triangle.part.material.glass
        {
            let present = match *presence {
                Opacity::Opaque => 1.0,
                Opacity::Mask(cutoff) => f32::from(color.w >= cutoff),
                Opacity::Blend => color.w,
            };
            // Tinted glass absorbs some light, and metal lets none through.
            let tint = (color.truncate().max_element() + color.truncate().element_sum() / 3.0) / 2.0;
            let passed = factor * self.texture(texture.as_ref()).x * (1.0 - self.orm().z) * tint;
            color.w = present * (1.0 - CLEAREST * passed.clamp(0.0, 1.0));
        }
        color
    }

    pub(super) fn emission(&self) -> Vec3A {
        let (factor, texture) = &self.triangle.part.material.emission;
        Vec3A::from(*factor) * Vec3A::from_vec4(self.texture(texture.as_ref()))
    }

    /// Occlusion, roughness and metal.
    pub(super) fn orm(&self) -> Vec3A {
        let material = self.triangle.part.material;
        let ([roughness, metal], texture) = &material.roughness_and_metal;
        let open = material
            .occlusion
            .as_ref()
            .map_or(1.0, |(strength, usage)| 1.0 + strength * (self.texture(Some(usage)).x - 1.0));
        match self.specular() {
            Some(specular) => Vec3A::new(open, 1.0 - specular.w, metalness(self.diffuse(), specular)),
            None => {
                Vec3A::new(1.0, *roughness, *metal)
                    * Vec3A::from_vec4(self.texture(texture.as_ref())).with_x(open)
            }
        }
    }

    /// The normal of the visible face, with any normal map applied. x is right, y is up and z is toward the viewer.
    pub(super) fn normal(&self) -> Vec3A {
        let (part, [first, second]) = (self.triangle.part, self.sides());
        let side = if self.triangle.is_back { -1.0 } else { 1.0 };
        let smooth = self.corners(&part.normals).and_then(|normals| self.mix(normals).try_normalize());
        let front = smooth.unwrap_or_else(|| second.cross(first).normalize_or_zero() * side);
        let Some((strength, usage)) = &part.material.normals else { return front * side };

        let [a, b, c] = self.uvs(usage);
        let (along, across) = (b - a, c - a);
        let turn = along.perp_dot(across).signum();
        // The tangent and bitangent, derived from the UVs. A normal map's green points up the image, toward lower v.
        let [right, up] = [first * across.y - second * along.y, first * across.x - second * along.x]
            .map(|axis| (axis * turn).reject_from_normalized(front).normalize_or_zero());
        let tilt = self.texture(Some(usage)) * 2.0 - 1.0;
        ((right * tilt.x + up * tilt.y) * *strength + front * tilt.z).normalize_or(front) * side
    }
}
