//! Picks a decision's winner, as [`Commitment::update`](crate::runtime::engine::Commitment::update) does.

use std::collections::{BTreeMap, HashMap};

use super::Builder;
use super::signals::{Risk, Slots};
use super::system::output_stem;
use crate::runtime::design::Design;
use crate::runtime::engine::{Contender, TIE_SHARE, TIME_ALLOWANCE, VETO_STRENGTH, Veto};
use crate::runtime::model::Comparison;
use crate::runtime::project::Port;
use crate::tools::codegen::program::{Decision, Local, Precision, Real, Test, Value, compare, is_positive};
use crate::tools::codegen::words::snake;

/// In single precision a time has passed once this share of it is left. That covers the rounding of the time itself,
/// of each `dt`, and of each correction.
const SINGLE_ALLOWANCE: f64 = 2.0 * f32::EPSILON as f64;

/// In single precision, scores that differ by less than this share of their size are a tie.
const SINGLE_TIE_SHARE: f64 = 4e-6;

/// The locals in which the systems leave what the decisions need, apart from the outputs.
#[derive(Default)]
pub struct Evidence {
    /// What is above 0 once a rule has given a contender its value. One that is not here always has a rule.
    pub fired: HashMap<Port, Local>,
    /// The strength of each veto, by the indices of its decision and its contender.
    vetoes: BTreeMap<(usize, usize), Local>,
}

impl Evidence {
    /// Declares all the locals as 0.
    pub fn declare(builder: &mut Builder, design: &Design) -> Self {
        let mut evidence = Self::default();
        for (index, decision) in design.decisions().iter().enumerate() {
            for (at, (contender, &port)) in decision.contenders.iter().zip(design.contender_ports(index)).enumerate() {
                let stem = output_stem(design, port);
                evidence.fired.entry(port).or_insert_with(|| builder.declare(&format!("{stem}_fired"), 0.0));
                if contender.veto.is_some() {
                    evidence.vetoes.insert((index, at), builder.declare(&format!("{stem}_veto"), 0.0));
                }
            }
        }
        evidence
    }

    /// The evidence of a program that applies no vetoes.
    pub fn without_vetoes(fired: HashMap<Port, Local>) -> Self {
        Self { fired, vetoes: BTreeMap::new() }
    }

    /// The vetoes on a member's outputs, each with the local for its strength.
    pub fn vetoes_of<'a>(&self, design: &'a Design, member: usize) -> Vec<(&'a Veto, Local)> {
        let own =
            self.vetoes.iter().filter(|((decision, at), _)| design.contender_ports(*decision)[*at].member == member);
        own.filter_map(|(&(decision, at), &local)| {
            Some((design.decisions()[decision].contenders[at].veto.as_ref()?, local))
        })
        .collect()
    }
}

/// A contender in one update.
struct Entrant<'a> {
    contender: &'a Contender,
    /// The contender's place in its decision, counted from 1, so that a fresh memory's 0 is no winner.
    number: f64,
    score: Real,
    /// Whether the score may be infinite, or undefined.
    is_risky: bool,
    /// What must all hold for the contender to contend.
    conditions: Vec<Test>,
    cooldown: Option<Timer>,
}

/// A time that counts down to 0.
struct Timer {
    /// The setting that the timer starts from.
    length: Real,
    left: Local,
    /// In single precision, what rounding has so far kept from being taken off.
    error: Option<Local>,
}

/// Writes the decision at this index, once every output has its value.
pub fn write(builder: &mut Builder, design: &Design, index: usize, slots: &Slots<'_>, evidence: &Evidence) -> Decision {
    let decision = &design.decisions()[index];
    let (name, own) = (&decision.name, snake(&decision.name));
    let stem = format!("decision_{own}");
    builder.blank();
    builder.comment(&format!("The decision {name}"));
    let entrants = (0..decision.contenders.len()).map(|at| Entrant::new(builder, design, [index, at], slots, evidence));
    let entrants: Vec<Entrant<'_>> = entrants.collect();
    let about = format!("how long a new winner of {name} stays");
    let min_time = Timer::new(builder, &format!("min_time_of_{own}"), &about, decision.min_time);
    let margin = match decision.margin > 0.0 {
        true => builder.setting(
            &format!("margin_of_{own}"),
            &format!("How far the last winner of {name} may fall behind, and still stay"),
            decision.margin,
        ),
        false => 0.0.into(),
    };

    let winner = builder.declare(&stem, Value::Winner(None));
    let number = builder.declare(&format!("{stem}_number"), 0.0);
    let best = builder.declare(&format!("{stem}_best"), builder.precision.lowest());
    let choose = |builder: &mut Builder, entrant: &Entrant<'_>| {
        builder.set(winner, Value::Winner(Some(entrant.contender.output)));
        builder.set(number, entrant.number);
    };
    let tie_share = if builder.precision == Precision::Double { TIE_SHARE } else { SINGLE_TIE_SHARE };
    let lead = |builder: &mut Builder, score: Real, other: Real| {
        builder.call("score_lead", [score, other, tie_share.into(), decision.negative_reach.into()])
    };
    for entrant in &entrants {
        let mut is_best = is_positive(lead(builder, entrant.score.clone(), best.into()));
        if entrant.is_risky {
            is_best = Test::Any(vec![compare(number, Comparison::Equal, 0.0), is_best]);
        }
        builder.when(Test::All([entrant.conditions.clone(), vec![is_best]].concat()), |builder| {
            choose(builder, entrant);
            builder.set(best, entrant.score.clone());
        });
    }

    let last = builder.remember(&format!("{stem}_last"), &format!("The last winner of {name}, counted from 1"));
    let was_winner = |entrant: &Entrant<'_>| compare(last, Comparison::Equal, entrant.number);
    builder.comment("The last winner stays while it contends, unless it is too far behind and has had its time.");
    for entrant in &entrants {
        let behind = lead(builder, best.into(), entrant.score.clone());
        let mut stays = compare(behind, Comparison::AtMost, margin.clone());
        if let Some(timer) = &min_time {
            stays = Test::Any(vec![is_positive(timer.left), stays]);
        }
        let tests = [vec![was_winner(entrant)], entrant.conditions.clone(), vec![stays]].concat();
        builder.when(Test::All(tests), |builder| choose(builder, entrant));
    }
    let has_changed = compare(number, Comparison::NotEqual, last);
    min_time.iter().for_each(|timer| builder.when(has_changed.clone(), |builder| timer.start(builder)));
    for (entrant, timer) in entrants.iter().filter_map(|entrant| Some((entrant, entrant.cooldown.as_ref()?))) {
        builder.when(Test::All(vec![has_changed.clone(), was_winner(entrant)]), |builder| timer.start(builder));
    }
    builder.keep(last, number);
    let contenders = decision.contenders.iter().map(|it| (it.output, it.label.clone())).collect();
    Decision { name: name.clone(), contenders, winner }
}

impl<'a> Entrant<'a> {
    /// The contender at `at` in the decision at `index`.
    fn new(
        builder: &mut Builder,
        design: &'a Design,
        [index, at]: [usize; 2],
        slots: &Slots<'_>,
        evidence: &Evidence,
    ) -> Self {
        let (decision, port) = (&design.decisions()[index], design.contender_ports(index)[at]);
        let (contender, slot) = (&decision.contenders[at], design.slot(port));
        let (score, is_risky) = (slots.value(slot), slots.risk(slot) != Risk::None);
        let name = format!("cooldown_of_{}_{}", snake(&decision.name), snake(&contender.name));
        let about = format!("how long {} cannot win {} again", contender.name, decision.name);
        let cooldown = Timer::new(builder, &name, &about, contender.cooldown);
        let conditions = [
            evidence.fired.get(&port).map(|&fired| is_positive(fired)),
            evidence.vetoes.get(&(index, at)).map(|&veto| compare(veto, Comparison::Below, VETO_STRENGTH)),
            cooldown.as_ref().map(|timer| compare(timer.left, Comparison::Equal, 0.0)),
            is_risky.then(|| is_positive(builder.call("has_value", [score.clone()]))),
        ];
        let conditions = conditions.into_iter().flatten().collect();
        Self { contender, number: (at + 1) as f64, score, is_risky, conditions, cooldown }
    }
}

impl Timer {
    /// Lets `dt` pass on a timer of this length, unless that is 0. `about` says what the time is.
    fn new(builder: &mut Builder, name: &str, about: &str, length: f64) -> Option<Self> {
        if length <= 0.0 {
            return None;
        }
        let setting = builder.setting(name, &format!("In seconds, {about}"), length);
        let left_name = format!("{name}_left");
        let before = builder.remember(&left_name, &format!("What is left of {about}"));
        let timer = if builder.precision == Precision::Double {
            let left = builder.call("time_left", [before.into(), Real::Dt, TIME_ALLOWANCE.into()]);
            Self { length: setting, left: builder.declare(&left_name, left), error: None }
        } else {
            // Thousands of small steps would otherwise drift by more than a step.
            let error_name = format!("{name}_error");
            let owed = builder.remember(&error_name, "What rounding has kept from being taken off that time");
            let step = builder.declare(&format!("{name}_step"), Real::Dt + owed);
            let left = builder.declare(&left_name, Real::from(before) - step);
            let error = builder.declare(&error_name, step - (Real::from(before) - left));
            let allowance = TIME_ALLOWANCE.max(SINGLE_ALLOWANCE * length);
            builder.when(compare(left - error, Comparison::AtMost, allowance), |builder| {
                builder.set(left, 0.0);
                builder.set(error, 0.0);
            });
            builder.keep(owed, error);
            Self { length: setting, left, error: Some(error) }
        };
        builder.keep(before, timer.left);
        Some(timer)
    }

    fn start(&self, builder: &mut Builder) {
        builder.set(self.left, self.length.clone());
        self.error.into_iter().for_each(|error| builder.set(error, 0.0));
    }
}
