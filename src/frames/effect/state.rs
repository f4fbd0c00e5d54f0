//! Writes the WGSL that loads, stores and blends an effect's own `State`.

use naga::{ScalarKind, TypeInner};

use super::hooks::Callee;
use crate::base::code::Code;
use crate::base::limits::STATE_WORDS;
use crate::base::problem::Problem;
use crate::compute::kernel::start_of;

/// One field of `State`.
struct StateField {
    name: String,
    kind: ScalarKind,
    /// 1 for a scalar.
    components: usize,
}

pub(super) struct StateLayout(Vec<StateField>);

pub(super) fn lack_of_state() -> Problem {
    Problem::new(Code::BadEffect, "an effect with `@grid` needs a `struct State`")
        .with_hint("write `struct State { heat: f32 }`")
}

impl StateLayout {
    pub(super) fn reflect(callee: &Callee) -> Result<StateLayout, Problem> {
        let (types, state) = (
            &callee.module.types,
            callee.type_named("State").ok_or_else(|| lack_of_state().at(&callee.text.origin(0)))?,
        );
        let origin = callee.text.origin(start_of(types.get_span(state)));
        let TypeInner::Struct { members, .. } = &types[state].inner else {
            unreachable!("it was found as a struct")
        };
        let field = |member: &naga::StructMember| {
            let name = member.name.clone().unwrap_or_default();
            match types[member.ty].inner {
                TypeInner::Scalar(scalar) => Ok(StateField { name, kind: scalar.kind, components: 1 }),
                TypeInner::Vector { size, scalar } => {
                    Ok(StateField { name, kind: scalar.kind, components: size as usize })
                }
                _ => {
                    Err(Problem::new(Code::BadEffect, format!("`State.{name}` is not a number or a vector"))
                        .at(&origin)
                        .with_hint("give each part a field of its own"))
                }
            }
        };
        let layout = StateLayout(members.iter().map(field).collect::<Result<_, _>>()?);
        if layout.floats().len() > STATE_WORDS {
            let problem =
                Problem::new(Code::Limit, format!("`State` is over the limit of {STATE_WORDS} numbers"));
            return Err(problem.at(&origin).with_hint("keep only what cannot be computed again"));
        }
        Ok(layout)
    }

    /// For each word, whether it is a float.
    pub(super) fn floats(&self) -> Vec<bool> {
        self.words().map(|(_, kind)| kind == ScalarKind::Float).collect()
    }

    /// How each word is named within a `State`, such as `velocity[1]`, and its kind.
    fn words(&self) -> impl Iterator<Item = (String, ScalarKind)> {
        self.0.iter().flat_map(|StateField { name, kind, components }| {
            (0..*components).map(move |part| {
                (if *components == 1 { name.clone() } else { format!("{name}[{part}]") }, *kind)
            })
        })
    }

    /// `fx__load` and `fx__blend`, for `state.wgsl`. Only floats are interpolated; other numbers take the nearer side.
    pub(super) fn reader(&self) -> String {
        let (mut loads, mut blends) = (String::new(), String::new());
        for (plane, (word, kind)) in self.words().enumerate() {
            let stored = format!("fx__state[site + {plane} * sites]");
            loads += &match kind {
                ScalarKind::Float => format!("s.{word} = bitcast<f32>({stored});"),
                ScalarKind::Sint => format!("s.{word} = bitcast<i32>({stored});"),
                ScalarKind::Bool => format!("s.{word} = {stored} != 0u;"),
                _ => format!("s.{word} = {stored};"),
            };
            blends += &match kind {
                ScalarKind::Float => format!("s.{word} = mix(a.{word}, b.{word}, share);"),
                _ => format!("s.{word} = select(a.{word}, b.{word}, share >= 0.5);"),
            };
        }
        format!(
            "fn fx__load(site: i32, sites: i32) -> State {{ var s: State; {loads} return s; }}
            fn fx__blend(a: State, b: State, share: f32) -> State {{ var s: State; {blends} return s; }}\n"
        )
    }

    /// `fx__store`, for `advance.wgsl`. It returns whether the state holds a NaN.
    pub(super) fn writer(&self) -> String {
        let store = |(plane, (word, kind))| {
            let place = format!("fx__after[site + {plane} * sites]");
            match kind {
                ScalarKind::Float => {
                    format!("{place} = bitcast<u32>(s.{word}); has_nan |= fx__has_nan(vec4f(s.{word}));")
                }
                _ => format!("{place} = u32(s.{word});"),
            }
        };
        let stores = String::from_iter(self.words().enumerate().map(store));
        format!(
            "fn fx__store(site: i32, sites: i32, s: State) -> bool {{ var has_nan = false; {stores} return has_nan; }}\n"
        )
    }
}
