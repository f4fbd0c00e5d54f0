//! `vfxbake fetch`: what it asks a server for, and what it refuses to keep.

use std::io::Cursor;
use std::path::PathBuf;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::packs::{archive, packs_of};
use crate::project::{Project, Run, files_under, sha256};
use crate::server::{Server, reply};

fn small() -> Vec<u8> {
    archive(&[("art/note.txt", b"hello")])
}

fn pinning(url: &str, zip: &[u8]) -> Project {
    let project = Project::new();
    project.recipe(json!({ "packs": { "kit": { "url": url, "sha256": sha256(zip) } } }));
    project
}

/// With none of this machine's proxies or mirrors.
fn fetch_with(project: &Project, arguments: &[&str], environment: &[(&str, &str)]) -> Run {
    let mut command = project.command(&[&["fetch", "--json"], arguments].concat());
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "VFXBAKE_MIRROR"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command.envs(environment.iter().copied()).output().unwrap().into()
}

fn fetch(project: &Project, arguments: &[&str]) -> Run {
    fetch_with(project, arguments, &[])
}

/// But for the store's lock, which is empty.
fn stored(project: &Project) -> Vec<PathBuf> {
    let mut files = files_under(project.cache());
    files.retain(|file| project.cache().join(file).metadata().unwrap().len() > 0);
    files
}

#[track_caller]
fn assert_refused(project: &Project, run: &Run, (status, code): (i32, &str), words: &str) {
    assert!(run.status == status && run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    assert_eq!(stored(project), [] as [PathBuf; 0]);
    assert_eq!(fetch(project, &["--list"]).json["packs"]["kit"]["status"], "missing");
}

#[test]
fn a_pack_is_fetched_once_for_all_projects_through_a_redirect_and_a_busy_server() {
    let moved = reply("302 Found\r\nLocation: /real.zip", b"");
    let server = Server::new(vec![reply("503 Busy", b""), moved, reply("200 OK", &small())]);
    let [project, other] =
        ["my kit", "other"].map(|name| pinning(&format!("{}/{name}.zip", server.url), &small()));
    assert_eq!(fetch(&project, &["--list"]).succeeded().json["packs"]["kit"]["status"], "missing");
    assert_eq!(server.asked(), [""; 0]);

    let pack = fetch(&project, &[]).succeeded().json["packs"]["kit"].take();
    let folder = PathBuf::from(pack["folder"].as_str().unwrap());
    assert_eq!(std::fs::read(folder.join("art/note.txt")).unwrap(), b"hello");
    let store = project.cache().join("packs");
    let again = fetch_with(&other, &[], &[("VFXBAKE_PACKS", store.to_str().unwrap())]).succeeded();
    assert_eq!([&pack["status"], &again.json["packs"]["kit"]["status"]], ["fetched", "present"]);
    assert_eq!(server.asked(), ["GET /my%20kit.zip", "GET /my%20kit.zip", "GET /real.zip"]);
    assert_eq!(Vec::from_iter(project.files("").into_keys()), ["vfxbake.json"]);
}

#[test]
fn a_proxy_is_used() {
    let (origin, proxy) =
        (Server::new(vec![reply("404 No", b"")]), Server::new(vec![reply("200 OK", &small())]));
    fetch_with(&pinning(&format!("{}/kit.zip", origin.url), &small()), &[], &[("HTTP_PROXY", &proxy.url)])
        .succeeded();
    assert!(origin.asked().is_empty() && proxy.asked()[0].contains(origin.url.trim_start_matches("http://")));
}

#[test]
fn a_silent_server_is_given_up_and_asked_again() {
    let server = Server::new(vec![Vec::new(), reply("200 OK", &small())]);
    fetch(&pinning(&format!("{}/kit.zip", server.url), &small()), &["--timeout", "1"]).succeeded();
    assert!(server.asked().len() > 1);
}

#[test]
fn a_failed_download_leaves_nothing() {
    let whole = reply("200 OK", &small());
    let vast = b"HTTP/1.1 200 OK\r\nContent-Length: 3000000000\r\n\r\nPK".to_vec();
    for (answer, tries, outcome, words) in [
        (whole[..whole.len() - 9].to_vec(), 4, (3, "download-failed"), "cut short"),
        (reply("404 Not Found", b""), 1, (3, "download-failed"), "404"),
        (reply("200 OK", b"<html>Sign in</html>"), 1, (1, "wrong-digest"), "the recipe pins"),
        (vast, 1, (1, "limit"), "2 GiB"),
    ] {
        let server = Server::new(vec![answer]);
        let project = pinning(&format!("{}/kit.zip", server.url.replace("//", "//me:secret@")), &small());
        let run = fetch(&project, &[]);
        assert_refused(&project, &run, outcome, words);
        assert!(server.asked().len() == tries && !run.mentions("secret"), "{words}");
    }
}

#[test]
fn a_mirror_takes_the_place_of_the_origin_and_is_held_to_the_digest() {
    let (origin, mirror) =
        (Server::new(vec![reply("404 No", b"")]), Server::new(vec![reply("200 OK", &small())]));
    let project = pinning(&format!("{}/v2.zip", origin.url), &small());
    project.write("mirror/kit.zip", archive(&[("art/note.txt", b"jello")]));
    assert_refused(&project, &fetch(&project, &["--mirror", "mirror"]), (1, "wrong-digest"), "kit.zip");
    fetch_with(&project, &[], &[("VFXBAKE_MIRROR", &format!("{}/packs/", mirror.url))]).succeeded();
    assert_eq!([origin.asked(), mirror.asked()], [&[][..], &["GET /packs/kit.zip"]]);
}

/// One whose entries each claim this size when they are unpacked.
fn claiming(bytes: u32, names: &[&str]) -> Vec<u8> {
    /// From the start of an entry's record in the central directory.
    const SIZE_AT: usize = 24;
    let mut zip = archive(&Vec::from_iter(names.iter().map(|&name| (name, &[7; 100][..]))));
    for record in Vec::from_iter((0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02"))) {
        zip[record + SIZE_AT..][..4].copy_from_slice(&bytes.to_le_bytes());
    }
    zip
}

#[test]
fn an_unsafe_archive_leaves_nothing() {
    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink("art", "..", SimpleFileOptions::default()).unwrap();
    let after_a_good_one = |name| archive(&[("good.txt", b"good"), (name, b"bad")]);
    for (zip, code, words) in [
        (after_a_good_one("../out.txt"), "bad-pack", "leaves the pack"),
        (after_a_good_one("art\\..\\..\\out.txt"), "bad-pack", "leaves the pack"),
        (after_a_good_one("/out.txt"), "bad-pack", "leaves the pack"),
        (after_a_good_one("C:out.txt"), "bad-pack", "leaves the pack"),
        (after_a_good_one("./good.txt"), "bad-pack", "two entries"),
        (after_a_good_one("good.txt/under.txt"), "bad-pack", "two entries"),
        (linked.finish().unwrap().into_inner(), "bad-pack", "is a link"),
        (b"not a zip".to_vec(), "bad-pack", "no zip archive"),
        (claiming(3_000_000_000, &["a", "b"]), "limit", "4 GiB"),
        (claiming(10, &["a"]), "bad-pack", "cannot be read"),
    ] {
        let project = pinning("kit.zip", &zip);
        assert_refused(&project, &fetch(project.write("kit.zip", zip), &[]), (1, code), words);
    }
}

#[test]
fn a_damaged_archive_is_refused_or_whole() {
    let zip = small();
    for at in (0..zip.len()).step_by(3) {
        let mut damaged = zip.clone();
        damaged[at] ^= 0x81;
        let project = pinning("kit.zip", &damaged);
        let run = fetch(project.write("kit.zip", damaged), &[]);
        let kept = stored(&project).into_iter().filter(|file| !file.ends_with("digests.json"));
        let kept = Vec::from_iter(kept.map(|file| std::fs::read(project.cache().join(file)).unwrap()));
        assert!(
            (run.status, kept.len()) == (1, 0) || (run.status == 0 && kept == [b"hello"]),
            "{at}: {:#}",
            run.json
        );
    }
}

#[test]
fn adding_pins_a_pack_and_keeps_the_rest_of_the_recipe() {
    let (server, project) = (Server::new(vec![reply("200 OK", &small())]), Project::new());
    let url = format!("{}/My%20Kit.zip?download=1", server.url);
    project.write("vfxbake.json", "{\r\n  // Mine.\r\n  \"name\": \"a\"\r\n}\r\n");
    fetch(&project, &["--add", &url]).succeeded();
    let text = project.text("vfxbake.json");
    let recipe: serde_json::Value = serde_json::from_str(&text.replace("// Mine.\r\n", "")).unwrap();
    assert_eq!(recipe["packs"], json!({ "my_kit": { "url": url, "sha256": sha256(&small()) } }));

    fetch(&project, &["--add", &url]).succeeded();
    let other = format!("{}/other.zip", server.url);
    assert_eq!(fetch(&project, &["--add", &other, "--name", "MY_KIT"]).codes(), ["repeated-key"]);
    assert!(project.text("vfxbake.json") == text && text.contains("// Mine."));
}

#[test]
fn no_other_command_asks_for_a_missing_pack() {
    let (server, project) = (Server::new(vec![reply("200 OK", &small())]), Project::new());
    let mut packs = packs_of(&project, &[("a.png", b"")]);
    packs["kit"]["url"] = format!("{}/kit.zip", server.url).into();
    let clip = json!({ "images": "pack:kit/a.png" });
    project.recipe(json!({ "packs": packs, "clips": { "a": clip, "b": clip } }));
    for command in [&["bake"][..], &["validate"], &["inspect", "pack:kit/a.png"]] {
        let run = project.run(command);
        assert!(
            run.status == 1 && run.codes() == ["missing-pack"] && run.mentions("vfxbake fetch"),
            "{:#}",
            run.json
        );
    }
    assert!(
        project.run(&["find", "a"]).succeeded().note("missing-pack").is_some() && server.asked().is_empty()
    );
}

#[test]
fn a_local_archive_that_has_changed_gets_a_note() {
    let (project, newer) = (pinning("kit.zip", &small()), archive(&[("art/note.txt", b"jello")]));
    assert_eq!(fetch(project.write("kit.zip", small()), &[]).succeeded().note("wrong-digest"), None);
    let note = fetch(project.write("kit.zip", &newer), &[]).succeeded().note("wrong-digest");
    assert!(note.unwrap().contains(&sha256(&newer)));
}
