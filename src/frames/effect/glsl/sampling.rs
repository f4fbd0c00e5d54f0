//! Textures and derivatives, which call `shaders/passes/glsl/`.
//!
//! A derivative needs the neighbouring pixels' values, and a kernel has no neighbours. So the shader is first run at
//! two of them, while each call that takes a derivative notes its values in a log of its own.

use super::term::Term;
use super::transpiler::Transpiler;
use super::types::{FLOAT, INT, NumberKind, Type};

/// The names of logs end so.
pub(super) const DERIVATIVE_LOG: &str = "derivative_log";
pub(super) const TEXTURE_LOG: &str = "texture_log";

const VEC2: Type = Type::Vector(NumberKind::Float, 2);
const VEC3: Type = Type::Vector(NumberKind::Float, 3);
const VEC4: Type = Type::Vector(NumberKind::Float, 4);
const IVEC2: Type = Type::Vector(NumberKind::Int, 2);

impl Transpiler<'_> {
    /// `None` unless it is one of these functions, with the right arguments.
    pub(super) fn sampling(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        match (name, arguments) {
            ("dFdx" | "dFdy" | "fwidth", [value @ Term { ty: Type::Vector(NumberKind::Float, _), .. }]) => {
                Some(self.derivative(name, value.clone()))
            }
            (_, [sampler @ Term { ty: Type::Sampler, .. }, rest @ ..]) => {
                let sampler = self.shared(sampler.clone()).code;
                self.texture(name, &sampler, rest)
            }
            _ => None,
        }
    }

    /// A `mat2x2f` of how a `vec2f` changes across and up.
    fn slopes(&mut self, pair: &str, ending: &str) -> String {
        let log = self.new_name(ending);
        self.add_item(&log, format!("var<private> {log}: glsl_Log;"));
        self.snapshot(Term::new(Type::Matrix { columns: 2, rows: 2 }, format!("glsl_slopes(&{log}, {pair})")))
            .code
    }

    fn derivative(&mut self, name: &str, value: Term) -> Term {
        let mut lanes = Vec::new();
        for pair in self.shared(value.clone()).scalars().chunks(2) {
            let slopes = self.slopes(&Term::compose(VEC2, pair).code, DERIVATIVE_LOG);
            lanes.extend((0..pair.len()).map(|lane| match name {
                "dFdx" => format!("{slopes}[0][{lane}]"),
                "dFdy" => format!("{slopes}[1][{lane}]"),
                _ => format!("abs({slopes}[0][{lane}]) + abs({slopes}[1][{lane}])"),
            }));
        }
        let code = format!("{}({})", value.ty.wgsl(), lanes.join(", "));
        Term::new(value.ty, code)
    }

    fn texture(&mut self, name: &str, sampler: &str, arguments: &[Term]) -> Option<Term> {
        let mut arguments = arguments.iter().cloned().peekable();
        let place = arguments.next()?;
        let mut next = |ty: Type| {
            arguments.next_if(|value| value.ty.converts_to(&ty)).map(|value| match ty {
                Type::Vector(kind, lanes) => value.cast(kind, lanes).code,
                _ => value.code,
            })
        };
        let (name, has_offset) = name.strip_suffix("Offset").map_or((name, false), |name| (name, true));
        let (name, is_projected) =
            (name.replace("Proj", "").replace("2D", "").replace("Cube", ""), name.contains("Proj"));
        let code = match (name.as_str(), &place.ty) {
            ("textureSize", &INT) => {
                return arguments
                    .next()
                    .is_none()
                    .then(|| Term::new(IVEC2, format!("glsl_size({sampler}, {})", place.code)));
            }
            ("texelFetch", &IVEC2) => {
                let (level, offset) = (next(INT)?, if has_offset { next(IVEC2)? } else { "0".to_owned() });
                format!("glsl_fetch({sampler}, {} + {offset}, {level})", place.code)
            }
            ("texture" | "textureLod" | "textureGrad", _) => {
                let is_direction = place.ty == VEC3 && !is_projected;
                let place = self.shared(place);
                let mut uv = match place.ty {
                    VEC3 | VEC4 if is_projected => {
                        format!("{}.xy / {}", place.code, place.parts().pop()?.code)
                    }
                    VEC3 => format!("glsl_panorama({})", place.code),
                    VEC2 => place.code,
                    _ => return None,
                };
                let mut level = match name.as_str() {
                    "textureLod" => next(FLOAT)?,
                    "textureGrad" => {
                        format!("glsl_level({sampler}, mat2x2f({}, {}))", next(VEC2)?, next(VEC2)?)
                    }
                    _ if is_direction || !self.has_levels => "0.0".to_owned(),
                    _ => format!("glsl_level({sampler}, {})", self.slopes(&uv, TEXTURE_LOG)),
                };
                if has_offset {
                    uv = format!(
                        "{uv} + vec2f({}) / vec2f(max(glsl_size({sampler}, 0), vec2i(1)))",
                        next(IVEC2)?
                    );
                }
                if name == "texture"
                    && let Some(bias) = next(FLOAT)
                {
                    level = format!("{level} + {bias}");
                }
                format!("glsl_sample({sampler}, {uv}, {level})")
            }
            _ => return None,
        };
        // Its name keeps a sample from being taken where `?:` does not choose it.
        arguments.next().is_none().then(|| self.snapshot(Term::new(VEC4, code)))
    }
}
