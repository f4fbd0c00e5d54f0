//! Listens on loopback, turns away other sites, and passes on the rest.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{self, HeaderMap, HeaderName};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use serde_json::json;

use super::assets::POLICY;
use super::routes::{JSON, Workspace};
use crate::bake::Baker;
use crate::base::code::Code;
use crate::base::limits::RECIPE_BYTES;
use crate::base::problem::{Error, Problem, Result};
use crate::files::inputs::unreadable;
use crate::recipe::Recipe;

const USUAL_PORT: u16 = 7420;

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
    workspace: Workspace,
}

fn listen_failed(error: std::io::Error) -> Problem {
    Problem::new(Code::ListenFailed, format!("cannot listen: {error}")).with_hint("choose another `--port`")
}

impl Server {
    /// The recipe must exist, but may be broken.
    pub(crate) fn bind(recipe: &Path, port: Option<u16>, baker: Baker) -> Result<Server, Problem> {
        let file = Recipe::file_at(recipe);
        file.metadata()
            .map_err(|error| unreadable(&file, &error).with_hint("`vfxbake init` starts a project"))?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener =
            port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(listen_failed)?;
        let port = listener.local_addr().map_err(listen_failed)?.port();
        Ok(Server { listener, port, workspace: Workspace::new(file, baker) })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Returns only if it fails.
    pub(crate) fn serve(self) -> Problem {
        let (workspace, port) = (Arc::new(self.workspace), self.port);
        let watcher = Arc::clone(&workspace);
        let handle = move |State(workspace): State<Arc<Workspace>>, method, uri, headers, body: Bytes| async move {
            let outcome = match admit(port, &method, &headers) {
                Ok(()) => workspace.answer(method, uri, body).await,
                Err(refusal) => Some(Err(refusal)),
            };
            outcome.map_or_else(|| StatusCode::INTERNAL_SERVER_ERROR.into_response(), respond)
        };
        let app = axum::Router::new()
            .fallback(handle)
            .layer(DefaultBodyLimit::max(RECIPE_BYTES as usize))
            .with_state(workspace);
        let run = || {
            std::thread::Builder::new().spawn(move || watcher.drafts.watch())?;
            self.listener.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let listener = tokio::net::TcpListener::from_std(self.listener)?;
                // A small reply must not wait to be joined by more.
                axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), app).await
            })
        };
        listen_failed(run().err().unwrap_or_else(|| std::io::ErrorKind::BrokenPipe.into()))
    }
}

/// The host stops a site whose name resolves to loopback. The origin and the type stop one that posts here.
fn admit(port: u16, method: &Method, headers: &HeaderMap) -> Result<()> {
    let get = |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = get(header::HOST).unwrap_or_default();
    let is_ours = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"))
        && get(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (method == Method::GET || get(header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with(JSON)));
    if is_ours {
        Ok(())
    } else {
        Err(Problem::new(Code::Forbidden, "the request is not from the studio's page").into())
    }
}

fn respond(outcome: Result<(&'static str, Body)>) -> Response {
    let failed = |error: Error| {
        let status = match error.problems()[0].kind() {
            _ if error.is_machine_failure() => StatusCode::INTERNAL_SERVER_ERROR,
            Code::Forbidden => StatusCode::FORBIDDEN,
            Code::MissingFile => StatusCode::NOT_FOUND,
            Code::Superseded | Code::ChangedOnDisk => StatusCode::CONFLICT,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, (JSON, json!({ "problems": error.problems() }).to_string().into()))
    };
    let (status, (kind, body)) = outcome.map_or_else(failed, |reply| (StatusCode::OK, reply));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    (status, headers, body).into_response()
}
