//! Uses the default step, a site for each pixel, and each new setting as a tag.
//! @grid frame @tone hue @exposure 0.5 @motionFlip x @columns 2 @slice 1 1 1 1

struct Params {
    /// @default 0.5
    rate: f32,
}

struct State { level: f32 }

fn start(site: Site, p: Params) -> State { return State(p.rate * site.fraction.y); }
fn advance(site: Site, p: Params) -> State { return State(fx_state(site.index).level + p.rate * site.step_seconds); }
fn effect(px: Pixel, p: Params) -> Sample { return fx_paint(vec3f(p.rate), fx_state_at(vec3f(px.uv, 0.5)).level, 0.0); }
