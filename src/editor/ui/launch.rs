//! Opens the window.

use std::path::PathBuf;

use super::{App, Environment};
use crate::editor::session::settings::{self, Settings};

const LIBRARIES: &str = "libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libgl1";

/// Runs the editor until it is closed, with `files` opened.
///
/// # Errors
/// Fails with one plain line, if there can be no window.
pub fn run(files: Vec<PathBuf>) -> Result<(), String> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(
            "there is no display to open the editor on; `fuzzyforge --help` lists what works without one".into()
        );
    }
    let home = settings::home();
    let size = Settings::load(home.as_deref()).window.map(|side| side.clamp(600.0, 8000.0));
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default().with_app_id("fuzzyforge").with_icon(icon);
    let options = eframe::NativeOptions {
        viewport: viewport.with_inner_size(size).with_min_inner_size([900.0, 560.0]),
        ..Default::default()
    };
    let environment = Environment { home, desktop_dialogs: true };
    let create =
        |context: &eframe::CreationContext<'_>| Ok(Box::new(App::new(&context.egui_ctx, environment, &files)) as _);
    // eframe's own messages hold paths of the machine that built it, and nothing that helps.
    eframe::run_native("fuzzyforge", options, Box::new(create)).map_err(|error| {
        let cause = match error {
            eframe::Error::WinitEventLoop(_) | eframe::Error::Winit(_) => "the display cannot be reached",
            _ => "OpenGL is not available",
        };
        let fix = if needs_server { format!(", or a library is missing ({LIBRARIES})") } else { String::new() };
        format!("the editor cannot open: {cause}{fix}; `fuzzyforge --help` lists what works without a window")
    })
}

/// Maximises a window that would not fit on its screen with a title bar and a task bar, since its
/// foot would be out of reach. Says whether the screen's size is known yet.
pub(super) fn fit_to_screen(ctx: &egui::Context) -> bool {
    const BARS: egui::Vec2 = egui::vec2(0.0, 64.0);
    let Some(screen) = ctx.input(|input| input.viewport().monitor_size) else { return false };
    let needed = ctx.content_rect().size() + BARS;
    if needed.x > screen.x || needed.y > screen.y {
        ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
    }
    true
}
