//! Reads glTF PBR materials. Each property is a constant factor, multiplied by a texture if there is one.

use glam::{Vec3, Vec4};
use gltf::material::AlphaMode;

use super::document::Document;
use super::texture::{Images, TextureUse};
use crate::base::problem::Problem;
use crate::base::raster::ColorSpace::{Linear, Srgb};

/// glTF's `alphaMode`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Opacity {
    #[default]
    Opaque,
    /// Alpha test: opaque where alpha is at least this cutoff, and not drawn elsewhere.
    Mask(f32),
    Blend,
}

/// `KHR_materials_transmission`. A sprite cannot refract what is behind it, so glass is only see-through.
pub(crate) struct Glass {
    /// The share of light that passes. The texture has it in red.
    pub(crate) transmission: (f32, Option<TextureUse>),
    /// The material's own `alphaMode`, which says where there is glass at all.
    pub(crate) presence: Opacity,
}

#[derive(Default)]
pub(crate) struct Material {
    pub(crate) color: (Vec4, Option<TextureUse>),
    pub(crate) emission: (Vec3, Option<TextureUse>),
    /// The texture has roughness in green and metalness in blue.
    pub(crate) roughness_and_metal: ([f32; 2], Option<TextureUse>),
    /// The strength and the texture of ambient occlusion.
    pub(crate) occlusion: Option<(f32, TextureUse)>,
    /// The scale and the texture of the tangent-space normal map.
    pub(crate) normals: Option<(f32, TextureUse)>,
    /// In place of `roughness_and_metal`: sRGB specular colour, and glossiness in alpha.
    pub(crate) specular: Option<(Vec4, Option<TextureUse>)>,
    pub(crate) glass: Option<Glass>,
    /// Glass is always blended.
    pub(crate) opacity: Opacity,
    pub(crate) is_double_sided: bool,
}

/// The file's materials in order, followed by a default material. Those whose index is not in `used` become the default
/// too, so that their textures are not decoded.
pub(super) fn read(document: &Document, used: impl Iterator<Item = usize>) -> Result<Vec<Material>, Problem> {
    let (used, mut images) = (rustc_hash::FxHashSet::from_iter(used), Images::new(document));
    let plain = || Material {
        color: (Vec4::ONE, None),
        roughness_and_metal: ([1.0, 0.0], None),
        ..Material::default()
    };
    let read = |(number, source)| {
        if used.contains(&number) { Material::read(&source, &mut images) } else { Ok(plain()) }
    };
    document.gltf.materials().enumerate().map(read).chain([Ok(plain())]).collect()
}

impl Material {
    fn read(source: &gltf::Material, images: &mut Images) -> Result<Material, Problem> {
        const TRANSFORM: &str = "KHR_texture_transform";
        let pbr = source.pbr_metallic_roughness();
        let (color, color_texture) = match source.pbr_specular_glossiness() {
            Some(older) => (older.diffuse_factor(), older.diffuse_texture()),
            None => (pbr.base_color_factor(), pbr.base_color_texture()),
        };
        let emission = Vec3::from(source.emissive_factor()) * source.emissive_strength().unwrap_or(1.0);
        let occlusion = source.occlusion_texture().map(|own| {
            images
                .data(&own.texture(), own.tex_coord(), own.extension_value(TRANSFORM))
                .map(|usage| (own.strength(), usage))
        });
        let normals = source.normal_texture().map(|own| {
            images
                .data(&own.texture(), own.tex_coord(), own.extension_value(TRANSFORM))
                .map(|usage| (own.scale(), usage))
        });
        let opacity = match source.alpha_mode() {
            AlphaMode::Opaque => Opacity::Opaque,
            AlphaMode::Mask => Opacity::Mask(source.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => Opacity::Blend,
        };
        let specular = source.pbr_specular_glossiness().map(|older| {
            let factor = Vec3::from(older.specular_factor()).extend(older.glossiness_factor());
            images.usage(older.specular_glossiness_texture(), Srgb).map(|usage| (factor, usage))
        });
        let glass = source.transmission().filter(|own| own.transmission_factor() > 0.0).map(|own| {
            let usage = images.usage(own.transmission_texture(), Linear);
            usage.map(|usage| Glass {
                transmission: (own.transmission_factor().min(1.0), usage),
                presence: opacity,
            })
        });
        Ok(Material {
            color: (color.into(), images.usage(color_texture, Srgb)?),
            emission: (
                emission.clamp(Vec3::ZERO, Vec3::splat(1e4)),
                images.usage(source.emissive_texture(), Srgb)?,
            ),
            roughness_and_metal: (
                [pbr.roughness_factor(), pbr.metallic_factor()],
                images.usage(pbr.metallic_roughness_texture(), Linear)?,
            ),
            occlusion: occlusion.transpose()?,
            normals: normals.transpose()?,
            specular: specular.transpose()?,
            opacity: if glass.is_some() { Opacity::Blend } else { opacity },
            glass: glass.transpose()?,
            is_double_sided: source.double_sided(),
        })
    }
}
