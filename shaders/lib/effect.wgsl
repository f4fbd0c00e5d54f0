// What an effect is given, and what it returns.

/// The point being sampled.
struct Pixel {
    /// 0..1 from the top left.
    uv: vec2f,
    /// From the pivot, y up, in frame heights.
    pos: vec2f,
    /// One pixel in `pos` units.
    aa: f32,
    /// The frame in pixels.
    size: vec2f,
    /// 0..1 through the clip: `(frame + 0.5) / frames`.
    t: f32,
    /// The same moment in seconds.
    time: f32,
    frame: u32,
    frames: u32,
    seed: u32,
}

/// What is at that point. Start from `fx_sample()`.
struct Sample {
    /// Linear, not premultiplied.
    color: vec3f,
    alpha: f32,
    /// Linear light added on top, whatever the alpha.
    emissive: vec3f,
    /// 0..1, for the normal map.
    height: f32,
    roughness: f32,
    metallic: f32,
    occlusion: f32,
}

/// A clear sample: fully rough, not metallic and not occluded.
fn fx_sample() -> Sample {
    var s: Sample;
    s.roughness = 1.0;
    s.occlusion = 1.0;
    return s;
}
