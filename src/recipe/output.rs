//! The keys that say what a bake writes: its name, maps, formats and exports.

use std::collections::BTreeSet;

use serde_json::Value;

use super::json::{Fields, Located, Reader};
use super::resolved::Recipe;
use crate::atlas::Style;
use crate::atlas::export::Export;
use crate::base::code::Code;
use crate::base::maps::{Alpha, Look, Map, MapChoice};
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::base::values::{boolean, choice, number, quoted, string, whole};
use crate::codec::coding::{BlockChoice, Coding};
use crate::codec::format::Format;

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

    pub(super) fn look(&mut self, top: &Fields<'a>, atlas: &Fields, formats: &[Format]) -> Look {
        let default = Look::default();
        let alpha = self.read(top.get("alpha"), choice::<Alpha>).unwrap_or(default.alpha);
        let dilate = self.read(atlas.get("dilate"), |value| whole(value, 0..=256)).unwrap_or(default.dilate);
        let choices = self.set_of::<MapChoice>(top.get("maps"));
        let maps =
            choices.map_or(default.maps, |choices| choices.into_iter().flat_map(MapChoice::maps).collect());
        let deep = formats.iter().filter_map(|format| format.depth()).collect();
        Look { maps, alpha, deep, dilate: if alpha == Alpha::Straight { dilate } else { 0 } }
    }

    pub(super) fn exports(&mut self, list: Option<&Located<'a>>, recipe: &Recipe) -> Vec<Export> {
        let items = list.map(|list| self.items(list)).unwrap_or_default();
        let usable = |value: &Value| {
            choice::<Export>(value).and_then(|export| {
                export.check(&recipe.look.maps, &recipe.formats, recipe.target.is_some()).map(|()| export)
            })
        };
        Vec::from_iter(BTreeSet::from_iter(items.iter().filter_map(|item| self.read(Some(item), usable))))
    }

    pub(super) fn coding(&mut self, top: &Fields<'a>) -> Coding {
        let mut coding = Coding::default();
        let by_map = top.get("block").filter(|block| block.is_object());
        let names = Vec::from_iter(MapChoice::all().map(Named::name));
        let (own, all) = (self.fields(by_map, &names), top.get("block").filter(|_| by_map.is_none()));
        coding.blocks =
            self.read(all, choice::<BlockChoice>).map_or(coding.blocks, |block| [block; Map::COUNT]);
        for maps in MapChoice::all() {
            if let Some(block) = self.read(own.get(maps.name()), choice::<BlockChoice>) {
                maps.maps().for_each(|map| coding.blocks[map as usize] = block);
            }
        }
        Coding {
            quality: self.read(top.get("quality"), choice).unwrap_or(coding.quality),
            min_psnr: self
                .read(top.get("minPsnr"), |value| number(value, 0.0..=200.0))
                .unwrap_or(coding.min_psnr),
            zstd: self.read(top.get("zstd"), boolean).unwrap_or(coding.zstd),
            ..coding
        }
    }
}

impl Recipe {
    /// The name of the files of one map of one page, without their extension.
    pub(crate) fn stem(&self, page: usize, map: Map) -> String {
        let page = match (self.packing.style, page) {
            (Style::Grid, _) => format!("_{}", self.clips[page].name),
            (_, 0) => String::new(),
            _ => format!("_{page}"),
        };
        let map = if map == Map::Albedo { String::new() } else { format!("_{}", map.name()) };
        format!("{}{page}{map}", self.name)
    }

    pub(super) fn export_notes(&self) -> Vec<Problem> {
        let names = || self.clips.iter().map(|clip| clip.name.as_str());
        self.exports.iter().flat_map(|export| export.notes(self.look.alpha, names())).collect()
    }

    /// What its Cocos export holds, if the engine reads it. Outside a target there is always a PNG to fall back to.
    pub(crate) fn cocos_formats(&self) -> BTreeSet<Format> {
        self.formats.iter().copied().chain(self.target.is_none().then_some(Format::Png)).collect()
    }

    /// The keys for block formats that are set to something which no file uses, with a note for each.
    pub(super) fn unused_coding(&self) -> Vec<(&'static str, Problem)> {
        let usual = Coding::default();
        let needing = |key, is_set: bool, takes: fn(Format) -> bool| {
            let cure = format!("add {} to `formats`", Format::either(takes, |name| format!("\"{name}\"")));
            (key, is_set && !self.formats.iter().copied().any(takes), cure)
        };
        let is_auto = self.compressions().iter().any(|(compression, _)| compression.min_psnr.is_some());
        let keys = [
            needing("block", self.coding.blocks != usual.blocks, Format::takes_footprint),
            needing("zstd", self.coding.zstd, Format::takes_zstd),
            (
                "minPsnr",
                self.coding.min_psnr != usual.min_psnr && !is_auto,
                "set `block` to \"auto\"".to_owned(),
            ),
        ];
        let note = |(key, _, cure)| {
            (
                key,
                Problem::new(Code::UnusedKey, format!("no file of this atlas uses `{key}`"))
                    .with_hint(format!("{cure}, or remove it")),
            )
        };
        keys.into_iter().filter(|(_, is_unused, _)| *is_unused).map(note).collect()
    }

    pub(super) fn unused_mip_levels(&self) -> Option<Problem> {
        let are_held = self.formats.iter().any(|format| format.holds_mip_levels())
            || (self.formats.contains(&Format::Astc) && self.exports.contains(&Export::Cocos));
        (self.packing.mip_levels > 0 && !are_held).then(|| {
            let formats = Format::either(Format::holds_mip_levels, |name| format!("\"{name}\""));
            Problem::new(Code::UnusedKey, "no file of this atlas holds mip levels")
                .with_hint(format!("add {formats} to `formats`, or remove `mipLevels`"))
        })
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
