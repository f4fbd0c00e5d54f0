//! Buffers outlive plans, and a GPU gets few submissions and few stalls.

use super::{cpus, gpu};
use crate::base::workers::lock;
use crate::compute::buffer::Buffer;
use crate::compute::device::{Device, Devices};
use crate::compute::interface::arguments;
use crate::compute::kernel::Kernel;
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::{BakeOptions, Baker, Recipe};

/// Each site adds the step's number and its left neighbour, so a lost or reordered step changes the result.
const ADVANCE: &str = "@group(0) @binding(1) var<uniform> step: u32;
    @group(0) @binding(2) var<storage> before: array<u32>;
    @group(0) @binding(3) var<storage, read_write> after: array<u32>;
    fn fx_run(id: vec3u) { after[id.x] = 3u * before[id.x] + before[(id.x + 4u) % 5u] + step; }";

/// Runs a plan for each step, and reads the state back half way and at the end.
fn simulate(device: &Device, steps: u32) {
    let (kernel, mut expected) = (Kernel::trusted("advance", ADVANCE), [1u32, 2, 3, 4, 5]);
    let mut first = Plan::default();
    let mut state = first.upload(expected.to_vec());
    let mut session = Session::start(device, first).unwrap();
    for step in 1..=steps {
        let (mut plan, after) = (Plan::default(), Buffer::<u32>::zeroed(5));
        plan.dispatch(&kernel, [5, 1, 1], &arguments! { step, before: &state, after: &after });
        state = after;
        session.run(plan).unwrap();
        let next = |site: usize| {
            expected[site].wrapping_mul(3).wrapping_add(expected[(site + 4) % 5]).wrapping_add(step)
        };
        expected = std::array::from_fn(next);
        if step % (steps / 2) == 0 {
            assert_eq!(session.read(&[state.id()]).unwrap().get(&state), expected, "{}", device.name());
        }
    }
}

#[test]
fn state_lasts_from_plan_to_plan_on_the_cpu() {
    cpus().iter().for_each(|device| simulate(device, 20));
}

#[test]
#[should_panic(expected = "a buffer belongs to one session")]
fn a_buffer_cannot_be_used_in_two_sessions() {
    let (device, buffer) = (&cpus()[0], Buffer::<u32>::zeroed(1));
    for _ in 0..2 {
        Session::new(device).read(&[buffer.id()]).unwrap();
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_budget_decides_how_dispatches_are_grouped() {
    let submissions = |budget_seconds| {
        let mut device = gpu();
        let Device::Gpu(gpu) = &mut device else { unreachable!() };
        gpu.budget_seconds = budget_seconds;
        simulate(&device, 600);
        let Device::Gpu(gpu) = &device else { unreachable!() };
        lock(&gpu.traffic).submissions
    };
    // Until the kernel is timed, three dispatches fill any budget. After that, each is over this one.
    assert!(submissions(1e-12) > 550);
    assert!(submissions(1e3) < 50);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_flagship_makes_few_submissions_and_few_stalls() {
    let folder = tempfile::tempdir().unwrap();
    let mut baker = Baker::new(BakeOptions::default().threads(2).out(folder.path())).unwrap();
    baker.devices = Devices::with_gpu(gpu());
    let recipe = Recipe::load(concat!(env!("CARGO_MANIFEST_DIR"), "/manifests/savage_primal_skills.json"));
    assert!(baker.bake(&recipe.unwrap()).unwrap().warnings().is_empty());
    let Ok(Device::Gpu(gpu)) = baker.devices.current() else { unreachable!() };
    let traffic = *lock(&gpu.traffic);
    println!("{traffic:?}");
    assert!((17..=100).contains(&traffic.submissions) && traffic.stalls <= 25, "{traffic:?}");
}
