//! Reads still images. The format goes by content, and colour profiles are not applied.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};

use crate::limits::IMAGE_SIDE;
use crate::problem::Problem;
use crate::raster::{Image, Size};
use crate::text::unreadable;

pub(super) const EXTENSIONS: [&str; 8] = ["png", "apng", "jpg", "jpeg", "tga", "bmp", "webp", "gif"];

/// These are taken as frames too, so that they are refused rather than dropped.
pub(super) const UNREAD_EXTENSIONS: [&str; 7] = ["tif", "tiff", "exr", "hdr", "avif", "jxl", "qoi"];

fn bad_image(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::error("bad-image", format!("cannot decode `{}`: {cause}", path.display()))
        .with_hint("export it again, as PNG, JPEG, TGA, BMP, WebP or GIF")
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * u64::from(IMAGE_SIDE).pow(2));
    limits
}

fn open(path: &Path) -> Result<(BufReader<File>, ImageFormat), Problem> {
    let mut start = Vec::new();
    let opened = File::open(path).and_then(|file| {
        (&file).take(32).read_to_end(&mut start)?;
        (&file).rewind().map(|()| BufReader::new(file))
    });
    let file = opened.map_err(|error| unreadable(path, &error))?;
    // TGA alone has no signature.
    let by_name = ImageFormat::from_path(path).ok().filter(|&format| format == ImageFormat::Tga);
    let by_content = image::guess_format(&start).ok().filter(ImageFormat::reading_enabled);
    Ok((file, by_content.or(by_name).ok_or_else(|| bad_image(path, "it is not in a known image format"))?))
}

fn decoder(path: &Path) -> Result<impl ImageDecoder + use<>, Problem> {
    let (file, format) = open(path)?;
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits());
    let decoder = reader.into_decoder().map_err(|error| bad_image(path, error))?;
    match decoder.dimensions() {
        (0, _) | (_, 0) => Err(bad_image(path, "it has no pixels")),
        (width, height) if width.max(height) > IMAGE_SIDE => {
            let message =
                format!("`{}` is {width}x{height}, over the limit of {IMAGE_SIDE} a side", path.display());
            Err(Problem::error("limit", message).with_hint("scale it down or split it"))
        }
        _ => Ok(decoder),
    }
}

/// The decoders would give the first frame without a word.
fn refuse_animation(path: &Path) -> Result<(), Problem> {
    let (file, format) = open(path)?;
    let is_animated: ImageResult<bool> = match format {
        ImageFormat::Png => PngDecoder::with_limits(file, limits()).and_then(|png| png.is_apng()),
        ImageFormat::WebP => WebPDecoder::new(file).map(|webp| webp.has_animation()),
        ImageFormat::Gif => GifDecoder::new(file)
            .and_then(|gif| gif.into_frames().take(2).collect::<ImageResult<Vec<_>>>())
            .map(|frames| frames.len() > 1),
        _ => Ok(false),
    };
    if is_animated.map_err(|error| bad_image(path, error))? {
        let message = format!("`{}` is animated, and this version reads only still images", path.display());
        return Err(Problem::error("unsupported", message).with_hint("export its frames to a folder"));
    }
    Ok(())
}

/// The decoder would fill what is missing with grey.
fn refuse_short_jpeg(path: &Path) -> Result<(), Problem> {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let (mut file, ImageFormat::Jpeg) = open(path)? else { return Ok(()) };
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    // The headers are skipped, as a thumbnail among them has an end of its own.
    let mut rest = &bytes[2.min(bytes.len())..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    if rest.windows(2).any(|pair| pair == END_OF_IMAGE) {
        Ok(())
    } else {
        Err(bad_image(path, "it is cut short"))
    }
}

/// Reads only as far as it must.
pub(super) fn measure(path: &Path) -> Result<Size, Problem> {
    let (width, height) = decoder(path)?.dimensions();
    refuse_animation(path).map(|()| Size::new(width, height))
}

pub(crate) fn decode(path: &Path) -> Result<Image, Problem> {
    let decoder = decoder(path)?;
    refuse_animation(path)?;
    refuse_short_jpeg(path)?;
    let image = DynamicImage::from_decoder(decoder).map_err(|error| bad_image(path, error))?.into_rgba8();
    Ok(Image::from_bytes(Size::new(image.width(), image.height()), &image))
}
