//! The keys under `atlas` that say how frames are cut and laid on pages.

use serde_json::Value;

use super::json::{Fields, Reader};
use crate::atlas::{Packing, PageSizes, Shape, Style};
use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::values::{boolean, choice, pair, whole};
use crate::codec::block::Codec;

pub(super) const ATLAS_KEYS: &[&str] = &[
    "layout",
    "shape",
    "size",
    "maxSize",
    "padding",
    "trim",
    "trimThreshold",
    "polygon",
    "dilate",
    "mipLevels",
    "maxPages",
];
/// Every GPU holds a texture of this side.
const USUAL_MAX_SIDE: u32 = 2048;

impl Reader<'_> {
    pub(super) fn packing(&mut self, atlas: &Fields, codecs: &[Codec]) -> Packing {
        let style = self.read(atlas.get("layout"), choice::<Style>).unwrap_or(Style::Shelf);
        let shape = self.read(atlas.get("shape"), choice::<Shape>).unwrap_or(Shape::Square);
        let size = self.read(atlas.get("size"), |value| page_size(value, shape)).flatten();
        let side = if style == Style::Grid { PAGE_SIDE } else { USUAL_MAX_SIDE };
        let limit = self.read(atlas.get("maxSize"), sides).unwrap_or(Size::new(side, side));
        let pages = size.map_or(
            PageSizes::up_to(limit, if style == Style::Grid { Shape::Any } else { shape }),
            PageSizes::fixed,
        );
        let packing = Packing {
            padding: self.read(atlas.get("padding"), |value| whole(value, 0..=256)).unwrap_or(2),
            trim: self.read(atlas.get("trim"), boolean).unwrap_or(false),
            trim_threshold: self.read(atlas.get("trimThreshold"), |value| whole(value, 0..=254)).unwrap_or(0)
                as u8,
            polygon: self.read(atlas.get("polygon"), polygon_corners).flatten(),
            mip_levels: self
                .read(atlas.get("mipLevels"), |value| mip_levels(value, pages.largest))
                .unwrap_or(0),
            ..Packing::new(style, pages)
        };
        let mut note_unused = |key, owner: &str, cure: &str| {
            let note = Problem::new(Code::UnusedKey, format!("{owner} takes no `{key}`"))
                .with_hint(format!("remove it, or {cure}"));
            atlas.get(key).into_iter().for_each(|node| self.report(node, note.clone()));
        };
        if size.is_some() {
            note_unused("maxSize", "a page of a fixed `size`", "set `size` to \"auto\"");
        }
        if style != Style::Grid {
            return packing.with_blocks(codecs);
        }
        for (key, is_on) in
            [("padding", packing.padding > 0), ("trim", packing.trim), ("shape", shape == Shape::Pow2)]
        {
            is_on.then(|| note_unused(key, "a grid", "use another `atlas.layout`"));
        }
        Packing { padding: 0, trim: false, ..packing }
    }
}

/// One number for both, or `[width, height]`.
fn sides(value: &Value) -> Result<Size, Problem> {
    let side = |value: &Value| whole(value, 4..=PAGE_SIDE);
    let [width, height] = if value.is_array() { pair(value, side)? } else { [side(value)?; 2] };
    Ok(Size::new(width, height))
}

/// `None` for `"auto"`.
fn page_size(value: &Value, shape: Shape) -> Result<Option<Size>, Problem> {
    const HINT: &str = "use \"auto\", a power of two such as 2048, or [width, height]";
    if value == "auto" {
        return Ok(None);
    }
    match sides(value).map_err(|problem| problem.with_hint(HINT))? {
        size if value.is_array() || shape == Shape::Any || size.width.is_power_of_two() => Ok(Some(size)),
        size => {
            Err(Problem::new(Code::BadValue, format!("{} is not a power of two", size.width)).with_hint(HINT))
        }
    }
}

/// A triangle around a frame would mostly have to leave its rectangle.
fn polygon_corners(value: &Value) -> Result<Option<u32>, Problem> {
    if value == false { Ok(None) } else { whole(value, 4..=16).map(Some) }
}

fn mip_levels(value: &Value, page: Size) -> Result<u32, Problem> {
    let most = page.last_level();
    let hint = format!("a {page} page is one pixel at level {most}; \"full\" gives any page all its levels");
    if value == "full" { Ok(most) } else { whole(value, 0..=most).map_err(|problem| problem.with_hint(hint)) }
}
