//! What differs between a plain effect, a `@grid` and a `@fluid`: the functions that each has, and the kernels that
//! they are linked into.

use indexmap::IndexMap;
use naga::valid::ModuleInfo;
use naga::{Expression, TypeInner};

use super::header::Directives;
use super::hooks::{Callee, Hook};
use super::parameters::Parameter;
use super::schedule::{Dynamics, Stateful};
use super::state::StateLayout;
use crate::base::problem::Problem;
use crate::compute::library::pass_source;
use crate::files::digest::Digest;

/// The name of the kernel that draws any effect. No function of an artist's can have it.
pub(super) const DRAW: &str = "fx_draw";

const SITE: (&str, &str) = ("site", "fx_Site");
const EFFECT: Hook = Hook { name: "effect", argument: ("px", "Pixel"), result: "Sample", fallback: None };
const START: Hook = Hook { name: "start", argument: SITE, result: "State", fallback: Some("State()") };
const SOURCE: Hook = Hook { name: "source", argument: SITE, result: "fx_Source", fallback: None };
const PHYSICS: Hook =
    Hook { name: "physics", argument: SITE, result: "fx_Physics", fallback: Some("fx_physics()") };
const LOOK: Hook = Hook {
    name: "look",
    argument: ("gas", "fx_Gas"),
    result: "fx_Look",
    fallback: Some("fx_look(fx__given)"),
};
const SCENE: Hook =
    Hook { name: "scene", argument: ("t", "f32"), result: "fx_Scene", fallback: Some("fx_scene()") };

const SITE_ALIAS: &str = "alias Site = fx_Site;\n";
// These stand in for functions that read a buffer, where that buffer is not bound.
const STATE_STUBS: &str = "fn fx_state(index: vec3i) -> State { return State(); }
    fn fx_state_at(fraction: vec3f) -> State { return State(); }\n";
const FLUID_STUB: &str = "fn fx_fluid(px: Pixel) -> Sample { return fx_sample(); }\n";

impl Directives {
    /// What the file may name besides the library, for checking it by itself.
    pub(super) fn stubs(&self) -> String {
        match (self.is_stateful(), self.is_fluid) {
            (false, _) => String::new(),
            (true, false) => [SITE_ALIAS, STATE_STUBS].concat(),
            (true, true) => [SITE_ALIAS, FLUID_STUB].concat(),
        }
    }

    fn grid_passes(&self) -> Vec<(&str, u32)> {
        self.passes.as_ref().map_or(vec![("advance", 1)], |passes| {
            passes.iter().map(|(name, times)| (name.as_str(), *times)).collect()
        })
    }

    fn effect_hook(&self) -> Hook<'static> {
        Hook { fallback: self.is_fluid.then_some("fx_fluid(fx__given)"), ..EFFECT }
    }

    /// The functions that shape the simulation, if there is one.
    fn step_hooks(&self) -> Vec<Hook<'_>> {
        let pass = |(name, _)| Hook { name, fallback: None, ..START };
        match (self.is_stateful(), self.is_fluid) {
            (false, _) => Vec::new(),
            (true, false) => [START].into_iter().chain(self.grid_passes().into_iter().map(pass)).collect(),
            (true, true) => vec![SOURCE, PHYSICS],
        }
    }

    /// All of its functions, with `effect` first.
    pub(super) fn hooks(&self) -> Vec<Hook<'_>> {
        let look = [LOOK, SCENE].into_iter().filter(|_| self.is_fluid);
        [self.effect_hook()].into_iter().chain(self.step_hooks()).chain(look).collect()
    }

    /// For each of its kernels, by name, the WGSL that follows the artist's own.
    pub(super) fn endings(
        &self,
        callee: &Callee,
        parameters: &[Parameter],
    ) -> Result<IndexMap<String, String>, Problem> {
        let wrap = |wrapper, hook| callee.wrapper(wrapper, &hook, parameters);
        let draw = wrap("fx__effect", self.effect_hook()) + &pass_source("synthesize");
        let mut endings = IndexMap::new();
        if self.is_fluid {
            let look = wrap("fx__look", LOOK) + &wrap("fx__scene", SCENE);
            let feed = wrap("fx__source", SOURCE) + &wrap("fx__physics", PHYSICS);
            endings.insert(DRAW.to_owned(), draw + SITE_ALIAS + &pass_source("volume/plate"));
            for (name, wrappers) in [("fluid/feed", &feed), ("volume/shade", &look), ("volume/march", &look)]
            {
                endings.insert(name.to_owned(), self.stubs() + wrappers + &pass_source(name));
            }
        } else if self.is_stateful() {
            let layout = StateLayout::reflect(callee)?;
            let reader = layout.reader() + SITE_ALIAS + &pass_source("simulation/state");
            endings.insert(DRAW.to_owned(), draw + &reader);
            for hook in self.step_hooks().into_iter().filter(|hook| callee.offset(hook).is_some()) {
                let ending = || {
                    wrap("fx__pass", hook) + &reader + &layout.writer() + &pass_source("simulation/advance")
                };
                endings.entry(hook.name.to_owned()).or_insert_with(ending);
            }
        } else {
            endings.insert(DRAW.to_owned(), draw);
        }
        Ok(endings)
    }

    /// `None` for a plain effect.
    pub(super) fn stateful(
        &self,
        callee: &Callee,
        info: &ModuleInfo,
        parameters: &[Parameter],
    ) -> Result<Option<Stateful>, Problem> {
        if !self.is_stateful() {
            return Ok(None);
        }
        let code = callee.outline.reachable(&Vec::from_iter(self.step_hooks().iter().map(|hook| hook.name)));
        let names = |field: &str| code.values().flatten().any(|&token| token == field);
        let dynamics = match self.is_fluid {
            true => Dynamics::Fluid { has_floor: self.has_floor, has_solids: names("solid") },
            false => Dynamics::Grid {
                passes: self
                    .grid_passes()
                    .into_iter()
                    .map(|(name, times)| (name.to_owned(), times))
                    .collect(),
                has_start: callee.offset(&START).is_some(),
                floats: StateLayout::reflect(callee)?.floats(),
            },
        };
        let functions = Vec::from_iter(code.keys().map(|name| callee.outline.linked_name(name)));
        let reads_parameter = parameters_read(callee, info, &functions, parameters.len());
        let read = Vec::from_iter(parameters.iter().zip(&reads_parameter).filter(|(_, is_read)| **is_read));
        Ok(Some(Stateful {
            code: Digest::of_value((
                &code,
                Vec::from_iter(read.iter().map(|(parameter, _)| parameter.declaration())),
            ))
            .to_string(),
            reads_inputs: self.step_hooks().iter().any(|hook| callee.reaches(hook, "fx_input_size")),
            reads_seconds: names("step_seconds"),
            pacing: self.pacing.clone(),
            frames: self.settings.or_defaults().frames,
            dynamics,
            reads_parameter,
        }))
    }
}

/// For each field of `Params`, whether one of these functions reads it.
fn parameters_read(callee: &Callee, info: &ModuleInfo, functions: &[String], count: usize) -> Vec<bool> {
    let (mut is_read, params) = (vec![false; count], callee.type_named("Params"));
    let named = callee
        .module
        .functions
        .iter()
        .filter(|(_, function)| function.name.as_ref().is_some_and(|name| functions.contains(name)));
    for (handle, function) in named {
        for (_, expression) in function.expressions.iter() {
            let &Expression::AccessIndex { base, index } = expression else { continue };
            let ty = &info[handle][base].ty;
            let owner = if let &TypeInner::Pointer { base, .. } = ty.inner_with(&callee.module.types) {
                Some(base)
            } else {
                ty.handle()
            };
            if let Some(flag) = is_read.get_mut(index as usize).filter(|_| owner.is_some() && owner == params)
            {
                *flag = true;
            }
        }
    }
    is_read
}
