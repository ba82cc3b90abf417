//! The editor's frames, drawn with no window.
//!
//! A frame's time is what the UI thread spends from taking its input to having its triangles.
//! Putting those on the screen is the graphics driver's work, and is left out.

/// The program's own editor, compiled into this benchmark.
#[path = "../src/editor"]
pub mod editor {
    pub mod authoring;
    pub mod session;
    pub mod ui;
}
pub mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportCommand, ViewportId, pos2, vec2};

use editor::ui::{App, Environment};
use support::{Target, by_turns, figure, heading, seconds, time, time_ratio};

/// Inside a set on the Sets tab's plot, and on the probe's first slider.
const ON_A_SET: Pos2 = pos2(420.0, 260.0);
const ON_A_SLIDER: Pos2 = pos2(1080.0, 100.0);
/// Inside the first set, while a plant's preview has the lower part of the window.
const ON_A_SET_BESIDE_A_LOOP: Pos2 = pos2(280.0, 300.0);

fn main() {
    heading("The editor at 1280×800");
    figure("Start-up, to the end of the first frame", time(support::best_of(5, || Window::open(&[]).frame([]))));
    previews();
    let peak = support::process::peak_memory_of(std::process::id());
    figure("Peak memory of the above", peak.map_or("unknown".into(), |size| format!("{size:.0} MB")));
    margins();
    live_link();
    large_systems((2, 100), (2, 10));
    large_systems((4, 10), (2, 10));
}

fn previews() {
    let mut window = Window::open(&[]);
    window.rest();
    figure("A frame with nothing running", time(window.median(|_| [])));
    for (caption, command) in [("turret", "turret preview"), ("fuzzy swarm", "swarm preview")] {
        window.command(command);
        window.press(Modifiers::NONE, Key::F5);
        window.skip(600);
        figure(&format!("A frame with the {caption} running"), time(window.median(|_| [])));
        assert!(window.wants_repaint, "the {caption} is not running");
        window.press(Modifiers::NONE, Key::F5);
    }
    window.rest();
    let repaints = (0..100).filter(|_| (window.frame([]), window.wants_repaint).1).count();
    figure("Repaints asked for in 100 frames with nothing moving", repaints);
}

/// The same design in its loop twice. With no `Track` it has the same run to compute, and no margins to find.
fn margins() {
    heading("A design in its loop, with margins to find against none");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [mut with, mut without] = [true, false].map(|is_tracked| {
        let sample = include_str!("../tests/samples/preset-104-preview.json");
        let mut design: serde_json::Value = serde_json::from_str(sample).expect("the sample is JSON");
        let plant = design["Editor"]["Preview"]["Plant"].as_object_mut().expect("the sample has a plant");
        plant.retain(|key, _| is_tracked || key != "Track");
        let path = folder.path().join(format!("Heater-{is_tracked}.json"));
        std::fs::write(&path, design.to_string()).expect("room for a file");
        let mut window = Window::open(&[path]);
        window.press(Modifiers::COMMAND, Key::Num2);
        window.rest();
        window
    });
    let drag = |window: &mut Window| {
        let time = window.drag(ON_A_SET_BESIDE_A_LOOP);
        assert!(window.title.contains('•'), "the drag changed nothing");
        window.press(Modifiers::COMMAND, Key::Z);
        time
    };
    // Each drag begins while the margins of the last undo are being found.
    let times = by_turns(5, || drag(&mut with), || drag(&mut without));
    time_ratio("A frame while a set is dragged", times, Target::AtMost(1.5));
}

/// 1,000 agents ask 60 times a second, for long enough to fill the recording twice.
fn live_link() {
    heading("The game's preview while 1,000 agents ask 60 times a second");
    let (home, port) = (tempfile::tempdir().expect("a temporary folder"), free_port());
    std::fs::write(home.path().join("settings.json"), format!(r#"{{ "LinkPort": {port} }}"#)).expect("room for a file");
    let mut window = Window::open_in(Environment { home: Some(home.path().into()), ..Environment::default() }, &[]);
    window.command("Live link");
    window.rest();
    let idle = window.paced(120);

    let game = std::thread::spawn(move || play(port, 60 * 30));
    let peak = || support::process::peak_memory_of(std::process::id()).unwrap_or(f64::NAN);
    window.paced(60 * 15);
    let (half_way, busy, at_the_end) = (peak(), window.paced(60 * 14), peak());
    figure("Requests answered in a second", format!("{:.0}", game.join().expect("the game ran")));
    time_ratio("A frame, against one before the game came", [busy, idle], Target::AtMost(2.0));
    figure("Peak memory after 15 s, and after 29 s", format!("{half_way:.0} MB, {at_the_end:.0} MB"));
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a free port").port()
}

/// Sends each frame's requests together and then reads the answers. Gives the answers in a second.
fn play(port: u16, frames: u32) -> f64 {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).expect("the link is on");
    let (mut reader, start, mut line) = (BufReader::new(stream.try_clone().unwrap()), Instant::now(), String::new());
    for frame in 0..frames {
        let request = |agent: u32| {
            let inputs = format!(r#""AimError":{},"ThreatPriority":0.8,"WeaponHeat":0.3"#, (frame / 4 + agent) % 40);
            format!("{{\"system\":\"FireControl\",\"agent\":\"turret-{agent}\",\"inputs\":{{{inputs}}}}}\n")
        };
        stream.write_all((0..1000).map(request).collect::<String>().as_bytes()).unwrap();
        for _ in 0..1000 {
            line.clear();
            assert!(reader.read_line(&mut line).is_ok() && line.contains("outputs"), "{line}");
        }
        std::thread::sleep((Duration::from_secs(1) * (frame + 1) / 60).saturating_sub(start.elapsed()));
    }
    f64::from(frames) * 1000.0 / start.elapsed().as_secs_f64()
}

/// Each shape is a count of inputs and of sets in each.
fn large_systems(large: (u32, usize), small: (u32, usize)) {
    heading(&format!("{} inputs of {} triangles, against {} of {}", large.0, large.1, small.0, small.1));
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [mut large, mut small] = [large, small].map(|(inputs, sets)| {
        let path = folder.path().join(format!("Grid{inputs}x{sets}.json"));
        std::fs::write(&path, support::systems::full_grid(inputs, sets).to_json()).expect("room for a file");
        let mut window = Window::open(&[path]);
        window.press(Modifiers::COMMAND, Key::Num3);
        window.rest();
        window
    });
    let times = by_turns(5, || large.median(|_| []), || small.median(|_| []));
    time_ratio("Rules tab and probe, 10⁴ rules against 10²", times, Target::AtMost(2.0));
    let times = by_turns(5, || large.drag(ON_A_SLIDER), || small.drag(ON_A_SLIDER));
    time_ratio("The same while a slider is dragged", times, Target::AtMost(2.0));

    large.press(Modifiers::COMMAND, Key::Num2);
    let turn = |_| {
        large.rest();
        let times = [large.median(|_| []), large.drag(ON_A_SET)];
        assert!(large.title.contains('•'), "the drag changed nothing");
        large.press(Modifiers::COMMAND, Key::Z);
        assert!(!large.title.contains('•'), "the drag was not undone");
        times
    };
    let [idle, dragging] = (0..5).map(turn).fold([f64::INFINITY; 2], |[a, b], [c, d]| [a.min(c), b.min(d)]);
    time_ratio("Dragging a set with 10⁴ rules, against an idle frame", [dragging, idle], Target::AtMost(4.0));
}

struct Window {
    ctx: egui::Context,
    app: App,
    frames: u32,
    title: String,
    wants_repaint: bool,
}

impl Window {
    fn open(files: &[PathBuf]) -> Self {
        Self::open_in(Environment::default(), files)
    }

    fn open_in(environment: Environment, files: &[PathBuf]) -> Self {
        let ctx = egui::Context::default();
        Self { app: App::new(&ctx, environment, files), ctx, frames: 0, title: String::new(), wants_repaint: true }
    }

    /// Draws a frame, and returns its seconds.
    fn frame(&mut self, events: impl Into<Vec<Event>>) -> f64 {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0))),
            time: Some(f64::from(self.frames) / 60.0),
            events: events.into(),
            ..RawInput::default()
        };
        seconds(|| {
            let mut output = self.ctx.run_ui(input, |ui| self.app.frame(ui));
            output.textures_delta.clear();
            let root = &output.viewport_output[&ViewportId::ROOT];
            self.wants_repaint = root.repaint_delay != Duration::MAX;
            for command in &root.commands {
                if let ViewportCommand::Title(title) = command {
                    self.title.clone_from(title);
                }
            }
            self.ctx.tessellate(output.shapes, output.pixels_per_point)
        })
    }

    fn skip(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frame([]);
        }
    }

    /// The median of 61 frames, each with the events for its number.
    fn median<const N: usize>(&mut self, events: impl Fn(u8) -> [Event; N]) -> f64 {
        let mut times: Vec<f64> = (0..61).map(|frame| self.frame(events(frame))).collect();
        times.sort_by(f64::total_cmp);
        times[30]
    }

    /// The median of so many frames, at 60 a second.
    fn paced(&mut self, frames: usize) -> f64 {
        let mut times = vec![0.0; frames];
        for time in &mut times {
            *time = self.frame([]);
            std::thread::sleep(Duration::from_secs_f64((1.0 / 60.0 - *time).max(0.0)));
        }
        times.sort_by(f64::total_cmp);
        times[frames / 2]
    }

    /// The median frame of a drag, in which each frame moves on by more than a snap's reach.
    fn drag(&mut self, from: Pos2) -> f64 {
        let button = |pressed| Event::PointerButton {
            pos: from,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame([Event::PointerMoved(from)]);
        self.frame([button(true)]);
        let median = self.median(|frame| [Event::PointerMoved(from + vec2(f32::from(frame % 10 + 1) * 13.0, 0.0))]);
        self.frame([button(false), Event::PointerGone]);
        median
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
        self.skip(3);
    }

    fn command(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.frame([Event::Text(name.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Lets animations and the background analysis finish.
    fn rest(&mut self) {
        for _ in 0..100 {
            self.frame([]);
            std::thread::sleep(Duration::from_millis(15));
        }
    }
}
