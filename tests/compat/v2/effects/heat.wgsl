//! Uses every name of a grid.
//! @grid 8 8 @passes push relax*2 move

struct State { heat: f32, count: vec2u }

fn start(site: Site) -> State { return State(site.fraction.x, vec2u(0u)); }
fn push(site: Site) -> State { return State(fx_state(site.index).heat + 0.1, vec2u(site.step)); }
fn relax(site: Site) -> State { return fx_state_at(site.fraction + 0.01); }
fn move(site: Site) -> State { return fx_state(site.index + vec3i(0, 1, 0)); }
fn effect(px: Pixel) -> Sample { return fx_paint(vec3f(1.0), fx_state_at(vec3f(px.uv, 0.5)).heat, 0.0); }
