//! Accepts connections, and routes each request to a room, the health check or a file.

use std::{
    io::{self, Write},
    net::{SocketAddr, TcpListener},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use axum::{
    Extension, Router,
    extract::{Request, State, WebSocketUpgrade, ws::rejection::WebSocketUpgradeRejection},
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    runtime::Builder,
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};
use tower_http::services::ServeFile;

use super::websocket::{self, SharedRooms};
use crate::online::protocol::MAX_MESSAGE_BYTES;

const MAX_CONNECTIONS: usize = 5000;

/// The open files that the process needs beside its connections and their downloads.
const SPARE_FILES: u64 = 64;

const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 16 << 10;

/// A connection that has not become a WebSocket is closed after this long.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(600);

/// The wait after a failure to accept, which usually means that the process has no more open files.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

const BUSY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

pub(crate) struct Server {
    listener: TcpListener,
    site: Site,
}

struct Site {
    rooms: SharedRooms,
    /// The browser build, as a canonical path.
    web_folder: Option<PathBuf>,
}

impl Server {
    /// `web_folder` must be a canonical path.
    pub fn bind(address: SocketAddr, web_folder: Option<PathBuf>) -> io::Result<Self> {
        let site = Site { rooms: SharedRooms::default(), web_folder };
        Ok(Self { listener: TcpListener::bind(address)?, site })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        rlimit::increase_nofile_limit(2 * MAX_CONNECTIONS as u64 + SPARE_FILES)?;
        self.listener.set_nonblocking(true)?;
        // One core is left to the TLS proxy or the host's own game. A worker that competes with them
        // is preempted for milliseconds, and the messages in its queue wait.
        let workers = (bevy::tasks::available_parallelism() - 1).max(1);
        let runtime = Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
        runtime.block_on(self.accept())
    }

    async fn accept(self) -> io::Result<()> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let routes = Router::new().fallback(get(route));
        let routes = TowerToHyperService::new(routes.with_state(Arc::new(self.site)));
        let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(ACCEPT_RETRY).await;
                continue;
            };
            let Ok(permit) = permits.clone().try_acquire_owned().map(Arc::new) else {
                stream.into_std().and_then(|mut stream| stream.write(BUSY)).ok();
                continue;
            };
            stream.set_nodelay(true).ok();
            let routes = routes.clone();
            // The permit travels with the request, since a WebSocket outlives its HTTP connection.
            let service = service_fn(move |mut request: hyper::Request<Incoming>| {
                request.extensions_mut().insert(permit.clone());
                routes.call(request)
            });
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT)
                .max_buf_size(MAX_HEADER_BYTES)
                .serve_connection(TokioIo::new(stream), service);
            tokio::spawn(timeout(DOWNLOAD_TIMEOUT, connection.with_upgrades()));
        }
    }
}

async fn route(
    State(site): State<Arc<Site>>,
    Extension(permit): Extension<Arc<OwnedSemaphorePermit>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
    request: Request,
) -> Response {
    let Ok(upgrade) = upgrade else {
        return match &site.web_folder {
            _ if request.uri().path() == "/health" => {
                format!("ok\nrooms {}\n", site.rooms.lock().count()).into_response()
            }
            Some(folder) => file(folder, request).await,
            None => (StatusCode::NOT_FOUND, "This server has rooms, and no web folder.\n")
                .into_response(),
        };
    };
    let code = match request.uri().path().rsplit('/').next().unwrap_or_default().parse() {
        Ok(code) => code,
        Err(error) => return (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response(),
    };
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .on_upgrade(async move |socket| {
            websocket::run(socket, code, &site.rooms).await;
            drop(permit);
        })
}

async fn file(folder: &Path, request: Request) -> Response {
    let Some(path) = resolve(folder, request.uri().path()).await else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let Ok(mut response) = ServeFile::new(path).try_call(request).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response.into_response()
}

/// The file that `url_path` names, if that is inside `folder` once `..` and links are followed.
async fn resolve(folder: &Path, url_path: &str) -> Option<PathBuf> {
    let name = percent_encoding::percent_decode_str(url_path).decode_utf8().ok()?;
    // On Windows these begin a drive or a network share, which even a look at would reach.
    if name.contains([':', '\\']) {
        return None;
    }
    let mut path = folder.join(name.trim_start_matches('/'));
    if name.ends_with('/') {
        path.push("index.html");
    }
    let path = tokio::fs::canonicalize(path).await.ok().filter(|path| path.starts_with(folder))?;
    tokio::fs::metadata(&path).await.ok()?.is_file().then_some(path)
}
