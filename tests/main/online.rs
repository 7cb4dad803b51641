//! `sidespin serve` and `sidespin join`, as processes on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::{Child, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::scenes::{
    command_line::{command, rows, run},
    helpers::Folder,
};

/// It only ends a hang.
const PATIENCE: Duration = Duration::from_secs(600);

/// A process that is killed when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl Process {
    fn start(folder: &Folder, line: &str) -> Self {
        Self(command(folder, line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Its status and its standard error.
    fn finish(mut self) -> (Option<i32>, String) {
        wait_for("a process to end", || self.0.try_wait().unwrap().is_some());
        (
            self.0.wait().unwrap().code(),
            std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap(),
        )
    }
}

fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A server, and the host and port that it listens on.
fn serve(folder: &Folder, options: &str) -> (Process, String) {
    let mut server = Process::start(folder, &format!("serve --listen {options}"));
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = line.split('/').nth(2).unwrap().to_owned();
    (server, address)
}

/// Passes connections on to `server`, and holds their bytes back by `delay` and some jitter each way.
fn delaying_proxy(server: String, delay: Duration) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let pipe = move |mut from: TcpStream, mut to: TcpStream| {
        to.set_nodelay(true).unwrap();
        let (sender, chunks) = mpsc::channel();
        thread::spawn(move || {
            let (mut buffer, mut count) = ([0; 4096], 0_u64);
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                count += 1;
                let extra = if count.is_multiple_of(300) { 400 } else { count * 7 % 10 };
                sender
                    .send((
                        Instant::now() + delay + Duration::from_millis(extra),
                        buffer[..length].to_vec(),
                    ))
                    .ok();
            }
        });
        thread::spawn(move || {
            for (due, bytes) in chunks {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                to.write_all(&bytes).ok();
            }
            to.shutdown(Shutdown::Both).ok();
        });
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            if let Ok(server) = TcpStream::connect(&server) {
                pipe(client.try_clone().unwrap(), server.try_clone().unwrap());
                pipe(server, client);
            }
        }
    });
    address
}

fn get(server: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(server).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {server}\r\nConnection: close\r\n\r\n").unwrap();
    std::io::read_to_string(stream).unwrap()
}

/// Enters `room` by the bytes of version 1 of the protocol, as the player with the number `who`.
fn enter(server: &str, room: &str, version: u8, who: u8) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(server).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let (mut socket, _) = tungstenite::client(format!("ws://{server}/{room}"), stream).unwrap();
    socket
        .send(Message::binary([&[version][..], &[who; 16], b"\x03Ann", &[0, 0, 1, 0, 1]].concat()))
        .unwrap();
    socket
}

const REFUSED: u8 = 0;
const RELAYED: u8 = 2;
const PONG: [u8; 2] = [6, 9];

/// What follows the first byte of the next message of that `kind`. There is none once it is closed.
fn next(socket: &mut WebSocket<TcpStream>, kind: u8) -> Option<Vec<u8>> {
    std::iter::from_fn(|| socket.read().ok()).find_map(|message| match message {
        Message::Binary(bytes) if bytes[0] == kind => Some(bytes[1..].to_vec()),
        _ => None,
    })
}

#[test]
fn two_computers_finish_with_one_score_over_a_slow_line_and_through_a_restart_of_the_server() {
    let folder = Folder::new();
    let (server, address) = serve(&folder, "127.0.0.1:0");
    let proxy = delaying_proxy(address.clone(), Duration::from_millis(35));
    let join = |name: &str, level: u8| {
        let files = format!("--events {name}.csv --replay {name}.replay");
        Process::start(
            &folder,
            &format!(
                "join ws://{proxy}/Lunch --name {name} --computer {level} --best-of 1 {files}"
            ),
        )
    };
    let points = |events: &str| -> Vec<_> {
        let whole_lines = &events[..events.rfind('\n').unwrap_or(0)];
        rows(whole_lines)
            .iter()
            .filter(|row| &row[2] == "point")
            .map(|row| row[3].to_owned())
            .collect()
    };
    let players = [join("Ann", 10), join("Bob", 1)];
    wait_for("two points", || {
        std::fs::read_to_string(folder.0.path().join("Ann.csv"))
            .is_ok_and(|it| points(&it).len() >= 2)
    });
    let third = run(&folder, &format!("join ws://{address}/lunch --computer 1"));
    assert!(
        third.status == Some(1) && third.errors.contains("the room is full"),
        "{}",
        third.errors
    );
    drop(server);
    let _server = serve(&folder, &address);

    let [ann, bob] = players.map(Process::finish);
    assert_eq!((ann.0, bob.0), (Some(0), Some(0)), "{}{}", ann.1, bob.1);
    assert!(
        ann.1.contains("The connection is lost") && ann.1.ends_with("; Ann wins\n"),
        "{}",
        ann.1
    );
    let scores = [&ann.1, &bob.1].map(|log| log.lines().rfind(|it| it.contains(" v ")).unwrap());
    assert!(scores[0].ends_with("; Ann wins") && scores[0] == scores[1], "{scores:?}");
    let winners = points(&folder.read("Ann.csv"));
    assert!(winners.iter().filter(|name| *name == "Ann").count() >= 11);
    assert_eq!(winners, points(&folder.read("Bob.csv")));
    assert_eq!(winners, points(&run(&folder, "simulate Bob.replay --events -").out));
}

#[test]
fn a_sender_past_a_limit_is_refused_and_another_room_goes_on() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "127.0.0.1:0");
    let mut host = enter(&address, "calm", 1, 1);
    next(&mut host, 1).unwrap();
    let mut guest = enter(&address, "calm", 1, 2);
    next(&mut guest, 1).unwrap();

    assert_eq!(
        next(&mut enter(&address, "a", 2, 1), REFUSED),
        Some(vec![0, 1]),
        "the server's version"
    );
    for (messages, refusal) in
        [(vec![vec![0; 3000]], 4), (vec![vec![99]], 4), (vec![PONG.to_vec(); 5000], 5)]
    {
        let mut socket = enter(&address, "b", 1, 1);
        messages
            .into_iter()
            .for_each(|message| socket.write(Message::binary(message)).unwrap_or_default());
        socket.flush().ok();
        // A connection that is closed with bytes unread is reset, and that may overtake the reason.
        assert!(
            std::iter::from_fn(|| next(&mut socket, REFUSED)).all(|reason| reason == [refusal])
        );

        host.send(Message::binary(PONG.to_vec())).unwrap();
        assert_eq!(next(&mut guest, RELAYED), Some([&[0][..], &PONG].concat()));
    }
    assert!(get(&address, "/health").ends_with("ok\nrooms 1\n"));
}

#[test]
fn only_files_inside_the_web_folder_are_served() {
    let folder = Folder::new();
    let secret = folder.write("secret.txt", "private");
    folder.write("web/index.html", "the page");
    folder.write("web/a b/main.js", "the script");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, folder.0.path().join("web/link.txt")).unwrap();
    let (_server, address) = serve(&folder, "127.0.0.1:0 --web web");
    assert!(get(&address, "/?log=info").ends_with("the page"));
    let script = get(&address, "/a%20b/main.js");
    assert!(
        script.contains("content-type: text/javascript") && script.ends_with("the script"),
        "{script}"
    );
    let absolute = format!("/{}", secret.display());
    for path in [
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/..%2fsecret.txt",
        "/..%5csecret.txt",
        "/link.txt",
        "/a%20b/",
        "/%00",
        &absolute,
    ] {
        let response = get(&address, path);
        assert!(
            response.starts_with("HTTP/1.1 4") && !response.contains("private"),
            "{path}: {response}"
        );
    }
}

#[test]
fn what_cannot_be_reached_or_read_gets_a_message() {
    let folder = Folder::new();
    let (server, address) = serve(&folder, "127.0.0.1:0");
    let refused = |line: &str, status: i32, words: &str| {
        let ran = run(&folder, line);
        assert!(ran.status == Some(status) && ran.errors.contains(words), "{line}: {}", ran.errors);
    };
    refused(&format!("serve --listen {address}"), 1, "cannot listen on");
    refused("serve --listen 127.0.0.1:0 --web absent", 1, "absent has no index.html");
    refused(&format!("join ws://{address} --computer 1"), 2, "names no room");
    refused(&format!("join ws://{address}/a --computer 11"), 2, "1..=10");
    refused(&format!("join wss://{address}/a --computer 1"), 1, "the server cannot be reached");
    drop(server);
    refused(&format!("join ws://{address}/a --computer 1"), 1, "the server cannot be reached");
}
