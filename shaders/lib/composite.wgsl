// Building a picture from layers, each a `Sample`.

/// A layer of matter.
fn fx_paint(color: vec3f, alpha: f32, height: f32) -> Sample {
    var s = fx_sample();
    s.color = color;
    s.alpha = saturate(alpha);
    s.height = height;
    return s;
}

/// A layer of matter that gives off `emission` times its own colour. Albedo plus emission over 1 washes
/// toward white: an albedo of 0.8 with an emission of 0.35 keeps the hue.
fn fx_glowing(color: vec3f, alpha: f32, height: f32, emission: f32) -> Sample {
    var s = fx_paint(color, alpha, height);
    s.emissive = color * (s.alpha * emission);
    return s;
}

/// `top` in front of `bottom`, hiding its colour and its light.
fn fx_over(top: Sample, bottom: Sample) -> Sample {
    let cover = saturate(top.alpha);
    var s = fx__share(bottom, top, cover, cover + saturate(bottom.alpha) * (1.0 - cover));
    s.emissive = top.emissive + bottom.emissive * (1.0 - cover);
    return s;
}

/// Both layers' colour and light, summed.
fn fx_add(top: Sample, bottom: Sample) -> Sample {
    var s = fx_over(top, bottom);
    s.color = (top.color * saturate(top.alpha) + bottom.color * saturate(bottom.alpha)) / max(s.alpha, 1e-6);
    s.emissive = top.emissive + bottom.emissive;
    return s;
}

/// Keeps `amount` of a layer's alpha and light.
fn fx_mask(layer: Sample, amount: f32) -> Sample {
    var s = layer;
    s.alpha = saturate(layer.alpha) * amount;
    s.emissive *= amount;
    return s;
}

/// `layer` cut to the shape `d`, on a rim of `color` that reaches `width` beyond it and lies a little lower.
fn fx_outlined(layer: Sample, d: f32, width: f32, color: vec3f, softness: f32) -> Sample {
    let rim = fx_paint(color, fx_fill(d - width, softness), 0.8 * layer.height);
    return fx_over(fx_mask(layer, fx_fill(d, softness)), rim);
}

// The surface of two layers that together cover `alpha`, of which `cover` is the top one's.
fn fx__share(bottom: Sample, top: Sample, cover: f32, alpha: f32) -> Sample {
    let share = cover / max(alpha, 1e-6);
    var s = fx_paint(mix(bottom.color, top.color, share), alpha, mix(bottom.height, top.height, share));
    s.roughness = mix(bottom.roughness, top.roughness, share);
    s.metallic = mix(bottom.metallic, top.metallic, share);
    s.occlusion = mix(bottom.occlusion, top.occlusion, share);
    return s;
}
