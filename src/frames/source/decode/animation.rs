//! Decodes GIF, APNG and animated WebP one frame at a time. The `image` crate composites GIF and APNG frames wrongly,
//! so each format's own decoder is used, and `canvas.rs` composites those two.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::num::NonZero;

use image::ImageFormat;
use image_webp::{LoopCount, WebPDecoder};
use png::{BitDepth, BlendOp, DisposeOp, Transformations};
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Disposal, Patch};
use crate::base::limits::{IMAGE_SIDE, RECIPE_FRAMES};
use crate::base::raster::{Image, Pixel, Size};
use crate::frames::source::timeline::Timeline;

/// Why a decoder gave up.
pub(super) type DecodeError = Box<dyn std::error::Error>;

type Stream = Cursor<Vec<u8>>;
/// Decodes the frame of this number.
pub(super) type FrameAt = Box<dyn FnMut(u32) -> Result<Image, DecodeError> + Send>;
/// Each call decodes the next frame.
type Frames = Box<dyn FnMut() -> Result<Image, DecodeError> + Send>;

/// How long browsers show a frame whose delay is zero.
pub(super) const UNTIMED_SECONDS: f64 = 0.1;
/// Frames are counted no further than this, which is already over the limit for a whole recipe.
const MAX_COUNTED: usize = RECIPE_FRAMES + 1;

/// Reads the frame durations without decoding any pixels. `None` for a still image, but a GIF always has a timing.
pub(super) fn timing(stream: Stream, format: ImageFormat) -> Result<Option<Timeline>, DecodeError> {
    let timing = match format {
        ImageFormat::Gif => Some(gif_timing(stream)?),
        ImageFormat::Png => apng_timing(stream)?,
        ImageFormat::WebP => webp_timing(stream)?,
        _ => None,
    };
    let Some(mut timing) = timing else { return Ok(None) };
    timing
        .seconds
        .iter_mut()
        .filter(|seconds| **seconds == 0.0)
        .for_each(|seconds| *seconds = UNTIMED_SECONDS);
    if timing.seconds.is_empty() { Err("it has no frames".into()) } else { Ok(Some(timing)) }
}

fn timeline(seconds: Vec<f64>, loops: bool) -> Timeline {
    Timeline { seconds, loops: Some(loops), ..Timeline::default() }
}

/// Frames must then be asked for in `order`. These formats cannot seek, so a frame that is wanted later is held.
pub(super) fn play(stream: Stream, format: ImageFormat, order: &[u32]) -> Result<FrameAt, DecodeError> {
    let mut next = match format {
        ImageFormat::Gif => gif_frames(stream),
        ImageFormat::Png => apng_frames(stream),
        _ => webp_frames(stream),
    }?;
    let (mut uses_left, mut held, mut decoded) =
        (FxHashMap::<u32, usize>::default(), FxHashMap::default(), 0);
    order.iter().for_each(|&frame| *uses_left.entry(frame).or_default() += 1);
    Ok(Box::new(move |frame| {
        while decoded <= frame {
            let image = next()?;
            held.extend(uses_left.contains_key(&decoded).then_some((decoded, image)));
            decoded += 1;
        }
        let left = uses_left.get_mut(&frame).expect("it is in the order");
        *left -= 1;
        Ok(if *left == 0 { held.remove(&frame) } else { held.get(&frame).cloned() }.expect("it was held"))
    }))
}

fn gif_decoder(stream: Stream, skips_pixels: bool) -> Result<gif::Decoder<Stream>, DecodeError> {
    const MAX_BYTES: NonZero<u64> = NonZero::new(4 * (IMAGE_SIDE as u64).pow(2)).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.set_memory_limit(gif::MemoryLimit::Bytes(MAX_BYTES));
    options.skip_frame_decoding(skips_pixels);
    Ok(options.read_info(stream)?)
}

fn gif_timing(stream: Stream) -> Result<Timeline, DecodeError> {
    let (mut decoder, mut seconds) = (gif_decoder(stream, true)?, Vec::new());
    while seconds.len() < MAX_COUNTED
        && let Some(frame) = decoder.read_next_frame()?
    {
        if u32::from(frame.width.max(frame.height)) > IMAGE_SIDE {
            return Err(format!("a frame is over the limit of {IMAGE_SIDE} a side").into());
        }
        // Delays are in hundredths of a second. Browsers treat 1 like 0.
        seconds.push(if frame.delay > 1 { f64::from(frame.delay) / 100.0 } else { 0.0 });
    }
    Ok(timeline(seconds, decoder.repeat() != gif::Repeat::Finite(0)))
}

fn gif_frames(stream: Stream) -> Result<Frames, DecodeError> {
    let mut decoder = gif_decoder(stream, false)?;
    let mut canvas = Canvas::new(Size::new(decoder.width().into(), decoder.height().into()));
    Ok(Box::new(move || {
        let frame = decoder.read_next_frame()?.ok_or("it is cut short")?;
        let disposal = match frame.dispose {
            gif::DisposalMethod::Any | gif::DisposalMethod::Keep => Disposal::Keep,
            gif::DisposalMethod::Background => Disposal::Clear,
            gif::DisposalMethod::Previous => Disposal::Restore,
        };
        let image = Image::from_bytes(Size::new(frame.width.into(), frame.height.into()), &frame.buffer);
        Ok(canvas.show(Patch {
            corner: [frame.left.into(), frame.top.into()],
            image,
            blends: true,
            disposal,
        }))
    }))
}

/// A reader positioned at the first frame of the animation, if there is one. An APNG's default image need not be part
/// of the animation, and is then skipped.
fn apng_reader(stream: Stream) -> Result<png::Reader<Stream>, DecodeError> {
    // The crate's limit is a total over all frames, so it has to be generous.
    let mut decoder = png::Decoder::new_with_limits(stream, png::Limits { bytes: 1 << 30 });
    decoder.set_transformations(Transformations::ALPHA);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info()?;
    if reader.info().animation_control.is_some() && reader.info().frame_control.is_none() {
        reader.next_frame_info()?;
    }
    Ok(reader)
}

fn apng_timing(stream: Stream) -> Result<Option<Timeline>, DecodeError> {
    let mut reader = apng_reader(stream)?;
    let Some((animation, first)) = reader.info().animation_control.zip(reader.info().frame_control) else {
        return Ok(None);
    };
    let delay = |frame: &png::FrameControl| {
        f64::from(frame.delay_num) / f64::from(NonZero::new(frame.delay_den).map_or(100, NonZero::get))
    };
    let mut seconds = vec![delay(&first)];
    while seconds.len() < MAX_COUNTED.min(animation.num_frames as usize) {
        seconds.push(delay(reader.next_frame_info()?));
    }
    Ok(Some(timeline(seconds, animation.num_plays != 1)))
}

fn apng_frames(stream: Stream) -> Result<Frames, DecodeError> {
    let mut reader = apng_reader(stream)?;
    let whole = Size::new(reader.info().width, reader.info().height);
    let (mut canvas, mut bytes) =
        (Canvas::new(whole), vec![0; reader.output_buffer_size().ok_or("it is too large")?]);
    Ok(Box::new(move || {
        let output = reader.next_frame(&mut bytes)?;
        let frame = reader.info().frame_control.ok_or("a frame has no header")?;
        // The decoder writes an interlaced frame with the row stride of the whole canvas.
        let stride =
            if reader.info().interlaced { bytes.len() / whole.height as usize } else { output.line_size };
        let rows = bytes.chunks(stride).take(output.height as usize);
        let pixels = rows.flat_map(|row| apng_pixels(&row[..output.line_size], &output)).collect();
        let disposal = match frame.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        };
        let (corner, blends) = ([frame.x_offset, frame.y_offset], frame.blend_op == BlendOp::Over);
        let image = Image { size: Size::new(output.width, output.height), pixels };
        Ok(canvas.show(Patch { corner, image, blends, disposal }))
    }))
}

/// Converts a row of grey and alpha, or of RGBA, at 8 or 16 bits to 8-bit RGBA.
fn apng_pixels<'a>(row: &'a [u8], output: &png::OutputInfo) -> impl Iterator<Item = Pixel> + use<'a> {
    let (samples, is_deep) = (output.color_type.samples(), output.bit_depth == BitDepth::Sixteen);
    let order = if samples == 2 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    row.chunks(samples << usize::from(is_deep)).map(move |pixel| {
        Pixel::from_le_bytes(order.map(|sample| match is_deep {
            true => {
                ((u32::from(u16::from_be_bytes([pixel[2 * sample], pixel[2 * sample + 1]])) + 128) / 257)
                    as u8
            }
            false => pixel[sample],
        }))
    })
}

fn webp_timing(mut stream: Stream) -> Result<Option<Timeline>, DecodeError> {
    let decoder = WebPDecoder::new(&mut stream)?;
    if !decoder.is_animated() {
        return Ok(None);
    }
    let loops = !matches!(decoder.loop_count(), LoopCount::Times(times) if times.get() == 1);
    let count = MAX_COUNTED.min(decoder.num_frames() as usize);
    // The decoder gives a frame's delay only by decoding the frame, so the RIFF chunks are read directly.
    let (mut seconds, mut next_chunk) = (Vec::new(), b"RIFF....WEBP".len() as u64);
    while seconds.len() < count {
        // A chunk's name and length, and 16 bytes of payload. In an `ANMF` chunk, the last four are the duration in
        // milliseconds (24 bits) and the flags.
        let mut start = [[0; 4]; 6];
        stream.seek(SeekFrom::Start(next_chunk))?;
        stream.read_exact(start.as_flattened_mut())?;
        let [name, length, .., delay_and_flags] = start;
        if &name == b"ANMF" {
            seconds.push(f64::from(u32::from_le_bytes(delay_and_flags) & 0xff_ffff) / 1000.0);
        }
        next_chunk += 8 + u64::from(u32::from_le_bytes(length)).next_multiple_of(2);
    }
    Ok(Some(timeline(seconds, loops)))
}

fn webp_frames(stream: Stream) -> Result<Frames, DecodeError> {
    let mut decoder = WebPDecoder::new(stream)?;
    let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
    let mut bytes = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
    Ok(Box::new(move || {
        decoder.read_frame(&mut bytes)?;
        let pixel = |own: &[u8]| Pixel::from_le_bytes([own[0], own[1], own[2], *own.get(3).unwrap_or(&255)]);
        Ok(Image { size, pixels: bytes.chunks(bytes.len() / size.area()).map(pixel).collect() })
    }))
}
