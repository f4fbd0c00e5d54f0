//! How each kind of limb moves in each action.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec3};

/// How a figure stands and moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    Upright,
    /// On four or more legs.
    Low,
    Flying,
    Bouncing,
    /// For a weapon, which has no animations.
    Still,
}

impl Gait {
    /// JSON members for the actor's `gate`, turning off the checks that such a body cannot pass.
    pub(super) fn waivers(self) -> Option<&'static str> {
        match self {
            Gait::Upright | Gait::Still => None,
            Gait::Low | Gait::Bouncing => Some(r#""upright": false"#),
            Gait::Flying => Some(r#""upright": false, "centred": false"#),
        }
    }
}

/// Decides how a bone is animated. The number is 1 or -1: the side of an arm or a wing, or the phase of a leg's stride.
#[derive(Clone, Copy)]
pub(super) enum Limb {
    Body,
    Head,
    Arm(f32),
    /// Where a weapon is attached. The blade points along this bone's +y.
    Grip,
    Leg(f32),
    /// A leg that sticks out sideways.
    Strut(f32),
    Wing(f32),
    Tail,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Idle,
    Walk,
    Attack,
    Hit,
    Death,
}

/// Each move, with its animation's name and its duration in seconds.
pub(super) const ACTIONS: [(Move, &str, f32); 5] = [
    (Move::Idle, "idle", 1.0),
    (Move::Walk, "walk", 0.8),
    (Move::Attack, "attack", 0.7),
    (Move::Hit, "hit", 0.4),
    (Move::Death, "death", 0.75),
];

/// Interpolates evenly spaced `values` with smoothstep, as `t` runs from 0 to 1.
fn curve(values: &[f32], t: f32) -> f32 {
    let at = t.clamp(0.0, 0.9999) * (values.len() - 1) as f32;
    let (key, part) = (at as usize, at.fract());
    values[key] + (values[key + 1] - values[key]) * part * part * (3.0 - 2.0 * part)
}

/// A limb's `(rotation, translation, scale)` at `t`, which runs from 0 to 1 over the action. The translation is in
/// multiples of the root joint's height.
pub(super) fn posture(limb: Limb, gait: Gait, action: Move, t: f32) -> (Quat, Vec3, Vec3) {
    let during = |own: Move, amount: f32| if action == own { amount } else { 0.0 };
    let (wave, beat) = (libm::sinf(TAU * t), libm::cosf(TAU * t));
    let [breath, stride] = [Move::Idle, Move::Walk].map(|own| during(own, wave));
    let bounce = during(Move::Walk, beat.abs());
    let lunge = during(Move::Attack, curve(&[0.0, -0.4, -0.5, 1.0, 0.9, 0.4, 0.0], t));
    let recoil = during(Move::Hit, curve(&[0.2, 1.0, 0.6, 0.0], t));
    let fall = during(Move::Death, curve(&[0.05, 0.15, 0.45, 1.0, 0.92, 1.0], t));

    let (mut shift, mut scale) = (Vec3::ZERO, Vec3::ONE);
    let degrees = match limb {
        Limb::Body => {
            let (hover, hop) = (during(Move::Idle, beat), stride.abs());
            let rise = match gait {
                Gait::Flying => 0.05 * (hover + stride),
                Gait::Bouncing => 0.5 * hop,
                _ => 0.015 * hover + 0.05 * (bounce - during(Move::Walk, 1.0)),
            };
            let drop = if gait == Gait::Low { 0.45 } else { 0.72 };
            shift = vec3(0.0, rise - drop * fall, 0.3 * lunge - 0.2 * recoil);
            let lean = during(Move::Walk, 6.0) + 14.0 * lunge - 16.0 * recoil;
            match gait {
                Gait::Bouncing => {
                    let squash = 0.07 * hover + 0.12 * bounce - 0.2 * lunge + 0.3 * recoil + 0.72 * fall;
                    scale = vec3(1.0 + 0.6 * squash, 1.0 - squash, 1.0 + 0.6 * squash);
                    Vec3::X * lean
                }
                Gait::Low => vec3(0.5 * lean, 0.0, 95.0 * fall),
                _ => vec3(lean - 88.0 * fall, 5.0 * stride, 0.0),
            }
        }
        Limb::Head => vec3(3.0 * breath + 12.0 * lunge - 20.0 * recoil, 25.0 * fall, 0.0),
        Limb::Arm(side) => {
            // The left hand strikes a moment after the right.
            let swing = during(
                Move::Attack,
                curve(
                    &[0.0, -90.0, -140.0, -45.0, -15.0, -5.0, 0.0],
                    if side > 0.0 { t * t.sqrt() } else { t },
                ),
            );
            vec3(
                swing + 4.0 * breath + 28.0 * side * stride + 25.0 * recoil,
                0.0,
                side * (20.0 * recoil + 50.0 * fall),
            )
        }
        Limb::Grip => Vec3::X * (55.0 + 45.0 * lunge.max(0.0) + 100.0 * fall),
        Limb::Leg(phase) => Vec3::X * phase * (-32.0 * stride + 18.0 * lunge + 12.0 * fall),
        Limb::Strut(phase) => Vec3::Y * phase * (2.0 * breath + 16.0 * stride + 10.0 * fall),
        Limb::Wing(side) => Vec3::Z * side * 38.0 * wave * (1.0 - fall),
        Limb::Tail => Vec3::Y * 18.0 * wave * (1.0 - fall),
    };
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    (Quat::from_euler(EulerRot::XYZ, x, y, z), shift, scale)
}
