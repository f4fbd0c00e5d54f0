//! Holds a benchmark to an earlier one.

use std::path::Path;

use indexmap::IndexSet;
use serde::Deserialize;

use super::row::Row;
use crate::base::code::Code;
use crate::base::limits::RECIPE_BYTES;
use crate::base::problem::{Problem, Result};
use crate::files::inputs::Inputs;
use crate::files::text::Text;

/// A drop in quality that counts as a regression.
const PSNR_TOLERANCE: f64 = 0.1;
/// How many more times a stage that seems slower is measured.
const RETRIES: usize = 5;

#[derive(Deserialize)]
pub(super) struct Baseline {
    results: Vec<Row>,
    /// How much slower a stage may be, in percent.
    #[serde(skip)]
    threshold: f64,
}

impl Row {
    fn counterpart<'a>(&self, others: &'a [Row]) -> Option<&'a Row> {
        others.iter().find(|other| other.stage == self.stage && other.backend == self.backend)
    }
}

impl Baseline {
    pub(super) fn read(path: &Path, threshold: u8) -> Result<Baseline, Problem> {
        let text = Text::read(path, RECIPE_BYTES, &Inputs::default())?;
        let saved = serde_json::from_str(&text.content).map_err(|error| {
            let problem = Problem::new(Code::BadBaseline, format!("this is not a saved benchmark: {error}"));
            problem.in_file(path).with_hint("make one with `vfxbake bench --json > FILE`")
        })?;
        Ok(Baseline { threshold: threshold.into(), ..saved })
    }

    /// In percent, if it is past the threshold.
    fn slowdown(&self, row: &Row) -> Option<f64> {
        Some(100.0 * (1.0 - row.warm / row.counterpart(&self.results)?.warm))
            .filter(|&slower| slower > self.threshold)
    }

    /// Measures the stages that seem slower again, and keeps their best speed: a busy machine only ever takes
    /// speed away.
    pub(super) fn confirm(
        &self,
        rows: &mut [Row],
        mut measure: impl FnMut(&str) -> Result<Vec<Row>>,
    ) -> Result<()> {
        for _ in 0..RETRIES {
            let slower = rows.iter().filter(|row| self.slowdown(row).is_some());
            for stage in IndexSet::<_>::from_iter(slower.map(|row| row.stage.clone())) {
                let again = measure(&stage)?;
                for row in rows.iter_mut() {
                    row.warm = row.counterpart(&again).map_or(row.warm, |again| again.warm.max(row.warm));
                }
            }
        }
        Ok(())
    }

    /// Fills in the ratios, and returns the regressions.
    pub(super) fn compare(&self, rows: &mut [Row]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for row in rows.iter_mut() {
            let Some(old) = row.counterpart(&self.results) else { continue };
            row.ratio = Some(row.warm / old.warm);
            let loss =
                row.psnr.zip(old.psnr).map(|(new, old)| old - new).filter(|&loss| loss > PSNR_TOLERANCE);
            let faults = [
                self.slowdown(row).map(|by| format!("{by:.0}% slower")),
                loss.map(|by| format!("{by:.2} dB worse")),
            ];
            for fault in faults.into_iter().flatten() {
                let message = format!("`{}` on the {} is {fault} than the baseline", row.stage, row.backend);
                let hint = "on a busy machine, run it again or raise `--threshold`";
                problems.push(Problem::new(Code::Regression, message).with_hint(hint));
            }
        }
        if rows.iter().all(|row| row.ratio.is_none()) {
            let problem =
                Problem::new(Code::BadBaseline, "the baseline has none of these stages and backends");
            problems.push(problem.with_hint("measure both runs with the same options"));
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slowdown_counts_only_if_it_lasts() {
        let row = |stage: &str, warm| Row { stage: stage.to_owned(), warm, ..Row::default() };
        let baseline = Baseline {
            results: ["steady", "noisy", "slow"].map(|stage| row(stage, 10.0)).into(),
            threshold: 30.0,
        };
        let (mut rows, mut asked) = ([row("steady", 8.0), row("noisy", 5.0), row("slow", 5.0)], Vec::new());
        let again = |stage: &str| {
            asked.push(stage.to_owned());
            Ok(vec![row(stage, if stage == "noisy" { 9.0 } else { 4.0 })])
        };
        baseline.confirm(&mut rows, again).unwrap();
        assert_eq!(asked, ["noisy", "slow", "slow", "slow", "slow", "slow"]);
        let messages =
            Vec::from_iter(baseline.compare(&mut rows).iter().map(|problem| problem.message().to_owned()));
        assert!(
            matches!(&messages[..], [only] if only.contains("`slow`") && only.contains("50% slower")),
            "{messages:?}"
        );
        assert_eq!(rows.map(|row| row.ratio), [0.8, 0.9, 0.5].map(Some));
    }
}
