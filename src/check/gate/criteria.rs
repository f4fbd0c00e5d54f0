//! The checks, their limits, and how a recipe changes those.

use serde::Serialize;
use serde_json::Value;

use crate::base::problem::Problem;
use crate::base::table::{Named, table};
use crate::base::values::{expected, number};
use crate::codec::format::Scheme;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

table! {
    /// Each check, with its usual limit. `docs/gate.md` says what it measures.
    pub(crate) enum Check: Bound {
        Files = "files" => Bound::AtMost(0.0),
        PageSize = "pageSize" => Bound::AtMost(0.0),
        Memory = "memory" => Bound::AtMost(f64::INFINITY),
        Download = "download" => Bound::AtMost(f64::INFINITY),
        Visible = "visible" => Bound::AtLeast(1.0),
        Edge = "edge" => Bound::AtMost(16.0),
        Halo = "halo" => Bound::AtMost(0.25),
        NormalLength = "normalLength" => Bound::AtMost(0.1),
        NormalBlue = "normalBlue" => Bound::AtLeast(129.0),
        Motion = "motion" => Bound::AtLeast(2.0),
        Loop = "loop" => Bound::AtMost(1.8),
        Seam = "seam" => Bound::AtMost(1.5),
        AstcPsnr = "astcPsnr" => Bound::AtLeast(25.0),
        BcPsnr = "bcPsnr" => Bound::AtLeast(25.0),
        MipDrift = "mipDrift" => Bound::AtMost(24.0),
        Ghosting = "ghosting" => Bound::AtMost(1.0),
        SixWayLight = "sixWayLight" => Bound::AtLeast(8.0),
        Connected = "connected" => Bound::AtLeast(0.75),
        Upright = "upright" => Bound::AtLeast(0.75),
        Centred = "centred" => Bound::AtMost(0.35),
        ScaleMin = "scaleMin" => Bound::AtLeast(0.15),
        ScaleMax = "scaleMax" => Bound::AtMost(0.98),
    }
}

impl Check {
    /// All but `files`: nothing can be said of an atlas that is not the one in its manifest.
    pub(crate) fn adjustable() -> impl Iterator<Item = (&'static str, Check)> {
        Check::NAMES.iter().copied().filter(|&(_, check)| check != Check::Files)
    }

    pub(crate) fn psnr_of(scheme: Scheme) -> Check {
        match scheme {
            Scheme::Astc => Check::AstcPsnr,
            Scheme::Bc => Check::BcPsnr,
        }
    }

    /// Whether its limit is the most that a value may be, and not the least.
    pub(super) fn has_ceiling(self) -> bool {
        matches!(self.row(), Bound::AtMost(_))
    }

    pub(super) fn is_worse(self, value: f64, than: f64) -> bool {
        than.is_nan() || if self.has_ceiling() { value > than } else { value < than }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub(super) value: f64,
    /// The one that is most to blame, if any is.
    pub(super) frame: Option<usize>,
}

/// For each check that is made, its limit.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Criteria([Option<f64>; Check::NAMES.len()]);

impl Default for Criteria {
    fn default() -> Self {
        Criteria(std::array::from_fn(|check| Some(usual(Check::NAMES[check].1))))
    }
}

fn usual(check: Check) -> f64 {
    let (Bound::AtMost(limit) | Bound::AtLeast(limit)) = check.row();
    limit
}

pub(super) fn rounded(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

impl Criteria {
    /// The usual limits are those of 4x4 blocks. A larger block blurs as much further as it is wider.
    pub(crate) fn for_block(side: u32) -> Self {
        let mut criteria = Criteria::default();
        for check in [Check::Edge, Check::Halo, Check::NormalLength] {
            criteria.0[check as usize] = Some(rounded(usual(check) * f64::from(side) / 4.0));
        }
        criteria
    }

    pub(crate) fn without(mut self, check: Check) -> Self {
        self.0[check as usize] = None;
        self
    }

    pub(crate) fn with(mut self, Waiver(check, limit): Waiver) -> Self {
        self.0[check as usize] = limit;
        self
    }

    /// `None` if the check is not made.
    pub(super) fn limit(&self, check: Check) -> Option<f64> {
        self.0[check as usize].filter(|limit| limit.is_finite())
    }
}

/// A recipe's word on one check: another limit, the usual one, or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waiver(Check, Option<f64>);

impl Waiver {
    pub(crate) fn parse(check: Check, value: &Value) -> Result<Waiver, Problem> {
        match value {
            Value::Bool(is_made) => Ok(Waiver(check, is_made.then(|| usual(check)))),
            Value::Number(_) => Ok(Waiver(check, Some(number(value, 0.0..=1e9)?))),
            _ => Err(expected("a limit, or false to waive the check", value)),
        }
    }

    /// Whether it gives the check a limit other than the usual one.
    pub(crate) fn sets(self, check: Check) -> bool {
        self.0 == check && self.1.is_some_and(|limit| limit != usual(check))
    }

    pub(crate) fn all(are_made: bool) -> Vec<Waiver> {
        Check::adjustable().map(|(_, check)| Waiver(check, are_made.then(|| usual(check)))).collect()
    }
}
