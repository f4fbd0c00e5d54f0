//! What the heroes hold. The grip is at the origin, and the tip is toward +y.

use super::figure::{Figure, GLOWS};
use super::moves::Gait;

const STEEL: u32 = 0xd3dbe4;
const GOLD: u32 = 0xe0b040;
const WOOD: u32 = 0x6b4526;

pub(super) fn named(name: &str) -> Figure {
    let mut weapon = Figure::new(Gait::Still, 0.0);
    let (below, above) = match name {
        "staff" => (0.35, 0.8),
        "axe" | "mace" => (0.15, 0.55),
        _ => (0.1, 0.1),
    };
    weapon.rod([0.0, -below, 0.0], [0.0, above, 0.0], [0.035; 2], WOOD);
    match name {
        "sword" | "dagger" => {
            let half = if name == "sword" { 0.36 } else { 0.19 };
            weapon.lump([0.0, 0.1 + half, 0.0], [0.03, half, 0.07], 0.3, STEEL).rod(
                [0.0, 0.12, -0.12],
                [0.0, 0.12, 0.12],
                [0.035; 2],
                GOLD,
            )
        }
        "axe" => weapon.lump([0.0, 0.45, 0.12], [0.035, 0.16, 0.15], 0.5, STEEL),
        "mace" => weapon.lump([0.0, 0.55, 0.0], [0.11, 0.13, 0.11], 0.5, GOLD),
        "shield" => {
            weapon.lump([0.1, 0.0, 0.0], [0.05, 0.28, 0.28], 0.3, 0x3560b0).ball([0.13, 0.0, 0.0], 0.08, GOLD)
        }
        "staff" => weapon.ball([0.0, 0.86, 0.0], 0.1, GLOWS | 0x50d0ff),
        "orb" => weapon.ball([0.0, 0.16, 0.0], 0.13, GLOWS | 0xd070ff),
        "crossbow" => weapon.rod([0.0; 3], [0.0, 0.45, 0.0], [0.045, 0.035], WOOD).both(|weapon, side| {
            weapon.rod([0.0, 0.4, 0.0], [0.22 * side, 0.28, 0.0], [0.035, 0.025], STEEL);
        }),
        _ => unreachable!("there is no `{name}`"),
    };
    weapon
}
