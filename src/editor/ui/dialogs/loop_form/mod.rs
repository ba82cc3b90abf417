//! The form that makes a control loop and edits it later: a block diagram, the chosen block's settings, and the response.

mod diagram;
mod response;
mod settings;

use std::sync::Arc;

use egui::{Ui, vec2};
use fuzzyforge::internal::control::{self, Loop, Model, OperatingPoint, Proposals, Structure, Wiring};
use fuzzyforge::internal::identify::Fit;
use fuzzyforge::internal::model::{Choice, Range, System, name, number};
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::sim::Scenario;

use super::{buttons, title};
use crate::editor::session::document::{Document, DocumentId, Revision, Version};
use crate::editor::session::{Derived, Session};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::widgets::layout;
use diagram::Block;
use response::Answer;

const SETTINGS_WIDTH: f32 = 372.0;
const BODY_HEIGHT: f32 = 340.0;
const DEFAULT_NAME: &str = "Controller";

pub struct LoopForm {
    subject: Subject,
    /// An open design that the user may put into the loop in place of a new one.
    offered: Option<DocumentId>,
    wiring: Wiring,
    description: Loop,
    /// What suits the description, as of the last one that could work.
    proposals: Option<Proposals>,
    block: Block,
    answers: Derived<Question, Option<Result<Answer, String>>>,
    /// The question that the user has confirmed, while its answer is on its way.
    confirmed: Option<Question>,
}

/// The design that goes into the loop.
struct Subject {
    kind: SubjectKind,
    chain: Version,
    /// The design's preview, if this form made it.
    earlier: Option<Arc<Scenario>>,
}

enum SubjectKind {
    New { name: String, set_count: usize },
    Open(DocumentId),
}

/// All that a loop is made from.
#[derive(Clone, PartialEq)]
struct Question {
    chain: Version,
    wiring: Wiring,
    description: Loop,
}

impl Subject {
    fn new(structure: Structure, name: String, set_count: usize) -> Self {
        let chain = Chain::from(Member::new(DEFAULT_NAME, control::new_system(structure, set_count)));
        Self { kind: SubjectKind::New { name, set_count }, chain: Version(chain.into()), earlier: None }
    }

    fn of(document: &Document) -> Self {
        let earlier = document.scenario(Revision::Present).filter(|it| control::read(it, document.chain()).is_some());
        Self { kind: SubjectKind::Open(document.id), chain: document.version(), earlier: earlier.cloned() }
    }

    /// The wiring that the form starts with. A controller stays, unless it only holds the place of one that has a plant.
    fn wiring(&self) -> Wiring {
        let chain = &self.chain.0;
        let is_placeholder = chain.interface().controller.as_deref().and_then(Structure::of).is_some()
            && chain.interface().preview.is_none();
        match self.earlier.as_ref().and_then(|earlier| control::read(earlier, chain)) {
            Some((_, wiring)) => wiring,
            None if chain.has_controller() && !is_placeholder => Wiring::of_design(chain),
            None => Wiring::guess(chain),
        }
    }
}

impl LoopForm {
    /// The form for a new design. It offers the `open` one as well, if that has what a loop needs.
    pub fn for_new_design(open: Option<&Document>) -> Self {
        let has_both = |it: &&Document| !it.system().inputs.is_empty() && !it.system().outputs.is_empty();
        let subject = Subject::new(Structure::default(), String::new(), control::DEFAULT_SET_COUNT);
        Self { offered: open.filter(has_both).map(|it| it.id), ..Self::about(subject) }
    }

    /// The form for an open design's own loop, or for a new one with this structure or the likely one.
    pub fn for_document(document: &Document, structure: Option<Structure>) -> Self {
        let mut form = Self::about(Subject::of(document));
        match structure {
            Some(structure) => form.wiring = Wiring::of_new_system(structure),
            // A guess at what a system's variables mean is the first thing to check.
            None if form.subject.earlier.is_none() => form.block = Block::Controller,
            None => {}
        }
        form
    }

    fn about(subject: Subject) -> Self {
        let own = subject.earlier.as_ref().and_then(|earlier| control::read(earlier, &subject.chain.0));
        let stock = || Loop::new(Model::default().transfer_function(), 50.0, Range::new(0.0, 100.0));
        let description = own.map_or_else(stock, |(description, _)| description);
        Self {
            wiring: subject.wiring(),
            subject,
            offered: None,
            proposals: description.proposals(),
            description,
            block: Block::Plant,
            answers: Derived::default(),
            confirmed: None,
        }
    }

    /// Takes the plant from a log. A loop that is new takes its units, limits and noise from there too.
    pub fn use_fit(&mut self, fit: &Fit) {
        let own = &mut self.description;
        (own.plant, own.rest) = (fit.plant(), OperatingPoint { output: fit.rest_output, drive: fit.rest_input });
        if self.subject.earlier.is_none() {
            (own.setpoints, own.drive) = (vec![fit.proposed_setpoint()], fit.proposed_drive());
            (own.unit, own.drive_unit) = (fit.series.output.unit.clone(), fit.series.input.unit.clone());
            own.noise =
                Some(number::significant(fit.noise, 2)).filter(|&it| it > 1e-4 * fit.series.output.range.span());
            self.block = Block::Setpoint;
        }
        (own.hold, self.proposals) = (None, own.proposals());
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Outbox) {
        let (workspace, is_typing) = (session.workspace(), ui.memory(|memory| memory.focused().is_some()));
        let document = match self.subject.kind {
            SubjectKind::New { .. } => None,
            SubjectKind::Open(id) => match workspace.get(id) {
                Some(document) => Some(document),
                None => return ui.close(),
            },
        };
        // Another program may have changed the design's file.
        if let Some(document) = document.filter(|it| it.version() != self.subject.chain) {
            self.choose(Subject::of(document));
        }
        title(
            ui,
            &document.map_or("New control loop".into(), |it| format!("The loop of {}", name::excerpt(&it.name()))),
        );

        let before = self.description.clone();
        let answer = self.answers.latest().and_then(|(_, answer)| answer.as_ref()?.as_ref().ok());
        let found = answer.map(|answer| (answer.made.step(), answer.made.hold));
        self.block = diagram::show(ui, self, found.map(|(step, _)| step)).unwrap_or(self.block);
        let height = BODY_HEIGHT.min(ui.content_rect().bottom() - ui.cursor().top() - 70.0);
        let (_, body) = ui.allocate_space(vec2(ui.available_width(), height));
        let (left, right) = layout::split(body, SETTINGS_WIDTH.min(body.width() / 2.0));
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut layout::child(ui, left, self.block), |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            layout::heading(ui, self.block.caption(), |_| {});
            self.settings(ui, workspace, found, out);
        });
        if self.description != before {
            self.follow_change(&before);
        }

        let question = Question {
            chain: self.subject.chain.clone(),
            wiring: self.wiring.clone(),
            description: self.description.clone(),
        };
        let earlier = self.subject.earlier.clone();
        self.answers.update(
            session.jobs(),
            question.clone(),
            move |Question { chain, wiring, description }, progress| {
                let made = control::make(&chain.0, &wiring, &description, earlier.as_deref(), progress)?;
                made.map(|made| Answer::of(made, progress)).transpose()
            },
        );
        let current = self.answers.answer(&question).and_then(Option::as_ref);
        let shown = self.answers.latest().and_then(|(_, answer)| answer.as_ref());
        let units = [&self.description.unit, &self.description.drive_unit].map(|unit| unit.trim());
        let right = &mut layout::child(ui, right, "response");
        match self.answers.crash() {
            Some(crash) => layout::crash_banner(right, crash),
            None => response::show(right, shown, current.is_none(), units, &self.remark(document)),
        }

        let caption = if self.subject.earlier.is_some() { "Apply" } else { "Create" };
        let fault = current.and_then(|answer| answer.as_ref().err()).map(|fault| layout::sentence(fault));
        self.confirmed.take_if(|confirmed| *confirmed != question || fault.is_some());
        if buttons::confirm_later(ui, fault.as_deref(), caption, is_typing) {
            self.confirmed = Some(question);
        }
        if let Some(Ok(answer)) = current.filter(|_| self.confirmed.is_some()) {
            self.finish(answer, out);
            ui.close();
        }
    }

    fn choose(&mut self, subject: Subject) {
        (self.wiring, self.subject) = (subject.wiring(), subject);
    }

    /// Lets the times that suited another plant be proposed again, unless the design has been made for them.
    fn follow_change(&mut self, before: &Loop) {
        let (own, old) = (&mut self.description, self.proposals);
        self.proposals = own.proposals().or(old);
        let Some((old, new)) = old.zip(self.proposals).filter(|_| self.subject.earlier.is_none()) else {
            own.hold.take_if(|_| own.plant != before.plant);
            return;
        };
        // A load or a noise that is still the proposed one follows the proposal.
        own.load = own.load.map(|load| if load == old.load && before.load == Some(load) { new.load } else { load });
        own.noise =
            own.noise.map(|noise| if noise == old.noise && before.noise == Some(noise) { new.noise } else { noise });
    }

    /// What else to know before confirming.
    fn remark(&self, document: Option<&Document>) -> String {
        let (system, is_new_controller) = (self.subject.chain.0.interface(), self.wiring.structure.is_some());
        let is_linear = self.wiring.structure == Some(Structure::Pid) && document.is_none();
        match (system.preview.is_some(), self.subject.earlier.is_some()) {
            (true, false) => "This loop takes the place of the design's present preview.",
            (_, true) if is_new_controller => "The controller and the PID get new gains. The sets and rules stay.",
            _ if is_linear => "New rules act just like the PID, so the curves coincide until you edit or tune them.",
            _ => "",
        }
        .into()
    }

    fn finish(&self, Answer { made, .. }: &Answer, out: &mut Outbox) {
        match &self.subject.kind {
            SubjectKind::Open(document) => {
                let name = if self.subject.earlier.is_some() { "Change the loop" } else { "Make a loop" }.into();
                let (edit, scenario) = (Some(made.edit.clone()), made.scenario.clone().into());
                out.push(Action::SetPreview { document: *document, name, edit, scenario });
            }
            SubjectKind::New { name, .. } => {
                let system = made.applied_to(System::clone(self.subject.chain.0.interface()));
                out.push(Action::NewSystem(super::file_stem(name, DEFAULT_NAME), system.into()));
                out.command(Command::ShowOverview);
            }
        }
    }
}
