//! Writes the effect around a shader's translated passes. The parts that never change are in `shaders/passes/glsl/`.

use super::pass::{FIRST_BUFFER, Feed, ToyChannel, ToyPass};
use crate::base::problem::{Origin, Problem};
use crate::base::sampling::{Interpolation, Wrap};
use crate::base::settings::Given;
use crate::compute::library::pass_source;
use crate::files::text::Text;
use crate::frames::effect::glsl::{Host, Translation, translate};
use crate::frames::effect::header::split_tags;

const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// `code` is the shader after all that it includes. `own` is its own file.
pub(crate) fn from_glsl(own: &Text, code: Text) -> Result<Text, Problem> {
    // These are the site's settings for a new texture.
    let channel = |position| ToyChannel {
        source: Feed::Input(position),
        interpolation: Interpolation::Mipmap,
        wrap: Wrap::Repeat,
        flips: true,
    };
    let mut header = Vec::new();
    for (start, line) in own.lines() {
        // Others write `//!` for Doxygen, so only the tags that are settings count.
        let tags =
            line.trim_start().strip_prefix("//!").map(|comment| split_tags(comment).1).unwrap_or_default();
        let settings = tags.into_iter().filter(|(name, _)| Given::KEYS.contains(name));
        header.extend(settings.map(|(name, value)| (format!("//! @{name} {value}"), own.origin(start))));
    }
    effect(&own.name, header, &ToyPass { code, channels: [0, 1, 2, 3].map(channel) }, &[])
}

/// `header` has lines that follow the usual header, and so replace its settings.
pub(super) fn effect(
    name: &str,
    header: Vec<(String, Origin)>,
    image: &ToyPass,
    buffers: &[ToyPass],
) -> Result<Text, Problem> {
    let Translation { mut lines, origin } = translate(&image.code, &host("image", image))?;
    for (position, buffer) in buffers.iter().enumerate() {
        lines.extend(translate(&buffer.code, &host(&format!("buffer{position}_"), buffer))?.lines);
    }
    let mut channels = buffers.iter().chain([image]).flat_map(|pass| &pass.channels);
    let has_inputs = channels.any(|channel| matches!(channel.source, Feed::Input(_)));
    let follow = if buffers.is_empty() { "" } else { "toy_follow_clock();" };
    let around = [
        // A browser takes one sample, at the pixel's centre.
        "//! A Shadertoy shader.\n//! @samples 1\n".to_owned(),
        format!(
            "fn effect(px: Pixel, p: Params) -> Sample {{
                let point = toy_begin_pixel(px, p); {follow}
                return toy_shown(image(point), p);
            }}\n"
        ),
        sources(has_inputs, !buffers.is_empty()),
        grid(buffers.len()),
        pass_source("glsl/shadertoy"),
    ];
    let around = around.concat();
    let around = around.lines().map(|line| (line.to_owned(), origin.clone()));
    Ok(Text::translated(name, around.chain(header).chain(lines).collect()))
}

fn host<'a>(name: &'a str, pass: &ToyPass) -> Host<'a> {
    let one = |code: &str| vec![code.to_owned()];
    let samplers = pass.channels.map(|channel| channel.sampler());
    let sizes = samplers.iter().map(|sampler| format!("vec3f(vec2f(glsl_size({sampler}, 0)), 1.0)"));
    let mut uniforms = vec![
        ("gl_FragCoord", "vec4", one("vec4f(glsl_point, 0.5, 1.0)")),
        ("iResolution", "vec3", one("vec3f(toy.size, 1.0)")),
        ("iTime", "float", one("toy.time")),
        ("iGlobalTime", "float", one("toy.time")),
        ("iTimeDelta", "float", one("toy.interval")),
        ("iFrameRate", "float", one("(1.0 / toy.interval)")),
        ("iFrame", "int", one("toy.frame")),
        ("iMouse", "vec4", one("toy.mouse")),
        // The real date would make each bake different.
        ("iDate", "vec4", one("vec4f(2000.0, 0.0, 1.0, toy.time)")),
        ("iSampleRate", "float", one("44100f")),
        ("iChannelTime", "float", vec!["toy.time".to_owned(); 4]),
        ("iChannelResolution", "vec3", sizes.collect()),
    ];
    uniforms
        .extend(CHANNELS.into_iter().zip(&samplers).map(|(name, sampler)| (name, "sampler2D", one(sampler))));
    let tests = pass.channels.iter().filter(|channel| channel.may_have_levels());
    let tests =
        Vec::from_iter(tests.map(|channel| format!("({}.interpolation == GLSL_MIPMAP)", channel.sampler())));
    Host { name, uniforms, has_levels: (!tests.is_empty()).then(|| tests.join(" | ")) }
}

/// The functions that `textures.wgsl` reads through. They name the inputs only if the shader can have any, as that is how
/// an effect is known to need them.
fn sources(has_inputs: bool, has_buffers: bool) -> String {
    let (mut size, mut texel) = (String::new(), String::new());
    if has_inputs {
        size += "if source >= 0 { return vec2i(fx_input_size(u32(source))); }";
        texel += "if source >= 0 { return fx__texel(fx__level(u32(source), u32(level)), texel); }";
    }
    if has_buffers {
        size += &format!("if source <= {FIRST_BUFFER} {{ return toy_grid; }}");
        texel += &format!(
            "if source <= {FIRST_BUFFER} {{ return toy_buffer_texel({FIRST_BUFFER} - source, texel, level); }}"
        );
    }
    format!(
        "fn glsl_source_size(source: i32) -> vec2i {{ {size} return vec2i(); }}
        fn glsl_source_texel(source: i32, texel: vec2i, level: i32) -> vec4f {{ {texel} return vec4f(); }}\n"
    )
}

/// The simulation of this many buffers. One step of warm-up fills them for the first frame.
fn grid(buffers: usize) -> String {
    if buffers == 0 {
        return String::new();
    }
    let each = |write: &dyn Fn(usize) -> String| String::from_iter((0..buffers).map(write));
    let passes = each(&|position| format!(" fill{position}"));
    let fields = each(&|position| format!("buffer{position}: vec4f, "));
    let reads = each(&|position| format!("if buffer == {position} {{ return state.buffer{position}; }} "));
    let fills = each(&|position| {
        format!(
            "fn fill{position}(site: Site, p: Params) -> State {{
                let color = toy_without_nan(buffer{position}_(toy_begin_site(site, p)));
                var state = toy_stamped(site);
                if !glsl_is_discarded {{ state.buffer{position} = color; }}
                return state;
            }}\n"
        )
    });
    format!(
        "//! @grid frame @warmup 1 @passes{passes}\n struct State {{ {fields}clock: vec4i }}
        fn toy_buffer(buffer: i32, texel: vec2i) -> vec4f {{
            let state = fx_state(vec3i(texel, 0));
            {reads}return vec4f();
        }}
        {fills}{}",
        pass_source("glsl/buffers")
    )
}
