//! Unpacks a zip file from a stranger. Every entry is checked before the first is written.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::transfer::{TransferFault, transfer};
use crate::base::code::Code;
use crate::base::limits::{PACK_ENTRIES, UNPACKED_BYTES};
use crate::base::problem::Problem;
use crate::files::packs::{DIGESTS, FILES, FileDigests};
use crate::files::staging::{folder_of, is_inside, write_failed};

type Archive = ZipArchive<BufReader<File>>;

/// A file in the archive.
struct ArchivedFile {
    number: usize,
    path: PathBuf,
    bytes: u64,
}

fn bad(fault: impl Display) -> Problem {
    Problem::new(Code::BadPack, fault.to_string())
        .with_hint("a pack is a zip of plain files and folders; unpack it yourself, and zip what you need")
}

fn over_limit(what: impl Display) -> Problem {
    Problem::new(Code::Limit, format!("the files are over the limit of {what}"))
        .with_hint("split it into several packs")
}

/// Makes `home`, as [`crate::files::packs`] describes it.
pub(super) fn unpack(archive: File, home: &Path) -> Result<(), Problem> {
    let mut archive = ZipArchive::new(BufReader::new(archive)).map_err(|error| {
        bad(format_args!("there is no zip archive: {error}"))
            .with_hint("name the zip file itself, not a page about it")
    })?;
    let (members, mut digests) = (members(&mut archive)?, FileDigests::new());
    for ArchivedFile { number, path, bytes } in members {
        let (name, to) = (path.display(), home.join(FILES).join(&path));
        let unread = |error: &dyn Display| bad(format_args!("`{name}` cannot be read: {error}"));
        let unwritten = |error: io::Error| match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                bad(format_args!("two entries claim `{name}`"))
            }
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
                bad(format_args!("`{name}` cannot name a file"))
            }
            _ => write_failed(&to, &error),
        };
        let entry = archive.by_index(number).map_err(|error| unread(&error))?;
        let mut file =
            fs::create_dir_all(folder_of(&to)).and_then(|()| File::create_new(&to)).map_err(unwritten)?;
        let digest = transfer(entry, &mut file, bytes, drop).map_err(|fault| match fault {
            TransferFault::Read(error) => unread(&error),
            TransferFault::Write(error) => unwritten(error),
            TransferFault::TooLarge => unread(&"it is larger than the archive says"),
        })?;
        protect(&file).map_err(unwritten)?;
        digests.insert(path, digest.to_string());
    }
    let listing = serde_json::to_vec(&digests).expect("the paths came from text");
    fs::write(home.join(DIGESTS), listing).map_err(|error| write_failed(home, &error))
}

/// Other projects share the file, so an editor must not save over it.
fn protect(file: &File) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}

fn members(archive: &mut Archive) -> Result<Vec<ArchivedFile>, Problem> {
    if archive.len() > PACK_ENTRIES {
        return Err(over_limit(format_args!("{PACK_ENTRIES} entries")));
    }
    let (mut members, mut room) = (Vec::new(), UNPACKED_BYTES);
    for number in 0..archive.len() {
        let entry = archive.by_index_raw(number).map_err(bad)?;
        // Some Windows tools separate folders with a backslash.
        let name = entry.name().map_err(bad)?.replace('\\', "/");
        let has_drive = name.split('/').any(|part| matches!(part.as_bytes(), [_, b':', ..]));
        if !is_inside(&name) || has_drive {
            return Err(bad(format_args!("the entry {name:?} leaves the pack's folder")));
        }
        if entry.is_symlink() {
            return Err(bad(format_args!("the entry {name:?} is a link")));
        }
        room = room
            .checked_sub(entry.size())
            .ok_or_else(|| over_limit(format_args!("{} GiB", UNPACKED_BYTES >> 30)))?;
        if !name.ends_with('/') {
            let path = name.split('/').filter(|&part| part != ".").collect();
            members.push(ArchivedFile { number, path, bytes: entry.size() });
        }
    }
    if members.is_empty() { Err(bad("there is no file")) } else { Ok(members) }
}
