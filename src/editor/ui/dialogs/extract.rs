//! Asks what to call the system that some rules are extracted into, and says what will happen.

use egui::Ui;
use fuzzyforge::internal::model::{Severity, Variable, name};

use super::{buttons, title};
use crate::editor::authoring::extraction::{COMPARED_POINTS, Dependants, Extraction, Tie};
use crate::editor::authoring::usage;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::session::{Derived, Session, editing, extracting};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{entry, layout};

pub struct ExtractDialog {
    /// The system that the rules leave.
    pub document: DocumentId,
    /// The indices of the selected rules.
    selected: Vec<usize>,
    name: String,
    dependants: Dependants,
    /// The extraction, and the outputs whose results it changes.
    plan: Derived<Dependants, (Extraction, Vec<(Variable, f64)>)>,
    has_had_keyboard: bool,
}

impl ExtractDialog {
    /// The dialog for a document's selected rules. It proposes the name of their group, or else of their output.
    pub fn new(session: &Session, document: &Document) -> Self {
        let (system, selected) = (document.system(), document.selection.rules().to_vec());
        let output = selected.iter().find_map(|&index| usage::concluded(&system.rules[index]).next());
        let output = output.and_then(|output| system.variable(system.find(output)?)).map(Variable::title);
        let wanted = editing::whole_group(system, &selected).or(output).unwrap_or("Part");
        Self {
            document: document.id,
            name: session.workspace().unused_name(&file_name(wanted)),
            selected,
            dependants: Dependants::default(),
            plan: Derived::default(),
            has_had_keyboard: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Outbox) {
        let workspace = session.workspace();
        let Some(document) = workspace.get(self.document) else { return ui.close() };
        title(ui, "Extract rules to a new system");
        let (whole, selected) = (document.chain().clone(), self.selected.clone());
        self.plan.update(session.jobs(), self.dependants, move |dependants, _| {
            let extraction = Extraction::of(&whole, &selected, dependants);
            let differences = extraction.differences(&whole);
            (extraction, differences)
        });
        let Some((&planned_for, (plan, differences))) = self.plan.latest() else {
            match self.plan.crash() {
                Some(crash) => layout::crash_banner(ui, crash),
                None => drop(ui.weak("Looking…")),
            }
            return buttons::close(ui, "Cancel");
        };
        let refusal = refusal(plan, &document.name(), workspace.projects_of(document).next().is_some());
        if let Some(refusal) = refusal.as_ref().filter(|_| planned_for == Dependants::Wired) {
            layout::banner(ui, Severity::Note, refusal, |_| {});
            return buttons::close(ui, "Close");
        }

        let field =
            layout::row(ui, "Name", |ui| entry(ui, "Name of the system", &mut self.name, "", ui.available_width()));
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_had_keyboard, true) {
            field.request_focus();
        }
        let wanted = self.name.trim();
        let project = workspace.home_project(document).map(|(project, _)| project.name());
        let new_project = extracting::project_name(workspace, document);
        let is_taken = workspace.unused_name(wanted) != wanted
            || name::same(wanted, &new_project)
            || workspace.projects_of(document).filter_map(Document::project).any(|it| it.find(wanted).is_some());
        let fault = (file_name(wanted) != wanted)
            .then(|| "use letters, digits, spaces and hyphens".to_owned())
            .or(is_taken.then(|| "something has that name already".into()));
        if let Some(fault) = &fault {
            ui.colored_label(colors(ui).error, layout::sentence(fault));
        }

        let project = project.unwrap_or(format!("{new_project}, which is new"));
        summary(ui, document, plan, &project);
        let along = plan.part.rules.len() - self.selected.len();
        if along > 0 {
            let message =
                format!("{} must go along, or results would change. {}", name::count(along, "more rule"), ties(plan));
            layout::banner(ui, Severity::Note, &message, |_| {});
        }
        match &refusal {
            Some(refusal) => layout::banner(ui, Severity::Note, refusal, |_| {}),
            None => verdict(ui, plan, differences),
        }
        let mut takes_along = self.dependants == Dependants::TakenAlong;
        if (takes_along || is_tested_by_the_rest(plan))
            && ui.checkbox(&mut takes_along, "Take along the rules that test its outputs").changed()
        {
            self.dependants = if takes_along { Dependants::TakenAlong } else { Dependants::Wired };
            ui.request_repaint();
        }

        let reason = fault.or(refusal).or((planned_for != self.dependants).then(|| "Looking…".into()));
        let caption = format!("Extract {}", name::count(plan.part.rules.len(), "rule"));
        if buttons::confirm_unless(ui, reason.as_deref(), &caption) {
            out.push(Action::Extract(self.document, wanted.to_owned(), plan.clone().into()));
        }
    }
}

/// The name nearest to `text` that can stand before the dot of a wire's end, and name a file on any system.
fn file_name(text: &str) -> String {
    let words = text.split(|c: char| !name::continues(c) && c != '-').filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join(" ")).filter(|name| !name.is_empty()).unwrap_or("Part".into())
}

/// Why there is no point in an extraction, if there is none.
fn refusal(plan: &Extraction, old: &str, is_in_project: bool) -> Option<String> {
    if plan.controller.is_some() && is_in_project {
        return Some(format!(
            "The controller of {old} needs all of its rules. Move its formulas to the project first."
        ));
    }
    if plan.part.outputs.is_empty() {
        return Some(format!("These rules conclude none of the outputs of {old}."));
    }
    let advice = match plan.ties.iter().any(|(tie, _)| matches!(tie, Tie::Decision)) {
        true => "A decision's outputs stay in one system. Take these out of it first, in the Variables tab.",
        false => "To part a system, select the rules of some of its outputs.",
    };
    let cause = format!("No output would be left in {old}. {}", ties(plan));
    plan.rest.outputs.is_empty().then(|| format!("{} {advice}", cause.trim_end()))
}

/// A sentence for each reason why more leaves than was selected.
fn ties(plan: &Extraction) -> String {
    let sentences = plan.ties.iter().map(|(tie, outputs)| {
        let tied = plan.part.outputs.iter().filter(|it| outputs.iter().any(|output| name::same(output, &it.name)));
        let outputs = name::list(tied.map(Variable::title), "and");
        match tie {
            Tie::SameOutput => format!("All rules that conclude {outputs} belong together."),
            Tie::TestsOutput => format!("Other rules test {outputs}."),
            Tie::Needed => format!("The extracted rules depend on {outputs}."),
            Tie::Decision => format!("A decision also takes in {outputs}."),
            Tie::Activation => "The rules compete to fire under an activation method.".into(),
        }
    });
    Vec::from_iter(sentences).join(" ")
}

fn is_tested_by_the_rest(plan: &Extraction) -> bool {
    plan.wired_back().any(|output| !plan.rest.rules_using(&output.name, None).is_empty())
}

/// Lists what goes where.
fn summary(ui: &mut Ui, document: &Document, plan: &Extraction, project: &str) {
    fn titles<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> String {
        name::list(variables.into_iter().map(Variable::title), "and")
    }
    let (shared, moved): (Vec<_>, Vec<_>) = plan.part.inputs.iter().partition(|it| plan.rest.has_name(&it.name));
    let lines = [
        ("Outputs", titles(&plan.part.outputs)),
        ("Moved inputs", titles(moved)),
        ("Shared inputs", titles(shared)),
        ("Wired back", titles(plan.wired_back())),
        ("Controller", plan.controller.as_ref().map_or("", |_| "Moves to the project").into()),
        ("Project", project.to_owned()),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (label, text) in lines.into_iter().filter(|(_, text)| !text.is_empty()) {
            layout::row(ui, label, |ui| {
                ui.vertical(|ui| {
                    ui.add_space(4.0);
                    ui.add(egui::Label::new(text).wrap());
                })
            });
        }
    });
    if document.system().preview.is_some() {
        layout::hint(ui, format!("The preview of {} moves to the project, if that is new.", document.name()));
    }
    if !document.system().exports.is_empty() {
        layout::hint(ui, format!("The exports of {} will hold only what remains in it.", document.name()));
    }
}

/// Says what the comparison of the results found.
fn verdict(ui: &mut Ui, plan: &Extraction, differences: &[(Variable, f64)]) {
    if differences.is_empty() {
        let message = format!("The project gives the same results, at {COMPARED_POINTS} random points.");
        return drop(ui.colored_label(colors(ui).good, message));
    }
    let changes = differences.iter().map(|(output, by)| match by.is_finite() {
        true => format!("{} by up to {}", output.title(), output.with_unit(*by)),
        false => format!("where {} is defined", output.title()),
    });
    let cause = match is_tested_by_the_rest(plan) {
        true => {
            " The rules that stay now see how strongly each set was concluded. A wire brings only the crisp result."
        }
        false => "",
    };
    layout::banner(
        ui,
        Severity::Warning,
        &format!("Results will change: {}.{cause}", name::list(changes, "and")),
        |_| {},
    );
}
