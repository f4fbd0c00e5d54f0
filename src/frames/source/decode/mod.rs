//! Reads image files. The format goes by content, and colour profiles and gamma chunks are not applied.

mod animation;
mod canvas;
mod exr;

use std::io::{BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use serde::Serialize;

pub(super) use self::animation::Timing;
use crate::base::code::Code;
use crate::base::guard::guarded;
use crate::base::limits::{IMAGE_BYTES, IMAGE_SIDE};
use crate::base::maps::Painted;
use crate::base::problem::Problem;
use crate::base::raster::{ColorSpace, Image, Size};
use crate::files::digest::Digest;
use crate::files::inputs::{Inputs, unreadable};

pub(super) const EXTENSIONS: [&str; 9] = ["png", "apng", "jpg", "jpeg", "tga", "bmp", "webp", "gif", "exr"];

/// These are taken as frames too, so that they are refused rather than dropped.
pub(super) const UNREAD_EXTENSIONS: [&str; 6] = ["tif", "tiff", "hdr", "avif", "jxl", "qoi"];

/// Gives the next frame of an animation.
pub(super) type Reel<'a> = Box<dyn FnMut() -> Result<Image, Problem> + Send + 'a>;

/// An image file of which only the headers have been decoded.
#[derive(Clone)]
pub(crate) struct ImageFile {
    pub(super) path: PathBuf,
    pub(super) size: Size,
    /// Of a GIF, an APNG or an animated WebP, even with one frame.
    pub(super) timing: Option<Timing>,
    format: ImageFormat,
    digest: Digest,
}

/// In a cache key a file is its content's digest, so its path and its time do not count.
impl Serialize for ImageFile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}

fn bad_image(path: &Path, cause: impl fmt::Display) -> Problem {
    Problem::new(Code::BadImage, format!("cannot decode `{}`: {cause}", path.display()))
        .with_hint("export it again, as PNG, JPEG, TGA, BMP, WebP, GIF or EXR")
}

fn attempt<T, E: fmt::Display>(path: &Path, decode: impl FnOnce() -> Result<T, E>) -> Result<T, Problem> {
    guarded(decode).ok_or_else(|| bad_image(path, "it is damaged"))?.map_err(|error| bad_image(path, error))
}

fn stream(path: &Path) -> Result<BufReader<fs::File>, Problem> {
    // Opening a pipe would wait for ever.
    let opened = path.metadata().and_then(|metadata| match metadata.is_file() {
        true => fs::File::open(path).map(|file| (file, metadata.len())),
        false => Err(std::io::Error::other("it is not a file")),
    });
    match opened.map_err(|error| unreadable(path, &error))? {
        (file, ..=IMAGE_BYTES) => Ok(BufReader::new(file)),
        _ => {
            let message = format!("`{}` is over the limit of {} GiB", path.display(), IMAGE_BYTES >> 30);
            Err(Problem::new(Code::Limit, message).with_hint("scale it down or split it"))
        }
    }
}

fn digest(path: &Path) -> Result<Digest, Problem> {
    Digest::of_stream(stream(path)?).map_err(|error| unreadable(path, &error))
}

fn format(path: &Path) -> Result<ImageFormat, Problem> {
    let mut start = Vec::new();
    stream(path)?.take(32).read_to_end(&mut start).map_err(|error| unreadable(path, &error))?;
    // TGA alone has no signature.
    let by_name = ImageFormat::from_path(path).ok().filter(|&format| format == ImageFormat::Tga);
    let by_content = image::guess_format(&start).ok().filter(ImageFormat::reading_enabled);
    by_content.or(by_name).ok_or_else(|| bad_image(path, "it is not in a known image format"))
}

/// A decoder, and how a camera was held. Other formats' viewers do not agree on turning them.
fn decoder(path: &Path, format: ImageFormat) -> Result<(impl ImageDecoder + use<>, Orientation), Problem> {
    let (mut reader, mut limits) = (ImageReader::with_format(stream(path)?, format), Limits::default());
    limits.max_alloc = Some(8 * u64::from(IMAGE_SIDE).pow(2));
    reader.limits(limits);
    let mut decoder = attempt(path, || reader.into_decoder())?;
    let orientation = (format == ImageFormat::Jpeg).then(|| decoder.orientation().ok()).flatten();
    Ok((decoder, orientation.unwrap_or(Orientation::NoTransforms)))
}

fn measure(path: &Path, format: ImageFormat) -> Result<Size, Problem> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let (decoder, orientation) = decoder(path, format)?;
    match (decoder.dimensions(), orientation) {
        ((0, _) | (_, 0), _) => Err(bad_image(path, "it has no pixels")),
        ((width, height), _) if width.max(height) > IMAGE_SIDE => {
            let message =
                format!("`{}` is {width}x{height}, over the limit of {IMAGE_SIDE} a side", path.display());
            Err(Problem::new(Code::Limit, message).with_hint("scale it down or split it"))
        }
        ((width, height), Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => {
            Ok(Size::new(height, width))
        }
        ((width, height), _) => Ok(Size::new(width, height)),
    }
}

/// The decoder would fill what is missing with grey.
fn is_whole_jpeg(mut stream: impl Read) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut bytes = Vec::new();
    let Ok(2..) = stream.read_to_end(&mut bytes) else { return false };
    // The headers are skipped, as a thumbnail among them has an end of its own.
    let mut rest = &bytes[2..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}

impl ImageFile {
    pub(crate) fn open(path: PathBuf, inputs: &Inputs) -> Result<ImageFile, Problem> {
        inputs.look(&path);
        let digest = digest(&path)?;
        inputs.pin(&path, digest);
        let format = format(&path)?;
        let size = measure(&path, format)?;
        let bytes = stream(&path)?;
        let timing = attempt(&path, || animation::timing(bytes, format))?;
        Ok(ImageFile { path, size, timing, format, digest })
    }

    /// Refuses an animation, of which a decoder would give the first frame without a word.
    pub(crate) fn open_still(path: PathBuf, inputs: &Inputs) -> Result<ImageFile, Problem> {
        ImageFile::open(path, inputs)?.still()
    }

    pub(super) fn still(self) -> Result<ImageFile, Problem> {
        if self.frames() > 1 {
            let message = format!("`{}` is animated, and a still image is needed here", self.path.display());
            return Err(
                Problem::new(Code::BadImage, message).with_hint("an animation is a clip's `images`, alone")
            );
        }
        Ok(self)
    }

    pub(super) fn frames(&self) -> usize {
        self.timing.as_ref().map_or(1, |timing| timing.seconds.len())
    }

    /// Pixels of other bytes than the digest's would be cached under the wrong key.
    fn check_unchanged(&self, size: Size) -> Result<(), Problem> {
        if size != self.size || digest(&self.path)? != self.digest {
            let message = format!("`{}` changed during the bake", self.path.display());
            return Err(Problem::new(Code::ChangedInput, message).with_hint("bake again"));
        }
        Ok(())
    }

    pub(super) fn play(&self, frames: Range<u32>) -> Result<Reel<'_>, Problem> {
        let (bytes, mut left) = (stream(&self.path)?, frames.len());
        let mut next = attempt(&self.path, || animation::play(bytes, self.format))?;
        (0..frames.start).try_for_each(|_| attempt(&self.path, &mut next).map(drop))?;
        Ok(Box::new(move || {
            let image = attempt(&self.path, &mut next)?;
            left -= 1;
            if left == 0 || image.size != self.size {
                self.check_unchanged(image.size)?;
            }
            Ok(image)
        }))
    }

    /// Only an EXR needs `space`, and only an EXR can hold light as well as colour.
    pub(crate) fn read(&self, space: ColorSpace) -> Result<Painted<Image>, Problem> {
        if self.timing.is_some() {
            return self.play(0..1)?().map(Painted::plain);
        }
        if self.format == ImageFormat::Jpeg && !is_whole_jpeg(stream(&self.path)?) {
            return Err(bad_image(&self.path, "it is cut short"));
        }
        let (decoder, orientation) = decoder(&self.path, self.format)?;
        if decoder.total_bytes() > IMAGE_BYTES {
            let message =
                format!("`{}` decodes to over the limit of {} GiB", self.path.display(), IMAGE_BYTES >> 30);
            return Err(Problem::new(Code::Limit, message).with_hint("scale it down or split it"));
        }
        let mut image = attempt(&self.path, || DynamicImage::from_decoder(decoder))?;
        image.apply_orientation(orientation);
        self.check_unchanged(Size::new(image.width(), image.height()))?;
        Ok(match self.format {
            ImageFormat::OpenExr => exr::store(self.size, image.into_rgba32f().as_chunks().0, space),
            _ => Painted::plain(Image::from_bytes(self.size, &image.into_rgba8())),
        })
    }
}
