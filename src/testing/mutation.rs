//! Mutated input never panics or hangs. `VFXBAKE_FUZZ_SECONDS=600` keeps each test going for that long.

use std::fs;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use image::{DynamicImage, ImageFormat, RgbaImage};
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use super::{fastest_cpu, random, random_image};
use crate::base::maps::Look;
use crate::base::raster::Size;
use crate::codec::animation;
use crate::compute::library::built_in_effect;
use crate::files::cache::{Cache, EntryReader, EntryWriter};
use crate::files::digest::Digest;
use crate::files::text::Text;
use crate::frames::effect::Effect;
use crate::frames::passes::Synthesis;
use crate::frames::simulation;
use crate::recipe::Recipe;

/// `attempt` says whether its input was accepted. Both must happen, or the mutations test little.
fn fuzz(rounds: u64, mut attempt: impl FnMut(&mut TestRng) -> bool) {
    let seconds = std::env::var("VFXBAKE_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (started, mut tally) = (Instant::now(), [0; 2]);
    for seed in (0..).take_while(|&seed| seed < rounds || started.elapsed().as_secs() < seconds) {
        let outcome = catch_unwind(AssertUnwindSafe(|| attempt(&mut random(seed))));
        tally[usize::from(outcome.unwrap_or_else(|_| panic!("with seed {seed}")))] += 1;
    }
    println!("{tally:?} refused and accepted");
    assert!(!tally.contains(&0));
}

fn pick<'a, T>(random: &mut TestRng, choices: &'a [T]) -> &'a T {
    &choices[random.random_range(0..choices.len())]
}

fn mutate<T: Clone>(
    random: &mut TestRng,
    mut items: Vec<T>,
    mut novel: impl FnMut(&mut TestRng) -> T,
) -> Vec<T> {
    for _ in 0..*pick(random, &[1, 1, 1, 2, 3, 8]) {
        let Some(last) = items.len().checked_sub(1) else { break };
        let [at, other] = [(); 2].map(|()| random.random_range(0..=last));
        match random.random_range(0..16) {
            0 => items.truncate(at),
            1 | 2 => drop(items.remove(at)),
            3 | 4 => items.insert(at, novel(random)),
            5 => drop(items.splice(at..at, items[other..=last.min(other + 30)].to_vec())),
            6..=8 => items[at] = items[other].clone(),
            _ => items[at] = novel(random),
        }
    }
    items
}

fn mutate_bytes(random: &mut TestRng, bytes: &[u8]) -> Vec<u8> {
    mutate(random, bytes.to_vec(), |random| {
        if random.random() { random.random() } else { *pick(random, &[0, 1, 2, 127, 255]) }
    })
}

fn mutate_words(random: &mut TestRng, text: &str) -> String {
    const AWKWARD: &str = "0 -1 1e39 1e-400 4294967296 0.5 3 nan inf null true [] {} \"\" # #fff #12345678 #ééé é 💥 @ @range \
        @default @color @frames @glow .. 1..0 /// //! /** */ // \n , ( ) } vec4f vec2u bool i32 array<f32,2> mat2x2f";
    let is_word = |c: &char| c.is_alphanumeric() || "_.#@/".contains(*c);
    let characters: Vec<char> = text.chars().collect();
    let words =
        characters.chunk_by(|a, b| is_word(a) && is_word(b) || [*a, *b] == [' '; 2]).map(String::from_iter);
    let awkward: Vec<&str> = AWKWARD.split(' ').collect();
    mutate(random, words.collect(), |random| pick(random, &awkward).to_string()).concat()
}

/// Whether it loads, and its images decode.
fn is_valid(folder: &Path, recipe: &str) -> bool {
    let recipe = Recipe::parse(
        &Text::new("recipe", recipe),
        &folder.join("vfxbake.json"),
        &Arc::default(),
        None,
        &Cache::default(),
    )
    .and_then(Recipe::checked);
    // A file may rightly claim to be vast, which only takes long.
    recipe.is_ok_and(|recipe| {
        recipe.clips.iter().all(|clip| clip.frame_size(0).area() < 1 << 20 && clip.problems().is_empty())
    })
}

#[test]
fn recipes() {
    const RECIPE: &str = r##"{"version":1,"name":"a","maps":["albedo","orm"],"overrides":["o"],"pivot":[0.5,0.9],
        "atlas":{"size":64,"padding":2,"trim":true},"glow":{"radius":2},"frame":[8,8],"clips":{
        "a":{"effect":"e.wgsl","params":{"tint":"#ff8030"},"seed":7,"credit":{"author":"a"}},
        "b":{"layers":[{"effect":"e.wgsl","blend":"add","time":[0.2,1],"scale":[1,2]}],"frames":2},
        "c":{"images":"*.png","fps":24,"bevel":2},"d":{"sheet":"s.png","grid":[2,2],"frames":3,"frame":[3,3],
        "margin":0,"spacing":[1,0],"select":[0,"3..1"],"colorKey":"#000","resize":"nearest","sourceAlpha":"premultiplied"}}}"##;
    let folder = tempfile::tempdir().unwrap();
    let shader =
        "struct Params { tint: vec3f } fn effect(px: Pixel, p: Params) -> Sample { return fx_sample(); }";
    fs::write(folder.path().join("e.wgsl"), shader).unwrap();
    RgbaImage::new(5, 5).save(folder.path().join("s.png")).unwrap();
    fuzz(400, |random| is_valid(folder.path(), &mutate_words(random, RECIPE)));
}

#[test]
fn models() {
    const MODEL: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
        "nodes":[{"children":[1],"mesh":0,"skin":0,"name":"a"},{"name":"b","rotation":[0,0,0,1],"scale":[1,2,1]}],
        "skins":[{"joints":[0,1]}],"meshes":[{"weights":[0.5],"primitives":[{"indices":2,"material":0,"mode":5,
        "targets":[{"POSITION":0}],"attributes":{"POSITION":0,"NORMAL":0,"TEXCOORD_0":0,"JOINTS_0":3,"WEIGHTS_0":3}}]}],
        "materials":[{"alphaMode":"BLEND","normalTexture":{"index":0},"emissiveTexture":{"index":0},"emissiveFactor":[1,1,1]}],
        "textures":[{"source":0}],"images":[{"uri":"t.png"}],"animations":[{"samplers":[{"input":1,"output":0}],
        "channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
        {"bufferView":0,"componentType":5126,"count":3,"type":"SCALAR"},
        {"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"},
        {"bufferView":1,"byteOffset":4,"componentType":5121,"count":3,"type":"VEC4"}],
        "bufferViews":[{"buffer":0,"byteLength":36},{"buffer":0,"byteOffset":36,"byteLength":16}],
        "buffers":[{"uri":"b.bin","byteLength":52}]}"#;
    const RECIPE: &str = r#"{"name":"a","frame":[16,16],"frames":2,
        "actors":{"m":{"model":"m.gltf","directions":1,"inPlace":true,"attach":[{"model":"m.gltf","to":"b"}]}}}"#;
    let corners = [0f32, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let data = [bytemuck::cast_slice(&corners), &[0u8, 1, 2, 0][..], &[1, 0, 0, 1].repeat(3)].concat();
    let (folder, device) = (tempfile::tempdir().unwrap(), fastest_cpu());
    let path = |name| folder.path().join(name);
    RgbaImage::new(4, 4).save(path("t.png")).unwrap();
    fs::write(path("vfxbake.json"), RECIPE).unwrap();
    fuzz(400, |random| {
        let changes_data = random.random();
        fs::write(path("m.gltf"), if changes_data { MODEL.to_owned() } else { mutate_words(random, MODEL) })
            .unwrap();
        fs::write(path("b.bin"), if changes_data { mutate_bytes(random, &data) } else { data.clone() })
            .unwrap();
        Recipe::load(folder.path()).is_ok_and(|recipe| {
            recipe
                .clips
                .iter()
                .flat_map(|clip| clip.batches())
                .all(|batch| batch.collect(&device, &recipe.look).is_ok())
        })
    });
}

#[test]
fn meshopt_models() {
    const MODEL: &str = r#"{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"extensionsRequired":["EXT_meshopt_compression"],
        "extensionsUsed":["EXT_meshopt_compression"],"meshes":[{"primitives":[{"indices":1,"attributes":{"POSITION":0}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":24,"type":"VEC3"},
        {"bufferView":1,"componentType":5123,"count":24,"type":"SCALAR"}],"bufferViews":[
        {"buffer":1,"byteLength":288,"extensions":{"EXT_meshopt_compression":
        {"buffer":0,"byteLength":FIRST,"byteStride":12,"count":24,"mode":"ATTRIBUTES","filter":"NONE"}}},
        {"buffer":1,"byteOffset":288,"byteLength":48,"extensions":{"EXT_meshopt_compression":
        {"buffer":0,"byteOffset":1000,"byteLength":SECOND,"byteStride":2,"count":24,"mode":"TRIANGLES"}}}],
        "buffers":[{"uri":"b.bin","byteLength":1100},{"byteLength":336,"extensions":{"EXT_meshopt_compression":{"fallback":true}}}]}"#;
    let (corners, mut data) =
        (Vec::from_iter((0..72).map(|number| (number * number % 7) as f32)), vec![0; 1100]);
    let first =
        optimesh::vertexcodec::encode_vertex_buffer(&mut data, bytemuck::cast_slice(&corners), 24, 12);
    let second = optimesh::indexcodec::encode_index_buffer(&mut data[1000..], &Vec::from_iter(0..24));
    let model = MODEL.replace("FIRST", &first.to_string()).replace("SECOND", &second.to_string());
    let folder = tempfile::tempdir().unwrap();
    fuzz(600, |random| {
        let (mut text, mut bytes) = (model.clone(), data.clone());
        match random.random_range(0..3) {
            0 => text = mutate_words(random, &model),
            1 => bytes[random.random_range(0..first)] = random.random(),
            _ => bytes[1000 + random.random_range(0..second)] = random.random(),
        }
        fs::write(folder.path().join("m.gltf"), text).unwrap();
        fs::write(folder.path().join("b.bin"), bytes).unwrap();
        is_valid(
            folder.path(),
            r#"{"name":"a","frame":[16,16],"actors":{"m":{"model":"m.gltf","directions":1}}}"#,
        )
    });
}

fn renders(source: String) -> bool {
    Effect::compile(&Text::new("e", source)).is_ok_and(|effect| {
        let mut job = Synthesis::plain(effect);
        (job.settings.frame, job.settings.samples) = (Size::new(4, 4), 1);
        job.settings.frames = 1;
        for (key, value) in [("grid", 8), ("steps", 1), ("warmup", 2)] {
            job.layers[0].pacing.set(key, &value.into()).unwrap();
        }
        job.work().is_ok() && simulation::collect(&fastest_cpu(), &job, &Look::sprite()).is_ok()
    })
}

#[test]
fn shaders() {
    let sources = ["sparks", "flame", "bricks", "smoke_puff", "coral"].map(|id| built_in_effect(id).unwrap());
    fuzz(120, |random| {
        let source = pick(random, &sources);
        renders(mutate_words(random, source))
    });
}

#[test]
fn parameter_tags() {
    const TAGS: &str =
        "//! A ring. @tags a, b\n//! @frames 12 @pivot 0.5 0.9 @loop @glow 0.1 0.5\nstruct Params {
        /// Size. @default 0.4 @range 0..1\n radius: f32,\n/** @default #ff8030\n * @color */ tint: vec4f,
        /// @range -3..3 @default [1, 2]\n steps: vec2i,\n/// @default true\n on: bool,\n}";
    const BODY: &str = "\nfn effect(px: Pixel, p: Params) -> Sample { return fx_sample(); }";
    fuzz(400, |random| Effect::compile(&Text::new("e", mutate_words(random, TAGS) + BODY)).is_ok());
}

const ONE_IMAGE: &str = r#"{ "name": "a", "clips": { "c": { "images": "a.tga" } } }"#;

#[test]
fn images() {
    use ImageFormat::*;
    let frames = [1, 2, 3].map(|seed| random_image(Size::new(6, 5), seed));
    let art = DynamicImage::from(RgbaImage::from_raw(6, 5, frames[0].bytes().to_vec()).unwrap());
    let encode = |format| {
        let mut file = Cursor::new(Vec::new());
        if format == OpenExr { art.to_rgba32f().into() } else { art.clone() }
            .write_to(&mut file, format)
            .unwrap();
        file.into_inner()
    };
    let mut files = [Png, Jpeg, Tga, Bmp, WebP, Gif, OpenExr].map(encode).to_vec();
    files.extend([animation::gif(&frames, 10.0), animation::webp(&frames, 10.0), super::aseprite::hero()]);
    // A TGA of two 16-bit pixels with an alpha bit, and a 16-bit PNG.
    files.push(vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 16, 1, 0, 0xfc, 0x1f, 0]);
    let mut deep = Cursor::new(Vec::new());
    art.to_rgba16().write_to(&mut deep, Png).unwrap();
    files.push(deep.into_inner());
    let folder = tempfile::tempdir().unwrap();
    fuzz(1000, |random| {
        let file = pick(random, &files);
        fs::write(folder.path().join("a.tga"), mutate_bytes(random, file)).unwrap();
        is_valid(folder.path(), ONE_IMAGE)
    });
}

#[test]
fn atlases() {
    const ATLAS: &str = r#"{"frames":{"a_1.png":{"frame":{"x":1,"y":1,"w":2,"h":3},"rotated":true,"duration":50,
        "spriteSourceSize":{"x":1,"y":0},"sourceSize":{"w":4,"h":4}},"a_2":{"frame":{"x":0,"y":0,"w":5,"h":1},"duration":9}},
        "animations":{"b":["a_2"]},"meta":{"image":"s.png","frameTags":[{"name":"t","from":0,"to":1,"direction":"pingpong"}],
        "slices":[{"name":"s","keys":[{"frame":0,"bounds":{"x":0,"y":0,"w":2,"h":2},"pivot":{"x":1,"y":1}}]}]}}"#;
    const RECIPE: &str = r#"{"name":"a","clips":{"c":{"images":"s.json","frame":[3,3]},"d":{"images":"s.json","tag":"t","select":"a_*"}}}"#;
    let folder = tempfile::tempdir().unwrap();
    RgbaImage::new(5, 5).save(folder.path().join("s.png")).unwrap();
    fuzz(1000, |random| {
        fs::write(folder.path().join("s.json"), mutate_words(random, ATLAS)).unwrap();
        is_valid(folder.path(), RECIPE)
    });
}

/// Chunks are mutated before their checksums are taken, so that the damage reaches the composition.
#[test]
fn apng_composition() {
    use png::chunk::{ChunkType, IDAT, IEND, IHDR, PLTE, acTL, fcTL, fdAT, tRNS};
    let folder = tempfile::tempdir().unwrap();
    let words = |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|word| word.to_be_bytes()).collect() };
    fuzz(600, |random| {
        let &(kind, depth) =
            pick(random, &[(0, 1), (0, 16), (2, 8), (2, 16), (3, 2), (4, 8), (6, 8), (6, 16)]);
        let header = [words(&[9, 9]), vec![depth, kind, 0, 0, random.random_range(0..2)]].concat();
        let mut chunks = vec![(IHDR, header), (acTL, words(&[3, 0]))];
        chunks.extend([(PLTE, vec![9; 12]), (tRNS, vec![7; 2])].into_iter().filter(|_| kind == 3));
        for frame in 0..3 {
            let [x, y] = [(); 2].map(|()| if frame == 0 { 0 } else { random.random_range(0..9) });
            let laying = vec![0, 1, 0, 9, random.random_range(0..3), random.random_range(0..2)];
            chunks.push((fcTL, [words(&[(2 * frame).max(1) - 1, 9 - x, 9 - y, x, y]), laying].concat()));
            // Stored, not compressed. Any of these bytes is a valid filter, and more than a frame needs do no harm.
            let rows = (0..768).map(|_| random.random_range(0..5));
            let data = [0x78, 1, 1, 0, 3, 0xff, 0xfc].into_iter().chain(rows).chain([0; 4]).collect();
            chunks.push(if frame == 0 { (IDAT, data) } else { (fdAT, [words(&[2 * frame]), data].concat()) });
        }
        chunks.push((IEND, Vec::new()));
        let victim = random.random_range(0..chunks.len());
        chunks[victim].1 = mutate_bytes(random, &chunks[victim].1);
        if random.random_bool(0.2) {
            chunks = mutate(random, chunks, |_| (fcTL, vec![0; 26]));
        }
        let chunk = |(ChunkType(name), data): (ChunkType, Vec<u8>)| {
            let body = [&name[..], &data].concat();
            [words(&[data.len() as u32]), body.clone(), words(&[crc32fast::hash(&body)])].concat()
        };
        let file = b"\x89PNG\r\n\x1a\n".iter().copied().chain(chunks.into_iter().flat_map(chunk));
        fs::write(folder.path().join("a.tga"), Vec::from_iter(file)).unwrap();
        is_valid(folder.path(), ONE_IMAGE)
    });
}

#[test]
fn cache_entries() {
    let keys = [1, 2].map(|number| Digest::of(&[number]));
    fuzz(2000, |random| {
        let records = [(); 4].map(|()| vec![random.random_range(0..2); random.random_range(0..20)]);
        let mut file = Vec::new();
        let mut writer = EntryWriter::new(&mut file, keys[0]);
        records.iter().try_for_each(|record| writer.bytes(record)).unwrap();
        assert!(EntryReader::new(&file[..], keys[1]).bytes().is_none(), "another key's entry was read");
        let mut reader = EntryReader::new(Cursor::new(mutate_bytes(random, &file)), keys[0]);
        let read = Vec::from_iter(std::iter::from_fn(|| reader.bytes()));
        assert!(records.starts_with(&read), "damage was taken for content");
        read.len() == records.len()
    });
}
