//! Each block codec beside its peers, on one thread, over the reference textures or those in `VFXBAKE_IMAGES`.

use ctt_astcenc::Preset;
use ctt_intel_texture_compressor::{RSurface, RgSurface, RgbaSurface, bc4, bc5, bc7};
use image::{Rgba, RgbaImage};
use vfxbake::ColorSpace;
use vfxbake::bench::Runner;

use crate::arm::{Arm, psnr};
use crate::{data, heading, race};

const ASTC_HEADER: usize = 16;
const DDS_HEADER: usize = 148;

type Texture = (String, RgbaImage, ColorSpace);

/// The mean PSNR and the CPU seconds of ours and of a peer, and our lead on the image where that is least.
#[derive(Default)]
struct Score {
    psnr: [f64; 2],
    seconds: [f64; 2],
    leads: Vec<f64>,
}

impl Score {
    /// `encode` is given 0 for ours and 1 for the peer.
    fn add(&mut self, mut encode: impl FnMut(usize) -> Vec<u8>, mut judge: impl FnMut(&[u8]) -> f64) {
        let mut blocks = [Vec::new(), Vec::new()];
        let (seconds, psnr) =
            (race(2, |which| blocks[which] = encode(which)), blocks.map(|blocks| judge(&blocks)));
        self.leads.push(psnr[0] - psnr[1]);
        (0..2).for_each(|which| {
            (self.psnr[which], self.seconds[which]) =
                (self.psnr[which] + psnr[which], self.seconds[which] + seconds[which])
        });
    }

    fn print(&self, ours: &str, peer: &str, textures: &[Texture]) {
        let megapixels = textures.iter().map(|(_, image, _)| image.len() as f64 / 4e6).sum::<f64>();
        let ([own, other], worst) = (
            self.psnr.map(|sum| sum / self.leads.len() as f64),
            self.leads.iter().copied().fold(f64::INFINITY, f64::min),
        );
        let (speed, ratio) = (megapixels / self.seconds[0], self.seconds[1] / self.seconds[0]);
        println!(
            "| {ours} | {peer} | {own:.2} | {:+.2} | {worst:+.2} | {speed:.1} | {ratio:.1}x |",
            own - other
        );
    }
}

/// Runs `table` on one thread, under a heading.
fn on_textures(table: impl FnOnce(&Runner, Vec<Texture>) + Send) {
    let textures = std::env::var_os("VFXBAKE_IMAGES")
        .map_or_else(data::textures, |folder| data::textures_in(folder.as_ref()));
    heading(&[
        &format!("{} images", textures.len()),
        "Peer",
        "Mean dB",
        "Lead",
        "Least lead",
        "Mpix/s",
        "Speed",
    ]);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| table(&Runner::cpu().unwrap(), textures));
}

fn whole_map(space: ColorSpace) -> &'static str {
    if space == ColorSpace::Srgb { "albedo" } else { "orm" }
}

fn astc_rows(presets: &[(&str, &str, Preset)]) {
    on_textures(|runner, textures| {
        for (&(quality, peer, preset), side) in
            presets.iter().flat_map(|pair| [4, 5, 6, 8].map(|side| (pair, side)))
        {
            let (mut score, block) = (Score::default(), format!("{side}x{side}"));
            let mut arms = [ColorSpace::Srgb, ColorSpace::Linear]
                .map(|space| [preset; 2].map(|preset| Arm::new(side, space, preset)));
            for (_, image, space) in &textures {
                let ([encoder, decoder], size) =
                    (&mut arms[usize::from(*space == ColorSpace::Linear)], image.dimensions());
                let ours = || {
                    runner
                        .encode(size.into(), image, [whole_map(*space), "astc", &block, quality])
                        .unwrap()
                        .split_off(ASTC_HEADER)
                };
                score.add(
                    |which| if which == 0 { ours() } else { encoder.encode(image) },
                    |blocks| psnr(image, &decoder.decode(blocks, size)),
                );
            }
            score.print(&format!("{block} `{quality}`"), peer, &textures);
        }
    });
}

pub(crate) fn astc() {
    astc_rows(&[("fast", "`-fastest`", Preset::Fastest), ("balanced", "`-medium`", Preset::Medium)]);
}

pub(crate) fn thorough() {
    astc_rows(&[("thorough", "`-thorough`", Preset::Thorough)]);
}

/// The first few channels of each pixel.
fn channels(image: &RgbaImage, count: usize) -> Vec<u8> {
    image.pixels().flat_map(|pixel| &pixel.0[..count]).copied().collect()
}

/// Over the channels that are stored.
fn bc_psnr(image: &RgbaImage, blocks: &[u8], count: usize) -> f64 {
    let decode =
        [texture2ddecoder::decode_bc4, texture2ddecoder::decode_bc5, texture2ddecoder::decode_bc7][count / 2];
    let mut pixels = vec![0; image.len() / 4];
    decode(blocks, image.width() as usize, image.height() as usize, &mut pixels).unwrap();
    let repeated = |pixel: [u8; 4]| Rgba(std::array::from_fn(|channel| pixel[channel % count]));
    let decoded = |x, y| pixels[(y * image.width() + x) as usize].to_le_bytes();
    let before = RgbaImage::from_fn(image.width(), image.height(), |x, y| repeated(image[(x, y)].0));
    psnr(
        &before,
        &RgbaImage::from_fn(image.width(), image.height(), |x, y| {
            repeated([2, 1, 0, 3].map(|at| decoded(x, y)[at]))
        }),
    )
}

pub(crate) fn bc() {
    type Peer = fn(&[u8], u32, u32) -> Vec<u8>;
    let ispc: Peer = |bytes, width, height| {
        bc7::compress_blocks(&bc7::alpha_basic_settings(), &RgbaSurface::new(bytes, width, height, 4 * width))
    };
    let bc7e: Peer = |bytes, width, _| {
        let rows = bytes.chunks(16 * width as usize);
        let blocks = rows.flat_map(|row| {
            (0..4 * width as usize)
                .map(move |at| &row[4 * (at / 4 % 4 * width as usize + at / 16 * 4 + at % 4)..][..4])
        });
        let pixels = Vec::from_iter(blocks.map(|pixel| u32::from_le_bytes(pixel.try_into().unwrap())));
        let words = ctt_bc7enc_rdo::compress_blocks_alloc(
            pixels.len() / 16,
            &pixels,
            &ctt_bc7enc_rdo::params_init_basic(false),
        );
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    };
    let rows: [(&str, &str, usize, &str, Peer); 6] = [
        ("BC7", "fast", 4, "ISPC `alpha_very_fast`", |bytes, width, height| {
            bc7::compress_blocks(
                &bc7::alpha_very_fast_settings(),
                &RgbaSurface::new(bytes, width, height, 4 * width),
            )
        }),
        ("BC7", "balanced", 4, "ISPC `alpha_basic`", ispc),
        ("BC7", "balanced", 4, "bc7e `basic`", bc7e),
        ("BC7", "thorough", 4, "bc7e `basic`", bc7e),
        ("BC5", "balanced", 2, "ISPC", |bytes, width, height| {
            bc5::compress_blocks(&RgSurface::new(bytes, width, height, 2 * width))
        }),
        ("BC4", "balanced", 1, "ISPC", |bytes, width, height| {
            bc4::compress_blocks(&RSurface::new(bytes, width, height, width))
        }),
    ];
    on_textures(|runner, mut textures| {
        // The peers take only whole blocks.
        for (_, image, _) in &mut textures {
            *image = image::imageops::crop_imm(image, 0, 0, image.width() / 4 * 4, image.height() / 4 * 4)
                .to_image();
        }
        for (codec, quality, count, peer, encode) in rows {
            let mut score = Score::default();
            for (_, image, space) in &textures {
                let (bytes, map) =
                    (channels(image, count), ["height", "normal", whole_map(*space)][count / 2]);
                let ours = || {
                    runner
                        .encode(image.dimensions().into(), image, [map, "dds", "4x4", quality])
                        .unwrap()
                        .split_off(DDS_HEADER)
                };
                score.add(
                    |which| if which == 0 { ours() } else { encode(&bytes, image.width(), image.height()) },
                    |blocks| bc_psnr(image, blocks, count),
                );
            }
            score.print(&format!("{codec} `{quality}`"), peer, &textures);
        }
    });
}
