//! The figures that a system or a project offers.

use super::surface::{self, View};
use super::{Figure, FigureError, rule_viewer, sets};
use crate::runtime::model::{VariableId, name};
use crate::runtime::project::Chain;
use crate::tools::analysis::surface::{Quantity, Slice, main_inputs};
use crate::tools::progress::Progress;

/// What a figure of a chain shows. A `member` is an index into the chain's systems, and an input is the chain's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Every variable's sets, on one sheet.
    AllVariables,
    /// One variable's sets.
    Variable { member: usize, id: VariableId },
    /// The rule viewer of one system.
    Rules { member: usize },
    /// A curve against one input, or a map against two.
    Surface { quantity: Quantity, across: usize, up: Option<usize> },
    /// The chain's output at this index against two inputs, in three dimensions.
    Relief { output: usize, across: usize, up: usize },
}

impl Subject {
    /// All that a chain offers. Each surface is against the inputs that its rules test most.
    pub fn all(chain: &Chain) -> Vec<Self> {
        let (mut all, members) = (vec![Self::AllVariables], || chain.members().iter().enumerate());
        all.extend(
            members().flat_map(|(member, it)| it.system.variables().map(move |(id, _)| Self::Variable { member, id })),
        );
        all.extend(
            members().filter(|(_, it)| !it.engine.rules().rules.is_empty()).map(|(member, _)| Self::Rules { member }),
        );
        let winners = (0..chain.decisions().len()).map(Quantity::Winner);
        for quantity in winners.chain((0..chain.output_names().len()).map(Quantity::Output)) {
            let surface = Self::surface(chain, quantity);
            all.extend(surface.into_iter().chain(surface.and_then(Self::in_relief)));
        }
        all
    }

    /// A quantity against the inputs that bear on it most, unless the chain has no input.
    pub fn surface(chain: &Chain, quantity: Quantity) -> Option<Self> {
        let output = match quantity {
            Quantity::Output(index) | Quantity::Width(index) => {
                Some(index).filter(|&it| it < chain.output_names().len())
            }
            Quantity::Winner(index) => chain.decisions().get(index)?.contenders.first().map(|it| it.output),
        };
        let behind =
            output.filter(|_| !chain.is_one_system()).map(|it| chain.inputs_behind(chain.output_port(it).member));
        let (across, up) = match behind.as_deref() {
            Some([first, rest @ ..]) => (*first, rest.first().copied()),
            _ => main_inputs(chain, quantity)?,
        };
        Some(Self::Surface { quantity, across, up })
    }

    /// The same surface in three dimensions, if this is an output against two inputs.
    pub fn in_relief(self) -> Option<Self> {
        match self {
            Self::Surface { quantity: Quantity::Output(output), across, up } => {
                Some(Self::Relief { output, across, up: up? })
            }
            _ => None,
        }
    }

    /// What to call the figure in a list, or `None` if the chain has no such subject.
    pub fn title(self, chain: &Chain) -> Option<String> {
        let system = chain.interface();
        let owner = |member: usize| {
            let name = &chain.members().get(member)?.name;
            Some(if chain.is_one_system() { String::new() } else { format!(" in {name}") })
        };
        let of_surface = |quantity: Quantity, across: usize, up: Option<usize>| {
            let is_sound = up != Some(across) && across.max(up.unwrap_or(0)) < system.inputs.len();
            is_sound.then_some(match quantity {
                Quantity::Output(index) => format!("Surface of {}", system.outputs.get(index)?.title()),
                Quantity::Width(index) => format!("Width of {}", system.outputs.get(index)?.title()),
                Quantity::Winner(index) => format!("Winner of {}", chain.decisions().get(index)?.name),
            })
        };
        match self {
            Self::AllVariables => Some("Sets of all variables".into()),
            Self::Variable { member, id } => {
                Some(format!("Sets of {}{}", chain.system(member)?.variable(id)?.title(), owner(member)?))
            }
            Self::Rules { member } => Some(format!("Rule viewer{}", owner(member)?)),
            Self::Surface { quantity, across, up } => of_surface(quantity, across, up),
            Self::Relief { output, across, up } => {
                Some(of_surface(Quantity::Output(output), across, Some(up))? + " in 3-D")
            }
        }
    }
}

impl Figure {
    /// Draws a subject. `inputs` has a value for each of the chain's inputs, which the figure then marks. Without
    /// them, whatever needs a value takes the defaults.
    ///
    /// # Errors
    /// Fails if the chain has no such subject or nothing to show of it, or if `progress` is cancelled.
    pub fn draw(
        chain: &Chain,
        subject: Subject,
        inputs: Option<&[f64]>,
        progress: &Progress,
    ) -> Result<Self, FigureError> {
        subject.title(chain).ok_or_else(|| FigureError::because("what the figure shows is gone; choose another"))?;
        let point = inputs.map_or_else(|| chain.default_inputs(), <[f64]>::to_vec);
        let trace = || chain.trace(&point).map_err(|error| FigureError::because(error.to_string()));
        let given = inputs.map(|_| trace()).transpose()?;
        let surface = |quantity, across, up, view| {
            let slice = Slice { point: point.clone(), ..Slice::at_defaults(chain.interface(), quantity, across, up) };
            surface::draw(chain, &slice, view, inputs.is_some(), progress)
        };
        match subject {
            Subject::AllVariables => sets::sheet(chain, given.as_ref()),
            Subject::Variable { member, id } => sets::of_variable(
                &chain.members()[member],
                id,
                given.as_ref().and_then(|it| it.members[member].as_ref()),
            ),
            Subject::Rules { member } => {
                let (own, trace) = (&chain.members()[member], given.map_or_else(trace, Ok)?);
                let not_run =
                    || format!("{} is fed an undefined value here; choose other inputs", name::excerpt(&own.name));
                rule_viewer::draw(own, trace.members[member].as_ref().ok_or_else(|| FigureError::because(not_run()))?)
            }
            Subject::Surface { quantity, across, up } => surface(quantity, across, up, View::FromAbove),
            Subject::Relief { output, across, up } => {
                surface(Quantity::Output(output), across, Some(up), View::InRelief)
            }
        }
    }
}
