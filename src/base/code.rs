//! Every kind of problem that the program reports. `docs/problems.md` says what each means.

use super::table::table;

/// Who or what a problem is blamed on. It decides the severity, and the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A recipe, or a file that it names.
    Input,
    /// The command line.
    Usage,
    Signal,
    /// The disk or the device, so the same input may succeed elsewhere.
    Machine,
    /// A request to the studio.
    Request,
    /// The work goes on, unless `--strict` is on.
    Warning,
    /// The work goes on, even under `--strict`.
    Note,
}

table! {
    /// Programs match on these names, so a name is never changed or given another meaning.
    pub(crate) enum Code: Class {
        Syntax = "syntax" => Class::Input,
        BadEncoding = "bad-encoding" => Class::Input,
        NewerVersion = "newer-version" => Class::Input,
        UnknownKey = "unknown-key" => Class::Input,
        MissingKey = "missing-key" => Class::Input,
        RepeatedKey = "repeated-key" => Class::Input,
        ConflictingKeys = "conflicting-keys" => Class::Input,
        BadType = "bad-type" => Class::Input,
        BadValue = "bad-value" => Class::Input,
        BadName = "bad-name" => Class::Input,
        OutOfRange = "out-of-range" => Class::Input,
        Limit = "limit" => Class::Input,
        FrameTooLarge = "frame-too-large" => Class::Input,
        MissingFile = "missing-file" => Class::Input,
        UnreadableFile = "unreadable-file" => Class::Input,
        ChangedInput = "changed-input" => Class::Input,
        BadImage = "bad-image" => Class::Input,
        BadModel = "bad-model" => Class::Input,
        BadAtlas = "bad-atlas" => Class::Input,
        MissingPack = "missing-pack" => Class::Input,
        BadPack = "bad-pack" => Class::Input,
        WrongDigest = "wrong-digest" => Class::Input,
        BadBaseline = "bad-baseline" => Class::Input,
        UnknownEffect = "unknown-effect" => Class::Input,
        UnknownParameter = "unknown-parameter" => Class::Input,
        UnknownName = "unknown-name" => Class::Input,
        BadShader = "bad-shader" => Class::Input,
        UnsupportedWgsl = "unsupported-wgsl" => Class::Input,
        ReservedName = "reserved-name" => Class::Input,
        BadEffect = "bad-effect" => Class::Input,
        BadParameter = "bad-parameter" => Class::Input,
        UnknownTag = "unknown-tag" => Class::Input,
        NotFinite = "not-finite" => Class::Input,
        LoopLimit = "loop-limit" => Class::Input,
        OutputClash = "output-clash" => Class::Input,
        FileExists = "file-exists" => Class::Input,
        LockMismatch = "lock-mismatch" => Class::Input,
        Strict = "strict" => Class::Input,
        GateFailed = "gate-failed" => Class::Input,
        Regression = "regression" => Class::Input,
        BadEnvironment = "bad-environment" => Class::Input,
        Usage = "usage" => Class::Usage,
        Interrupted = "interrupted" => Class::Signal,
        WriteFailed = "write-failed" => Class::Machine,
        DownloadFailed = "download-failed" => Class::Machine,
        ListenFailed = "listen-failed" => Class::Machine,
        NoGpu = "no-gpu" => Class::Machine,
        GpuFailed = "gpu-failed" => Class::Machine,
        NoThreads = "no-threads" => Class::Machine,
        Forbidden = "forbidden" => Class::Request,
        BadRequest = "bad-request" => Class::Request,
        BadEdit = "bad-edit" => Class::Request,
        ChangedOnDisk = "changed-on-disk" => Class::Request,
        Superseded = "superseded" => Class::Request,
        BlankClip = "blank-clip" => Class::Warning,
        IgnoredClip = "ignored-clip" => Class::Warning,
        SeveralPages = "several-pages" => Class::Warning,
        FrameGap = "frame-gap" => Class::Warning,
        FrameRepeat = "frame-repeat" => Class::Warning,
        MixedSequences = "mixed-sequences" => Class::Warning,
        MissingNormal = "missing-normal" => Class::Warning,
        BadOverride = "bad-override" => Class::Warning,
        StrayOverride = "stray-override" => Class::Warning,
        PartialOverride = "partial-override" => Class::Warning,
        CutOff = "cut-off" => Class::Warning,
        NoAnimation = "no-animation" => Class::Warning,
        UnmatchedBones = "unmatched-bones" => Class::Warning,
        NothingHidden = "nothing-hidden" => Class::Warning,
        TrailingDoc = "trailing-doc" => Class::Warning,
        UnportableHash = "unportable-hash" => Class::Warning,
        MissingInput = "missing-input" => Class::Warning,
        UnusedInputs = "unused-inputs" => Class::Warning,
        StaleAtlas = "stale-atlas" => Class::Warning,
        UncheckedLimit = "unchecked-limit" => Class::Warning,
        CacheFailed = "cache-failed" => Class::Warning,
        GpuSkipped = "gpu-skipped" => Class::Warning,
        PartialBlocks = "partial-blocks" => Class::Note,
        UnusedKey = "unused-key" => Class::Note,
        GridNotFull = "grid-not-full" => Class::Note,
        LateFirstKey = "late-first-key" => Class::Note,
        UnusedMap = "unused-map" => Class::Note,
        RespeltName = "respelt-name" => Class::Note,
        EngineSetting = "engine-setting" => Class::Note,
        NoPadding = "no-padding" => Class::Note,
        LightNotExported = "light-not-exported" => Class::Note,
        BlankMap = "blank-map" => Class::Note,
        BlankTail = "blank-tail" => Class::Note,
        MergedStretches = "merged-stretches" => Class::Note,
        FileKept = "file-kept" => Class::Note,
    }
}

impl Code {
    pub(crate) fn class(self) -> Class {
        self.row()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{Class, Code};
    use crate::base::table::Named;

    #[test]
    fn the_manual_lists_each_code_under_its_class() {
        let mut listed = BTreeMap::new();
        for section in include_str!("../../docs/problems.md").split("\n## ").skip(1) {
            let heading = section.lines().next().unwrap();
            let first_cells = section.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
            listed.extend(
                first_cells.flat_map(|cell| cell.split(", ")).map(|code| (code.trim_matches('`'), heading)),
            );
        }
        let heading = |code: Code| match code.class() {
            Class::Input => "Errors in the input: status 1",
            Class::Usage | Class::Signal | Class::Machine | Class::Request => "Other errors",
            Class::Warning => "Warnings",
            Class::Note => "Notes",
        };
        assert_eq!(listed, BTreeMap::from_iter(Code::all().map(|code| (code.name(), heading(code)))));
    }
}
