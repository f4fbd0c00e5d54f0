//! The keys that say what a bake writes: its name, maps, formats, exports and atlas.

use std::collections::BTreeSet;

use serde_json::Value;

use super::json::{Fields, Located, Reader};
use super::resolved::Recipe;
use crate::atlas::Packing;
use crate::atlas::export::Export;
use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::maps::{Alpha, Look};
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::base::values::{boolean, choice, quoted, string, whole};
use crate::codec::format::Format;

pub(super) const ATLAS_KEYS: &[&str] =
    &["size", "padding", "trim", "trimThreshold", "dilate", "mipLevels", "maxPages"];

impl<'a> Reader<'a> {
    /// A list of names, sorted so that its order changes nothing.
    pub(super) fn set_of<T: Named + Ord>(&mut self, list: Option<&Located<'a>>) -> Option<Vec<T>> {
        let list = list?;
        if list.value() == Value::Array(Vec::new()) {
            self.report(
                list,
                Problem::new(Code::BadValue, "the list is empty")
                    .with_hint("name at least one, or remove the key"),
            );
        }
        let mut set: Vec<T> =
            self.items(list).iter().filter_map(|item| self.read(Some(item), choice::<T>)).collect();
        set.sort();
        set.dedup();
        Some(set)
    }

    pub(super) fn look(&mut self, top: &Fields<'a>, atlas: &Fields) -> Look {
        let default = Look::default();
        let alpha = self.read(top.get("alpha"), choice::<Alpha>).unwrap_or(default.alpha);
        let dilate = self.read(atlas.get("dilate"), |value| whole(value, 0..=256)).unwrap_or(default.dilate);
        let maps = self.set_of(top.get("maps")).unwrap_or(default.maps);
        Look { maps, alpha, dilate: if alpha == Alpha::Straight { dilate } else { 0 } }
    }

    pub(super) fn exports(&mut self, list: Option<&Located<'a>>, recipe: &Recipe) -> Vec<Export> {
        let items = list.map(|list| self.items(list)).unwrap_or_default();
        let usable = |value: &Value| {
            choice::<Export>(value)
                .and_then(|export| export.check(&recipe.look.maps, &recipe.formats).map(|()| export))
        };
        Vec::from_iter(BTreeSet::from_iter(items.iter().filter_map(|item| self.read(Some(item), usable))))
    }

    pub(super) fn packing(&mut self, atlas: &Fields, formats: &[Format]) -> Packing {
        let packing = Packing {
            side: self.read(atlas.get("size"), page_side).flatten(),
            padding: self.read(atlas.get("padding"), |value| whole(value, 0..=256)).unwrap_or(2),
            trim: self.read(atlas.get("trim"), boolean).unwrap_or(false),
            trim_threshold: self.read(atlas.get("trimThreshold"), |value| whole(value, 0..=254)).unwrap_or(0)
                as u8,
            mip_levels: 0,
            block_step: Packing::block_step_for(formats),
        };
        let most = (packing.largest_side() / packing.cell_step()).max(1).ilog2();
        let hint = format!("a {0}x{0} page is one block at level {most}", packing.largest_side());
        let levels = |value: &Value| whole(value, 0..=most).map_err(|problem| problem.with_hint(hint));
        Packing { mip_levels: self.read(atlas.get("mipLevels"), levels).unwrap_or(0), ..packing }
    }
}

impl Recipe {
    pub(super) fn export_notes(&self) -> Vec<Problem> {
        let names = || self.clips.iter().map(|clip| clip.name.as_str());
        self.exports.iter().flat_map(|export| export.notes(self.look.alpha, names())).collect()
    }

    pub(super) fn unused_mip_levels(&self) -> Option<Problem> {
        let are_held = self.formats.iter().any(|format| format.holds_mip_levels())
            || (self.formats.contains(&Format::Astc) && self.exports.contains(&Export::Cocos));
        (self.packing.mip_levels > 0 && !are_held).then(|| {
            Problem::new(Code::UnusedMipLevels, "no file of this atlas holds mip levels")
                .with_hint("add \"ktx2\" to `formats`, or remove `mipLevels`")
        })
    }
}

fn page_side(value: &Value) -> Result<Option<u32>, Problem> {
    const HINT: &str = "use \"auto\" or a power of two, such as 2048";
    match value.as_str() {
        Some("auto") => Ok(None),
        _ => match whole(value, 4..=PAGE_SIDE).map_err(|problem| problem.with_hint(HINT))? {
            side if side.is_power_of_two() => Ok(Some(side)),
            side => {
                Err(Problem::new(Code::BadValue, format!("{side} is not a power of two")).with_hint(HINT))
            }
        },
    }
}

/// A name that every system takes as the start of a file name, and that cannot leave the output folder.
pub(super) fn file_stem(value: &Value) -> Result<String, Problem> {
    let name = string(value)?;
    let is_forbidden = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    if name.trim().is_empty() || name.len() > 200 || name.starts_with('.') || name.contains(is_forbidden) {
        return Err(Problem::new(Code::BadName, format!("{} cannot start a file name", quoted(value)))
            .with_hint("use at most 200 bytes, no leading dot, and none of / \\ : * ? \" < > |"));
    }
    let first = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port =
        matches!(first.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&first.as_str()) {
        return Err(Problem::new(Code::BadName, format!("{} is a device's name on Windows", quoted(value)))
            .with_hint("choose another"));
    }
    Ok(name.to_owned())
}
