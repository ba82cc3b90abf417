//! What is pointed out over the swarm: the parts that dweebs play, deaths, one agent's pulls, and the legend.

use egui::{Align2, Color32, Pos2, Role, Sense, Ui, Vec2, vec2};
use fuzzyforge::internal::sim::State;
use fuzzyforge::internal::sim::worlds::swarm::{MASSACRE, Part, Steering, Swarm, Tactics};

use super::picture::{self, Inks, View, flipped};
use crate::editor::ui::theme::{self, Colors, colors};
use crate::editor::ui::widgets::{Named, layout};
use crate::editor::ui::worlds::plate::Plates;

/// For how many steps at normal speed a massacre shows. A single death shows for half as long.
const AFTERMATH: f64 = 45.0;
/// The most steps whose deaths show at once.
const MAX_FLASHES: usize = 40;

fn caption(part: Part) -> &'static str {
    match part {
        Part::Runner => "Runner",
        Part::Decoy => "Decoy",
        Part::PlayingDead => "Plays dead",
    }
}

fn color(part: Part, colors: &Colors) -> Color32 {
    colors.series(match part {
        Part::Runner => 2,
        Part::Decoy => 4,
        Part::PlayingDead => 6,
    })
}

/// Rings and names the dweebs that play a part, and flashes the latest deaths. `speed` is that of the preview.
pub fn paint(ui: &Ui, view: View, swarm: &Swarm, speed: f64) {
    let (colors, painter) = (colors(ui), &view.painter(ui));
    let (mut plates, mut massacres) = (Plates::new(painter, colors.canvas), Vec::<(Pos2, usize)>::new());
    for deaths in swarm.tally.deaths.chunk_by(|a, b| a.step == b.step).rev().take(MAX_FLASHES) {
        let is_massacre = deaths.len() >= MASSACRE;
        let lasts = AFTERMATH * speed.max(0.25) * if is_massacre { 1.0 } else { 0.5 };
        let age = (((swarm.steps - deaths[0].step) as f64 + view.between) / lasts) as f32;
        if age >= 1.0 || (swarm.is_over() && !is_massacre) {
            continue;
        }
        let (ink, size) = (Inks::of(colors).death, (deaths.len() as f32).powf(0.25));
        // Deaths in one step may be far apart, and the middle one is most likely where most of them are.
        let at = view.screen(deaths[deaths.len() / 2].position);
        if is_massacre {
            painter.circle(
                at,
                size * (3.0 + 7.0 * age.sqrt()),
                ink.gamma_multiply(0.45 * (1.0 - age)),
                (2.0, ink.gamma_multiply(1.0 - age)),
            );
            // One massacre can take several steps, and has one count.
            match massacres.iter_mut().find(|(other, _)| other.distance(at) < 20.0) {
                Some((_, count)) => *count += deaths.len(),
                None => massacres.push((at, deaths.len())),
            }
        }
        for death in deaths.iter().filter(|_| !is_massacre) {
            painter.circle_stroke(view.screen(death.position), 3.0 + 8.0 * age, (1.5, ink.gamma_multiply(1.0 - age)));
        }
    }
    for (at, count) in massacres {
        let words = format!("Massacre of {count}");
        plates.add(at - vec2(0.0, 10.0), Align2::CENTER_BOTTOM, &words, theme::SMALL, colors.strong);
    }
    let steady = swarm.marks().iter().filter(|mark| mark.is_steady());
    // A runner is a kind of decoy, and is marked only as a runner.
    let is_runner = |id: u32| steady.clone().any(|mark| (mark.dweeb, mark.part) == (id, Part::Runner));
    for mark in steady.clone().filter(|mark| mark.part != Part::Decoy || !is_runner(mark.dweeb)) {
        let Some(at) = swarm.dweeb(mark.dweeb).map(|dweeb| view.dweeb(dweeb)) else { continue };
        let ink = color(mark.part, colors);
        painter.circle_stroke(at, 9.0, (1.5, ink));
        // A pack often runs on one spot, and looks like one bully.
        let pursuers = swarm.bullies.iter().filter(|bully| bully.target == Some(mark.dweeb)).count();
        let words = match mark.part {
            Part::Runner | Part::Decoy if pursuers > 1 => format!("{}, chased by {pursuers}", caption(mark.part)),
            part => caption(part).into(),
        };
        let places = [-19.0, 19.0].map(|down| at + vec2(0.0, down));
        places.into_iter().any(|at| plates.add(at, Align2::CENTER_CENTER, &words, theme::TINY, ink));
    }
}

/// The followed agent's pulls as labelled arrows, and the step that they add up to.
pub fn paint_steering(ui: &Ui, view: View, at: Pos2, steering: &Steering) {
    const LENGTH: f32 = 44.0;
    let (colors, painter) = (colors(ui), &view.painter(ui));
    let pulls = steering
        .pulls
        .iter()
        .zip([5, 1, 2, 3, 6, 7, 4, 0, 2])
        .map(|(&(name, pull), hue)| (pull, name, colors.series(hue), 1.4));
    let mut labels = Vec::new();
    for (pull, name, color, width) in std::iter::once((steering.step, "step", colors.strong, 2.2)).chain(pulls) {
        let arrow = flipped(pull.at_most(1.5)) * LENGTH;
        if arrow.length() >= 4.0 {
            let (tip, back) = (at + arrow, -arrow.normalized() * 6.0);
            painter.line_segment([at, tip], (width, color));
            painter.line(vec![tip + back + back.rot90() * 0.5, tip, tip + back - back.rot90() * 0.5], (width, color));
            labels.push((tip + arrow.normalized() * vec2(4.0 + 3.0 * name.len() as f32, 11.0), name, color));
        }
    }
    // The labels go last, since a longer arrow may run through a shorter one's.
    let mut plates = Plates::new(painter, colors.canvas);
    for (at, name, color) in labels {
        plates.add(at, Align2::CENTER_CENTER, name, theme::TINY, color);
    }
    painter.circle_stroke(at, 6.0, (1.5, colors.strong));
}

/// What each shape in the picture is. The parts that dweebs play are named where they are drawn.
pub fn legend(ui: &mut Ui, swarm: &Swarm) {
    let (colors, inks) = (colors(ui), Inks::of(colors(ui)));
    layout::legend(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(7.0, 0.0);
        let mut entry = |words: &str, help: &str, paint: &dyn Fn(&egui::Painter, Pos2)| {
            let galley = ui.painter().layout_no_wrap(words.into(), theme::TINY, colors.text);
            let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 15.0, 14.0), Sense::hover());
            paint(ui.painter(), rect.left_center() + vec2(5.0, 0.0));
            ui.painter().galley(rect.left_center() + vec2(15.0, -galley.size().y / 2.0), galley, colors.text);
            response.named(Role::Label, &format!("Legend: {words}")).on_hover_text(help);
        };
        let facing = if swarm.params.bully_speed > 0.0 { Vec2::RIGHT } else { Vec2::ZERO };
        entry("Bully", "Points the way that it goes", &|it, at| picture::paint_bully(it, at, facing, 4.4, colors));
        entry("Dweeb", "Tries to stay free", &|it, at| picture::paint_dweeb(it, at, Vec2::RIGHT, 2.4, inks.dweeb));
        let chased = "The nearest dweeb to the bully at the other end of the dotted line";
        entry("Chased", chased, &|it, at| picture::paint_dweeb(it, at, Vec2::RIGHT, 2.4, inks.chased));
        if swarm.params.bully_brain == Tactics::Fuzzy {
            entry("Aim", "Where a bully aims, ahead of its prey", &|it, at| picture::paint_aim(it, at, inks.bully));
        }
        let caught = "Where dweebs were caught. A ring is a catch as it happens";
        entry("Caught", caught, &|it, at| _ = it.circle_filled(at, 4.5, inks.death.gamma_multiply(0.5)));
    });
}
