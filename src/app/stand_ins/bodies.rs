//! The ten monsters and six heroes.

use super::figure::{Figure, Finish, GLOWS};
use super::moves::{Gait, Limb};

const SKIN: Finish = 0xe8b48c;
const DARK: Finish = 0x20202a;
const IVORY: Finish = 0xeee6d0;
const FIRE: Finish = GLOWS | 0xff5020;

/// One actor of the template.
pub(super) struct Member {
    pub(super) name: &'static str,
    pub(super) figure: Figure,
    /// The names of the weapons in the right hand and the left. Empty if unarmed.
    pub(super) weapons: &'static [&'static str],
}

/// The colour at three quarters of its brightness.
fn shaded(paint: Finish) -> Finish {
    (paint & 0xfcfcfc) / 4 * 3
}

/// The suffix of a bone's name: `l` for the left side (+x), or `r`.
fn letter(side: f32) -> char {
    if side > 0.0 { 'l' } else { 'r' }
}

fn eyes(figure: &mut Figure, [apart, height, forward]: [f32; 3], paint: Finish) -> &mut Figure {
    figure.both(|figure, side| _ = figure.ball([apart * side, height, forward], 0.05, paint))
}

/// A humanoid about 1.75 units tall. The head is the last bone, so solids added afterwards go on the head.
fn biped(girth: f32, squareness: f32, [skin, chest, legs, eye]: [Finish; 4]) -> Figure {
    let mut body = Figure::new(Gait::Upright, 0.85);
    let (shoulder, thick) = (0.1 + 0.19 * girth, 0.085 * girth);
    body.lump([0.0, 0.98, 0.0], [0.25 * girth, 0.32, 0.18 * girth], squareness, chest);
    body.lump([0.0, 0.72, 0.0], [0.22 * girth, 0.1, 0.17 * girth], 0.3, legs);
    body.both(|body, side| {
        let (hip, hand) = (0.13 * girth * side, [(shoulder + 0.07) * side, 0.74, 0.1]);
        body.bone(format_args!("leg.{}", letter(side)), 0, [hip, 0.68, 0.0], Limb::Leg(side));
        body.rod([hip, 0.66, 0.0], [hip, 0.12, 0.0], [1.3 * thick, thick], legs);
        body.lump([hip, 0.07, 0.05], [0.03 + thick, 0.07, 0.16], 0.4, shaded(legs));
        let arm =
            body.bone(format_args!("arm.{}", letter(side)), 0, [shoulder * side, 1.17, 0.0], Limb::Arm(side));
        body.lump([(shoulder - 0.03) * side, 1.17, 0.0], [0.05 + thick; 3], squareness, chest);
        body.rod([shoulder * side, 1.15, 0.0], hand, [thick; 2], skin).lump(
            hand,
            [0.02 + thick; 3],
            squareness,
            skin,
        );
        body.bone(format_args!("handslot.{}", letter(side)), arm, hand, Limb::Grip);
    });
    body.bone("head", 0, [0.0, 1.28, 0.0], Limb::Head);
    eyes(body.lump([0.0, 1.5, 0.02], [0.24; 3], squareness, skin), [0.09, 1.5, 0.23], eye);
    body
}

/// A mirrored pair of spikes, for horns, ears, tusks or fangs.
fn horns(figure: &mut Figure, root: [f32; 3], tip: [f32; 3], radius: f32, paint: Finish) {
    let on = |[x, y, z]: [f32; 3], side: f32| [x * side, y, z];
    figure.both(|figure, side| _ = figure.rod(on(root, side), on(tip, side), [radius, 0.02], paint));
}

/// A four-legged animal. The head is the last bone, so solids added afterwards go on the head.
fn beast(girth: f32, [coat, snout]: [Finish; 2]) -> Figure {
    let mut body = Figure::new(Gait::Low, 0.62);
    body.rod([0.0, 0.66, 0.22], [0.0, 0.62, -0.36], [0.26 * girth, 0.2 * girth], coat);
    body.both(|body, side| {
        for (end, z, phase) in [("fore", 0.28, side), ("hind", -0.38, -side)] {
            let x = 0.14 * girth * side;
            body.bone(format_args!("{end}.{}", letter(side)), 0, [x, 0.55, z], Limb::Leg(phase));
            body.rod([x, 0.55, z], [x, 0.06, z], [0.1 * girth, 0.06], shaded(coat));
        }
    });
    body.bone("tail", 0, [0.0, 0.68, -0.5], Limb::Tail);
    body.rod([0.0, 0.68, -0.5], [0.0, 0.8, -0.5 - 0.36 / girth], [0.04, 0.09 / girth], snout);
    body.bone("head", 0, [0.0, 0.72, 0.4], Limb::Head);
    body.ball([0.0, 0.8, 0.55], 0.21, coat).rod(
        [0.0, 0.76, 0.62],
        [0.0, 0.72, 0.84],
        [0.12, 0.07 * girth],
        snout,
    );
    horns(eyes(&mut body, [0.1, 0.87, 0.7], FIRE), [0.11, 0.92, 0.5], [0.16, 1.12, 0.48], 0.07, coat);
    body
}

fn spider() -> Figure {
    let mut body = Figure::new(Gait::Low, 0.42);
    body.lump([0.0, 0.55, -0.35], [0.33, 0.29, 0.38], 0.0, 0x4a2a5c).ball([0.0, 0.42, 0.08], 0.22, 0x34203f);
    body.lump([0.0, 0.76, -0.35], [0.09, 0.1, 0.22], 0.0, 0xe03848).both(|body, side| {
        for (pair, spread) in [-1.0f32, -0.35, 0.35, 1.0].into_iter().enumerate() {
            let (hip, knee) = ([0.12 * side, 0.42, 0.08], [0.48 * side, 0.68, 0.05 + 0.38 * spread]);
            body.bone(format_args!("leg{pair}.{}", letter(side)), 0, hip, Limb::Strut([1.0, -1.0][pair % 2]));
            body.rod(hip, knee, [0.05; 2], 0x34203f).rod(
                knee,
                [0.72 * side, 0.03, 0.05 + 0.62 * spread],
                [0.05, 0.03],
                0x7a4a90,
            );
        }
    });
    body.bone("head", 0, [0.0, 0.42, 0.2], Limb::Head);
    eyes(body.ball([0.0, 0.42, 0.32], 0.15, 0x34203f), [0.07, 0.49, 0.43], GLOWS | 0x90ff40);
    horns(&mut body, [0.06, 0.36, 0.42], [0.04, 0.2, 0.5], 0.04, IVORY);
    body
}

fn bat() -> Figure {
    let mut body = Figure::new(Gait::Flying, 1.1);
    body.lump([0.0, 1.05, 0.0], [0.17, 0.25, 0.16], 0.0, 0x5c3434).both(|body, side| {
        body.bone(format_args!("wing.{}", letter(side)), 0, [0.1 * side, 1.15, 0.0], Limb::Wing(side));
        body.lump([0.44 * side, 1.08, -0.03], [0.38, 0.17, 0.06], 0.1, 0xb04050);
        body.rod([0.1 * side, 1.2, 0.0], [0.88 * side, 1.2, 0.0], [0.06, 0.03], 0x5c3434);
    });
    body.bone("head", 0, [0.0, 1.25, 0.0], Limb::Head);
    eyes(body.ball([0.0, 1.36, 0.06], 0.17, 0x5c3434), [0.07, 1.38, 0.19], GLOWS | 0xffd030);
    horns(&mut body, [0.09, 1.45, 0.04], [0.17, 1.7, 0.04], 0.07, 0xb04050);
    body
}

fn wraith() -> Figure {
    let mut body = Figure::new(Gait::Flying, 1.1);
    body.rod([0.0, 1.15, 0.0], [0.0, 0.3, -0.18], [0.3, 0.04], 0x3a7f88).both(|body, side| {
        let hand = [0.42 * side, 0.95, 0.32];
        body.bone(format_args!("arm.{}", letter(side)), 0, [0.26 * side, 1.28, 0.0], Limb::Arm(side));
        body.rod([0.26 * side, 1.28, 0.0], hand, [0.08, 0.12], 0x2c626c).ball(
            [hand[0], 0.88, 0.41],
            0.08,
            GLOWS | 0x70f0e0,
        );
    });
    body.bone("head", 0, [0.0, 1.4, 0.0], Limb::Head);
    body.rod([0.0, 1.58, 0.02], [0.0, 1.85, -0.18], [0.25, 0.03], 0x2c626c).ball(
        [0.0, 1.56, 0.12],
        0.18,
        DARK,
    );
    eyes(&mut body, [0.08, 1.58, 0.27], GLOWS | 0x70f0e0);
    body
}

fn slime() -> Figure {
    let mut body = Figure::new(Gait::Bouncing, 0.36);
    body.lump([0.0, 0.34, 0.0], [0.5, 0.34, 0.5], 0.1, 0x58c8e8).rod(
        [0.0, 0.45, 0.0],
        [0.0, 0.88, -0.05],
        [0.3, 0.05],
        0x80e0f4,
    );
    eyes(&mut body, [0.15, 0.47, 0.45], DARK);
    body
}

fn with(mut figure: Figure, add: impl FnOnce(&mut Figure)) -> Figure {
    add(&mut figure);
    figure
}

/// Covers the top and the back of a biped's head, as a hood, a helmet or hair.
fn hood(figure: &mut Figure, paint: Finish) -> &mut Figure {
    figure.ball([0.0, 1.57, -0.04], 0.265, paint)
}

pub(super) fn monsters() -> [Member; 10] {
    let goblin = with(biped(0.9, 0.0, [0x74b040, 0x8a5a30, 0x5a4028, GLOWS | 0xffe030]), |head| {
        horns(head, [0.2, 1.52, 0.0], [0.55, 1.68, -0.05], 0.1, 0x74b040);
    });
    let skeleton = with(biped(0.55, 0.1, [IVORY, 0xcfc6ac, IVORY, DARK]), |head| {
        head.lump([0.0, 1.31, 0.12], [0.14, 0.06, 0.12], 0.5, 0xcfc6ac);
    });
    let ogre = with(biped(1.7, 0.0, [0xc87848, 0xd89058, 0x50382c, DARK]), |head| {
        horns(head, [0.16, 1.64, 0.0], [0.3, 1.88, 0.08], 0.07, IVORY);
    });
    let boar = with(beast(1.5, [0x7a4c30, 0xd09080]), |head| {
        horns(head, [0.1, 0.68, 0.76], [0.2, 0.9, 0.94], 0.045, IVORY)
    });
    [
        ("goblin", goblin.scaled(0.68)),
        ("skeleton", skeleton),
        ("ogre", ogre.scaled(1.35)),
        ("golem", biped(1.8, 0.65, [0x8c9098, 0x666c78, 0x787c84, FIRE]).scaled(1.45)),
        ("wraith", wraith()),
        ("wolf", beast(0.9, [0x788498, 0xd8dce4])),
        ("boar", boar),
        ("spider", spider()),
        ("bat", bat()),
        ("slime", slime()),
    ]
    .map(|(name, figure)| Member { name, figure, weapons: &[] })
}

pub(super) fn heroes() -> [Member; 6] {
    let hero = |name, girth, [chest, legs]: [Finish; 2], weapons, dress: fn(&mut Figure)| Member {
        name,
        figure: with(biped(girth, 0.15, [SKIN, chest, legs, DARK]), dress),
        weapons,
    };
    [
        hero("warrior", 1.15, [0xb83030, 0x585c68], &["sword", "sword"], |head| {
            hood(head, 0xa0a8b4).lump([0.0, 1.84, -0.06], [0.04, 0.1, 0.22], 0.2, 0xe03838);
        }),
        hero("berserker", 1.4, [SKIN, 0x704828], &["axe", "axe"], |head| {
            hood(head, 0xd06820).rod([0.0, 1.35, 0.16], [0.0, 1.14, 0.28], [0.13, 0.04], 0xd06820);
            horns(head, [0.2, 1.68, 0.0], [0.42, 1.9, 0.04], 0.07, IVORY);
        }),
        hero("paladin", 1.3, [0xe4e4ec, 0xb0b4c4], &["mace", "shield"], |head| {
            head.lump([0.0, 1.6, -0.03], [0.26, 0.22, 0.25], 0.5, 0xe0b040);
        }),
        hero("rogue", 0.8, [0x3c3450, 0x2c2838], &["dagger", "dagger"], |head| {
            hood(head, 0x3c3450).lump([0.0, 1.37, 0.06], [0.23, 0.09, 0.22], 0.2, 0x9040a0);
        }),
        hero("mage", 0.9, [0x3858c8, 0x2a4098], &["staff", "orb"], |head| {
            head.lump([0.0, 1.68, -0.04], [0.34, 0.04, 0.32], 0.0, 0x3858c8).rod(
                [0.0, 1.7, -0.04],
                [0.0, 2.1, -0.14],
                [0.19, 0.02],
                0x3858c8,
            );
        }),
        hero("ranger", 0.95, [0x408040, 0x6b5030], &["crossbow", "dagger"], |head| {
            hood(head, 0x306830).rod([0.16, 1.72, 0.0], [0.26, 2.0, -0.2], [0.04, 0.025], 0xf0d040);
        }),
    ]
}
