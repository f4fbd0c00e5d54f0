//! Both presets beside Arm's encoder, on one thread, over every reference texture.

use ctt_astcenc::Preset;
use vfxbake::{Backend, BakeOptions, Baker, Quality};

use crate::arm::{Arm, psnr};
use crate::{data, heading, race};

const NAMES: [&str; 4] = ["`fast`", "astcenc `-fastest`", "`balanced`", "astcenc `-medium`"];

pub(crate) fn compare() {
    let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu).threads(1)).unwrap();
    let textures = data::textures();
    let (mut seconds, mut qualities) = ([0.0; 4], Vec::new());
    for (_, image, space) in &textures {
        let mut peers = [Preset::Fastest, Preset::Medium].map(|preset| Arm::new(*space, preset));
        let ours = |quality| {
            baker.encode_astc(image.dimensions().into(), image, *space, quality).unwrap().split_off(16)
        };
        let mut blocks = [const { Vec::new() }; 4];
        let times = race(4, |which| {
            blocks[which] = match which % 2 {
                0 => ours([Quality::Fast, Quality::Balanced][which / 2]),
                _ => peers[which / 2].encode(image),
            }
        });
        seconds.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        qualities.push(blocks.map(|blocks| psnr(image, &peers[0].decode(&blocks, image.dimensions()))));
    }

    let megapixels = textures.iter().map(|(_, image, _)| image.len() as f64 / 4e6).sum::<f64>();
    heading(&[
        &format!("{} images", textures.len()),
        "Mean PSNR",
        "Mpix/s",
        "Speed over the next row",
        "Worst image against it",
    ]);
    for (which, name) in NAMES.iter().enumerate() {
        let mean = qualities.iter().map(|quality| quality[which]).sum::<f64>() / textures.len() as f64;
        print!("| {name} | {mean:.2} dB | {:.2} |", megapixels / seconds[which]);
        if which % 2 == 0 {
            let worst = qualities
                .iter()
                .map(|quality| quality[which] - quality[which + 1])
                .fold(f64::INFINITY, f64::min);
            println!(" {:.1}x | {worst:+.2} dB |", seconds[which + 1] / seconds[which]);
        } else {
            println!(" | |");
        }
    }
}
