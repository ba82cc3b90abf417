//! The Tune tab: choose a goal and what may move, watch the search, and apply what it found.

mod freedom;
mod goals;
mod moved;
mod moving;
mod search;

use egui::{CentralPanel, Ui};
use fuzzyforge::internal::model::{Severity, name};
use fuzzyforge::internal::sim::{TuningGoals, WorldKind};
use fuzzyforge::internal::tune::{Budget, SearchMethod};

use super::Scene;
use crate::editor::session::document::ScenarioEdit;
use crate::editor::session::tuning::{Goal, Plan, SearchPlan, TuningAction};
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Change, Number, enabled_unless, layout, one_of, primary_button};

const START: &str = "Start tuning";

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (tuning, frame) = (scene.session.tuning(), layout::padded(colors(ui).canvas));
    let Some(plan) = tuning.plan(scene.document) else { return };
    let Some(goal) = plan.goal else {
        if tuning.search(scene.document.id).is_some() {
            return drop(frame.show(ui, |ui| search::show(ui, scene)));
        }
        let advice =
            "The tuner improves a system that has a role in the preview, or fits one to a table with expected outputs.";
        return layout::empty(ui, "Nothing to tune for", advice, |ui| {
            scene.command(ui, Command::LoadTable, |ui| primary_button(ui, Command::LoadTable.caption()));
            scene.command(ui, Command::PreviewSystem, |ui| ui.button(Command::PreviewSystem.caption()));
            if ui.button("Try it on an example").clicked() {
                scene.out.push(UiAction::ShowWorld(WorldKind::default()));
            }
        });
    };
    if let Ok(search) = plan.search {
        layout::inspector(ui, |ui| what_moves(ui, plan, goal, search, scene));
    }
    CentralPanel::default().frame(frame).show(ui, |ui| {
        let disabled_reason = match &plan.search {
            _ if tuning.running().is_some() => Some("A search is running"),
            Ok(search) => (search.free == 0).then_some("Nothing is free to move"),
            Err(fault) => Some(fault.as_str()),
        };
        let (mut picked, mut starts) = (None, false);
        let caption =
            |goal: Goal| goal.caption(scene.document, goal.world().map(|kind| scene.session.preview_of(kind)));
        layout::sides(
            ui,
            |ui| {
                picked = one_of(ui, "Goal", goal, plan.goals.iter().copied(), ui.available_width().min(230.0), caption)
            },
            |ui| {
                // Once there is a result, the accent is for applying it.
                let has_result = tuning.search(scene.document.id).is_some();
                let button = |ui: &mut Ui| if has_result { ui.button(START) } else { primary_button(ui, START) };
                starts = enabled_unless(ui, disabled_reason, button).clicked();
            },
        );
        if let Goal::Wins(kind, share) = goal
            && let Some(Change { value, gesture }) = share_field(ui, share)
        {
            let (document, goals) =
                (scene.session.preview_of(kind).scenario, TuningGoals { wins: Some(value), ..TuningGoals::default() });
            let (name, change) = ("Change the share of wins".into(), ScenarioEdit::Goals(goals).into());
            scene.out.push(Action::Edit { document, name, change, gesture });
        }
        let actions = picked.map(TuningAction::Goal).into_iter().chain(starts.then_some(TuningAction::Start));
        actions.for_each(|action| act(scene, action));
        if let Some((goals, kind)) = plan.tuning_goals().zip(goal.world())
            && let Some(mut change) = goals::form(ui, goals, scene.session.preview_of(kind))
        {
            // What is shown to move is kept along with the goals, so that `tune` moves the same.
            let shown = plan.search.as_ref().ok().filter(|_| goal.moves_systems()).map(|search| search.moving);
            change.value.moving = shown.or(change.value.moving);
            keep(scene, plan, "Change what to tune for", change);
        }
        if let Err(fault) = &plan.search {
            layout::banner(ui, Severity::Warning, fault, |_| {});
        }
        layout::stable(ui, "search", |ui| search::show(ui, scene));
    });
}

/// The field for the share of wins to aim at, in per cent.
fn share_field(ui: &mut Ui, share: f64) -> Option<Change<f64>> {
    let row = ui.horizontal(|ui| {
        ui.weak("The squad should win");
        let change = Number::whole("Share of wins", (100.0 * share).round() as usize, 0..=100).width(44.0).show(ui);
        ui.weak("% of its fights");
        change
    });
    row.inner.map(|change| change.map(|percent| percent.round() / 100.0))
}

fn act(scene: &mut Scene<'_>, action: TuningAction) {
    scene.out.push(Action::Tuning(action));
}

/// Puts new goals into the plan's scenario, as an undo step with this name.
fn keep(scene: &mut Scene<'_>, plan: &Plan, name: &str, Change { value, gesture }: Change<TuningGoals>) {
    if let Some((document, _)) = plan.kept {
        scene.out.push(Action::Edit {
            document,
            name: name.into(),
            change: ScenarioEdit::Goals(value).into(),
            gesture,
        });
    }
}

fn what_moves(ui: &mut Ui, plan: &Plan, goal: Goal, search: SearchPlan, scene: &mut Scene<'_>) {
    layout::heading(ui, "What may move", |ui| drop(layout::hint(ui, name::count(search.free, "number"))));
    if let Some(moving) = goal.moves_systems().then(|| moving::kinds(ui, search.moving, &plan.gains, scene)).flatten() {
        match plan.tuning_goals() {
            Some(goals) => {
                let value = TuningGoals { moving: Some(moving), ..goals.clone() };
                keep(scene, plan, "Change what may move", Change { value, gesture: None });
            }
            None => act(scene, TuningAction::Moving(moving)),
        }
    }
    if let Some(kind) = goal.world().filter(|_| !plan.baseline_gains.is_empty()) {
        let name = scene.session.preview_of(kind).setup.constants.world().baseline_noun();
        layout::stable(ui, "baseline", |ui| moving::baseline(ui, name, &plan.baseline_gains, scene));
    }
    layout::fold(ui, "Search", false, |ui| {
        budget_fields(ui, search).into_iter().for_each(|budget| act(scene, TuningAction::Budget(budget)));
    });
}

fn budget_fields(ui: &mut Ui, SearchPlan { budget, method, .. }: SearchPlan) -> Option<Budget> {
    let mut new = budget;
    let particles =
        (method != SearchMethod::LeastSquares).then_some(("Candidates", &mut new.particles, Budget::PARTICLES));
    for (name, value, bounds) in particles.into_iter().chain([("Rounds", &mut new.iterations, Budget::ITERATIONS)]) {
        if let Some(change) = Number::whole(name, *value, bounds).row(ui, name) {
            *value = change.value.round() as usize;
        }
    }
    (new != budget).then_some(new)
}
