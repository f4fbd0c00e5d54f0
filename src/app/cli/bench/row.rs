//! The measurements of one stage, and the table that shows them.

use serde::{Deserialize, Serialize};

/// One stage on one backend.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    pub(super) stage: String,
    pub(super) backend: String,
    /// Mpix/s in the first run, which compiles, and in the median of the rest.
    pub(super) cold: f64,
    pub(super) warm: f64,
    /// Mpix/s by the device's timestamps, without transfers.
    pub(super) device: Option<f64>,
    pub(super) psnr: Option<f64>,
    /// The share of bytes within 1 of the CPU backend's.
    pub(super) parity: Option<f64>,
    /// `warm` over the baseline's.
    pub(super) ratio: Option<f64>,
}

pub(super) fn table(rows: &[Row]) -> String {
    let line = |stage: &str, backend: &str, cells: [String; 6]| {
        format!("{stage:24}{backend:8}{}", cells.map(|cell| format!("{cell:>10}")).concat())
            .trim_end()
            .to_owned()
    };
    let row = |row: &Row| {
        let cell =
            |value: Option<f64>, unit| value.map_or(String::new(), |value| format!("{value:.2}{unit}"));
        let [cold, warm, device] = [Some(row.cold), Some(row.warm), row.device].map(|speed| cell(speed, ""));
        let parity = cell(row.parity.map(|share| 100.0 * share), "%");
        line(
            &row.stage,
            &row.backend,
            [cold, warm, device, cell(row.psnr, " dB"), parity, cell(row.ratio, "x")],
        )
    };
    let heading =
        line("stage", "backend", ["cold", "warm", "device", "PSNR", "parity", "baseline"].map(str::to_owned));
    [heading].into_iter().chain(rows.iter().map(row)).collect::<Vec<_>>().join("\n")
}
