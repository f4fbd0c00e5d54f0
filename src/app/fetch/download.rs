//! Gets an archive over HTTP or from a disk, and tries again after a failure that may pass.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::source::ArchiveSource;
use super::transfer::{TransferFault, transfer};
use crate::base::code::Code;
use crate::base::limits::PACK_BYTES;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::inputs::unreadable;
use crate::files::staging::write_failed;

/// Before each further try.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];

enum DownloadFault {
    /// Another try may succeed.
    Passing(String),
    Lasting(Problem),
}

pub(crate) struct Downloader<'a> {
    agent: Agent,
    bar: &'a ProgressBar,
}

fn download_failed(from: &ArchiveSource, cause: &str) -> Problem {
    Problem::new(Code::DownloadFailed, format!("cannot download `{from}`: {cause}"))
        .with_hint("check the address and any proxy, or name a `--mirror`")
}

impl<'a> Downloader<'a> {
    /// `patience` is how long a server may be silent. Proxies are taken from the usual variables, and certificates
    /// from the system, where a company installs its own.
    pub(crate) fn new(patience: Duration, bar: &'a ProgressBar) -> Self {
        #[expect(
            deprecated,
            reason = "it lacks post-quantum ciphers, but a pack is public, and pinned by its digest"
        )]
        let ciphers = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(ciphers));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("vfxbake/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience));
        Downloader { agent: config.build().into(), bar }
    }

    /// `folder` is where `to` is, for messages.
    pub(super) fn download(
        &self,
        from: &ArchiveSource,
        to: &mut File,
        folder: &Path,
    ) -> Result<Digest, Problem> {
        let mut pauses = PAUSES.into_iter();
        loop {
            to.set_len(0).and_then(|()| to.rewind()).map_err(|error| write_failed(folder, &error))?;
            match self.attempt(from, to, folder) {
                Ok(digest) => return Ok(digest),
                Err(DownloadFault::Lasting(problem)) => return Err(problem),
                Err(DownloadFault::Passing(cause)) => {
                    let gave_up =
                        || download_failed(from, &format!("{cause}, in {} tries", PAUSES.len() + 1));
                    std::thread::sleep(pauses.next().ok_or_else(gave_up)?);
                }
            }
        }
    }

    fn attempt(&self, from: &ArchiveSource, to: &mut File, folder: &Path) -> Result<Digest, DownloadFault> {
        let (stream, length) = self.open(from)?;
        self.bar.reset();
        length.map_or_else(|| self.bar.unset_length(), |length| self.bar.set_length(length));
        let outcome = match length > Some(PACK_BYTES) {
            true => Err(TransferFault::TooLarge),
            false => transfer(stream, to, PACK_BYTES, |bytes| self.bar.set_position(bytes)),
        };
        outcome.map_err(|fault| match (fault, from) {
            (TransferFault::Read(error), ArchiveSource::Web(_)) => DownloadFault::Passing(format!(
                "it was cut short after {} bytes ({error})",
                self.bar.position()
            )),
            (TransferFault::Read(error), ArchiveSource::Disk(path)) => {
                DownloadFault::Lasting(unreadable(path, &error))
            }
            (TransferFault::Write(error), _) => DownloadFault::Lasting(write_failed(folder, &error)),
            (TransferFault::TooLarge, _) => {
                let message = format!("`{from}` is over the limit of {} GiB", PACK_BYTES >> 30);
                DownloadFault::Lasting(
                    Problem::new(Code::Limit, message).with_hint("split it into several packs"),
                )
            }
        })
    }

    /// The archive's bytes, and their number if that is known.
    fn open(&self, from: &ArchiveSource) -> Result<(Box<dyn Read>, Option<u64>), DownloadFault> {
        use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, StatusCode, Timeout};
        match from {
            ArchiveSource::Web(url) => {
                match self.agent.get(url).call().map(|response| response.into_body()) {
                    Ok(body) => {
                        let length = body.content_length();
                        Ok((Box::new(body.into_reader()), length))
                    }
                    Err(
                        error @ (StatusCode(408 | 429 | 500..)
                        | Io(_)
                        | Timeout(_)
                        | HostNotFound
                        | ConnectionFailed
                        | ConnectProxyFailed(_)),
                    ) => Err(DownloadFault::Passing(error.to_string())),
                    Err(error) => Err(DownloadFault::Lasting(download_failed(from, &error.to_string()))),
                }
            }
            ArchiveSource::Disk(path) => {
                let failed = |error| {
                    DownloadFault::Lasting(
                        unreadable(path, &error).with_hint("put the pack's zip file there"),
                    )
                };
                let file = File::open(path).map_err(failed)?;
                let length = file.metadata().map_err(failed)?.len();
                Ok((Box::new(file), Some(length)))
            }
        }
    }
}
