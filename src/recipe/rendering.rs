//! An actor's `shadow` and `occlusion`. Each is a switch, or an object of numbers.

use serde_json::Value;

use super::json::{Fields, Located, Reader};
use crate::base::values::{boolean, expected, number, pair};
use crate::frames::actor::{Occlusion, Shadow, ShadowPlace};

pub(super) const SHADOW_KEYS: &[&str] = &["opacity", "softness", "slant", "separate"];
pub(super) const OCCLUSION_KEYS: &[&str] = &["strength", "radius", "darken"];

impl<'a> Reader<'a> {
    /// `None` if it is absent or off.
    fn switched(&mut self, node: Option<&Located<'a>>, keys: &[&str]) -> Option<Fields<'a>> {
        if node?.is_object() {
            return Some(self.fields(node, keys));
        }
        let is_on =
            self.read(node, |value| boolean(value).map_err(|_| expected("true, false or an object", value)))?;
        is_on.then(Fields::default)
    }

    fn share(&mut self, node: Option<&Located>, most: f64, usual: f64) -> f32 {
        self.read(node, |value| number(value, 0.0..=most)).unwrap_or(usual) as f32
    }

    /// Lengths are shares of the body's `height`, so that one setting suits a whole cast at any scale.
    pub(super) fn shadow(&mut self, node: Option<&Located<'a>>, height: f32) -> Option<Shadow> {
        let fields = self.switched(node, SHADOW_KEYS)?;
        let slant = |value: &Value| pair(value, |part| Ok(number(part, -10.0..=10.0)? as f32));
        let is_separate = self.read(fields.get("separate"), boolean).unwrap_or(false);
        Some(Shadow {
            opacity: self.share(fields.get("opacity"), 1.0, 0.4),
            softness: self.share(fields.get("softness"), 0.5, 0.03) * height,
            slant: self.read(fields.get("slant"), slant).unwrap_or([0.25, 0.125]),
            place: if is_separate { ShadowPlace::Alone } else { ShadowPlace::Under },
        })
    }

    pub(super) fn occlusion(&mut self, node: Option<&Located<'a>>, height: f32) -> Option<Occlusion> {
        let fields = self.switched(node, OCCLUSION_KEYS)?;
        Some(Occlusion {
            strength: self.share(fields.get("strength"), 8.0, 2.0),
            radius: self.share(fields.get("radius"), 1.0, 0.1) * height,
            darken: self.share(fields.get("darken"), 1.0, 1.0),
        })
    }
}
