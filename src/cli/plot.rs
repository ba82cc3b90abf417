//! `fuzzyforge plot`.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::data::Variables;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::figure::{Figure, FigureError, ImageFormat, Subject};
use fuzzyforge::internal::files::{self, FileKind};
use fuzzyforge::internal::model::{Side, System, Variable, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::{Scenario, load};

use super::given::{self, GivenValues};
use super::table_options::{self, TableOptions};
use super::{Failure, Force, messages, world};

/// Draw a figure for print: sets, the rule viewer, a surface, a response or a fit
///
/// With no option, it draws every variable's sets on one sheet.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge plot Tipper.json sets.png
  fuzzyforge plot Tipper.json service.pdf --variable Service Service=3
  fuzzyforge plot Tipper.json rules.svg --rules Service=3 Food=8
  fuzzyforge plot Tipper.json tip.pdf --surface Tip --3d
  fuzzyforge plot tank.json step.pdf --response
  fuzzyforge plot Tipper.json fit.png --fit meals.csv")]
pub struct Plot {
    /// The system or project to read, or with --response a scenario or a design that has a preview
    #[arg(value_name = "IN")]
    source: PathBuf,
    /// The file to write: .svg, .png or .pdf
    #[arg(value_name = "OUT")]
    target: PathBuf,
    #[command(flatten)]
    values: GivenValues,
    /// Draw one variable's sets
    #[arg(long, value_name = "NAME", group = "figure")]
    variable: Option<String>,
    /// Draw each rule at the given inputs, with the aggregate and the result
    #[arg(long, group = "figure")]
    rules: bool,
    /// Draw an output, or a decision's winner, against one or two inputs
    #[arg(long, value_name = "OUTPUT", group = "figure")]
    surface: Option<String>,
    /// The surface's inputs, across and then up [default: those that its rules test most]
    #[arg(long, value_name = "INPUT[,INPUT]", requires = "surface")]
    against: Option<String>,
    /// Draw the surface in three dimensions
    #[arg(long = "3d", requires = "surface")]
    in_relief: bool,
    /// Run a scenario, and draw it against time
    #[arg(long, group = "figure", conflicts_with = "values")]
    response: bool,
    /// Draw the results against those that a table expects
    #[arg(long = "fit", value_name = "TABLE", group = "figure", conflicts_with = "values")]
    csv: Option<PathBuf>,
    /// The output or decision whose fit is drawn [default: the first that has a column]
    #[arg(long, value_name = "NAME", requires = "csv")]
    output: Option<String>,
    #[command(flatten)]
    table: TableOptions,
    /// The system of a project that --rules or --variable is about
    #[arg(long, value_name = "NAME", conflicts_with_all = ["surface", "response", "csv"], requires = "figure")]
    system: Option<String>,
    #[command(flatten)]
    force: Force,
}

impl Plot {
    pub fn run(self) -> Result<(), Failure> {
        let format = super::format_of(&self.target, ImageFormat::extension)?;
        let figure = match (self.response, Scenario::is_one(&files::read(&self.source)?)) {
            (true, false) if self.lacks_preview()? => {
                return Err(self.misuse(format!("--response needs a scenario; {}", load::NO_PREVIEW)));
            }
            (true, _) => self.draw_response()?,
            (false, true) => return Err(self.misuse("this is a scenario; add --response to draw its run")),
            (false, false) => self.draw_chain()?,
        };
        save(&figure, &self.target, format, self.force)
    }

    fn misuse(&self, message: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!("{}: {message}", self.source.display()))
    }

    fn lacks_preview(&self) -> Result<bool, Failure> {
        Ok(files::load_chain(&self.source, |system| system)?.chain.interface().preview.is_none())
    }

    fn draw_response(&self) -> Result<Figure, Failure> {
        let scenario = load::scenario(&self.source)?;
        let (setup, progress) = (load::setup(&scenario)?, Progress::default());
        world::with_bar(&progress, |_| Figure::response_of(&setup, scenario.seed, &progress))
            .map_err(blame(&self.source))
    }

    fn draw_chain(&self) -> Result<Figure, Failure> {
        let (chain, point) = given::load(&self.source, &self.values)?;
        let inputs = point.map(|point| point.fuzzy);
        let subject = match (&self.csv, &self.variable, &self.surface) {
            (Some(table), ..) => return self.draw_fit(&chain, table),
            (_, Some(wanted), _) => self.variable(&chain, wanted)?,
            (_, _, Some(wanted)) => self.surface(&chain, wanted)?,
            _ if self.rules => match self.members(&chain)?[..] {
                [member] => Subject::Rules { member },
                _ => {
                    return Err(self
                        .misuse(format!("choose a system with --system: {}", name::list(member_names(&chain), "or"))));
                }
            },
            _ => Subject::AllVariables,
        };
        Figure::draw(&chain, subject, inputs.as_deref(), &Progress::default()).map_err(blame(&self.source))
    }

    /// The indices of the systems that --system leaves to choose from.
    fn members(&self, chain: &Chain) -> Result<Vec<usize>, Failure> {
        let Some(wanted) = &self.system else { return Ok(chain.order().to_vec()) };
        let found = member_names(chain).position(|own| name::same(own, wanted));
        Ok(vec![found.ok_or_else(|| self.misuse(name::unknown("system", wanted, member_names(chain))))?])
    }

    fn variable(&self, chain: &Chain, wanted: &str) -> Result<Subject, Failure> {
        let members = self.members(chain)?;
        let all =
            members.iter().flat_map(|&member| chain.members()[member].system.variables().map(move |it| (member, it)));
        let all: Vec<_> = all.collect();
        let (member, (id, _)) = all[self.find("variable", wanted, all.iter().map(|(_, (_, variable))| *variable))?];
        Ok(Subject::Variable { member, id })
    }

    fn surface(&self, chain: &Chain, wanted: &str) -> Result<Subject, Failure> {
        let (system, quantity) = (chain.interface(), self.quantity(chain, chain.interface(), wanted)?);
        let subject = match &self.against {
            Some(names) => self.against(system, quantity, names)?,
            None => {
                Subject::surface(chain, quantity).ok_or_else(|| self.misuse("there is no input to draw against"))?
            }
        };
        let flat = || self.misuse("--3d needs an output, and two inputs to draw it against");
        if self.in_relief { subject.in_relief().ok_or_else(flat) } else { Ok(subject) }
    }

    fn against(&self, system: &System, quantity: Quantity, names: &str) -> Result<Subject, Failure> {
        let inputs = names.split(',').map(|wanted| self.find("input", wanted.trim(), system.inputs.iter()));
        match inputs.collect::<Result<Vec<_>, _>>()?[..] {
            [across] => Ok(Subject::Surface { quantity, across, up: None }),
            [across, up] if across != up => Ok(Subject::Surface { quantity, across, up: Some(up) }),
            _ => Err(self.misuse("--against takes one input, or two different ones with a comma between them")),
        }
    }

    /// The chain's decision with this name, or the output of `interface`.
    fn quantity(&self, chain: &Chain, interface: &System, wanted: &str) -> Result<Quantity, Failure> {
        if let Some(decision) = chain.decision_names().position(|own| name::same(own, wanted)) {
            return Ok(Quantity::Winner(decision));
        }
        let names: Vec<&str> = interface.names(Side::Output).chain(chain.decision_names()).collect();
        let output = self.find("output", wanted, interface.outputs.iter());
        output.map(Quantity::Output).map_err(|_| self.misuse(name::unknown("output or decision", wanted, names)))
    }

    /// The index of the variable with this name or, failing that, this label.
    fn find<'a>(
        &self,
        noun: &str,
        wanted: &str,
        all: impl Iterator<Item = &'a Variable> + Clone,
    ) -> Result<usize, Failure> {
        let by_name = all.clone().position(|variable| name::same(&variable.name, wanted));
        let found = by_name.or_else(|| all.clone().position(|variable| variable.answers_to(wanted)));
        found.ok_or_else(|| self.misuse(name::unknown(noun, wanted, all.map(|variable| variable.name.as_str()))))
    }

    fn draw_fit(&self, chain: &Chain, table: &Path) -> Result<Figure, Failure> {
        let design = Design::of(chain);
        let system = design.interface();
        let chosen = self.output.as_deref().map(|wanted| self.quantity(chain, system, wanted)).transpose()?;
        let data = self.table.load(table, &Variables::of_design(&design))?;
        let outcome = data.outcome(&design);
        outcome.refusal.iter().for_each(|note| table_options::warn(table, note));
        let first_decision = data.classes.iter().position(Option::is_some).map(Quantity::Winner);
        let first_output = data.expected.iter().position(Option::is_some).map(Quantity::Output);
        let lack = |names: String| {
            Failure::Bad(format!("{}: there is nothing to compare with; add a column headed {names}", table.display()))
        };
        let figure = match chosen.or(first_decision).or(first_output) {
            Some(Quantity::Winner(index)) => {
                let (decision, confusion) =
                    (&chain.decisions()[index], data.confusion(chain, index, &outcome.winners[index]));
                Figure::confusion(decision, &confusion.ok_or_else(|| lack(decision.name.clone()))?)
            }
            Some(Quantity::Output(index) | Quantity::Width(index)) => {
                Figure::fit(&system.outputs[index], index, &data, &outcome.values)
            }
            None => return Err(lack(name::list(design.decision_names().chain(design.output_names()), "or"))),
        };
        figure.map_err(blame(table))
    }
}

/// Writes a figure, and warns of any characters that it cannot show.
pub(super) fn save(figure: &Figure, target: &Path, format: ImageFormat, force: Force) -> Result<(), Failure> {
    let missing = figure.missing_characters();
    if format != ImageFormat::Svg && !missing.is_empty() {
        let (target, missing) = (target.display(), name::excerpt(&missing));
        messages::say(format_args!("warning: {target}: no installed font has {missing}; install one, or use .svg"));
    }
    Ok(files::save_result(target, FileKind::Picture, &figure.bytes(format), force.consent())?)
}

fn member_names(chain: &Chain) -> impl Iterator<Item = &str> + Clone {
    chain.members().iter().map(|member| member.name.as_str())
}

fn blame(path: &Path) -> impl Fn(FigureError) -> Failure {
    move |error| Failure::Bad(format!("{}: {error}", path.display()))
}
