//! What is said of a requirement: its verdict in words, with the rules to blame.

use rayon::prelude::*;

use super::blame::{self, Culprit};
use super::bounds::Bounds;
use super::extreme::{Way, span};
use super::runner::Runner;
use super::statement::{Assertion, Statement, TOLERANCE, Witness};
use super::verdict::{Doubt, Effort, Verdict};
use super::winner::UNOPPOSED;
use crate::runtime::engine::Contender;
use crate::runtime::model::{Code, Diagnostic, Place, Requirement, System, Variable, math, name, number};
use crate::runtime::project::{Chain, Feed};
use crate::tools::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The verdict. There is none if the requirement is at fault itself.
    pub verdict: Option<Verdict>,
    /// Why the requirement is broken, undecided or at fault. For one that is proved, it is what the proof leaves out,
    /// if that could be taken for a part of it.
    pub reason: String,
    /// The rules to blame, if the requirement is broken.
    pub culprits: Vec<Culprit>,
}

/// The judgement on each of a chain's requirements, in order.
pub fn judge_all(chain: &Chain, effort: Effort, progress: &Progress) -> Vec<Judgement> {
    chain.interface().requirements.par_iter().map(|it| Judgement::of(chain, it, effort, progress)).collect()
}

/// What a culprit is called in a sentence, such as "rule 4" or "rule 4 of Radar".
pub fn rule_name(chain: &Chain, culprit: &Culprit) -> String {
    let rule = format!("rule {}", culprit.rule + 1);
    if chain.is_one_system() { rule } else { format!("{rule} of {}", chain.members()[culprit.member].name) }
}

/// A point in words, with every digit, so that typing it gives the same results.
pub fn point_in_words(inputs: &[Variable], point: &[f64]) -> String {
    name::list(inputs.iter().zip(point).map(|(input, &x)| format!("{} = {}", input.title(), in_full(input, x))), "and")
}

fn in_full(input: &Variable, x: f64) -> String {
    input.choice_name(x).map_or_else(|| number::with_unit(&number::exact(x + 0.0), &input.unit), str::to_owned)
}

impl Judgement {
    pub fn of(chain: &Chain, requirement: &Requirement, effort: Effort, progress: &Progress) -> Self {
        let statement = match Statement::of(chain, requirement) {
            Ok(statement) => statement,
            Err(reason) => return Self { verdict: None, reason, culprits: Vec::new() },
        };
        let verdict = statement.settle(chain, effort, progress).verdict;
        let (reason, culprits) = match &verdict {
            Verdict::Proved => (caveats(chain, &statement), Vec::new()),
            Verdict::Broken(witness) => {
                (breach(chain, &statement, witness), blame::culprits(chain, &statement, witness, progress))
            }
            Verdict::Undecided(doubt) => (doubt_in_words(chain, &statement, doubt), Vec::new()),
        };
        Self { verdict: Some(verdict), reason, culprits }
    }

    /// The verdict as `check --json` spells it.
    pub fn key(&self) -> &'static str {
        self.verdict.as_ref().map_or("undecided", Verdict::key)
    }

    /// The error or the warning on the chain's requirement at `index`, unless it is proved.
    pub fn diagnostic(&self, chain: &Chain, index: usize) -> Option<Diagnostic> {
        let (system, place, reason) = (chain.interface(), Place::Requirement(index), self.explanation(chain));
        let said = format!("\"{}\" is {}: {reason}", system.requirements[index].sentence(system), self.key());
        match self.verdict {
            Some(Verdict::Proved) => None,
            Some(Verdict::Broken(_)) => Some(Diagnostic::error(Code::RequirementBroken, place, said)),
            Some(Verdict::Undecided(_)) => Some(Diagnostic::warning(Code::RequirementUndecided, place, said)),
            None => Some(Diagnostic::error(Code::BadRequirement, place, reason)),
        }
    }

    /// The verdict as a heading.
    pub fn caption(&self) -> &'static str {
        match self.verdict {
            Some(Verdict::Proved) => "Proved",
            Some(Verdict::Broken(_)) => "Broken",
            Some(Verdict::Undecided(_)) => "Undecided",
            None => "Invalid",
        }
    }

    /// The reason, and the rules to blame if there are any.
    pub fn explanation(&self, chain: &Chain) -> String {
        match name::list(self.culprits.iter().map(|it| rule_name(chain, it)), "and") {
            rules if rules.is_empty() => self.reason.clone(),
            rules => format!("{}; see {rules}", self.reason),
        }
    }

    /// The point that breaks the requirement or, if it is undecided, the one that came nearest.
    pub fn witness(&self) -> Option<&Witness> {
        match self.verdict.as_ref()? {
            Verdict::Broken(witness) | Verdict::Undecided(Doubt::Effort { at: witness, .. }) => Some(witness),
            _ => None,
        }
    }

    /// Whether more effort could change the verdict.
    pub fn lacks_effort(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Undecided(Doubt::Effort { .. } | Doubt::Held(_))))
    }
}

/// A result with its unit, and with enough digits to show on which side of each of `others` it lies.
fn told_apart(output: &Variable, value: f64, others: &[f64]) -> String {
    let rounded = |decimals: usize| number::fixed(value, decimals);
    let is_clear = |text: &String| {
        text.parse()
            .is_ok_and(|shown: f64| others.iter().all(|other| shown.partial_cmp(other) == value.partial_cmp(other)))
    };
    let text = (output.range.decimals()..=10).map(rounded).find(is_clear).unwrap_or_else(|| number::exact(value));
    if value.is_finite() { number::with_unit(&text, &output.unit) } else { "undefined".into() }
}

/// A proved bound with its unit, rounded away from a value within it so that it is still true.
fn rounded_away(output: &Variable, bound: f64, within: f64) -> String {
    let step = math::powi(10.0, -(output.range.decimals() as i32));
    output.with_unit(step * if bound < within { (bound / step).floor() } else { (bound / step).ceil() })
}

/// What a reader could take a proof to cover, although it does not.
fn caveats(chain: &Chain, statement: &Statement) -> String {
    let has_memory =
        matches!(statement.assertion, Assertion::Winner { decision, .. } if chain.decisions()[decision].has_memory());
    let memory = "only from a fresh state; as it runs, a margin, a least time or a cooldown can keep another winner";
    let (inputs, mut is_loose) = (&chain.interface().inputs, vec![false; statement.region.len()]);
    for (member, own) in Bounds::new(chain, statement.outputs(chain)).members() {
        for port in chain.inputs_of(member).filter(|&port| own.is_read[port.index] && !chain.input(port).clamp) {
            if let Feed::Input(index) = chain.feed(port) {
                let (side, input) = (statement.region[index], &inputs[index]);
                is_loose[index] =
                    !input.is_discrete() && (side.lower == input.range.min || side.upper == input.range.max);
            }
        }
    }
    let loose = name::list(inputs.iter().zip(is_loose).filter(|it| it.1).map(|(input, _)| input.title()), "or");
    let past = format!("it says nothing of values past the range of {loose}, which are not clamped");
    Vec::from_iter(has_memory.then_some(memory).into_iter().chain((!loose.is_empty()).then_some(&*past))).join("; ")
}

/// What the engine gives at a witness.
fn breach(chain: &Chain, statement: &Statement, witness: &Witness) -> String {
    let (system, mut runner): (&System, _) = (chain.interface(), Runner::new(chain));
    runner.run(&witness.at);
    let at = point_in_words(&system.inputs, &witness.at);
    let cause = |runner: &Runner<'_>, output| if runner.fired(output) { "" } else { ", where no rule fires" };
    match statement.assertion {
        Assertion::Within { output, ends } => {
            let (variable, limits) = (&system.outputs[output], Vec::from_iter(ends.min.into_iter().chain(ends.max)));
            let value = told_apart(variable, runner.outputs[output], &limits);
            format!("{} is {value} at {at}{}", variable.title(), cause(&runner, output))
        }
        Assertion::Winner { decision, contender, wins } => {
            let (decision, title) = (&chain.decisions()[decision], |output: usize| system.outputs[output].title());
            let winner = runner.winner(decision);
            let score = winner.map_or(f64::NEG_INFINITY, |output| runner.outputs[output]);
            let why_not = |(index, own): (usize, &Contender)| {
                let is_expected = wins && index == contender;
                match own.veto.as_ref().filter(|_| !runner.contends(own)) {
                    _ if !runner.fired(own.output) => {
                        is_expected.then(|| format!("no rule fires for {}", title(own.output)))
                    }
                    Some(veto) if is_expected || runner.outputs[own.output] >= score => {
                        Some(format!("{} is vetoed ({})", title(own.output), veto.words))
                    }
                    _ => None,
                }
            };
            let mut causes = Vec::from_iter(decision.contenders.iter().enumerate().filter_map(why_not));
            if causes.is_empty() && decision.contenders.iter().filter(|it| runner.contends(it)).count() == 1 {
                causes.push("nothing else can".into());
            }
            let causes =
                if causes.is_empty() { String::new() } else { format!(", where {}", name::list(causes, "and")) };
            format!("{} wins at {at}{causes}", winner.map_or("nothing", title))
        }
        Assertion::Trend { output, input, way, slack } => {
            let (variable, rising) = (&system.outputs[output], &system.inputs[input]);
            let (before, first_cause) = (runner.outputs[output], cause(&runner, output));
            if !before.is_finite() {
                return format!("{} is undefined at {at}{first_cause}", variable.title());
            }
            let against = witness.against.as_ref().unwrap_or(&witness.at);
            runner.run(against);
            let (after, verb) = (runner.outputs[output], if way == Way::Up { "falls" } else { "rises" });
            format!(
                "{} {verb} by {} from {} at {at}{first_cause}, as {} goes on to {}{}",
                variable.title(),
                told_apart(variable, (after - before).abs(), &[slack]),
                variable.with_unit(before),
                rising.title(),
                in_full(rising, against[input]),
                cause(&runner, output),
            )
        }
    }
}

fn doubt_in_words(chain: &Chain, statement: &Statement, doubt: &Doubt) -> String {
    let outputs = &chain.interface().outputs;
    let (worst, bound) = match *doubt {
        Doubt::Faulty => return "the design has an error, so a part of it does not run; correct that first".into(),
        Doubt::Held(output) => {
            let title = outputs[output].title();
            return format!("{title} keeps its last value where no rule fires, which may be so here; close that gap");
        }
        Doubt::Effort { worst, bound, .. } => (worst, bound),
    };
    let no_bound = "and no bound on it could be proved";
    match statement.assertion {
        Assertion::Within { output, ends } => {
            let limits = Vec::from_iter(ends.min.into_iter().chain(ends.max));
            let seen = told_apart(&outputs[output], worst, &limits);
            let proved = format!("and it is proved not to pass {}", rounded_away(&outputs[output], bound, worst));
            format!("the worst value found is {seen}, {}", if bound.is_finite() { &proved } else { no_bound })
        }
        Assertion::Trend { output, slack, .. } => {
            let seen = match worst > TOLERANCE * span(chain, output) {
                true => format!(
                    "the largest move the wrong way that was found is {}",
                    told_apart(&outputs[output], worst, &[slack])
                ),
                false => "no move the wrong way was found".into(),
            };
            let most = rounded_away(&outputs[output], bound, worst);
            let proved = format!("and any is proved to be at most {most}; to settle it, allow more than that");
            format!("{seen}, {}", if bound.is_finite() { &proved } else { no_bound })
        }
        Assertion::Winner { decision, contender, wins } => {
            let output = chain.decisions()[decision].contenders[contender].output;
            let has_rival = |lead: f64| lead.abs() < 0.5 * UNOPPOSED * span(chain, output);
            let seen = has_rival(worst).then(|| outputs[output].with_unit(worst.abs()));
            let proved = has_rival(bound).then(|| rounded_away(&outputs[output], bound.abs(), 0.0));
            let (kept, broken) = if wins { ("wins", "loses") } else { ("loses", "wins") };
            let seen = seen.map_or(String::new(), |seen| format!(", by {seen} at the least"));
            let proved = proved.map_or("but the rest could not be ruled out".into(), |proved| {
                format!("and is proved to be within {proved} wherever it {broken}")
            });
            format!("{} {kept} at every point tried{seen}, {proved}", outputs[output].title())
        }
    }
}
