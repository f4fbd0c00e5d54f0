//! A scratch folder to run the binary in, and a reader for what it bakes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLACK: [u8; 4] = [0, 0, 0, 255];
pub(crate) const CLEAR: [u8; 4] = [0; 4];

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// At any depth, by their paths within it.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let within = |entry: fs::DirEntry| match entry.path().is_dir() {
        true => {
            files_under(&entry.path()).iter().map(|file| Path::new(&entry.file_name()).join(file)).collect()
        }
        false => vec![entry.file_name().into()],
    };
    folder.read_dir().unwrap().map(Result::unwrap).flat_map(within).collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether to rewrite the committed results that a test compares with.
pub(crate) fn is_blessing() -> bool {
    std::env::var_os("VFXBAKE_BLESS").is_some()
}

pub(crate) fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)))
}

pub(crate) fn solid(width: u32, height: u32, pixel: [u8; 4]) -> RgbaImage {
    picture(width, height, |_, _| pixel)
}

/// 16 pixels a side, with `inside` in columns and rows 4 to 11.
pub(crate) fn square(inside: [u8; 4], outside: [u8; 4]) -> RgbaImage {
    picture(16, 16, |x, y| if (4..12).contains(&x) && (4..12).contains(&y) { inside } else { outside })
}

#[track_caller]
pub(crate) fn assert_near(found: &Rgba<u8>, expected: [u8; 4], within: u8) {
    assert!(
        found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= within),
        "{found:?} is not {expected:?}"
    );
}

/// An effect whose `body` sets the fields of `s`.
pub(crate) fn effect(body: &str) -> String {
    format!("fn effect(px: Pixel) -> Sample {{\n    var s = fx_sample();\n    {body}\n    return s;\n}}\n")
}

/// The folder, and its cache.
pub(crate) struct Project(TempDir, TempDir);

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) json: Value,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let json = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)));
        Run { status: output.status.code().unwrap(), json }
    }
}

impl Run {
    fn of(command: &mut Command) -> Run {
        command.output().unwrap().into()
    }

    /// The clips that did not come from the cache.
    pub(crate) fn made(&self) -> Vec<&str> {
        let clips = self.json["clips"].as_object().unwrap();
        clips.iter().filter(|(_, clip)| clip["cached"] == false).map(|(name, _)| name.as_str()).collect()
    }

    pub(crate) fn written(&self) -> usize {
        self.json["files"].as_array().unwrap().iter().filter(|file| file["written"] == true).count()
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.json["problems"].to_string().contains(text)
    }

    /// Errors and warnings.
    pub(crate) fn problems(&self) -> Vec<&Value> {
        self.json["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|problem| problem["severity"] != "note")
            .collect()
    }

    /// The message and the hint of the note with this code.
    pub(crate) fn note(&self, code: &str) -> Option<String> {
        let mut all = self.json["problems"].as_array().unwrap().iter();
        let note = all.find(|problem| problem["severity"] == "note" && problem["code"] == code)?;
        Some(format!("{}; {}", note["message"].as_str()?, note["hint"].as_str()?))
    }

    pub(crate) fn codes(&self) -> Vec<&str> {
        self.problems().iter().map(|problem| problem["code"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{:#}", self.json["problems"]);
        self
    }
}

impl Project {
    pub(crate) fn new() -> Self {
        Project(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn cache(&self) -> &Path {
        self.1.path()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).or_else(|_| fs::remove_dir_all(self.path(name))).unwrap();
        self
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn image(&self, name: &str, image: RgbaImage) -> &Self {
        self.write(name, "");
        image.save(self.path(name)).unwrap();
        self
    }

    pub(crate) fn open(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The files directly in a folder.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = self.path(folder).read_dir().unwrap().map(Result::unwrap);
        entries
            .map(|entry| {
                (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default())
            })
            .collect()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vfxbake"));
        command.current_dir(&self.0).args(arguments).env("VFXBAKE_CACHE", self.1.path());
        command
    }

    pub(crate) fn run_with(&self, arguments: &[&str], environment: &[(&str, &str)]) -> Run {
        Run::of(self.command(arguments).arg("--json").envs(environment.iter().copied()))
    }

    /// Under limits that a shell sets, such as `ulimit -f 8`.
    #[cfg(unix)]
    pub(crate) fn run_limited(&self, limits: &str, arguments: &[&str]) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{limits}; exec \"$@\" --json"), "sh", env!("CARGO_BIN_EXE_vfxbake")]);
        Run::of(shell.args(arguments).current_dir(&self.0).env("VFXBAKE_CACHE", self.cache()))
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        self.run_with(arguments, &[])
    }

    /// Writes `vfxbake.json`, which by default is named `a` and makes PNG alone.
    pub(crate) fn recipe(&self, mut recipe: Value) -> &Self {
        for (key, default) in [("name", json!("a")), ("formats", json!(["png"]))] {
            recipe.as_object_mut().unwrap().entry(key).or_insert(default);
        }
        self.write("vfxbake.json", format!("{recipe:#}"))
    }

    pub(crate) fn try_bake(&self, recipe: Value) -> Run {
        self.recipe(recipe).run(&["bake", "--backend", "cpu"])
    }

    #[track_caller]
    pub(crate) fn bake(&self, recipe: Value) -> Atlas {
        Atlas::read(self, self.try_bake(recipe).succeeded())
    }
}

pub(crate) struct Atlas {
    pub(crate) run: Run,
    pub(crate) manifest: Value,
    pages: BTreeMap<String, RgbaImage>,
}

impl Atlas {
    pub(crate) fn read(project: &Project, run: Run) -> Self {
        let paths: Vec<&str> =
            run.json["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect();
        let manifest =
            serde_json::from_slice(&fs::read(project.path(paths[paths.len() - 1])).unwrap()).unwrap();
        let page = |path: &&str| {
            (Path::new(path).file_name().unwrap().to_str().unwrap().to_owned(), project.open(path))
        };
        let pages = paths.iter().filter(|path| path.ends_with(".png")).map(page).collect();
        Atlas { run, manifest, pages }
    }

    pub(crate) fn entries(&self, clip: &str) -> &[Value] {
        self.manifest["clips"][clip]["frames"].as_array().unwrap()
    }

    /// The stored rectangle of each frame, with `margin` pixels around it.
    pub(crate) fn cells(&self, clip: &str, map: &str, margin: u32) -> Vec<RgbaImage> {
        let cut = |entry: &Value| {
            let [page, x, y, w, h] =
                ["page", "x", "y", "w", "h"].map(|key| entry[key].as_u64().unwrap() as u32);
            let page = &self.pages[self.manifest["pages"][page as usize][map]["png"].as_str().unwrap()];
            imageops::crop_imm(page, x - margin, y - margin, w + 2 * margin, h + 2 * margin).to_image()
        };
        self.entries(clip).iter().map(cut).collect()
    }

    pub(crate) fn frames(&self, clip: &str, map: &str) -> Vec<RgbaImage> {
        self.cells(clip, map, 0)
    }

    pub(crate) fn first(&self, clip: &str, map: &str) -> RgbaImage {
        self.frames(clip, map).remove(0)
    }
}
