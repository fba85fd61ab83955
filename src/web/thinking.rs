//! Lending engines to requests, and stopping them when the page stops listening.

use std::io;
use std::sync::{Arc, Mutex};

use crossbeam_channel::{Receiver, bounded};
use tokio::sync::Semaphore;

use crate::Engine;

/// Searches at once. More wait their turn.
const MOST_ENGINES: usize = 4;

pub struct Engines {
    idle: Mutex<Vec<Engine>>,
    permits: Semaphore,
}

impl Default for Engines {
    fn default() -> Self {
        Self { idle: Mutex::default(), permits: Semaphore::new(MOST_ENGINES) }
    }
}

impl Engines {
    /// Runs `work` with an engine, off the server's thread. When a page abandons a request, this
    /// future is dropped, and that closes the channel that `work` is given.
    pub async fn lend<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&mut Engine, &Receiver<()>) -> T + Send + 'static,
    ) -> io::Result<T> {
        let _permit = self.permits.acquire().await.map_err(io::Error::other)?;
        let (_listening, abandoned) = bounded(0);
        let engines = Arc::clone(&self);
        tokio::task::spawn_blocking(move || {
            let idle = engines.idle.lock().ok().and_then(|mut idle| idle.pop());
            let mut engine = idle.map_or_else(Engine::new, Ok)?;
            let result = work(&mut engine, &abandoned);
            if let Ok(mut idle) = engines.idle.lock() {
                idle.push(engine);
            }
            Ok(result)
        })
        .await?
    }
}
