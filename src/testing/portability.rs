//! Every kernel must run alike on every backend, and translate for the drivers that are not here.

use std::path::Path;

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;

use super::{cpus, fastest_cpu, gpu, probe, try_run};
use crate::base::code::Code;
use crate::base::maps::{Look, Map};
use crate::base::raster::{Pixel, share_within_one};
use crate::base::table::Named;
use crate::codec::block::Quality;
use crate::codec::format::Scheme;
use crate::compute::device::Device;
use crate::compute::kernel::Kernel;
use crate::compute::library::{
    benchmark_effects, built_in_effect, built_in_effect_ids, built_in_filter_ids, pass_names,
};
use crate::files::inputs::Inputs;
use crate::files::text::Text;
use crate::frames::effect::{Effect, read_shader};
use crate::frames::passes::{self, Synthesis};

fn effects() -> Vec<(String, Synthesis)> {
    let built_in = built_in_effect_ids().into_iter().map(|id| (id.clone(), built_in_effect(&id).unwrap()));
    let compile = |(name, source): (String, String)| {
        (name.clone(), Synthesis::plain(Effect::compile(&Text::new(name, source)).unwrap()))
    };
    benchmark_effects().chain(built_in).map(compile).collect()
}

/// The pixels of each map, for every `step`th frame.
fn maps(device: &Device, job: &Synthesis, step: usize) -> Vec<Vec<Pixel>> {
    let look = Look { maps: Map::all().collect(), ..Look::default() };
    let chosen = (job.settings.frames / 3 % step as u32..job.settings.frames).step_by(step);
    let frames: Vec<_> =
        chosen.flat_map(|frame| passes::render(device, job, frame..frame + 1, &look).unwrap()).collect();
    look.maps
        .iter()
        .map(|&map| frames.iter().flat_map(|frame| frame.map(map).unwrap().pixels.clone()).collect())
        .collect()
}

#[test]
fn every_cpu_executor_gives_the_same_frames() {
    let devices = cpus();
    effects().into_par_iter().filter(|(_, job)| !job.is_simulated()).for_each(|(name, mut job)| {
        job.settings.samples = 1;
        let expected = maps(&devices[0], &job, 99);
        for device in &devices[1..] {
            assert!(maps(device, &job, 99) == expected, "{name} on {}", device.name());
        }
    });
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_effect_has_parity() {
    let (cpu, gpu) = (fastest_cpu(), gpu());
    for (name, job) in effects().into_iter().filter(|(_, job)| !job.is_simulated()) {
        let pairs = maps(&cpu, &job, 1).into_iter().zip(maps(&gpu, &job, 1));
        let shares: Vec<f64> =
            pairs.enumerate().map(|(map, (a, b))| share_within_one(&a, &b, map == 0)).collect();
        println!("{name}: {shares:.5?}");
        assert!(shares.iter().all(|&share| share >= 0.999), "{name}: {shares:?}");
    }
}

#[test]
fn every_kernel_translates_to_msl_hlsl_and_spirv() {
    let effects = effects();
    let effects = effects.iter().flat_map(|(_, job)| job.layers[0].effect.kernels().values());
    let shaders = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shadertoy").read_dir().unwrap();
    let shaders = shaders.map(|entry| read_shader(&entry.unwrap().path(), &Inputs::default()).unwrap());
    let filters = built_in_filter_ids().into_iter().map(|id| Text::new("", built_in_effect(&id).unwrap()));
    let others = Vec::from_iter(shaders.chain(filters).map(|text| Effect::compile(&text).unwrap()));
    let effects = effects.chain(others.iter().flat_map(|effect| effect.kernels().values()));
    // A search is completed by its codec's constants.
    let is_whole = |name: &String| !name.ends_with("/search");
    let passes = Vec::from_iter(pass_names().filter(is_whole).map(|name| Kernel::pass(&name)));
    let searches = Scheme::all().flat_map(Scheme::codecs).flat_map(|codec| codec.kernels(Quality::Balanced));
    for kernel in effects.chain(&passes).chain(searches.map(|kernel| kernel as &Kernel)) {
        let module = crate::compute::gpu::for_driver(kernel);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (metal, entries) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.contains("kernel void fx_main") && entries.entry_point_names.iter().all(Result::is_ok));
        let mut direct3d = String::new();
        let entries = hlsl::Writer::new(&mut direct3d, &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(
            direct3d.contains("[numthreads(8, 8, 1)]") && entries.entry_point_names.iter().all(Result::is_ok)
        );
        assert_eq!(spv::write_vec(&module, &info, &Default::default(), None).unwrap()[0], 0x0723_0203);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_failed_dispatch_is_an_error_and_never_zeros() {
    let kernel = probe("fn main() { put(0u, input[0]); }", 1);
    let attempt =
        |device: &Device, grid| try_run(device, &kernel, grid, &[7], 1).map_err(|problem| problem.kind());
    let device = gpu();
    assert_eq!(attempt(&device, [1, 1, 1 << 20]), Err(Code::GpuFailed), "too many workgroups");
    assert_eq!(attempt(&device, [1; 3]), Ok(vec![7]));
    let Device::Gpu(gpu) = &device else { unreachable!() };
    gpu.destroy();
    assert_eq!(attempt(&device, [1; 3]), Err(Code::GpuFailed), "a lost device");
}
