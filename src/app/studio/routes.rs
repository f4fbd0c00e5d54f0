//! What each request does.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{Method, Uri};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::atlas::Bakery;
use super::drafts::Drafts;
use super::edit::{self, Edit};
use super::frames::{Preview, Wanted};
use super::reply::Reply;
use super::turns::Turns;
use super::{assets, files, library, project, shaders};
use crate::bake::Baker;
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::{Problem, Result};
use crate::base::values::choice;
use crate::base::workers::lock;
use crate::files::cache::Recent;
use crate::recipe::SCHEMA;

pub(super) const JSON: &str = "application/json";
/// Of simulations' snapshots, which are compressed.
const KEPT_BYTES: usize = 512 << 20;
/// A stream's work waits while this many of its replies are unread.
const UNREAD_REPLIES: usize = 4;

/// What the studio knows between requests.
pub(super) struct Workspace {
    pub(super) drafts: Drafts,
    bakery: Bakery,
    turns: Turns,
    snapshots: Recent,
}

/// The fields of the requests that have no type of their own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RequestBody {
    edits: Vec<Edit>,
    revision: String,
    words: String,
    filters: Option<bool>,
    clip: String,
    target: Option<String>,
    brief: bool,
    effect: String,
    path: String,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| Problem::new(Code::BadRequest, error.to_string()))
}

impl Workspace {
    pub(super) fn new(file: PathBuf, baker: Baker) -> Workspace {
        Workspace {
            drafts: Drafts::new(file),
            turns: Turns::new(baker.pool.current_num_threads()),
            bakery: Bakery::new(baker),
            snapshots: Recent::new(KEPT_BYTES),
        }
    }

    /// The type of the reply, and its body. `None` if the work has panicked.
    pub(super) async fn answer(
        self: Arc<Self>,
        method: Method,
        uri: Uri,
        body: Bytes,
    ) -> Option<Result<(&'static str, Body)>> {
        if (&method, uri.path()) == (&Method::POST, "/api/frames") {
            return Some(self.frames(&body).await?.map(|body| ("application/octet-stream", body)));
        }
        let outcome = tokio::task::spawn_blocking(move || self.route(&method, &uri, &body)).await.ok()?;
        Some(outcome.map(|(kind, bytes)| (kind, bytes.into())))
    }

    /// The work ends when the receiver of its replies is dropped, as it is when the connection closes.
    async fn frames(self: Arc<Self>, body: &[u8]) -> Option<Result<Body>> {
        let wanted: Wanted = match parse(body) {
            Ok(wanted) => wanted,
            Err(problem) => return Some(Err(problem.into())),
        };
        let (ticket, is_stream) = (self.turns.ticket(&wanted.channel), wanted.stream);
        let (outlet, mut replies) = mpsc::channel(UNREAD_REPLIES);
        tokio::task::spawn_blocking(move || {
            let preview = Preview { wanted: &wanted, ticket: &ticket, outlet: &outlet };
            let work = || preview.run(&self.drafts, &self.bakery.baker, &self.snapshots);
            if let Err(error) = self.turns.run(&ticket, work) {
                // The reader may have gone.
                _ = outlet.blocking_send(Err(error));
            }
        });
        let mut first = match replies.recv().await? {
            Ok(reply) if is_stream => Some(Ok(reply)),
            outcome => return Some(outcome.map(Body::from)),
        };
        Some(Ok(Body::from_stream(futures_util::stream::poll_fn(move |context| {
            let next = first.take().map_or_else(|| replies.poll_recv(context), |first| Some(first).into());
            let bytes = |reply: Result<Vec<u8>>| reply.unwrap_or_else(|error| Reply::of_failure(&error));
            next.map(|reply| reply.map(bytes).map(Ok::<_, std::convert::Infallible>))
        }))))
    }

    fn route(&self, method: &Method, uri: &Uri, body: &[u8]) -> Result<(&'static str, Vec<u8>)> {
        let query = |name: &str| {
            let value =
                uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
            Some(percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned())
        };
        let number = |name| query(name).and_then(|text| text.parse().ok()).unwrap_or(0);
        let Workspace { drafts, bakery, .. } = self;
        let reply: Value = match (method.as_str(), uri.path()) {
            ("GET", "/api/schema") => return Ok((JSON, SCHEMA.into())),
            ("GET", "/api/library") => json!({ "names": library::names() }),
            ("GET", "/api/changes") => json!({ "generation": drafts.next_generation(number("since")) }),
            ("GET", "/api/progress") => lock(&bakery.progress).clone(),
            ("GET", "/api/page") => {
                let (page, map) = (number("page") as usize, choice::<Map>(&json!(query("map")))?);
                return Ok(("image/png", bakery.page(drafts, query("target").as_deref(), page, map)?));
            }
            ("POST", "/api/bake") => bakery.bake(drafts)?,
            ("POST", "/api/shader/check") => shaders::check(drafts, &parse(body)?)?,
            ("POST", "/api/shader/save") => shaders::save(drafts, &parse(body)?)?,
            ("POST", path) if path.starts_with("/api/") => self.post(path, body)?,
            (_, path) => return Ok(assets::find(path).ok_or_else(no_such_page)?),
        };
        Ok((JSON, reply.to_string().into_bytes()))
    }

    fn post(&self, route: &str, body: &[u8]) -> Result<Value> {
        let Workspace { drafts, bakery, .. } = self;
        // `/api/atlas` needs no body.
        let RequestBody { edits, revision, words, filters, clip, target, brief, effect, path } =
            if body.is_empty() && route == "/api/atlas" { RequestBody::default() } else { parse(body)? };
        match route {
            "/api/project" => project::whole(drafts, &bakery.baker, &edits),
            "/api/clip" => project::one(drafts, &edits, &clip),
            "/api/save" => Ok(json!({ "revision": edit::save(&drafts.file, &edits, &revision)? })),
            "/api/atlas" => bakery.describe(drafts, &edits, target.as_deref(), brief),
            "/api/find" => Ok(files::effects(drafts, &bakery.baker.cache(), &words, filters)),
            "/api/files" => Ok(files::art(drafts, &bakery.baker.cache(), &words)),
            "/api/inspect" => files::inspect(drafts, &path),
            "/api/shader" => shaders::open(drafts, &effect),
            _ => Err(no_such_page().into()),
        }
    }
}

fn no_such_page() -> Problem {
    Problem::new(Code::MissingFile, "there is no such page")
}
