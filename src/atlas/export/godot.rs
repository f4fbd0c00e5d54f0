//! A Godot 4 `SpriteFrames` resource, in its text form.
//!
//! Godot has no pivot for a frame. So margins give a clip's frames one size, with their pivots at one place, and
//! `metadata/offsets` has the `offset` that puts that place on a centred sprite's origin.

use std::fmt::Write;

use serde_json::Value;

use super::common::{TextFile, albedo, tidy};
use crate::atlas::manifest::{self, FrameEntry, Manifest};

pub(super) fn file(manifest: &Manifest) -> TextFile {
    let quoted = |text: &str| Value::from(text).to_string();
    let mut text = String::from("[gd_resource type=\"SpriteFrames\" format=3]\n");
    for page in 0..manifest.pages.len() {
        let path = quoted(albedo(manifest, page));
        _ = writeln!(text, "\n[ext_resource type=\"Texture2D\" path={path} id=\"page_{page}\"]");
    }
    let (mut animations, mut offsets) = (Vec::new(), Vec::new());
    for (number, (name, clip)) in manifest.clips.iter().enumerate() {
        let (size, pivot) = manifest::window(clip.frames.iter());
        let mut frames = Vec::new();
        for frame @ &FrameEntry { index, page, x, y, w, h, duration, .. } in &clip.frames {
            let [left, top] = [0, 1].map(|axis| tidy(pivot[axis] - frame.anchor()[axis]));
            let [wider, taller] = [size.width.saturating_sub(w), size.height.saturating_sub(h)];
            _ = writeln!(
                text,
                r#"
[sub_resource type="AtlasTexture" id="frame_{number}_{index}"]
atlas = ExtResource("page_{page}")
region = Rect2({x}, {y}, {w}, {h})
margin = Rect2({left}, {top}, {wider}, {taller})"#
            );
            let beats = tidy(duration * clip.fps);
            frames.push(format!(
                r#"{{"duration": {beats:?}, "texture": SubResource("frame_{number}_{index}")}}"#
            ));
        }
        let (name, frames, repeats, speed) = (quoted(name), frames.join(",\n"), clip.r#loop, clip.fps);
        animations.push(format!(
            "{{\n\"frames\": [{frames}],\n\"loop\": {repeats},\n\"name\": &{name},\n\"speed\": {speed:?}\n}}"
        ));
        let [right, down] = [0, 1].map(|axis| tidy(f64::from(size.to_array()[axis]) / 2.0 - pivot[axis]));
        offsets.push(format!("{name}: Vector2({right}, {down})"));
    }
    let (animations, offsets) = (animations.join(", "), offsets.join(",\n"));
    _ = writeln!(text, "\n[resource]\nanimations = [{animations}]\nmetadata/offsets = {{\n{offsets}\n}}");
    (format!("{}.tres", manifest.name), text)
}
