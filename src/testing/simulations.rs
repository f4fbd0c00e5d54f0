//! Simulations on every backend, and the pressure solve against its definition.

use proptest::prelude::RngExt;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{cpus, fastest_cpu, gpu, random};
use crate::base::maps::{Look, Map};
use crate::base::raster::{OPAQUE, Pixel, Size, psnr, squared_distance};
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::Kernel;
use crate::compute::library::built_in_effect;
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::files::text::Text;
use crate::frames::effect::Effect;
use crate::frames::passes::Synthesis;
use crate::frames::simulation::{self, Pressure};

fn job(id: &str, side: u32, frames: u32, pacing: Value) -> Synthesis {
    let mut job = Synthesis::plain(Effect::compile(&Text::new(id, built_in_effect(id).unwrap())).unwrap());
    (job.settings.frame, job.settings.frames) = (Size::new(side, side), frames);
    pacing.as_object().unwrap().iter().for_each(|(key, value)| job.layers[0].pacing.set(key, value).unwrap());
    job
}

/// Each frame's premultiplied albedo, and then its light.
fn pixels(device: &Device, job: &Synthesis) -> Vec<Vec<Pixel>> {
    let look = Look {
        maps: vec![Map::Albedo, Map::Emissive],
        alpha: crate::base::maps::Alpha::Premultiplied,
        dilate: 0,
        deep: Vec::new(),
    };
    let frames = simulation::collect(device, job, &look).unwrap();
    frames
        .into_iter()
        .map(|frame| frame.maps.into_iter().flat_map(|(_, image)| image.pixels).collect())
        .collect()
}

#[test]
fn bytes_are_equal_on_every_executor_and_count_of_threads() {
    let devices = cpus();
    let jobs = [
        job("fireball", 32, 3, json!({ "grid": 18, "steps": 3 })),
        job("venom_cloud", 32, 2, json!({ "grid": [21, 12, 17], "steps": 3 })),
        job("campfire", 32, 3, json!({ "grid": [12, 24], "steps": 2, "warmup": 6 })),
        job("ripples", 32, 3, json!({ "grid": [40, 40], "warmup": 8 })),
        job("embers", 32, 3, json!({})),
    ];
    jobs.par_iter().for_each(|job| {
        let on = |device: &Device, threads| {
            ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| pixels(device, job))
        };
        let expected = on(&devices[0], 1);
        assert!(expected.concat().iter().any(|&pixel| pixel & !OPAQUE != 0));
        for (device, threads) in devices[1..].iter().zip([2, 7].into_iter().cycle()) {
            assert!(
                on(device, threads) == expected,
                "{:?} on {}",
                job.layers[0].effect.origin.file,
                device.name()
            );
        }
    });
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_gpu_agrees_closely_for_16_steps_and_in_coverage_after_that() {
    let (cpu, gpu) = (fastest_cpu(), gpu());
    for (id, pacing) in [
        ("fireball", json!({ "grid": 48, "warmup": 0 })),
        ("ground_blast", json!({ "grid": 48, "warmup": 0 })),
        ("smoke_puff", json!({ "grid": 40, "warmup": 0 })),
        ("venom_cloud", json!({ "grid": [68, 32, 56], "steps": 1, "warmup": 0 })),
        ("campfire", json!({ "grid": [24, 48], "steps": 2, "warmup": 0 })),
        ("smoke_column", json!({ "grid": [44, 48, 26], "steps": 2, "warmup": 0 })),
        ("ripples", json!({ "steps": 1, "warmup": 0 })),
        ("embers", json!({ "steps": 4, "warmup": 0 })),
        ("coral", json!({ "steps": 4, "warmup": 0 })),
    ] {
        let job = job(id, 96, 32, pacing);
        let (_, schedule) = job.layers[0].simulation(&job.settings).unwrap();
        let (mut least, mut widest) = (f64::INFINITY, 0f64);
        for (frame, (ours, theirs)) in (0..).zip(pixels(&cpu, &job).into_iter().zip(pixels(&gpu, &job))) {
            let squares: f64 =
                ours.iter().zip(&theirs).map(|(&a, &b)| f64::from(squared_distance(a, b))).sum();
            // One opaque pixel more, so that a frame that has almost gone is not judged by its last speck.
            let [own, other] = [&ours, &theirs]
                .map(|maps| 255.0 + maps[..96 * 96].iter().map(|pixel| f64::from(pixel >> 24)).sum::<f64>());
            least = if schedule.step_of(frame) <= 16 {
                least.min(psnr(squares, 4.0 * ours.len() as f64))
            } else {
                least
            };
            widest = widest.max((other / own - 1.0).abs());
        }
        println!("{id}: {least:.1} dB, coverage within {:.2}%", 100.0 * widest);
        assert!(least >= 60.0 && widest <= 0.05, "{id}");
    }
}

#[test]
fn projection_leaves_under_a_twentieth_of_the_divergence() {
    const COPY: &str = "@group(0) @binding(2) var<storage> given: array<f32>;
        @group(0) @binding(3) var<storage, read_write> terms: array<f32>;
        fn fx_run(id: vec3u) { terms[id.x] = given[id.x]; }";
    let (device, copy) = (fastest_cpu(), Kernel::trusted("copy", COPY));
    for (grid, has_floor, has_solids) in [
        ([48; 3], false, false),
        ([65, 33, 41], true, false),
        ([56, 72, 40], true, false),
        ([40, 8, 50], false, false),
        ([48; 3], true, true),
    ] {
        let ([width, height, depth], mut random) = (grid.map(|side| side as usize), random(1));
        let (cells, strides) = (width * height * depth, [1, width, width * height]);
        let place = |cell: usize| [cell % width, cell / width % height, cell / width / height];
        let within = |cell: usize, centre: f32| {
            (0..3).map(|axis| (place(cell)[axis] as f32 / grid[axis] as f32 - centre).powi(2)).sum::<f32>()
                < 0.03
        };
        // A blast, a little noise everywhere, and perhaps a solid ball.
        let is_open = |cell: usize| !has_solids || !within(cell, 0.65);
        let expansion = Vec::from_iter((0..cells).map(|cell| f32::from(within(cell, 0.35))));
        let terms =
            Vec::from_iter(expansion.iter().copied().chain((0..cells).map(|cell| f32::from(is_open(cell)))));
        let before = Vec::from_iter((0..3 * cells).map(|_| random.random_range(-0.05..0.05f32)));

        let (mut plan, pressure) = (Plan::default(), Pressure::new(grid, has_floor, has_solids));
        let (given, velocity) = (&plan.upload(&terms[..]), plan.upload(&before[..]));
        plan.dispatch(&copy, [2 * cells as u32, 1, 1], &arguments! { given, terms: pressure.terms() });
        pressure.project(&mut plan, &velocity);
        let mut session = Session::start(&device, plan).unwrap();
        let after = session.read(&[velocity.id()]).unwrap().get(&velocity).to_vec();

        let divergence = |velocity: &[f32]| {
            // The box's upper faces are not stored, so its last cells are left out.
            let inner = (0..cells).filter(|&cell| {
                is_open(cell) && (0..3).all(|axis| place(cell)[axis] + 1 < grid[axis] as usize)
            });
            let outflow = |cell: usize| {
                (0..3)
                    .map(|axis| velocity[axis * cells + cell + strides[axis]] - velocity[axis * cells + cell])
                    .sum::<f32>()
            };
            inner.map(|cell| f64::from(outflow(cell) - expansion[cell]).powi(2)).sum::<f64>().sqrt()
        };
        let left = divergence(&after) / divergence(&before);
        println!("{grid:?}: {:.2}% is left", 100.0 * left);
        assert!(left < 0.05, "{grid:?}: {left}");
    }
}
