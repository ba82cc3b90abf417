//! The live link in the editor: it serves the open documents, and reviews what the game asked.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use fuzzyforge::Design;
use fuzzyforge::internal::link::{Served, Server, Snapshot, Status};

use super::document::{Document, DocumentId, ProbedMoment, Version};
use super::probing::{self, ProbeAction};
use super::{Derived, Jobs, Workspace};
use crate::editor::session::review::{Moment, Review};

/// While the game runs, what is on show is brought up to date this often.
pub const REFRESH: Duration = Duration::from_millis(200);
/// While the game runs, only so many of the latest moments are replayed, to leave it the processor.
const LIVE_MOMENTS: usize = 30_000;

/// Something to do to the link.
pub enum LinkAction {
    /// Listens on this port.
    TurnOn(u16),
    TurnOff,
    /// Holds what is on show, or goes back to the present. The game is answered either way.
    PauseOrResume,
    /// Shows this agent's timeline.
    Pick(String),
    /// Pauses at the moment with this index in the timeline, and has the probe show it.
    Seek(usize),
    /// Pauses so many moments on or back, and has the probe show that moment.
    Step(isize),
    /// Pauses at the next moment that an edit has changed, and has the probe show it.
    NextDifference,
    ProbeFollows(bool),
    Clear,
}

/// The server, and what the window shows of it.
#[derive(Default)]
pub struct LiveLink {
    /// Why the link could not be turned on.
    pub failure: Option<String>,
    /// Who is connected.
    pub status: Status,
    /// The recording as it is on show.
    pub snapshot: Snapshot,
    /// Whether the recording on show is held still.
    pub is_paused: bool,
    /// Whether the probe is to show the timeline's moment. Moving the timeline turns this on, and moving a slider off.
    pub probe_follows: bool,
    /// The document whose recording is on show.
    pub subject: Option<DocumentId>,
    server: Option<Server>,
    served: Vec<(DocumentId, Served)>,
    refreshed: Option<Instant>,
    agent: Option<String>,
    /// The index of the timeline's moment on show, or none for the latest.
    cursor: Option<usize>,
    review: Derived<Question, Review>,
}

#[derive(Clone, PartialEq)]
struct Question {
    snapshot: Snapshot,
    document: DocumentId,
    name: String,
    version: Version,
    agent: Option<String>,
    limit: usize,
}

impl LiveLink {
    /// Where the link listens, while it is on.
    pub fn address(&self) -> Option<SocketAddr> {
        self.server.as_ref().map(Server::address)
    }

    /// Whether the game has done something that is not on show yet.
    pub fn has_news(&self) -> bool {
        self.server.as_ref().is_some_and(Server::has_news)
    }

    /// Whether the game is answered by an earlier version of a document, or not at all, because of errors.
    pub fn is_behind(&self, document: &Document) -> bool {
        self.server.is_some() && document.chain().is_partial()
    }

    /// The subject's recording replayed, if it still has the variables that it had then.
    pub fn review(&self, workspace: &Workspace) -> Option<&Review> {
        let (subject, (question, review)) = (workspace.get(self.subject?)?, self.review.latest()?);
        let shape =
            |design: &Design| [design.input_names().len(), design.output_names().len(), design.decision_names().len()];
        (question.document == subject.id && shape(&review.design) == shape(subject.design())).then_some(review)
    }

    /// Whether the recording on show is a document's own, or that of the project that it is probed in.
    pub fn is_about(&self, document: &Document, workspace: &Workspace) -> bool {
        let home = workspace.home_project(document).map(|(project, _)| project.id);
        self.subject.is_some_and(|subject| subject == document.id || Some(subject) == home)
    }

    /// The index and the moment that the timeline stands at.
    pub fn moment<'a>(&self, review: &'a Review) -> Option<(usize, &'a Moment)> {
        let index = review.timeline.moments.len().checked_sub(1)?.min(self.cursor.unwrap_or(usize::MAX));
        Some((index, &review.timeline.moments[index]))
    }

    /// For each of a system's rules, the share of the game's moments in which it fires.
    pub fn firing(&self, document: &Document) -> Option<&[f64]> {
        let (question, review) =
            self.review.latest().filter(|(question, _)| Some(question.document) == self.subject)?;
        let members = question.version.0.members().iter().zip(&review.firing);
        let mut own = members.filter(|(member, _)| member.system.rules.is(&document.system().rules));
        own.next().filter(|_| review.moments > 0).map(|(_, shares)| &shares[..])
    }

    pub(super) fn act(&mut self, action: LinkAction, workspace: &Workspace, jobs: &Jobs) {
        let review = self.review(workspace);
        let at = review.and_then(|review| self.moment(review)).map_or(0, |(index, _)| index);
        match action {
            LinkAction::TurnOn(port) => self.turn_on(port, workspace, jobs),
            LinkAction::TurnOff => {
                self.refresh();
                (self.server, self.status) = (None, Status::default());
            }
            LinkAction::PauseOrResume if self.is_paused => {
                (self.is_paused, self.cursor, self.probe_follows) = (false, None, true);
                self.refresh();
            }
            LinkAction::PauseOrResume => self.pause(),
            LinkAction::Pick(agent) => (self.agent, self.cursor, self.probe_follows) = (Some(agent), None, true),
            LinkAction::Seek(index) => self.seek(index),
            LinkAction::Step(by) => self.seek(at.saturating_add_signed(by)),
            LinkAction::NextDifference => {
                let moments = review.map_or(&[][..], |review| &review.timeline.moments);
                let starts = |&index: &usize| moments[index].differs && (index == 0 || !moments[index - 1].differs);
                (at + 1..moments.len())
                    .chain(0..moments.len())
                    .find(starts)
                    .into_iter()
                    .for_each(|index| self.seek(index));
            }
            LinkAction::ProbeFollows(follows) => self.probe_follows = follows,
            LinkAction::Clear => {
                self.server.iter().for_each(|server| drop(server.take_recording()));
                (self.snapshot, self.status.fault, self.agent, self.cursor, self.is_paused) = Default::default();
            }
        }
    }

    fn turn_on(&mut self, port: u16, workspace: &Workspace, jobs: &Jobs) {
        *self = Self { probe_follows: true, ..Self::default() };
        self.follow(workspace);
        let jobs = jobs.clone();
        match Server::start(port, self.systems(), move || jobs.wake()) {
            Ok(server) => self.server = Some(server),
            Err(error) => self.failure = Some(error.to_string()),
        }
    }

    /// Holds the very recording that is on show, so that an index into its timeline stays true.
    fn pause(&mut self) {
        if let Some((question, review)) = self.review.latest().filter(|_| !self.is_paused) {
            self.snapshot = question.snapshot.clone();
            self.agent.get_or_insert_with(|| review.timeline.agent.clone());
        }
        (self.is_paused, self.probe_follows) = (true, true);
    }

    fn seek(&mut self, index: usize) {
        self.pause();
        self.cursor = Some(index);
    }

    fn systems(&self) -> Vec<Served> {
        self.served.iter().map(|(_, served)| served.clone()).collect()
    }

    /// Takes in the documents as they are now, and says whether any answer may change.
    fn follow(&mut self, workspace: &Workspace) -> bool {
        let (mut old, mut changed) = (std::mem::take(&mut self.served), false);
        for document in workspace.documents().iter().filter(|it| it.is_system() || it.project().is_some()) {
            let known = old.iter().position(|(id, served)| *id == document.id && served.name == document.name());
            let mut served = known.map_or_else(|| Served::new(document.name()), |at| old.swap_remove(at).1);
            changed |= served.offer(document.design()) || known.is_none();
            self.served.push((document.id, served));
        }
        changed || !old.is_empty()
    }

    fn refresh(&mut self) {
        let Some(server) = &self.server else { return };
        (self.status, self.refreshed) = (server.status(), Some(Instant::now()));
        if !self.is_paused {
            self.snapshot = server.snapshot();
        }
    }

    pub(super) fn update(&mut self, workspace: &Workspace, jobs: &Jobs) {
        if self.server.is_some() && self.follow(workspace) {
            self.server.iter().for_each(|server| server.serve(self.systems()));
        }
        if self.has_news() && self.refreshed.is_none_or(|then| then.elapsed() >= REFRESH) {
            self.refresh();
        }
        let subject = self.choose_subject(workspace);
        if std::mem::replace(&mut self.subject, subject.map(|it| it.id)) != self.subject {
            (self.agent, self.cursor) = (None, None);
        }
        let Some(subject) = subject else { return };
        let limit = if self.is_paused || self.server.is_none() { usize::MAX } else { LIVE_MOMENTS };
        let (snapshot, agent) = (self.snapshot.clone(), self.agent.clone());
        let question =
            Question { snapshot, document: subject.id, name: subject.name(), version: subject.version(), agent, limit };
        let design = subject.design().clone();
        self.review.update(jobs, question, move |it, _| {
            Review::of(&it.snapshot, &it.name, &design, it.agent.as_deref(), it.limit)
        });
    }

    /// Puts the timeline's moment in the subject's probe, if that follows it.
    pub(super) fn lead_probe(&self, workspace: &mut Workspace) {
        let Some(review) = self.review(workspace).filter(|_| self.probe_follows) else { return };
        let Some((subject, (_, moment))) = self.subject.and_then(|id| workspace.get(id)).zip(self.moment(review))
        else {
            return;
        };
        let moment = ProbedMoment { design: review.design.clone(), update: moment.update.clone() };
        let (id, members): (_, Vec<_>) = (subject.id, workspace.named_by(subject).map(|member| member.id).collect());
        probing::act(workspace, id, ProbeAction::Moment(moment));
        for member in members {
            let inputs = workspace.get_mut(member).into_iter().flat_map(|member| &mut member.probe.inputs);
            inputs.for_each(|input| input.follows = true);
        }
    }

    /// The active document if the game asks it, or a project that it is in, or else any that is asked.
    fn choose_subject<'a>(&self, workspace: &'a Workspace) -> Option<&'a Document> {
        let asked = Some(self.snapshot.systems()).filter(|asked| !asked.is_empty())?;
        let active = workspace.active().into_iter().flat_map(|it| std::iter::once(it).chain(workspace.projects_of(it)));
        let served = self.subject.into_iter().chain(self.served.iter().map(|(id, _)| *id));
        active.chain(served.filter_map(|id| workspace.get(id))).find(|it| asked.contains(&it.name().as_str()))
    }
}
