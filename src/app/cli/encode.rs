//! `vfxbake encode`

use std::path::{Path, PathBuf};

use super::flags::{Machine, one_of};
use super::report::{Report, one_file, usage};
use crate::bake::{Baker, lone};
use crate::base::maps::Map;
use crate::base::problem::{Problem, Result};
use crate::base::raster::ColorSpace;
use crate::base::table::Named;
use crate::codec::astc::Footprint;
use crate::codec::block::Quality;
use crate::codec::coding::{BlockChoice, Coding};
use crate::codec::format::Format;
use crate::files::inputs::{Inputs, name_of};
use crate::frames::source::ImageFile;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An image of any size, which is compressed as it is
    image: PathBuf,
    /// The file to write, ending in .astc, .ktx2, .dds or .bc.ktx2
    out: PathBuf,
    /// How hard to search
    #[arg(long, value_parser = one_of::<Quality>(), default_value = "balanced")]
    quality: Quality,
    /// The size of an ASTC block; auto takes the largest that keeps --min-psnr [default: 4x4]
    #[arg(long, value_parser = one_of::<BlockChoice>())]
    block: Option<BlockChoice>,
    /// The decibels that --block auto must keep
    #[arg(long, value_name = "DB", default_value_t = Coding::default().min_psnr, requires = "block", value_parser = decibels)]
    min_psnr: f64,
    /// Supercompress a KTX2 file with Zstandard
    #[arg(long)]
    zstd: bool,
    /// The image is this map of an atlas. That sets its colour space, and picks BC5 or BC4 where they hold it
    #[arg(long, value_parser = one_of::<Map>(), conflicts_with = "linear")]
    map: Option<Map>,
    /// The image holds data, such as normals, rather than sRGB colour
    #[arg(long)]
    linear: bool,
    #[command(flatten)]
    machine: Machine,
}

fn decibels(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|decibels| (0.0..=200.0).contains(decibels))
        .ok_or("write a number from 0 to 200")
}

/// A name such as `a.bc.ktx2` ends in two formats, and the longer is meant.
fn format_of(out: &Path) -> Result<Format, Problem> {
    let name = name_of(out).to_lowercase();
    let named =
        Format::all().filter(|format| format.is_lossy() && name.ends_with(&format!(".{}", format.name())));
    named
        .max_by_key(|format| format.name().len())
        .ok_or_else(|| usage(format!("`{}` must end in {}", out.display(), endings(Format::is_lossy))))
}

fn endings(is_listed: fn(Format) -> bool) -> String {
    Format::either(is_listed, |name| format!("`.{name}`"))
}

pub(super) fn run(
    Arguments { image, out, quality, block, min_psnr, zstd, map, linear, machine }: Arguments,
) -> Result<Report> {
    let format = format_of(&out)?;
    if block.is_some_and(|block| block.0 != Some(Footprint::Four)) && !format.takes_footprint() {
        return Err(usage("BC blocks are always 4x4")
            .with_hint(format!("drop `--block`, or write {}", endings(Format::takes_footprint)))
            .into());
    }
    if zstd && !format.takes_zstd() {
        return Err(usage("only KTX2 can be supercompressed")
            .with_hint(format!("drop `--zstd`, or write {}", endings(Format::takes_zstd)))
            .into());
    }
    let coding = Coding {
        quality,
        blocks: block.map_or(Coding::default().blocks, |block| [block; Map::COUNT]),
        min_psnr,
        zstd,
    };
    let map = map.unwrap_or(Map::standing_for(if linear { ColorSpace::Linear } else { ColorSpace::Srgb }));
    let read = ImageFile::open_still(image.clone(), &Inputs::default())
        .and_then(|file| file.read(map.color_space()));
    let picture = read.map_err(|problem| problem.in_file(&image))?;
    let image = picture.bytes();
    let baker = Baker::new(machine.options())?;
    let (file, codec) = baker.compute(|device| lone::compress(device, &image, map, format, &coding))?;
    one_file(
        &out,
        &file,
        &format!("{} in {} {}", image.size, codec.family().to_uppercase(), codec.footprint()),
        &baker.devices,
        Vec::new(),
    )
}
