//! Listens on the loopback address, with a thread for each client.
//!
//! A client that stalls blocks only its own thread. The threads share two locks, and hold neither
//! while they read, evaluate or write. A design with a memory has a third, which is held for one update.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::protocol::{Answerer, Served, error_line};
use super::recording::{Recording, Snapshot};

/// The longest request, without its line's end.
const MAX_LINE: usize = 1 << 20;
const MAX_CLIENTS: usize = 64;
/// So many bytes are read, or written, at a time.
const BUFFER: usize = 64 << 10;

/// The live link, which stays on until the server is dropped.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    listener: Option<JoinHandle<()>>,
}

/// The link could not be turned on.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on 127.0.0.1:{port}: {}", explain(cause))]
pub struct ListenError {
    port: u16,
    cause: io::Error,
}

/// Who is connected, and what last went wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Each client's address, and how many requests it has made.
    pub clients: Vec<(SocketAddr, usize)>,
    /// Why a request was last refused, or a connection closed.
    pub fault: Option<String>,
}

struct Shared {
    systems: Mutex<Arc<[Served]>>,
    state: Mutex<State>,
    started: Instant,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct State {
    recording: Recording,
    /// Each client's stream, so that it can be shut, and its count of requests.
    clients: BTreeMap<SocketAddr, (Arc<TcpStream>, usize)>,
    /// How many connections there have been.
    connections: u32,
    fault: Option<String>,
    has_news: bool,
    is_stopping: bool,
}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => "the port is in use; close the program that has it, or choose another port".into(),
        _ => format!("{cause}; choose another port"),
    }
}

/// Locks a mutex even if it is poisoned, since a bug in one client's thread must not stop the others.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    /// Starts listening. Port 0 picks a free one. `wake` is called, from any thread, when [`Self::has_news`] turns
    /// true.
    pub fn start(
        port: u16,
        systems: Vec<Served>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, ListenError> {
        let refusal = |cause| ListenError { port, cause };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        let address = listener.local_addr().map_err(refusal)?;
        let (systems, state) = (Mutex::new(systems.into()), Mutex::default());
        let shared = Arc::new(Shared { systems, state, started: Instant::now(), wake: Box::new(wake) });
        let own = shared.clone();
        let listener = thread::Builder::new().spawn(move || own.listen(&listener)).map_err(refusal)?;
        Ok(Self { address, shared, listener: Some(listener) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers from `systems` from now on.
    pub fn serve(&self, systems: Vec<Served>) {
        *lock(&self.shared.systems) = systems.into();
    }

    /// Whether anything has happened since [`Self::status`] was last called.
    pub fn has_news(&self) -> bool {
        lock(&self.shared.state).has_news
    }

    pub fn status(&self) -> Status {
        let mut state = lock(&self.shared.state);
        state.has_news = false;
        Status {
            clients: state.clients.iter().map(|(address, it)| (*address, it.1)).collect(),
            fault: state.fault.clone(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        lock(&self.shared.state).recording.snapshot()
    }

    /// Gives the recording, and starts it and the last fault afresh.
    pub fn take_recording(&self) -> Snapshot {
        let mut state = lock(&self.shared.state);
        state.fault = None;
        std::mem::take(&mut state.recording).snapshot()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        state.is_stopping = true;
        state.clients.values().for_each(|(stream, _)| _ = stream.shutdown(Shutdown::Both));
        drop(state);
        // The listener waits for a connection, so it is given one. The port is free once it has ended.
        if TcpStream::connect_timeout(&self.address, Duration::from_secs(1)).is_ok() {
            self.listener.take().into_iter().for_each(|listener| _ = listener.join());
        }
    }
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        let had_news = std::mem::replace(&mut state.has_news, true);
        drop(state);
        if !had_news {
            (self.wake)();
        }
    }

    fn listen(self: Arc<Self>, listener: &TcpListener) {
        loop {
            let accepted = listener.accept();
            let mut state = lock(&self.state);
            match accepted {
                _ if state.is_stopping => return,
                Ok((mut stream, _)) if state.clients.len() >= MAX_CLIENTS => {
                    drop(state);
                    let message = format!("there are {MAX_CLIENTS} connections already; let agents share one");
                    let _ = stream.write_all(error_line(&message).as_bytes());
                    self.change(|state| state.fault = Some(message));
                }
                Ok((stream, address)) => {
                    let (stream, shared) = (Arc::new(stream), self.clone());
                    state.clients.insert(address, (stream.clone(), 0));
                    state.connections = state.connections.saturating_add(1);
                    let number = state.connections;
                    if thread::Builder::new().spawn(move || shared.attend(&stream, address, number)).is_err() {
                        state.clients.remove(&address);
                    }
                }
                // Such as having no file handle left, which trying again at once would not cure.
                Err(_) => {
                    drop(state);
                    thread::sleep(Duration::from_millis(50));
                }
            }
        }
    }

    fn attend(&self, stream: &TcpStream, address: SocketAddr, number: u32) {
        self.change(|_| {});
        // An error here means that the client has gone.
        let fault = self.converse(stream, address, number).unwrap_or_default();
        self.change(|state| {
            state.clients.remove(&address);
            state.fault = fault.map(|cause| format!("closed a connection: {cause}")).or(state.fault.take());
        });
    }

    /// Answers until the client ends, or until a line is refused, and then says why.
    fn converse(&self, mut stream: &TcpStream, address: SocketAddr, number: u32) -> io::Result<Option<&'static str>> {
        stream.set_nodelay(true)?;
        let (mut reader, mut line, mut answerer) =
            (BufReader::with_capacity(BUFFER, stream), Vec::new(), Answerer::default());
        answerer.batch.connection = number;
        loop {
            reader.fill_buf()?;
            let (mut count, mut fault, mut systems) = (0, None, None);
            // Requests that came together are answered together, from one version of each system.
            let ending = loop {
                line.clear();
                reader.by_ref().take(MAX_LINE as u64 + 2).read_until(b'\n', &mut line)?;
                let request = line.strip_suffix(b"\n").map_or(&line[..], |it| it.strip_suffix(b"\r").unwrap_or(it));
                let systems = systems.get_or_insert_with(|| lock(&self.systems).clone());
                if line.is_empty() {
                    break Some(None);
                } else if request.len() > MAX_LINE {
                    break Some(Some("a line was longer than 1 MiB"));
                }
                match answerer.answer(request, systems, self.started.elapsed().as_secs_f64()) {
                    Ok(error) => (count, fault) = (count + 1, error.or(fault)),
                    Err(_) => break Some(Some("a line was not a JSON object")),
                }
                if answerer.text.len() >= BUFFER || answerer.batch.is_full() || !reader.buffer().contains(&b'\n') {
                    break None;
                }
            };
            self.change(|state| {
                state.recording.add(&mut answerer.batch);
                state.clients.entry(address).and_modify(|client| client.1 += count);
                state.fault = fault.or(state.fault.take());
            });
            stream.write_all(&answerer.text)?;
            answerer.text.clear();
            if let Some(cause) = ending {
                return Ok(cause);
            }
        }
    }
}
