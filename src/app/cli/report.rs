//! What a command prints, and its exit status.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use serde_json::{Value, json};

use crate::base::code::Code;
use crate::base::problem::{Error, Problem, Result};
use crate::compute::device::{Devices, Maker};
use crate::files::staging::{self, Staged, write_failed};

/// A mistake on the command line, which has an exit status of its own.
pub(super) fn usage(message: impl Into<String>) -> Problem {
    Problem::new(Code::Usage, message).with_hint("see `vfxbake --help`")
}

static HAS_REPORTED: AtomicBool = AtomicBool::new(false);

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Output {
    /// Print one JSON object to standard output, also on failure
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Print nothing but problems
    #[arg(long, short, global = true)]
    pub(super) quiet: bool,
    /// More reports follow, so each JSON object keeps to a line.
    #[arg(skip)]
    pub(super) is_stream: bool,
}

/// The result of a command that ran to its end.
pub(super) struct Report {
    /// For people.
    pub(super) summary: String,
    /// For `--json`: an object, which gains `problems`.
    pub(super) details: Value,
    /// An error among them is a verdict on the result, and fails the command.
    pub(super) problems: Vec<Problem>,
}

impl Output {
    pub(super) fn in_stream(self) -> Output {
        Output { is_stream: true, ..self }
    }

    /// Progress, for people.
    pub(super) fn say(self, text: &str) {
        if !self.quiet {
            let _ = writeln!(std::io::stderr(), "{text}");
        }
    }

    /// Ends the process on a signal.
    pub(super) fn interrupt(self) -> ! {
        const INTERRUPTED: i32 = 130;
        // The lock is held to the end, so that the command cannot print a second object.
        let owed = (self.json && !HAS_REPORTED.load(Relaxed)).then(|| std::io::stdout().lock());
        if owed.is_some() {
            let problem = Problem::new(Code::Interrupted, "a signal stopped the command");
            self.finish(Err(problem.with_hint("run it again").into()));
        }
        staging::exit_cleanly(INTERRUPTED)
    }

    pub(super) fn finish(self, outcome: Result<Report>) -> ExitCode {
        HAS_REPORTED.store(true, Relaxed);
        let (status, report) = match outcome {
            Ok(report) => (u8::from(Error::check(report.problems.clone()).is_err()), report),
            Err(error) => {
                let is_usage = error.problems().iter().any(|problem| problem.kind() == Code::Usage);
                let status = if error.is_machine_failure() { 3 } else { 1 + u8::from(is_usage) };
                (
                    status,
                    Report {
                        summary: String::new(),
                        details: json!({}),
                        problems: error.problems().to_vec(),
                    },
                )
            }
        };
        let Report { summary, mut details, problems } = report;
        for problem in &problems {
            // There is nowhere left to report a failure of this.
            let _ = writeln!(std::io::stderr(), "{problem}");
        }
        details["problems"] = json!(problems);
        let text = match (self.json, self.is_stream) {
            (true, true) => details.to_string(),
            (true, false) => format!("{details:#}"),
            (false, _) => summary,
        };
        let is_wanted = self.json || !(self.quiet || text.is_empty());
        // A reader that has closed its pipe has what it wanted.
        if is_wanted
            && let Err(error) = writeln!(std::io::stdout(), "{text}")
            && error.kind() != ErrorKind::BrokenPipe
        {
            let _ = writeln!(std::io::stderr(), "{}", write_failed(Path::new("standard output"), &error));
            return ExitCode::from(3);
        }
        ExitCode::from(status)
    }
}

pub(super) fn backend_json(devices: &Devices, maker: &Maker) -> Value {
    json!({ "kind": maker.kind(), "name": devices.name_of(maker) })
}

pub(super) fn backend_text(devices: &Devices, maker: &Maker) -> String {
    format!("the {} backend ({})", maker.kind(), devices.name_of(maker))
}

pub(super) fn file_json(path: &Path, file: &Staged) -> Value {
    json!({ "path": path.display().to_string(), "bytes": file.content.bytes, "written": file.is_new })
}

/// For a command whose whole result is one file.
pub(super) fn one_file(
    path: &Path,
    content: &[u8],
    what: &str,
    devices: &Devices,
    mut warnings: Vec<Problem>,
) -> Result<Report> {
    warnings.extend(devices.warning());
    let file = staging::write(path, content).map_err(|problem| Error::from(problem).after(&warnings))?;
    let maker = devices.current()?.maker();
    let summary = format!("Wrote {}: {what}, on {}", path.display(), backend_text(devices, &maker));
    let details = json!({ "backend": backend_json(devices, &maker), "files": [file_json(path, &file)] });
    Ok(Report { summary, details, problems: warnings })
}
