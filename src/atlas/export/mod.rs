//! Describes a baked atlas in the forms that engines read.

pub(crate) mod cocos;
mod common;
mod godot;
mod plist;
mod texturepacker;

use self::common::{IMAGES, TextFile};
use crate::atlas::manifest::Manifest;
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::table::{Named, table};
use crate::codec::format::Format;

table! {
    pub(crate) enum Export {
        Cocos = "cocos",
        Plist = "plist",
        TexturePacker = "texturepacker",
        Godot = "godot",
    }
}

impl Export {
    /// Fails if it would point at an image that the bake does not make.
    pub(crate) fn check(self, maps: &[Map], formats: &[Format]) -> Result<(), Problem> {
        let needs = |what: &str, hint: &str| {
            let message = format!("the `{}` export needs {what}", self.name());
            Err(Problem::new(Code::ConflictingKeys, message).with_hint(hint))
        };
        if !maps.contains(&Map::Albedo) {
            return needs("an albedo", "add \"albedo\" to `maps`");
        }
        if self != Export::Cocos && !IMAGES.iter().any(|format| formats.contains(format)) {
            return needs("a PNG or a WebP", "add \"png\" to `formats`");
        }
        Ok(())
    }

    /// All but its textures, which are written with the pages.
    pub(crate) fn files(self, manifest: &Manifest) -> Vec<TextFile> {
        let pages = 0..manifest.pages.len();
        match self {
            Export::Cocos => cocos::files(manifest),
            Export::Plist => pages.map(|page| plist::file(manifest, page)).collect(),
            Export::TexturePacker => pages.map(|page| texturepacker::file(manifest, page)).collect(),
            Export::Godot => vec![godot::file(manifest)],
        }
    }
}
