//! The figures that can be made of a document: those of its chain, of the run on show and of its table.

use std::sync::Arc;

use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::figure::{Figure, FigureError, Subject};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::Timeline;

use super::Session;
use super::document::Document;

/// Which figure is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FigureChoice {
    Of(Subject),
    /// The runs of the preview on show.
    Response,
    /// How well an output or a decision matches the loaded table.
    Fit(Quantity),
}

/// Draws one figure on any thread, from what the document held when it was asked for.
pub type Drawing = Box<dyn FnOnce(&Progress) -> Result<Figure, FigureError> + Send>;

impl FigureChoice {
    /// Every figure that the active document offers now.
    pub fn all(session: &Session, document: &Document) -> Vec<Self> {
        let mut all: Vec<Self> = Subject::all(document.chain()).into_iter().map(Self::Of).collect();
        all.extend(session.has_world().then_some(Self::Response));
        if let Some(results) = document.results() {
            let decisions = results.decisions.iter().enumerate().filter(|(_, it)| it.confusion.is_some());
            let outputs = results.errors.iter().enumerate().filter(|(_, error)| error.is_some());
            all.extend(decisions.map(|(index, _)| Self::Fit(Quantity::Winner(index))));
            all.extend(outputs.map(|(index, _)| Self::Fit(Quantity::Output(index))));
        }
        all
    }

    /// What to call the figure in a list.
    pub fn title(self, document: &Document) -> String {
        let chain = document.chain();
        let title = match self {
            Self::Of(subject) => subject.title(chain),
            Self::Response => Some("Response".into()),
            Self::Fit(Quantity::Winner(index)) => chain.decisions().get(index).map(|it| format!("Fit of {}", it.name)),
            Self::Fit(Quantity::Output(index) | Quantity::Width(index)) => {
                let interface = document.results().map_or(chain.interface(), |results| results.design.interface());
                interface.outputs.get(index).map(|output| format!("Fit of {}", output.title()))
            }
        };
        title.unwrap_or_default()
    }

    /// Whether the figure can be drawn with or without the probe's point. The rule viewer always has it.
    pub fn can_mark_probe(self) -> bool {
        matches!(self, Self::Of(subject) if !matches!(subject, Subject::Rules { .. }))
    }

    /// Whether the window's picture of this depends on the probe, as a surface does if there are further inputs.
    pub fn follows_probe(self, document: &Document) -> bool {
        let shown = match self {
            Self::Of(Subject::Surface { up: None, .. }) => 1,
            Self::Of(Subject::Surface { .. } | Subject::Relief { .. }) => 2,
            _ => return false,
        };
        document.system().inputs.len() > shown
    }

    pub fn drawing(self, session: &Session, document: &Document, marks_probe: bool) -> Drawing {
        let (chain, point) = (document.chain().clone(), document.probe.shown().to_vec());
        let gone = || FigureError::Undrawable("the table has no such column now; choose another figure".into());
        match (self, document.results()) {
            (Self::Of(subject), _) => {
                let inputs = (marks_probe || !self.can_mark_probe()).then_some(point);
                Box::new(move |progress| Figure::draw(&chain, subject, inputs.as_deref(), progress))
            }
            (Self::Response, _) => {
                let runs = runs_on_show(session);
                Box::new(move |_| {
                    Figure::response(&runs.iter().map(|(name, run)| (name.as_str(), &**run)).collect::<Vec<_>>())
                })
            }
            (Self::Fit(Quantity::Winner(index)), Some(results)) => {
                let decided =
                    results.decisions.get(index).and_then(|it| Some((it.decision.clone(), it.confusion.clone()?)));
                Box::new(move |_| {
                    decided.ok_or_else(gone).and_then(|(it, confusion)| Figure::confusion(&it, &confusion))
                })
            }
            (Self::Fit(Quantity::Output(index) | Quantity::Width(index)), Some(results)) => {
                let (data, values) = (results.data.clone(), results.values.clone());
                let interface = results.design.interface().clone();
                Box::new(move |_| Figure::fit(interface.outputs.get(index).ok_or_else(gone)?, index, &data, &values))
            }
            (Self::Fit(_), None) => Box::new(move |_| Err(gone())),
        }
    }
}

/// The preview's sound runs, each with its name for the legend.
fn runs_on_show(session: &Session) -> Vec<(String, Arc<Timeline>)> {
    let (preview, runs) = (session.preview(), &session.preview().runs);
    let compared = preview.comparison.as_ref().map(|comparison| (comparison.title(), &runs.compared));
    let own = if preview.is_tuned { "Tuned" } else { preview.own_name.as_deref().unwrap_or("Fuzzy controller") };
    let all = [(own, &runs.edited)]
        .into_iter()
        .chain(compared)
        .chain([(preview.setup.constants.world().baseline_name(), &runs.baseline)]);
    let sound = all.filter(|(_, run)| run.faults.is_empty());
    sound.filter_map(|(name, run)| Some((name.to_owned(), run.timeline.clone()?))).collect()
}
