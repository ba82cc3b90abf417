//! A search under way, and then its verdict and what it moved.

use egui::{Label, RichText, ScrollArea, Ui};
use egui_plot::Line;
use fuzzyforge::internal::model::{Place, Range, Severity, name, number};
use fuzzyforge::internal::tune::Verdict;

use super::{act, moved};
use crate::editor::session::tuning::{Conflicts, Phase, Search, TuningAction};
use crate::editor::ui::action::Action;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{ROW, colors};
use crate::editor::ui::widgets::{chart, layout, primary_button, segments};

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let tuning = scene.session.tuning();
    let Some(search) = tuning.running().or(tuning.search(scene.document.id)) else {
        let advice = "The search runs in the background, and changes nothing until you apply it.";
        return layout::empty(ui, "Let it find better numbers", advice, |_| {});
    };
    let is_stopped = match &search.phase {
        Phase::Searching(job) => {
            let left = job.time_left().map_or("Starting".into(), |left| format!("{} s left", left.as_secs() + 1));
            layout::progress(ui, job.fraction(), &left)
        }
        Phase::Judging(job) => layout::progress(ui, job.fraction(), "Judging"),
        Phase::Done(_) => false,
    };
    if is_stopped {
        act(scene, TuningAction::Stop(search.document));
    }
    let is_own = search.document == scene.document.id;
    match &search.phase {
        _ if !is_own => layout::banner(ui, Severity::Note, "This search is for another system", |ui| {
            if ui.button("Go to it").clicked() {
                scene.out.push(Action::Select(search.document, Place::System));
            }
        }),
        Phase::Done(Ok(_)) => {
            let is_better = search.judgement().is_some_and(|judgement| judgement.verdict == Verdict::Better);
            let (severity, summary) = match search.judgement() {
                Some(judgement) if is_better => (Severity::Note, &*judgement.summary),
                Some(judgement) => (Severity::Warning, &*judgement.summary),
                None if search.is_retrying() => (Severity::Note, "Trying the result with your changes…"),
                None => (Severity::Warning, "The result has not been tried on the design as it is now."),
            };
            layout::banner(ui, severity, summary, |ui| {
                search.judgement().into_iter().for_each(|judgement| remarks(ui, &judgement.remarks));
                apply_buttons(ui, search, is_better, scene);
            });
        }
        Phase::Done(Err(crash)) => {
            layout::banner(ui, Severity::Error, &crash.to_string(), |ui| apply_buttons(ui, search, false, scene));
        }
        Phase::Searching(_) | Phase::Judging(_) => {}
    }
    let best = search.standing.history.last().map_or("…".into(), |&best| match best.is_finite() {
        true => number::exact(number::significant(best, 4)) + search.unit,
        false => "none within the limits".into(),
    });
    layout::sides(
        ui,
        |ui| drop(layout::hint(ui, format!("{} in training: {best}", search.caption))),
        |ui| {
            let mut previewed = search.previewed_for.is_some();
            if is_own
                && search.goal.world().is_some()
                && ui.checkbox(&mut previewed, "Run it in the preview").on_hover_text("Until your next edit").changed()
            {
                act(scene, TuningAction::Preview(previewed.then_some(search.document)));
            }
        },
    );
    if !matches!(search.phase, Phase::Done(_)) {
        return convergence(ui, search);
    }
    let (movements, key) = (search.movements(), ui.scope_id().with("shows convergence"));
    let shows_chart = ui.data(|data| data.get_temp(key)).unwrap_or(false);
    let views = [(false, format!("What moved ({})", movements.len())), (true, "Progress".into())];
    if let Some(picked) = segments(ui, Some(shows_chart), views) {
        ui.data_mut(|data| data.insert_temp(key, picked));
    }
    if shows_chart { convergence(ui, search) } else { moved::show(ui, &movements) }
}

/// Lists the remarks on a result. In a small window they scroll, so that the buttons below them stay in view.
fn remarks(ui: &mut Ui, remarks: &[String]) {
    if remarks.is_empty() {
        return;
    }
    let room = (ui.clip_rect().bottom() - ui.cursor().top() - 2.0 * ROW).max(ROW);
    ScrollArea::vertical().id_salt("remarks").max_height(room).min_scrolled_height(room).show(ui, |ui| {
        for remark in remarks {
            ui.add(Label::new(RichText::new(remark).small().color(colors(ui).text)).wrap());
        }
    });
}

fn apply_buttons(ui: &mut Ui, search: &Search, is_better: bool, scene: &mut Scene<'_>) {
    let merges = search.merges(scene.session.workspace());
    let conflicts: Vec<_> = merges.iter().flat_map(|merge| &merge.conflicts).collect();
    let gains = search.gain_changes(scene.session.workspace());
    let changed: Vec<&String> =
        conflicts.iter().map(|it| &it.0).chain(gains.iter().filter(|it| it.is_conflict).map(|it| &it.key)).collect();
    if !changed.is_empty() {
        let changed = name::list(&changed, "and");
        layout::hint(ui, format!("You have changed {changed} since it began. The figures are for keeping yours."));
    }
    ui.horizontal_wrapped(|ui| {
        let caption = if changed.is_empty() { "Apply" } else { "Apply, keeping mine" };
        if (merges.iter().any(|merge| !merge.edits.is_empty()) || gains.iter().any(|gain| !gain.is_conflict))
            && (if is_better { primary_button(ui, caption) } else { ui.button(caption) }).clicked()
        {
            act(scene, TuningAction::Apply(search.document, Conflicts::KeepMine));
        }
        if (conflicts.iter().any(|conflict| conflict.1.is_some()) || gains.iter().any(|gain| gain.is_conflict))
            && ui.button("Apply over mine").clicked()
        {
            act(scene, TuningAction::Apply(search.document, Conflicts::Overwrite));
        }
        if ui.button("Discard").clicked() {
            act(scene, TuningAction::Discard(search.document));
        }
    });
}

fn convergence(ui: &mut Ui, search: &Search) {
    let history = &search.standing.history;
    let seen = Range::spanning(history.iter().copied()).unwrap_or(Range::UNIT).or_drawable();
    let points: Vec<[f64; 2]> = history
        .iter()
        .enumerate()
        .filter(|(_, best)| best.is_finite())
        .map(|(iteration, &best)| [iteration as f64, best])
        .collect();
    let line = Line::new("Best", points).color(colors(ui).accent).width(2.0);
    let plot = chart(ui, "Convergence")
        .height(layout::landscape(ui.available_size(), 0.7).y)
        .default_x_bounds(0.0, search.budget.iterations as f64)
        .default_y_bounds(seen.at(-0.08), seen.at(1.08));
    plot.show(ui, |plot| plot.line(line));
}
