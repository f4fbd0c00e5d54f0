//! Reads image files. The format goes by content, and colour profiles and gamma chunks are not applied.

mod animation;
mod aseprite;
mod canvas;
mod exr;
mod tga;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use serde::Serialize;

pub(crate) use self::aseprite::Layers;
use super::timeline::Timeline;
use crate::base::code::Code;
use crate::base::guard::guarded;
use crate::base::limits::{IMAGE_BYTES, IMAGE_SIDE};
use crate::base::picture::{Picture, Texel, color_of};
use crate::base::problem::{Problem, choices};
use crate::base::raster::{ColorSpace, Image, Size};
use crate::files::digest::Digest;
use crate::files::inputs::{Inputs, unreadable};

pub(super) const EXTENSIONS: [&str; 9] = ["png", "apng", "jpg", "jpeg", "tga", "bmp", "webp", "gif", "exr"];

/// These are taken as frames too, so that they are refused rather than dropped.
pub(super) const UNREAD_EXTENSIONS: [&str; 6] = ["tif", "tiff", "hdr", "avif", "jxl", "qoi"];

/// Gives the next frame of an animation.
pub(super) type Reel<'a> = Box<dyn FnMut() -> Result<Picture, Problem> + Send + 'a>;

/// An image file of which only the headers have been decoded.
#[derive(Clone)]
pub(crate) struct ImageFile {
    pub(super) path: PathBuf,
    pub(super) size: Size,
    /// Of a GIF, an APNG, an animated WebP or an Aseprite file, even with one frame.
    pub(super) timeline: Option<Arc<Timeline>>,
    encoding: FileKind,
    pub(super) digest: Digest,
}

#[derive(Clone)]
enum FileKind {
    /// One that the `image` crate reads.
    Common(ImageFormat),
    Exr,
    Aseprite {
        names: Arc<[String]>,
        drawn: Layers,
    },
}

/// In a cache key a file is its content's digest, so its path and its time do not count.
impl Serialize for ImageFile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let drawn = if let FileKind::Aseprite { drawn, .. } = &self.encoding { Some(drawn) } else { None };
        (self.digest, drawn).serialize(serializer)
    }
}

fn bad_image(path: &Path, cause: impl fmt::Display) -> Problem {
    Problem::new(Code::BadImage, format!("cannot decode `{}`: {cause}", path.display()))
        .with_hint("export it again, as PNG, JPEG, TGA, BMP, WebP, GIF, EXR or Aseprite")
}

fn attempt<T, E: fmt::Display>(path: &Path, decode: impl FnOnce() -> Result<T, E>) -> Result<T, Problem> {
    guarded(decode).ok_or_else(|| bad_image(path, "it is damaged"))?.map_err(|error| bad_image(path, error))
}

/// The whole file. It is read in one piece, so that what is decoded is what has been digested.
fn content(path: &Path) -> Result<Vec<u8>, Problem> {
    let read = path.metadata().and_then(|metadata| match metadata.len() {
        // Opening a pipe would wait for ever.
        _ if !metadata.is_file() => Err(std::io::Error::other("it is not a file")),
        ..=IMAGE_BYTES => fs::read(path).map(Some),
        _ => Ok(None),
    });
    read.map_err(|error| unreadable(path, &error))?.ok_or_else(|| {
        let message = format!("`{}` is over the limit of {} GiB", path.display(), IMAGE_BYTES >> 30);
        Problem::new(Code::Limit, message).with_hint("scale it down or split it")
    })
}

/// `None` is Aseprite's format.
fn format(path: &Path, bytes: &[u8]) -> Result<Option<ImageFormat>, Problem> {
    // TGA alone has no signature.
    let by_name = || ImageFormat::from_path(path).ok().filter(|&format| format == ImageFormat::Tga);
    match image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled) {
        None if aseprite::is_aseprite(bytes) => Ok(None),
        by_content => by_content
            .or_else(by_name)
            .map(Some)
            .ok_or_else(|| bad_image(path, "it is not in a known image format")),
    }
}

/// A decoder, and how a camera was held. Other formats' viewers do not agree on turning them.
fn decoder<'a>(
    path: &Path,
    bytes: &'a [u8],
    format: ImageFormat,
) -> Result<(impl ImageDecoder + use<'a>, Orientation), Problem> {
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    limits.max_alloc = Some(8 * u64::from(IMAGE_SIDE).pow(2));
    reader.limits(limits);
    let mut decoder = attempt(path, || reader.into_decoder())?;
    let orientation = (format == ImageFormat::Jpeg).then(|| decoder.orientation().ok()).flatten();
    Ok((decoder, orientation.unwrap_or(Orientation::NoTransforms)))
}

fn measure(path: &Path, bytes: &[u8], format: ImageFormat) -> Result<Size, Problem> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let (decoder, orientation) = decoder(path, bytes, format)?;
    let (width, height) = decoder.dimensions();
    let is_turned = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if is_turned { Size::new(height, width) } else { Size::new(width, height) })
}

fn check_size(path: &Path, size: Size) -> Result<(), Problem> {
    if size.width.max(size.height) > IMAGE_SIDE {
        let message = format!("`{}` is {size}, over the limit of {IMAGE_SIDE} a side", path.display());
        return Err(Problem::new(Code::Limit, message).with_hint("scale it down or split it"));
    }
    if size.area() == 0 { Err(bad_image(path, "it has no pixels")) } else { Ok(()) }
}

/// The decoder would fill what is missing with grey.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The headers are skipped, as a thumbnail among them has an end of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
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
        let bytes = content(&path)?;
        let digest = Digest::of(&bytes);
        inputs.pin(&path, digest);
        let (size, timeline, encoding) = match format(&path, &bytes)? {
            None => {
                let (size, timeline, names) = attempt(&path, || aseprite::describe(&bytes))?;
                (size, Some(timeline), FileKind::Aseprite { names: names.into(), drawn: Layers::default() })
            }
            Some(ImageFormat::OpenExr) => {
                (attempt(&path, || exr::size(Cursor::new(bytes)))?, None, FileKind::Exr)
            }
            Some(format) => {
                let size = measure(&path, &bytes, format)?;
                check_size(&path, size)?;
                (
                    size,
                    attempt(&path, || animation::timing(Cursor::new(bytes), format))?,
                    FileKind::Common(format),
                )
            }
        };
        check_size(&path, size)?;
        Ok(ImageFile { path, size, timeline: timeline.map(Arc::new), encoding, digest })
    }

    /// Chooses the layers of an Aseprite file. Fails if one is named that the file lacks.
    pub(super) fn draw_layers(&mut self, layers: &Layers) -> Result<(), Problem> {
        let mut known = Vec::new();
        if let FileKind::Aseprite { names, drawn } = &mut self.encoding {
            *drawn = layers.clone();
            known.extend(names.iter().map(String::as_str));
        }
        layers.shown.iter().chain(&layers.hidden).find(|name| !known.contains(&name.as_str())).map_or(
            Ok(()),
            |name| {
                let hint = if known.is_empty() {
                    "only an Aseprite file has layers".to_owned()
                } else {
                    choices(name, &known)
                };
                let message = format!("`{}` has no layer `{name}`", self.path.display());
                Err(Problem::new(Code::UnknownName, message).with_hint(hint))
            },
        )
    }

    /// Whether its format defines alpha as premultiplied.
    pub(super) fn is_premultiplied(&self) -> bool {
        matches!(self.encoding, FileKind::Exr)
    }

    /// Refuses an animation, of which a decoder would give the first frame without a word.
    pub(crate) fn open_still(path: PathBuf, inputs: &Inputs) -> Result<ImageFile, Problem> {
        ImageFile::open(path, inputs)?.still()
    }

    pub(crate) fn still(self) -> Result<ImageFile, Problem> {
        if self.frames() > 1 {
            let message = format!("`{}` is animated, and a still image is needed here", self.path.display());
            return Err(
                Problem::new(Code::BadImage, message).with_hint("an animation is a clip's `images`, alone")
            );
        }
        Ok(self)
    }

    pub(super) fn frames(&self) -> usize {
        self.timeline.as_ref().map_or(1, |timeline| timeline.seconds.len())
    }

    /// Pixels of other bytes than the digest's would be cached under the wrong key.
    fn unchanged_content(&self) -> Result<Vec<u8>, Problem> {
        let bytes = content(&self.path)?;
        if Digest::of(&bytes) != self.digest {
            let message = format!("`{}` changed during the bake", self.path.display());
            return Err(Problem::new(Code::ChangedInput, message).with_hint("bake again"));
        }
        Ok(bytes)
    }

    fn measured(&self, picture: Picture) -> Result<Picture, Problem> {
        let is_sound = picture.size() == self.size;
        is_sound
            .then_some(picture)
            .ok_or_else(|| bad_image(&self.path, "it is not of the size that its header gives"))
    }

    /// Starts decoding the frames of an animation that `order` numbers.
    pub(super) fn play(&self, order: Vec<u32>) -> Result<Reel<'_>, Problem> {
        let bytes = self.unchanged_content()?;
        let mut frame_at = match &self.encoding {
            FileKind::Aseprite { drawn, .. } => attempt(&self.path, || aseprite::play(bytes, drawn))?,
            &FileKind::Common(format) => {
                attempt(&self.path, || animation::play(Cursor::new(bytes), format, &order))?
            }
            FileKind::Exr => unreachable!("an EXR has no timeline"),
        };
        let mut order = order.into_iter();
        Ok(Box::new(move || {
            let frame = order.next().expect("no more frames are asked for than were ordered");
            self.measured(Picture::Bytes(attempt(&self.path, || frame_at(frame))?))
        }))
    }

    /// A still, with the alpha that the file has. `space` says whether an EXR holds light or data.
    pub(super) fn decode(&self, space: ColorSpace) -> Result<Picture, Problem> {
        let picture = match self.encoding {
            FileKind::Common(format) if self.timeline.is_none() => self.decode_common(format)?,
            FileKind::Exr => {
                self.check_decoded_bytes((size_of::<Texel>() * self.size.area()) as u64)?;
                let bytes = Cursor::new(self.unchanged_content()?);
                let image = attempt(&self.path, || exr::decode(bytes, self.size, space))?;
                if space == ColorSpace::Srgb { Picture::Light(image) } else { Picture::Stored(image) }
            }
            _ => return self.play(vec![0])?(),
        };
        self.measured(picture)
    }

    /// A still, with straight alpha. Under no alpha at all, the other channels stay as they are.
    pub(crate) fn read(&self, space: ColorSpace) -> Result<Picture, Problem> {
        let picture = self.decode(space)?;
        let straight = |texel: Texel| {
            if texel[3] > 0.0 {
                (color_of(texel) / texel[3].max(1e-6)).extend(texel[3]).into()
            } else {
                texel
            }
        };
        Ok(if self.is_premultiplied() { picture.map(straight) } else { picture })
    }

    fn check_decoded_bytes(&self, bytes: u64) -> Result<(), Problem> {
        if bytes > IMAGE_BYTES {
            let message =
                format!("`{}` decodes to over the limit of {} GiB", self.path.display(), IMAGE_BYTES >> 30);
            return Err(Problem::new(Code::Limit, message).with_hint("scale it down or split it"));
        }
        Ok(())
    }

    fn decode_common(&self, format: ImageFormat) -> Result<Picture, Problem> {
        let bytes = self.unchanged_content()?;
        if format == ImageFormat::Jpeg && !is_whole_jpeg(&bytes) {
            return Err(bad_image(&self.path, "it is cut short"));
        }
        let (decoder, orientation) = decoder(&self.path, &bytes, format)?;
        self.check_decoded_bytes(decoder.total_bytes())?;
        let mut image = attempt(&self.path, || DynamicImage::from_decoder(decoder))?;
        image.apply_orientation(orientation);
        let size = Size::new(image.width(), image.height());
        let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
        if is_deep && self.check_decoded_bytes((size_of::<Texel>() * size.area()) as u64).is_ok() {
            let texel = |pixel: &image::Rgba<u16>| pixel.0.map(|sample| f32::from(sample) / 65535.0);
            return Ok(Picture::Stored(Image {
                size,
                pixels: image.into_rgba16().pixels().map(texel).collect(),
            }));
        }
        let image = Image::from_bytes(size, &image.into_rgba8());
        if format != ImageFormat::Tga {
            return Ok(Picture::Bytes(image));
        }
        attempt(&self.path, || tga::mend_alpha(image, bytes)).map(Picture::Bytes)
    }
}
