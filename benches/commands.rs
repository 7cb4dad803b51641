//! Times the `sidespin` program itself: a sweep, a fit, and the relay under load.
//!
//! `cargo bench --profile dev --bench commands [sweep|fit|relay]`. `docs/benchmarks.md` has the results.

use std::{
    error::Error,
    fmt::Write,
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use futures_util::{SinkExt, StreamExt};
use tokio::time::{interval_at, sleep_until};
use tokio_tungstenite::{connect_async_with_config, tungstenite::Message};

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SIDESPIN: &str = env!("CARGO_BIN_EXE_sidespin");

const LOOP: &str = r#"(entities: [Floor(), Table(), Net(rigid: true),
    Ball(name: "b", position: (0.3, 1.05, -1.6), velocity: (-0.9, 1.3, 10), spin: (top: 60, side: 10))])"#;

const FITTED_SHOTS: u32 = 100;

/// A player sends 60 poses a second while the ball is theirs and 15 otherwise, and a few other messages.
const MESSAGE_INTERVAL: Duration = Duration::from_millis(33);

const WARM_UP: Duration = Duration::from_secs(3);
const LOAD_DURATION: Duration = Duration::from_secs(20);

fn main() -> Result {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_chosen = |trial: &str| chosen.is_empty() || chosen.iter().any(|it| it == trial);
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("loop.ron"), LOOP)?;
    if is_chosen("sweep") {
        let grid = "--vary b.spin.top=-100..100:100 --vary b.velocity.z=6..12:100";
        let seconds = time(folder.path(), &format!("sweep loop.ron {grid} --out runs.csv"))?;
        println!("sweep: 10,000 runs in {seconds:.2} s");
    }
    if is_chosen("fit") {
        println!("fit: {:.1} ms a shot", fit(folder.path())?);
    }
    for rooms in [125, 250, 500].into_iter().filter(|_| is_chosen("relay")) {
        relay(rooms)?;
    }
    Ok(())
}

/// Runs a command, and gives its seconds.
fn time(folder: &Path, line: &str) -> Result<f64> {
    let start = Instant::now();
    let output = Command::new(SIDESPIN).args(line.split(' ')).current_dir(folder).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(start.elapsed().as_secs_f64())
}

/// Milliseconds to fit half a second of a loop with its bounce, at 240 points a second with 4 mm of error.
fn fit(folder: &Path) -> Result<f64> {
    time(folder, "simulate loop.ron --seconds 0.5 --every 0.004 --states states.csv")?;
    let states: Vec<_> =
        csv::Reader::from_path(folder.join("states.csv"))?.into_records().flatten().collect();
    let (mut tracks, mut phase) = (String::from("track,t,x,y,z\n"), 0.0_f32);
    for shot in 0..FITTED_SHOTS {
        for row in &states {
            write!(tracks, "{shot},{}", &row[0])?;
            for column in 2..5 {
                // Multiples of the golden ratio are spread evenly, and stand in for noise.
                phase = (phase + 0.618_034).fract();
                write!(tracks, ",{}", row[column].parse::<f32>()? + 0.014 * (phase - 0.5))?;
            }
            tracks.push('\n');
        }
    }
    fs::write(folder.join("tracks.csv"), tracks)?;
    Ok(1e3 * time(folder, "fit tracks.csv --results fits.csv")? / f64::from(FITTED_SHOTS))
}

/// Prints the delay from one player to the other, and the server's memory. The players run on one
/// thread of this machine, and their own share of the delay is included.
fn relay(rooms: u32) -> Result {
    rlimit::increase_nofile_limit(4096)?;
    let mut server = Command::new(SIDESPIN)
        .args(["serve", "--listen", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .spawn()?;
    let line = BufReader::new(server.stdout.take().ok_or("no output")?)
        .lines()
        .next()
        .ok_or("no address")??;
    let address = line.split('/').nth(2).ok_or("no address")?.to_owned();
    let (idle, start) = (anonymous_memory_kib(server.id()), Instant::now());
    let measured =
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let players: Vec<_> = (0..2 * rooms)
                .map(|index| {
                    let offset = (WARM_UP / 2).mul_f32(index as f32 / (2 * rooms) as f32);
                    tokio::spawn(player(
                        format!("ws://{address}/{}", index / 2),
                        index as u8,
                        start,
                        offset,
                    ))
                })
                .collect();
            sleep_until((start + LOAD_DURATION).into()).await;
            let (loaded, mut delays) = (anonymous_memory_kib(server.id()), Vec::new());
            for player in players {
                delays.extend(player.await??);
            }
            Result::Ok((loaded, delays))
        });
    server.kill()?;
    server.wait()?;
    let (loaded, mut delays) = measured?;
    delays.sort_unstable();
    let [median, high] =
        [50, 99].map(|percent| f64::from(delays[delays.len() * percent / 100]) / 1e3);
    let memory = loaded
        .zip(idle)
        .map(|(loaded, idle)| format!("; {} KiB a room", loaded.saturating_sub(idle) / rooms));
    println!(
        "relay: {rooms} rooms, {} messages; median {median:.2} ms, 99th percentile {high:.2} ms{}",
        delays.len(),
        memory.unwrap_or_default()
    );
    Ok(())
}

/// Sends poses whose tick is the time of sending, and gives the delays of those received, µs.
async fn player(url: String, secret: u8, start: Instant, offset: Duration) -> Result<Vec<u32>> {
    /// The layout of the protocol's pose: its variant, rally, tick, and position and rotation.
    type Pose = (u8, u32, Option<u32>, [f32; 7]);
    sleep_until((start + offset).into()).await;
    let config =
        tokio_tungstenite::tungstenite::protocol::WebSocketConfig::default().read_buffer_size(2048);
    let (mut socket, _) = connect_async_with_config(url, Some(config), true).await?;
    socket
        .send(Message::binary([&[1][..], &[secret; 16], b"\x01A", &[0, 0, 1, 0, 0]].concat()))
        .await?;
    let (mut sends, mut delays) =
        (interval_at((start + offset).into(), MESSAGE_INTERVAL), Vec::new());
    let now = || start.elapsed().as_micros() as u32;
    while start.elapsed() < WARM_UP + LOAD_DURATION {
        tokio::select! {
            _ = sends.tick() => {
                let pose: Pose = (2, 0, Some(now()), [0.5; 7]);
                socket.send(Message::binary(postcard::to_stdvec(&pose)?)).await?;
            }
            message = socket.next() => {
                let bytes = message.ok_or("the server closed a connection")??.into_data();
                if let Ok((2_u8, _, (_, _, Some(sent), _))) = postcard::from_bytes::<(u8, u8, Pose)>(&bytes) {
                    delays.extend((start.elapsed() > WARM_UP).then(|| now() - sent));
                }
            }
        }
    }
    Ok(delays)
}

/// Resident memory without the pages of mapped files, which the kernel drops at any time. Only Linux tells.
fn anonymous_memory_kib(process: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))?
        .trim_end_matches("kB")
        .trim()
        .parse()
        .ok()
}
