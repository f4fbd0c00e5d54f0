//! `vfxbake encode`

use std::path::PathBuf;

use super::flags::{Machine, one_of};
use super::report::{Report, one_file, usage};
use crate::bake::Baker;
use crate::base::maps::Alpha;
use crate::base::problem::Result;
use crate::base::raster::ColorSpace;
use crate::codec::astc::{self, Quality};
use crate::codec::ktx2;
use crate::files::inputs::Inputs;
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
    let ends_in = |wanted| out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    if !ends_in("astc") && !ends_in("ktx2") {
        return Err(usage(format!("`{}` must end in `.astc` or `.ktx2`", out.display())).into());
    }
    let space = if linear { ColorSpace::Linear } else { ColorSpace::Srgb };
    let read = ImageFile::open_still(image.clone(), &Inputs::default()).and_then(|file| file.read(space));
    let image = read.map_err(|problem| problem.in_file(&image))?.color;
    let baker = Baker::new(machine.options())?;
    let blocks = baker.compute(|device| astc::encode_image(device, &image, space, quality))?;
    let file = match ends_in("ktx2") {
        true => ktx2::encode(image.size, &[blocks], space, Alpha::Straight),
        false => astc::file(image.size, &blocks),
    };
    one_file(&out, &file, &format!("{} in ASTC 4x4", image.size), &baker.devices, Vec::new())
}
