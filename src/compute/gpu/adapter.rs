//! Chooses an adapter, honouring `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.

use std::sync::LazyLock;

use wgpu::{Adapter, Backend, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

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

pub(super) fn choose(takes_any: bool) -> Result<Option<Adapter>, Problem> {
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
    let rank = |adapter: &&Adapter| {
        let kind = match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        (kind, adapter.get_info().backend == Backend::Dx12)
    };
    let is_named = wanted.is_some() || setting("WGPU_BACKEND").is_some();
    let is_allowed = |adapter: &&Adapter| {
        let info = adapter.get_info();
        takes_any || pays_off(info.device_type, info.backend, is_named)
    };
    let best = ADAPTERS.iter().filter(is_wanted).min_by_key(rank);
    if let (None, Some(wanted)) = (best, &wanted) {
        let names: Vec<_> = ADAPTERS.iter().map(|adapter| adapter.get_info().name).collect();
        let problem =
            Problem::new(Code::NoGpu, format!("WGPU_ADAPTER_NAME is `{wanted}`, which matches no adapter"));
        return Err(problem.with_hint(format!("the adapters here are: [{}]", names.join(", "))));
    }
    Ok(ADAPTERS.iter().filter(is_wanted).filter(is_allowed).min_by_key(rank).cloned())
}

/// Whether `auto` may take an adapter. A software one is slower than the CPU backend. On Direct3D 12, the compiler that
/// Windows ships takes minutes over our kernels, so it is used only if the environment asks for it by name.
fn pays_off(kind: DeviceType, backend: Backend, is_named: bool) -> bool {
    kind != DeviceType::Cpu && (backend != Backend::Dx12 || is_named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_passes_over_software_adapters_and_over_direct3d_unless_it_is_named() {
        let taken = [
            (DeviceType::DiscreteGpu, Backend::Vulkan, false),
            (DeviceType::IntegratedGpu, Backend::Metal, false),
            (DeviceType::DiscreteGpu, Backend::Dx12, true),
            (DeviceType::DiscreteGpu, Backend::Dx12, false),
            (DeviceType::Cpu, Backend::Vulkan, true),
        ];
        assert_eq!(
            taken.map(|(kind, backend, is_named)| pays_off(kind, backend, is_named)),
            [true, true, true, false, false]
        );
    }
}
