// A cell's smoke and heat in one word, which is all that a frame is drawn from. Each is 16 bits of its square root, so
// that thin gas keeps its precision.

const fx__PACKED_SCALE = 65535.0 / 4.0;

fn fx__pack_gas(smoke_and_heat: vec2f) -> u32 {
    let levels = vec2i(min(sqrt(max(smoke_and_heat, vec2f(0.0))), vec2f(4.0)) * fx__PACKED_SCALE + 0.5);
    return u32(levels.x | (levels.y << 16u));
}

// These may be interpolated before they are turned into gas.
fn fx__gas_levels(word: u32) -> vec2f {
    return vec2f(vec2i(vec2u(word & 0xffffu, word >> 16u)));
}

fn fx__levels_to_gas(levels: vec2f) -> vec2f {
    return levels * levels * (1.0 / (fx__PACKED_SCALE * fx__PACKED_SCALE));
}
