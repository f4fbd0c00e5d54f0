//! Describes a baked atlas in the forms that engines read.

pub(crate) mod cocos;
mod common;
mod godot;
mod plist;
mod texturepacker;

use self::common::{IMAGES, TextFile};
use crate::atlas::manifest::Manifest;
use crate::base::code::Code;
use crate::base::maps::{Alpha, Map};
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
    pub(crate) fn check(self, maps: &[Map], formats: &[Format], is_target: bool) -> Result<(), Problem> {
        let needs = |what: &str, hint: &str| {
            let message = format!("the `{}` export needs {what}", self.name());
            Err(Problem::new(Code::ConflictingKeys, message).with_hint(hint))
        };
        if !maps.contains(&Map::Albedo) {
            return needs("an albedo", "add \"albedo\" to `maps`");
        }
        if self == Export::Cocos
            && is_target
            && !formats.iter().any(|&format| cocos::texture_path("", format).is_some())
        {
            return needs(
                "a format that the engine reads",
                "add \"astc\", \"webp\" or \"png\" to the target's `formats`",
            );
        }
        if self != Export::Cocos && !IMAGES.iter().any(|format| formats.contains(format)) {
            return needs("a PNG or a WebP", "add \"png\" to `formats`");
        }
        Ok(())
    }

    /// What its files cannot say, and the user must know.
    pub(crate) fn notes<'a>(self, alpha: Alpha, clips: impl Iterator<Item = &'a str>) -> Vec<Problem> {
        let setting = match self {
            Export::TexturePacker => Some(
                "in PixiJS set the texture's `alphaMode` to \"premultiplied-alpha\"; Phaser always multiplies on upload, so bake straight alpha for it",
            ),
            Export::Godot => Some(
                "in Godot's import settings turn `process/fix_alpha_border` off, and draw with the premultiplied alpha blend mode",
            ),
            Export::Cocos | Export::Plist => None,
        };
        let message =
            format!("the `{}` export cannot tell an engine that the atlas is premultiplied", self.name());
        let setting = setting
            .filter(|_| alpha != Alpha::Straight)
            .map(|hint| Problem::new(Code::EngineSetting, message).with_hint(hint));
        setting
            .into_iter()
            .chain(clips.filter(|_| self == Export::Plist).filter_map(plist::respelt))
            .collect()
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
