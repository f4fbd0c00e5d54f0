//! Describes a baked atlas in the forms that engines read.

pub(crate) mod cocos;
mod common;
mod gdx;
mod godot;
mod plist;
mod spelling;
mod starling;
mod texturepacker;

pub(crate) use self::common::frame_name;
use self::common::{IMAGES, Region, TextFile, regions_by_page};
use self::spelling::{IN_LINES, IN_XML, spelt};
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
        LibGdx = "libgdx",
        Spine = "spine",
        Starling = "starling",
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
            Export::Starling => {
                Some("Starling multiplies a bitmap as it loads it, so bake straight alpha for it")
            }
            Export::Cocos | Export::Plist | Export::LibGdx | Export::Spine => None,
        };
        let message =
            format!("the `{}` export cannot tell an engine that the atlas is premultiplied", self.name());
        let setting = setting
            .filter(|_| alpha != Alpha::Straight)
            .map(|hint| Problem::new(Code::EngineSetting, message).with_hint(hint));
        setting.into_iter().chain(clips.filter_map(|clip| self.respelt(clip))).collect()
    }

    /// A note, if a clip's name has to be spelt differently here.
    fn respelt(self, clip: &str) -> Option<Problem> {
        let forbids = match self {
            Export::Plist | Export::Starling => IN_XML,
            Export::LibGdx | Export::Spine => IN_LINES,
            Export::Cocos | Export::TexturePacker | Export::Godot => return None,
        };
        let own = Some(spelt(clip, forbids)).filter(|own| own != clip)?;
        let message =
            format!("the `{}` export cannot hold the name {clip:?}, and spells it `{own}`", self.name());
        Some(
            Problem::new(Code::RespeltName, message)
                .with_hint("rename the clip, so that every export names it alike"),
        )
    }

    /// All but its textures, which are written with the pages.
    pub(crate) fn files(self, manifest: &Manifest) -> Vec<TextFile> {
        let (pages, name) = (regions_by_page(manifest), &manifest.name);
        let each_page = |file: fn(&Manifest, usize, &[Region]) -> TextFile| {
            pages.iter().enumerate().map(|(page, regions)| file(manifest, page, regions)).collect()
        };
        match self {
            Export::Cocos => cocos::files(manifest),
            Export::Plist => each_page(plist::file),
            Export::TexturePacker => each_page(texturepacker::file),
            Export::Godot => vec![godot::file(manifest)],
            Export::LibGdx => vec![(format!("{name}.atlas"), gdx::text(manifest, &pages, gdx::BY_CLIP))],
            Export::Spine => {
                vec![(format!("{name}.spine.atlas"), gdx::text(manifest, &pages, gdx::BY_FRAME))]
            }
            Export::Starling => each_page(starling::file),
        }
    }
}
