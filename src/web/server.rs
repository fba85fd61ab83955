//! Routes, and who may use them.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;

use super::thinking::Engines;
use super::{api, assemble, page, searches};

pub const LARGEST_REQUEST: usize = 1 << 20;
/// A file of games, which is the one request that may be larger.
const LARGEST_FILE: usize = 64 << 20;
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Serves the page until the process ends.
pub fn serve(listener: TcpListener) -> io::Result<()> {
    let html = assemble(page!("play.html"));
    let style = page!("theme.css", "board.css", "table.css", "moves.css", "home.css", "play.css");
    let script = concat!(
        page!("dom.js", "tree.js", "board.js", "moves.js", "note.js", "graph.js", "place.js"),
        page!("state.js", "server.js", "saved.js", "dialogs.js", "input.js", "game.js"),
        page!("table.js", "play.js", "analysis.js", "engine.js", "review.js", "learn.js"),
        page!("home.js", "files.js", "setup.js", "pictures.js", "keys.js", "routes.js"),
    );
    let app = Router::new()
        .route("/", get(Html(html)))
        .route("/play.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], style)))
        .route(
            "/play.js",
            get(([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], script)),
        )
        .route("/api/new", post(api::new_game))
        .route("/api/game", post(api::game))
        .route("/api/pgn", post(api::pgn))
        .route("/api/file", post(api::list_file).layer(DefaultBodyLimit::max(LARGEST_FILE)))
        .route(
            "/api/file/{index}",
            post(api::pick_from_file).layer(DefaultBodyLimit::max(LARGEST_FILE)),
        )
        .route("/api/think", post(searches::think))
        .route("/api/lines", post(searches::lines))
        .route("/api/review", post(searches::review))
        .route("/api/attempt", post(searches::attempt))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(Arc::new(Engines::default()));

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, app).await
    })
}

/// Any site that the player visits can make their browser call this port, under the site's own
/// name or from its own page. The Host and Origin headers give both away.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |scheme: &str, value: &HeaderValue| {
        let host = value.to_str().ok().and_then(|text| text.strip_prefix(scheme));
        let name = host.and_then(|host| {
            host.strip_suffix(&format!(":{port}")).or((port == 80).then_some(host))
        });
        matches!(name, Some("127.0.0.1" | "localhost"))
    };
    let headers = request.headers();
    let host_is_ours = headers.get(header::HOST).is_some_and(|host| is_ours("", host));
    if !host_is_ours
        || !headers.get_all(header::ORIGIN).iter().all(|origin| is_ours("http://", origin))
    {
        return (
            StatusCode::FORBIDDEN,
            "Kouprey answers only its own page, at 127.0.0.1 or localhost.",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let rules = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(rules.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
