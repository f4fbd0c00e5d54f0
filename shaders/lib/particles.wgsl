// Stateless particles: each one's place is a formula of its number and the time. What does not depend on the
// pixel is worked out once a frame, so a hundred of them are cheap.

/// A burst. Start from `fx_emitter`, and set fields by name. Times are in whatever unit you pass as `t`.
struct fx_Emitter {
    origin: vec2f,
    /// Particles start up to this far from the origin on each axis.
    scatter: vec2f,
    /// The middle of the fan, and its whole width.
    angle: f32,
    spread: f32,
    /// The lowest and the highest.
    speed: vec2f,
    birth: vec2f,
    life: vec2f,
    size: vec2f,
    /// A particle coasts `speed / drag` in all.
    drag: f32,
    gravity: vec2f,
    seed: u32,
}

/// One particle at one moment.
struct fx_Particle {
    pos: vec2f,
    velocity: vec2f,
    /// 0 at birth and 1 at death.
    age: f32,
    /// It shrinks with age, and is 0 before birth and after death.
    size: f32,
    /// Its own number in 0..1, for a spin or a tint.
    random: f32,
}

/// An upward burst of sparks, for a `t` that runs from 0 to 1.
fn fx_emitter(origin: vec2f, seed: u32) -> fx_Emitter {
    return fx_Emitter(
        origin, vec2f(0.0), FX_PI / 2.0, 2.0,
        vec2f(0.8, 2.0), vec2f(0.0), vec2f(0.6, 1.0), vec2f(0.008, 0.02),
        4.0, vec2f(0.0, -1.2), seed,
    );
}

/// Particle `index` of a burst at time `t`. However few there are, they cover the fan evenly.
fn fx_particle(e: fx_Emitter, index: u32, t: f32) -> fx_Particle {
    let a = fx_random4(e.seed, index);
    let b = fx_random4(e.seed + 1u, index);
    let across = fract(fx_random(e.seed, 0u) + 0.618034 * f32(index)) - 0.5;
    let launch = fx_direction(e.angle + e.spread * across) * mix(e.speed.x, e.speed.y, a.x);
    let elapsed = t - mix(e.birth.x, e.birth.y, a.y);
    let drag = max(e.drag, 0.02);
    let kept = exp(-drag * max(elapsed, 0.0));
    let terminal = e.gravity / drag;
    let start = e.origin + e.scatter * (2.0 * b.xy - 1.0);
    let full_size = mix(e.size.x, e.size.y, a.w * a.w);
    var particle: fx_Particle;
    particle.pos = start + (launch - terminal) * ((1.0 - kept) / drag) + terminal * max(elapsed, 0.0);
    particle.velocity = mix(terminal, launch, kept);
    particle.age = fx_linear(0.0, mix(e.life.x, e.life.y, a.z), elapsed);
    particle.size = select(0.0, full_size * (1.0 - fx_ease_in(particle.age)), elapsed > 0.0);
    particle.random = b.z;
    return particle;
}

/// The shape of a particle with a pointed tail, as long as its travel in `exposure` time.
fn fx_streak(p: vec2f, particle: fx_Particle, exposure: f32) -> f32 {
    let path = fx_line(p, particle.pos, particle.pos - particle.velocity * exposure);
    return fx_taper(path, particle.size, 0.0) + select(9.0, 0.0, particle.size > 0.0);
}

/// The shape of a particle as a sliver that makes up to `turns` turns in its life.
fn fx_shard(p: vec2f, particle: fx_Particle, turns: f32) -> f32 {
    let turn = 7.0 * particle.random + turns * particle.age * (2.0 * particle.random - 1.0);
    let q = fx_rotate(p - particle.pos, FX_TAU * turn);
    let shape = fx_diamond(vec2f(q.x * select(0.7, 1.6, q.x < 0.0), q.y), particle.size * vec2f(1.6, 0.8));
    return shape + select(9.0, 0.0, particle.size > 0.0);
}

/// The first `count` particles of a burst at time `t` as one shape, each an `fx_streak`.
fn fx_streaks(p: vec2f, e: fx_Emitter, count: u32, t: f32, exposure: f32) -> f32 {
    var d = 9.0;
    for (var i = 0u; i < count; i++) {
        d = min(d, fx_streak(p, fx_particle(e, i, t), exposure));
    }
    return d;
}

/// The first `count` particles of a burst at time `t` as one shape, each an `fx_shard`.
fn fx_shards(p: vec2f, e: fx_Emitter, count: u32, t: f32, turns: f32) -> f32 {
    var d = 9.0;
    for (var i = 0u; i < count; i++) {
        d = min(d, fx_shard(p, fx_particle(e, i, t), turns));
    }
    return d;
}
