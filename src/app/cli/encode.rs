//! `vfxbake encode`

use std::path::PathBuf;

use super::flags::{Machine, one_of};
use super::report::{Report, one_file, usage};
use crate::bake::Baker;
use crate::base::problem::Result;
use crate::base::raster::ColorSpace;
use crate::base::table::Named;
use crate::codec::block::Quality;
use crate::codec::format::Format;
use crate::files::inputs::{Inputs, name_of};
use crate::frames::source::ImageFile;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An image of any size, which is compressed as it is
    image: PathBuf,
    /// The file to write, ending in .astc or .ktx2
    out: PathBuf,
    /// How hard to search
    #[arg(long, value_parser = one_of::<Quality>(), default_value = "balanced")]
    quality: Quality,
    /// The image holds data, such as normals, rather than sRGB colour
    #[arg(long)]
    linear: bool,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(Arguments { image, out, quality, linear, machine }: Arguments) -> Result<Report> {
    // A name such as `a.bc.ktx2` may end in two formats, and the longer is meant.
    let name = name_of(&out).to_lowercase();
    let block_formats = || Format::all().filter(|format| format.is_lossy());
    let named = block_formats().filter(|format| name.ends_with(&format!(".{}", format.name())));
    let Some((format, codec)) =
        named.max_by_key(|format| format.name().len()).and_then(|format| Some((format, format.codec()?)))
    else {
        let endings = Vec::from_iter(block_formats().map(|format| format!("`.{}`", format.name())));
        return Err(usage(format!("`{}` must end in {}", out.display(), endings.join(" or "))).into());
    };
    let space = if linear { ColorSpace::Linear } else { ColorSpace::Srgb };
    let read = ImageFile::open_still(image.clone(), &Inputs::default()).and_then(|file| file.read(space));
    let picture = read.map_err(|problem| problem.in_file(&image))?;
    let image = picture.bytes();
    let baker = Baker::new(machine.options())?;
    let file = baker.compute(|device| format.compress(device, &image, space, quality))?;
    one_file(
        &out,
        &file,
        &format!("{} in {} {}", image.size, codec.family().to_uppercase(), codec.footprint()),
        &baker.devices,
        Vec::new(),
    )
}
