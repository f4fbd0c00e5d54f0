//! Turns the pixels of an artist's files into what the passes expect: straight alpha, and normals packed into 0..1.

use glam::Vec3;
use serde::Serialize;

use crate::base::painted::Paint;
use crate::base::picture::{Picture, Texel, color_of, roll_off};
use crate::base::raster::{OPAQUE, Pixel, Size};
use crate::base::table::table;

table! {
    pub(crate) enum SourceAlpha {
        Straight = "straight",
        Premultiplied = "premultiplied",
    }
}

table! {
    /// How a clip's `frame` resizes its art.
    pub(crate) enum Scaling {
        Smooth = "smooth",
        Nearest = "nearest",
    }
}

/// How a clip's files are to be understood.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Reading {
    /// By default it is what the format defines.
    pub(crate) alpha: Option<SourceAlpha>,
    /// The red, green and blue that mean clear.
    pub(crate) color_key: Option<[u8; 3]>,
    pub(crate) is_sharp: bool,
}

impl Reading {
    pub(super) fn keyed(&self, picture: Picture) -> Picture {
        let Some([red, green, blue]) = self.color_key else { return picture };
        let key = Pixel::from_le_bytes([red, green, blue, 255]);
        let (bytes, size) = (picture.bytes(), picture.size());
        picture.gather(size, |x, y| (bytes.row(y)[x as usize] | OPAQUE != key).then_some([x, y]))
    }

    pub(super) fn resized(&self, picture: Picture, size: Size, paint: Paint) -> Picture {
        match (picture.size() == size, self.is_sharp) {
            (true, _) => picture,
            (false, true) => picture.resized_sharply(size),
            (false, false) => picture.resized(size, paint.filtered_as()),
        }
    }
}

/// Splits premultiplied colour into straight colour and, if there is any, the light that straight alpha cannot carry,
/// such as a flame with no alpha.
pub(super) fn unpremultiply(picture: &Picture) -> (Picture, Option<Picture>) {
    let shown = |color: Vec3| if picture.is_light() { roll_off(color) } else { color.min(Vec3::ONE) };
    let whole = |texel: Texel| color_of(texel).max(Vec3::ZERO);
    let straight = |texel: Texel| if texel[3] >= 0.5 / 255.0 { whole(texel) / texel[3] } else { Vec3::ZERO };
    // Light keeps its sum, so that a format that is not tone-mapped can have all of it.
    let excess = |texel: Texel| match straight(texel) {
        Vec3::ZERO if picture.is_light() => whole(texel),
        straight => (shown(whole(texel)) - shown(straight) * texel[3]).clamp(Vec3::ZERO, whole(texel)),
    };
    let color = picture.map(|texel| {
        let left = (whole(texel) - excess(texel)).extend(texel[3]).into();
        if picture.is_light() { straight(left) } else { shown(straight(texel)) }.extend(texel[3]).into()
    });
    let rest = picture.map(|texel| excess(texel).extend(1.0).into());
    let emits = rest.bytes().pixels.iter().any(|&pixel| pixel != OPAQUE);
    (color, emits.then_some(rest))
}

/// Gives a whole normal map the usual form. Floats may run from -1 to 1, and z may have been left out.
pub(super) fn packed_normals(picture: Picture) -> Picture {
    /// How far below zero filtering can take a map that is packed into 0..1.
    const RINGING: f32 = -0.02;
    let lacks_z = picture.all(|texel| texel[2] == 0.0);
    let is_signed = picture.floats().is_some_and(|texels| {
        let painted = || texels.iter().copied().map(color_of).filter(|&vector| vector != Vec3::ZERO);
        let length_error = |vector: Vec3| f64::from((vector.length() - 1.0).abs());
        match lacks_z {
            true => painted().any(|vector| vector.min_element() < RINGING),
            false => {
                painted().map(|vector| length_error(vector) - length_error(vector * 2.0 - 1.0)).sum::<f64>()
                    < 0.0
            }
        }
    });
    if !lacks_z && !is_signed {
        return picture;
    }
    picture.map(|texel| {
        let mut vector = if is_signed { color_of(texel) } else { color_of(texel) * 2.0 - 1.0 };
        if lacks_z {
            vector.z = (1.0 - vector.truncate().length_squared()).max(0.0).sqrt();
        }
        // Black means "no normal", and stays so.
        if color_of(texel) == Vec3::ZERO { texel } else { (vector * 0.5 + 0.5).extend(texel[3]).into() }
    })
}

/// Flips a picture horizontally. In a normal map, it also negates x.
pub(super) fn mirrored(picture: Picture, paint: Paint) -> Picture {
    let size = picture.size();
    let flipped = picture.gather(size, |x, y| Some([size.width - 1 - x, y]));
    // Opaque black means "no normal", and must stay so.
    let negated = |pixel: Pixel| {
        if pixel == OPAQUE { pixel } else { (pixel & !0xff) | (256 - (pixel & 0xff)).min(255) }
    };
    match flipped {
        _ if paint != Paint::Normal => flipped,
        Picture::Bytes(image) => Picture::Bytes(image.map(negated)),
        _ => flipped.map(
            |texel @ [x, y, z, alpha]| {
                if color_of(texel) == Vec3::ZERO { texel } else { [1.0 - x, y, z, alpha] }
            },
        ),
    }
}
