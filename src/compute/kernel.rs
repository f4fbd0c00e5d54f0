//! A validated compute shader that either backend can run.
//!
//! A kernel defines `fn fx_run(id: vec3u)`, which is called once for each point of a grid. Binding 0 is the
//! grid, binding 1 is a uniform struct of arguments, and storage buffers follow. An invocation may read any
//! buffer, and may write any word that no other invocation touches. There are no atomics and no barriers. Several
//! may write one word only if any of their values will do, as for an alarm or a flag.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{ArraySize, Function, GlobalVariable, Handle, Module, Span, TypeInner};

use super::diagnose::ShaderError;
use super::interface::Interface;
use super::{copies, library};
use crate::base::workers::lock;

pub(crate) struct Kernel {
    /// Tells a backend which kernel this is, and when it is gone.
    life: Arc<()>,
    pub(crate) name: String,
    pub(crate) source_bytes: usize,
    pub(crate) module: Module,
    pub(crate) info: ModuleInfo,
    pub(crate) run: Handle<Function>,
    /// If the kernel declares `fx_iterations`, each backend adds every loop iteration to it, and ends loops
    /// once it passes the limit.
    pub(crate) iteration_counter: Option<Handle<GlobalVariable>>,
    /// Whether the CPU backend unrolls each of its loops that has a constant count, whatever the cost, and keeps even
    /// large arrays in variables. Only the searches of ASTC and BC7 are.
    pub(crate) is_unrolled: bool,
    pub(super) interface: Interface,
}

/// Only what every device has.
pub(crate) const CAPABILITIES: Capabilities = Capabilities::empty();

pub(crate) fn parse(source: &str) -> Result<Module, ShaderError> {
    let options = naga::front::wgsl::Options { parse_doc_comments: true, capabilities: CAPABILITIES };
    Ok(naga::front::wgsl::Frontend::new_with_options(options).parse(source)?)
}

pub(crate) fn validate(module: &Module) -> Result<ModuleInfo, ShaderError> {
    Validator::new(ValidationFlags::all(), CAPABILITIES)
        .validate(module)
        .map_err(|error| ShaderError::from(*error))
}

pub(crate) fn function_named(module: &Module, name: &str) -> Option<Handle<Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

pub(crate) fn start_of(span: Span) -> usize {
    span.to_range().map_or(0, |range| range.start)
}

/// naga and the lowering recurse as deeply as a shader nests, and a shader may be one long expression.
pub(crate) fn on_deep_stack<T: Send>(source_bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    // Every core may hold one, and some machines cap the address space.
    let stack_bytes = ((4 << 20) + (source_bytes << 11)).min(256 << 20);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, work);
        thread.expect("a thread starts").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Kernel {
    /// From a file in `shaders/passes`.
    pub(crate) fn pass(name: &str) -> Kernel {
        Kernel::trusted(name, &library::pass_source(name))
    }

    /// Panics on an error, so it is for this crate's own WGSL.
    pub(crate) fn trusted(name: &str, source: &str) -> Kernel {
        Kernel::link(name, source).unwrap_or_else(|failure| panic!("{name}: {}", failure.in_full(source)))
    }

    /// For one of this crate's own whose large arrays have only constant indices, once its loops are unrolled.
    pub(crate) fn unrolled(self) -> Kernel {
        Kernel { is_unrolled: true, ..self }
    }

    pub(crate) fn link(name: &str, source: &str) -> Result<Kernel, ShaderError> {
        let mut module = parse(&library::link(&format!("{source}\n{}", library::pass_source("entry"))))?;
        let mut info = validate(&module)?;
        let iteration_counter =
            module.global_variables.fetch_if(|global| global.name.as_deref() == Some("fx_iterations"));
        if iteration_counter.is_some_and(|counter| copies::charge(&mut module, &info, counter)) {
            info = validate(&module)?;
        }
        Ok(Kernel {
            life: Arc::default(),
            name: name.to_owned(),
            source_bytes: source.len(),
            info,
            run: function_named(&module, "fx_run").expect("the entry point calls it"),
            iteration_counter,
            is_unrolled: false,
            interface: Interface::reflect(&module),
            module,
        })
    }
}

/// The kernel of a file in `shaders/passes`, which is parsed on first use: `pass!("dilate")`.
macro_rules! pass {
    ($name:literal) => {{
        use std::sync::LazyLock;

        use $crate::compute::kernel::Kernel;
        static KERNEL: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass($name));
        &*KERNEL
    }};
}

pub(crate) use pass;

/// What a backend has made of each kernel that still exists.
pub(crate) struct KernelCache<T>(Mutex<Vec<(Weak<()>, Compilation<T>)>>);

type Compilation<T> = Arc<OnceLock<Arc<T>>>;

impl<T> Default for KernelCache<T> {
    fn default() -> Self {
        KernelCache(Mutex::default())
    }
}

impl<T> KernelCache<T> {
    /// The kernel's place, and whether it is new.
    fn entry(&self, kernel: &Kernel) -> (Compilation<T>, bool) {
        let mut entries = lock(&self.0);
        if let Some((_, entry)) = entries.iter().find(|(life, _)| life.as_ptr() == Arc::as_ptr(&kernel.life))
        {
            return (Arc::clone(entry), false);
        }
        entries.retain(|(life, _)| life.strong_count() > 0);
        let entry = Arc::default();
        entries.push((Arc::downgrade(&kernel.life), Arc::clone(&entry)));
        (entry, true)
    }

    /// True if nothing has asked for the kernel before.
    pub(crate) fn claim(&self, kernel: &Kernel) -> bool {
        self.entry(kernel).1
    }

    /// Different kernels compile at the same time; one kernel compiles once.
    pub(crate) fn get(&self, kernel: &Kernel, compile: impl FnOnce() -> T) -> Arc<T> {
        self.entry(kernel).0.get_or_init(|| Arc::new(compile())).clone()
    }
}

/// The number of scalars in a value of this type.
pub(crate) fn word_count(module: &Module, ty: &TypeInner) -> u64 {
    let of = |ty| word_count(module, &module.types[ty].inner);
    match *ty {
        TypeInner::Scalar(_) => 1,
        TypeInner::Vector { size, .. } => size as u64,
        TypeInner::Matrix { columns, rows, .. } => columns as u64 * rows as u64,
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            of(base).saturating_mul(count.get().into())
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| of(member.ty)).fold(0, u64::saturating_add)
        }
        _ => 0,
    }
}
