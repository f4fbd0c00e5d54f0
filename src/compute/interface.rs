//! What a kernel must be given, as naga's reflection of its WGSL has it.
//!
//! Callers name each argument and buffer, and this lays them out. So no Rust struct mirrors a WGSL one, and a
//! mismatch is a panic with a name in it rather than a wrong picture.

use naga::{AddressSpace, Handle, Module, ScalarKind, StorageAccess, Type, TypeInner};

use super::buffer::{Buffer, BufferId, Element, WordType};
use super::library::PRIVATE_PREFIX;

/// Binding 0 is the grid's size, which the backend supplies.
const ARGUMENTS_BINDING: u32 = 1;
const FIRST_BUFFER_BINDING: u32 = 2;
/// The most words in a kernel's uniform. 256 bytes is also an alignment that every GPU accepts for one.
pub(super) const MAX_ARGUMENT_WORDS: usize = 64;

/// A value for one field of a kernel's uniform, or for one of its buffers.
#[derive(Clone)]
pub(crate) enum Argument {
    /// A scalar or a vector, padded with zeroes.
    Value(WordType, [u32; 4]),
    Buffer(WordType, BufferId),
}

/// Whatever can be passed to a kernel.
pub(crate) trait IntoArgument {
    fn into_argument(self) -> Argument;
}

impl<T: Element> IntoArgument for T {
    fn into_argument(self) -> Argument {
        let mut words = [0; 4];
        words[..T::TYPE.words].copy_from_slice(bytemuck::cast_slice(&[self]));
        Argument::Value(T::TYPE, words)
    }
}

/// A uniform cannot hold a `bool`, so kernels declare their flags as `u32`.
impl IntoArgument for bool {
    fn into_argument(self) -> Argument {
        u32::from(self).into_argument()
    }
}

impl<T: Element> IntoArgument for &Buffer<T> {
    fn into_argument(self) -> Argument {
        Argument::Buffer(T::TYPE, self.id())
    }
}

/// Names a kernel's arguments as a struct literal names fields: `arguments! { wraps, before: &albedo }`.
macro_rules! arguments {
    ($($name:ident $(: $value:expr)?),* $(,)?) => {
        [$((stringify!($name), $crate::compute::interface::arguments!(@value $name $($value)?))),*]
    };
    (@value $name:ident $value:expr) => { $crate::compute::interface::IntoArgument::into_argument($value) };
    (@value $name:ident) => { $crate::compute::interface::IntoArgument::into_argument($name) };
}

pub(crate) use arguments;

/// Where an argument goes.
#[derive(Clone, Copy)]
enum Destination {
    Uniform { first_word: usize },
    Storage { is_writable: bool },
}

struct Declared {
    name: String,
    ty: WordType,
    destination: Destination,
}

/// The fields of the uniform, and then the buffers in the order of their bindings.
pub(crate) struct Interface(Vec<Declared>);

/// A buffer, as one dispatch uses it.
pub(super) struct Binding {
    pub(super) buffer: BufferId,
    pub(super) is_writable: bool,
}

/// The arguments of one dispatch, laid out for a backend.
pub(super) struct BoundArguments {
    pub(super) uniform: [u32; MAX_ARGUMENT_WORDS],
    pub(super) bindings: Vec<Binding>,
}

impl Interface {
    pub(super) fn reflect(module: &Module) -> Interface {
        let globals = module.global_variables.iter();
        let mut bound =
            Vec::from_iter(globals.filter_map(|(_, global)| Some((global.binding?.binding, global))));
        bound.sort_by_key(|(binding, _)| *binding);
        let (mut declared, mut next_buffer) = (Vec::new(), FIRST_BUFFER_BINDING);
        let mut declare = |name: &Option<String>, ty, destination| {
            let name = name.as_deref().unwrap_or_default().trim_start_matches(PRIVATE_PREFIX).to_owned();
            declared.push(Declared { name, ty: word_type(module, ty), destination });
        };
        for (binding, global) in bound.into_iter().filter(|(binding, _)| *binding >= ARGUMENTS_BINDING) {
            match (global.space, &module.types[global.ty].inner) {
                (AddressSpace::Storage { access }, &TypeInner::Array { base, .. }) => {
                    assert_eq!(binding, next_buffer, "buffers are numbered without gaps");
                    next_buffer += 1;
                    let is_writable = access.contains(StorageAccess::STORE);
                    declare(&global.name, base, Destination::Storage { is_writable });
                }
                (_, TypeInner::Struct { members, .. }) => members.iter().for_each(|member| {
                    declare(
                        &member.name,
                        member.ty,
                        Destination::Uniform { first_word: member.offset as usize / 4 },
                    );
                }),
                _ => declare(&global.name, global.ty, Destination::Uniform { first_word: 0 }),
            }
        }
        Interface(declared)
    }

    /// For each buffer, whether the kernel may write it.
    pub(super) fn writable(&self) -> impl Iterator<Item = bool> {
        self.0.iter().filter_map(|declared| match declared.destination {
            Destination::Storage { is_writable } => Some(is_writable),
            Destination::Uniform { .. } => None,
        })
    }

    /// Fails unless `given` has exactly the declared names, each with its declared type.
    pub(super) fn bind(&self, given: &[(&str, Argument)]) -> Result<BoundArguments, String> {
        let mut bound = BoundArguments { uniform: [0; MAX_ARGUMENT_WORDS], bindings: Vec::new() };
        for Declared { name, ty, destination } in &self.0 {
            let argument = given.iter().find(|(own, _)| own == name).map(|(_, argument)| argument);
            match (argument.ok_or_else(|| format!("`{name}` is not given"))?, *destination) {
                (Argument::Value(own, words), Destination::Uniform { first_word }) if own == ty => {
                    bound.uniform[first_word..][..ty.words].copy_from_slice(&words[..ty.words]);
                }
                (Argument::Buffer(own, buffer), Destination::Storage { is_writable }) if own == ty => {
                    // GPUs refuse this, so the CPU must too.
                    let clashes =
                        |other: &Binding| other.buffer == *buffer && (is_writable || other.is_writable);
                    if bound.bindings.iter().any(clashes) {
                        return Err(format!("`{name}` is a buffer that is written, and bound twice"));
                    }
                    bound.bindings.push(Binding { buffer: buffer.clone(), is_writable });
                }
                _ => return Err(format!("`{name}` has another type in the kernel")),
            }
        }
        if given.len() > self.0.len() {
            let stray = given.iter().find(|(name, _)| self.0.iter().all(|declared| declared.name != *name));
            return Err(
                stray.map_or("a name is given twice".into(), |(name, _)| format!("`{name}` is not declared"))
            );
        }
        Ok(bound)
    }
}

fn word_type(module: &Module, ty: Handle<Type>) -> WordType {
    let inner = &module.types[ty].inner;
    WordType {
        kind: inner.scalar_kind().unwrap_or(ScalarKind::Uint),
        words: inner.size(module.to_ctx()) as usize / 4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "struct Given { gain: f32, size: vec2u, wraps: u32 }
        struct Pair { count: u32, weight: f32 }
        @group(0) @binding(1) var<uniform> args: Given;
        @group(0) @binding(3) var<storage, read_write> after: array<f32>;
        @group(0) @binding(2) var<storage> fx__pairs: array<Pair>;";

    #[test]
    fn arguments_go_by_name_to_where_wgsl_has_them() {
        let interface = Interface::reflect(&naga::front::wgsl::parse_str(SOURCE).unwrap());
        let (pairs, after) = (&Buffer::<[u32; 2]>::zeroed(1), &Buffer::<f32>::zeroed(2));
        let bound =
            interface.bind(&arguments! { after, wraps: true, size: [3u32, 4], pairs, gain: 1f32 }).unwrap();
        // A `vec2u` is aligned to two words.
        assert_eq!(bound.uniform[..6], [0x3f80_0000, 0, 3, 4, 1, 0]);
        let buffers =
            Vec::from_iter(bound.bindings.into_iter().map(|binding| (binding.buffer, binding.is_writable)));
        assert!(buffers == [(pairs.id(), false), (after.id(), true)]);
    }

    #[test]
    fn a_mismatch_is_named() {
        let interface = Interface::reflect(&naga::front::wgsl::parse_str(SOURCE).unwrap());
        let (pairs, after) = (&Buffer::<[u32; 2]>::zeroed(1), &Buffer::<f32>::zeroed(2));
        let (gain, size, wraps) = (1f32, [3u32, 4], true);
        for (given, fault) in [
            (&arguments! { gain, size, pairs, after }[..], "`wraps` is not given"),
            (&arguments! { gain, size, wraps, pairs, after, tile: true }, "`tile` is not declared"),
            (&arguments! { gain, size, wraps, pairs, after, gain }, "a name is given twice"),
            (&arguments! { gain: 1u32, size, wraps, pairs, after }, "`gain` has another type"),
            (&arguments! { gain, size: 3u32, wraps, pairs, after }, "`size` has another type"),
            (&arguments! { gain: after, size, wraps, pairs, after }, "`gain` has another type"),
            (
                &arguments! { gain, size, wraps, pairs, after: &after.cast::<u32>() },
                "`after` has another type",
            ),
            (
                &arguments! { gain, size, wraps, pairs: &pairs.cast::<u32>(), after },
                "`pairs` has another type",
            ),
            (&arguments! { gain, size, wraps, pairs, after: &pairs.cast::<f32>() }, "bound twice"),
        ] {
            let message = interface.bind(given).err().unwrap();
            assert!(message.contains(fault), "{message}");
        }
    }
}
