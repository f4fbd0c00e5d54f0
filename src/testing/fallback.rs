//! A GPU that fails in the middle of a bake.

use std::fs;

use super::gpu;
use crate::compute::device::{Device, Devices, Maker};
use crate::{Backend, BakeOptions, Baker, Recipe};

#[test]
#[ignore = "needs a GPU adapter"]
fn the_cpu_finishes_what_a_lost_gpu_began() {
    let folder = tempfile::tempdir().unwrap();
    let clips =
        r#"{ "a": { "effect": "sparks" }, "b": { "effect": "sparks" }, "c": { "effect": "sparks" } }"#;
    let recipe = format!(
        r#"{{ "name": "n", "formats": ["png"], "frame": [16, 16], "frames": 1, "gate": false, "clips": {clips} }}"#
    );
    fs::write(folder.path().join("vfxbake.json"), recipe).unwrap();
    let recipe = Recipe::load(folder.path()).unwrap();
    let on_cpu = Baker::new(BakeOptions::default().backend(Backend::Cpu)).unwrap().bake(&recipe).unwrap();
    let expected = fs::read(on_cpu.manifest_path()).unwrap();

    for (backend, lost_after) in
        [(Backend::Auto, 0), (Backend::Auto, 1), (Backend::Auto, 2), (Backend::Gpu, 1)]
    {
        let cache = tempfile::tempdir().unwrap();
        let mut baker =
            Baker::new(BakeOptions::default().threads(1).strict(true).cache(cache.path())).unwrap();
        baker.devices = Devices::with_gpu(gpu());
        baker.devices.backend = backend;
        let Ok(Device::Gpu(gpu)) = baker.devices.current() else { unreachable!() };
        let outcome = baker.bake_observed(&recipe, &|unit, done, _| {
            if (unit, done) == ("frames", lost_after) {
                gpu.destroy();
            }
        });
        match outcome {
            Ok(bake) => assert_eq!(
                (backend, &bake.atlases[0].maker, bake.warnings()[0].code()),
                (Backend::Auto, &Maker::Cpu, "gpu-skipped")
            ),
            Err(error) => assert!(backend == Backend::Gpu && error.is_machine_failure(), "{error}"),
        }
        assert_eq!(fs::read(on_cpu.manifest_path()).unwrap(), expected);
    }
}
