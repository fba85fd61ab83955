//! Lending engines to requests, and stopping them when the page stops listening.

use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex, Once};

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use crossbeam_channel::{Receiver, bounded};
use serde_json::Value;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::spawn_blocking;

use crate::Engine;

/// Searches at once. More wait their turn.
const MOST_ENGINES: usize = 4;

pub struct Engines {
    idle: Mutex<Vec<Engine>>,
    permits: Arc<Semaphore>,
    spare: Once,
}

impl Default for Engines {
    fn default() -> Self {
        Self {
            idle: Mutex::default(),
            permits: Semaphore::new(MOST_ENGINES).into(),
            spare: Once::new(),
        }
    }
}

/// The page that waits for a search.
pub struct Listener {
    lines: mpsc::UnboundedSender<String>,
    leaving: Receiver<()>,
}

impl Listener {
    /// Sends one line of JSON, and returns whether the page is still there.
    pub fn tell(&self, message: &Value) -> bool {
        self.lines.send(format!("{message}\n")).is_ok()
    }

    /// A channel that closes when the page stops listening.
    pub fn leaving(&self) -> &Receiver<()> {
        &self.leaving
    }
}

impl Engines {
    fn take_back(&self, engine: Engine) {
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(engine);
        }
    }

    /// Runs `work` with an engine, off the server's thread, and streams what it tells the page.
    pub async fn lend(
        self: Arc<Self>,
        work: impl FnOnce(&mut Engine, &Listener) + Send + 'static,
    ) -> io::Result<Response> {
        let permit = Arc::clone(&self.permits).acquire_owned().await.map_err(io::Error::other)?;
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut engine = match idle {
            Some(engine) => engine,
            None => spawn_blocking(Engine::new).await??,
        };
        // The search of a move may come before that of the last position has ended, and should
        // not have to wait for an engine to be made.
        self.spare.call_once(|| {
            let engines = Arc::clone(&self);
            spawn_blocking(move || Engine::new().map(|spare| engines.take_back(spare)));
        });
        let ((lines, mut told), (listening, leaving)) = (mpsc::unbounded_channel(), bounded(0));
        spawn_blocking(move || {
            // The answer ends when this is dropped. By then the engine is back, so the page's
            // next request finds the same hash table.
            let listener = Listener { lines, leaving };
            work(&mut engine, &listener);
            self.take_back(engine);
            drop(permit);
        });
        // The body owns `listening`, and is dropped when the connection closes.
        let body = futures_util::stream::poll_fn(move |context| {
            let _ = &listening;
            told.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
        Ok((kind, Body::from_stream(body)).into_response())
    }
}
