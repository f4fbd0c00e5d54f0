//! Where an archive, or a mirror's folder of them, is.

use std::fmt;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::names::stem_of;

/// What a browser escapes in an address that is pasted into it.
const UNSAFE_IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
const UNSAFE_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(crate) enum ArchiveSource {
    Web(String),
    Disk(PathBuf),
}

impl ArchiveSource {
    /// A URL, or a path from `folder`.
    pub(crate) fn parse(text: &str, folder: &Path) -> Result<ArchiveSource, Problem> {
        let text = text.trim();
        match text.split_once("://").map(|(scheme, rest)| (scheme.to_lowercase(), rest)) {
            None => Ok(ArchiveSource::Disk(folder.join(text.replace('\\', "/")))),
            Some((scheme, rest)) if scheme == "http" || scheme == "https" => {
                Ok(ArchiveSource::Web(format!("{scheme}://{}", utf8_percent_encode(rest, UNSAFE_IN_URL))))
            }
            Some((scheme, rest)) if scheme == "file" => {
                // On Windows the path of `file:///C:/art` starts at the drive.
                let path = rest.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(rest);
                Ok(ArchiveSource::Disk(percent_decode_str(path).decode_utf8_lossy().into_owned().into()))
            }
            Some((scheme, _)) => {
                Err(Problem::new(Code::BadValue, format!("`{scheme}://` cannot be fetched"))
                    .with_hint("use an https or http URL, or a path"))
            }
        }
    }

    /// The archive of a pack, if this is a mirror.
    pub(crate) fn archive(&self, pack: &str) -> ArchiveSource {
        match self {
            ArchiveSource::Web(url) => {
                let (folder, query) = url.split_at(url.find('?').unwrap_or(url.len()));
                let name = utf8_percent_encode(pack, UNSAFE_IN_NAME);
                ArchiveSource::Web(format!("{}/{name}.zip{query}", folder.trim_end_matches('/')))
            }
            ArchiveSource::Disk(folder) => ArchiveSource::Disk(folder.join(format!("{pack}.zip"))),
        }
    }

    /// The file's name, without its extension.
    pub(crate) fn stem(&self) -> String {
        match self {
            ArchiveSource::Web(url) => {
                let path = url.split(['?', '#']).next().unwrap_or_default();
                stem_of(Path::new(&*percent_decode_str(path).decode_utf8_lossy()))
            }
            ArchiveSource::Disk(path) => stem_of(path),
        }
    }
}

/// Without any user name and password, as messages end up in build logs.
impl fmt::Display for ArchiveSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArchiveSource::Web(url) => {
                let (scheme, rest) = url.split_once("://").unwrap_or_default();
                let host = rest.split('/').next().unwrap_or_default().rfind('@').map_or(0, |at| at + 1);
                write!(f, "{scheme}://{}", &rest[host..])
            }
            ArchiveSource::Disk(path) => path.display().fmt(f),
        }
    }
}
