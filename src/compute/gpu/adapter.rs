//! Chooses an adapter, honouring `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.

use std::sync::LazyLock;

use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

use crate::base::code::Code;
use crate::base::problem::Problem;

/// Found once: creating instances on several threads at a time has crashed drivers.
static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    let descriptor = InstanceDescriptor {
        flags: InstanceFlags::empty(),
        ..InstanceDescriptor::new_without_display_handle()
    };
    pollster::block_on(Instance::new(descriptor.with_env()).enumerate_adapters(Backends::all()))
});

pub(super) fn choose(allow_software: bool) -> Result<Option<Adapter>, Problem> {
    let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(backend) = setting("WGPU_BACKEND").filter(|_| ADAPTERS.is_empty()) {
        let problem =
            Problem::new(Code::NoGpu, format!("WGPU_BACKEND is `{backend}`, which has no adapter here"));
        return Err(problem.with_hint("unset it, or use `vulkan`, `metal` or `dx12`"));
    }
    let wanted = setting("WGPU_ADAPTER_NAME");
    let is_wanted = |adapter: &&Adapter| {
        wanted
            .as_ref()
            .is_none_or(|wanted| adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()))
    };
    let best = ADAPTERS.iter().filter(is_wanted).min_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    if let (None, Some(wanted)) = (best, &wanted) {
        let names: Vec<_> = ADAPTERS.iter().map(|adapter| adapter.get_info().name).collect();
        let problem =
            Problem::new(Code::NoGpu, format!("WGPU_ADAPTER_NAME is `{wanted}`, which matches no adapter"));
        return Err(problem.with_hint(format!("the adapters here are: [{}]", names.join(", "))));
    }
    Ok(best.filter(|adapter| allow_software || adapter.get_info().device_type != DeviceType::Cpu).cloned())
}
