//! New system from a table: the columns on the left, and what is learned from them on the right.

mod candidates;
mod columns;

use egui::{RichText, ScrollArea, Ui};
use fuzzyforge::internal::data::{Problem, Remedy};
use fuzzyforge::internal::learn::{Examples, LearningMethod, Options, Outcome};
use fuzzyforge::internal::model::{Severity, name};

use super::{buttons, title};
use crate::editor::session::learning::{Attempt, Learning, LearningAction, Run, Stage};
use crate::editor::session::tables::TableUse;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::widgets::{
    choice, decimal_mark, decimal_mark_question, layout, one_of, sheet_choice, sheet_question, table_notes,
};

const COLUMNS_WIDTH: f32 = 330.0;
const MAX_HEIGHT: f32 = 460.0;
const RULE_LIMITS: [usize; 7] = [4, 8, 16, 32, 64, 200, 1000];
const CONDITION_LIMITS: [usize; 5] = [1, 2, 3, 4, 6];
const SET_COUNTS: [usize; 5] = [2, 3, 4, 5, 7];

pub fn show(ui: &mut Ui, learning: &Learning, out: &mut Outbox) {
    title(ui, "New system from a table");
    let (table, file) = (&learning.table, learning.table.source.caption());
    let rows = match &learning.stage {
        Stage::Read(attempt) => format!(" · {}", name::count(attempt.sheet.lines.len(), "row")),
        _ => String::new(),
    };
    layout::labelled(ui, RichText::new(format!("{file}{rows}")).weak(), |ui| {
        let uses = [
            (learning.is_time_log, "Fit a plant instead", TableUse::FitLog),
            (learning.has_rules, "Read it as rules instead", TableUse::Rules),
        ];
        for (is_offered, caption, wanted) in uses {
            if is_offered && ui.button(caption).clicked() {
                out.push(Action::UseTable(wanted, table.clone()));
                ui.close();
            }
        }
        if let Some(sheet) = sheet_choice(ui, &table.file, table.source.options.sheet.as_deref()) {
            out.push(Action::UseTable(TableUse::Learn, table.on_sheet(Some(sheet))));
        }
    });
    let mut act = |action: LearningAction| out.push(Action::Learning(action));
    let attempt = match &learning.stage {
        Stage::Read(attempt) => attempt,
        Stage::Reading(_) => {
            ui.weak("Reading…");
            return buttons::close(ui, "Cancel");
        }
        Stage::Unreadable(problem) if problem.sheets().is_some() => {
            if let Some(sheet) = sheet_question(ui, problem) {
                out.push(Action::UseTable(TableUse::Learn, table.on_sheet(Some(sheet))));
            }
            return buttons::close(ui, "Cancel");
        }
        Stage::Unreadable(problem) => {
            refusal(ui, problem, &format!("The table cannot be used. {file}: {problem}"), &mut act);
            return buttons::close(ui, "Close");
        }
    };
    let height = (ui.content_rect().height() - 210.0).clamp(200.0, MAX_HEIGHT);
    let (_, body) = ui.allocate_space(egui::vec2(ui.available_width(), height));
    let (left, right) = layout::split(body, COLUMNS_WIDTH.min(body.width() * 0.42));
    let side = &mut layout::child(ui, left, "columns");
    columns::show(side, attempt, &learning.options, |ui| notes(ui, learning, attempt)).into_iter().for_each(&mut act);

    let side = &mut layout::child(ui, right.with_min_x(right.left() + layout::GAP), "candidates");
    options_form(side, &learning.options).map(LearningAction::Options).into_iter().for_each(&mut act);
    let mut opened = None;
    match &attempt.run {
        Ok(run) => opened = progress(side, run, &mut act),
        Err(problem) => refusal(side, problem, &problem.to_string(), &mut act),
    }
    let outcome = attempt.run.as_ref().ok().and_then(|run| run.outcome.as_ref());
    let caption = outcome.map_or("Open".into(), |outcome| {
        format!("Open with {}", name::count(outcome.candidates[outcome.chosen].system.rules.len(), "rule"))
    });
    if buttons::confirm_unless(ui, outcome.is_none().then_some("Nothing has been learned yet"), &caption) {
        opened = outcome.map(|outcome| outcome.chosen);
    }
    if let Some(index) = opened {
        act(LearningAction::Open(index));
        ui.close();
    }
}

/// What was skipped or left out, and the decimal mark if it was stated.
fn notes(ui: &mut Ui, learning: &Learning, attempt: &Attempt) -> Option<LearningAction> {
    let of_log = learning.is_time_log.then(|| Problem::whole(Examples::TIME_LOG));
    let notes = of_log.iter().chain(&attempt.sheet.notes).chain(attempt.run.iter().flat_map(|run| &run.examples.notes));
    let lines = table_notes(notes);
    if !lines.is_empty() {
        ScrollArea::vertical().id_salt("notes").max_height(64.0).min_scrolled_height(0.0).show(ui, |ui| {
            layout::banner(ui, Severity::Warning, &lines, |_| {});
        });
    }
    let stated = learning.table.source.options.decimal_mark?;
    layout::row(ui, "Decimal mark", |ui| decimal_mark(ui, Some(stated))).map(LearningAction::DecimalMark)
}

/// Says why nothing can be learned, and asks for the decimal mark if that would settle it.
fn refusal(ui: &mut Ui, problem: &Problem, message: &str, act: &mut impl FnMut(LearningAction)) {
    let needs_mark = problem.remedy == Some(Remedy::DecimalMark);
    layout::banner(ui, if needs_mark { Severity::Warning } else { Severity::Error }, message, |ui| {
        if needs_mark && let Some(mark) = decimal_mark_question(ui) {
            act(LearningAction::DecimalMark(Some(mark)));
        }
    });
}

fn options_form(ui: &mut Ui, options: &Options) -> Option<Options> {
    let mut new = options.clone();
    ui.horizontal(|ui| {
        let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        if let Some(method) = choice(ui, "Method", options.method, width) {
            new = Options { method, sets: Vec::new(), ..options.clone() };
        }
        let limit = |most: Option<usize>| most.map_or("Usual size".to_owned(), |most| format!("Up to {most} rules"));
        let limits = [None].into_iter().chain(RULE_LIMITS.map(Some));
        new.max_rules = one_of(ui, "Most rules", new.max_rules, limits, width, limit).unwrap_or(new.max_rules);
        if options.method.is_short() {
            let caption = |most: usize| format!("Up to {}", name::count(most, "condition"));
            let most = options.max_conditions.unwrap_or(Options::USUAL_CONDITIONS);
            new.max_conditions =
                one_of(ui, "Most conditions", most, CONDITION_LIMITS, width, caption).or(new.max_conditions);
        } else if options.method != LearningMethod::Clusters {
            // With a number for each input, none of the choices is the current one.
            let current =
                options.sets.first().map(|&first| if options.sets.iter().all(|&it| it == first) { first } else { 0 });
            let caption = |sets: Option<usize>| match sets {
                None => "Any sets".to_owned(),
                Some(0) => "Mixed sets".to_owned(),
                Some(sets) => format!("{sets} sets each"),
            };
            let counts = [None].into_iter().chain(SET_COUNTS.map(Some));
            if let Some(sets) = one_of(ui, "Sets on each input", current, counts, width, caption) {
                new.sets = Vec::from_iter(sets);
            }
        }
    });
    (new != *options).then_some(new)
}

/// Shows how far the learning has got, and its candidates. Returns the one that was clicked.
fn progress(ui: &mut Ui, run: &Run, act: &mut impl FnMut(LearningAction)) -> Option<usize> {
    match (&run.job, &run.crash, &run.outcome) {
        (Some(job), ..) => {
            if layout::progress(ui, job.fraction(), "Learning") {
                act(LearningAction::Stop);
            }
        }
        (_, Some(crash), _) => layout::crash_banner(ui, crash),
        (.., None) if run.was_stopped => {
            layout::banner(ui, Severity::Note, "Stopped before any system was learned", |_| {})
        }
        (.., None) => layout::banner(ui, Severity::Warning, &layout::sentence(Outcome::NO_TRUE_RULE), |_| {}),
        (.., Some(outcome)) => match outcome.weaknesses(&outcome.candidates[outcome.chosen]).first() {
            Some(weakness) => layout::banner(ui, Severity::Warning, &format!("The marked one {weakness}"), |_| {}),
            None => {
                let verdict = "The marked one is the simplest that validates about as well as the best";
                layout::sides(ui, |ui| drop(layout::hint(ui, verdict)), |_| {});
            }
        },
    }
    candidates::show(ui, run.outcome.as_ref()?)
}
