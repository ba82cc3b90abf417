//! The numbers that a search may move: a system's, or those of all a project's systems, the bounded parameters of
//! their controllers, and some of a world's constants.

use std::sync::{Arc, OnceLock};

use super::coverage::CoveredInput;
use super::parameters::{self, DimensionRole, Parameter, Tie};
use super::pins::HeldPins;
use super::requirements::HeldRequirements;
use super::{Objective, SearchMethod};
use crate::runtime::model::controller::Controller;
use crate::runtime::model::signal::{self, Named};
use crate::runtime::model::{Range, System, math, number};
use crate::runtime::project::{Chain, Member};
use crate::tools::proof::bounds::Bounds;
use crate::tools::sim::{Constants, Gain, Moving};

/// A gain whose bounds are so many times apart is searched by its logarithm.
const WIDE: f64 = 10.0;

/// How often the way to a candidate that breaks a test is halved, to find how much of it keeps the tests.
const HALVINGS: usize = 6;

/// One design.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The design's systems.
    pub chain: Arc<Chain>,
    /// The world's constants that are part of the design.
    pub gains: Vec<Gain>,
}

/// The candidates around one design. Each is sound if the original is, and keeps the pins and requirements that
/// hold in the original.
#[derive(Debug)]
pub struct Space {
    original: Candidate,
    /// Each member's parameters, and how each is tied to the others.
    parameters: Vec<(Vec<Parameter>, Vec<Tie>)>,
    /// The controllers' parameters that may move, each with the member whose controller has it.
    own_gains: Vec<(Option<usize>, Gain)>,
    /// The untied parameters, one member after another, then the controllers' gains and then the world's.
    dimensions: Vec<Dimension>,
    /// A number is rounded to so many digits of its bounds.
    digits: i32,
    pins: HeldPins,
    /// These take a proof to find, so that waits until a search needs them.
    requirements: OnceLock<HeldRequirements>,
    /// For each member, the inputs in which no gap may open.
    covered: Vec<Vec<CoveredInput>>,
}

/// What becomes of sets that mirror each other, and of corners that neighbours share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Structure {
    Ignored,
    /// Sets move freely, but an input whose sets cover its range goes on covering it. A table says nothing of the
    /// values between its rows, and the system must still have a result there.
    Covering,
    /// Mirrored sets and shared corners move as one. A controller then keeps its zero, gets no gaps where the run
    /// happens not to go, and has far fewer numbers to find.
    Kept,
}

/// One number as the search sees it.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    /// The number's value in the original.
    pub start: f64,
    /// The values that the number may take.
    pub bounds: Range,
    pub role: DimensionRole,
}

impl Candidate {
    /// Gives the constants the values of the candidate's gains.
    pub fn set_gains(&self, constants: &mut Constants) {
        self.gains.iter().for_each(|gain| constants.set_number(&gain.key, gain.value));
    }

    /// The gains that are free to move: the controllers' and then the world's.
    pub fn all_gains(&self) -> impl Iterator<Item = Gain> {
        controller_gains(&self.chain).into_iter().map(|(_, gain)| gain).chain(self.gains.iter().cloned())
    }
}

impl Space {
    /// The space that an objective asks for.
    pub fn of(chain: Arc<Chain>, moving: Moving, objective: &dyn Objective) -> Self {
        let own_gains =
            if moving.gains && objective.runs_controllers() { controller_gains(&chain) } else { Vec::new() };
        let gains = if moving.gains { objective.gains() } else { Vec::new() };
        let mut space =
            Self::for_outputs(chain, objective.outputs(), moving, gains, objective.structure(), objective.method());
        let at = space.dimensions.len() - space.original.gains.len();
        space.dimensions.splice(at..at, own_gains.iter().map(|(_, gain)| dimension(gain)));
        Self { own_gains, ..space }
    }

    /// A space in which no controller's parameter moves.
    pub fn new(
        chain: Arc<Chain>,
        moving: Moving,
        gains: Vec<Gain>,
        structure: Structure,
        method: SearchMethod,
    ) -> Self {
        Self::for_outputs(chain, None, moving, gains, structure, method)
    }

    /// A space in which only what bears on some of the chain's `outputs` moves, if those are given.
    fn for_outputs(
        chain: Arc<Chain>,
        outputs: Option<&[usize]>,
        moving: Moving,
        gains: Vec<Gain>,
        structure: Structure,
        method: SearchMethod,
    ) -> Self {
        let bearing = outputs.map(|outputs| Bounds::new(&chain, outputs.iter().copied()));
        let of_member = |(index, member): (usize, &Member)| {
            let mut own = parameters::of(member, moving);
            if let Some(bearing) = &bearing {
                parameters::keep_bearing(&mut own, member, bearing.members().find(|it| it.0 == index).map(|it| it.1));
            }
            if method == SearchMethod::LeastSquares {
                parameters::widen_conclusions(&member.system, &mut own);
            }
            let ties = match structure {
                Structure::Kept => parameters::ties(&member.system, &own),
                Structure::Ignored | Structure::Covering => vec![Tie::Free; own.len()],
            };
            parameters::share_bounds(&member.system, &mut own, &ties);
            (own, ties)
        };
        let parameters: Vec<_> = chain.members().iter().enumerate().map(of_member).collect();
        drop(bearing);
        let free = parameters.iter().flat_map(|(own, ties)| own.iter().zip(ties)).filter(|(_, tie)| **tie == Tie::Free);
        let of_systems = free.map(|(it, _)| Dimension { start: it.start, bounds: it.bounds, role: it.role });
        let dimensions = of_systems.chain(gains.iter().map(dimension)).collect();
        let digits = if method == SearchMethod::LeastSquares { 6 } else { 3 };
        let covered = |member| if structure == Structure::Covering { CoveredInput::all_of(member) } else { Vec::new() };
        let covered = chain.members().iter().map(covered).collect();
        Self {
            covered,
            pins: HeldPins::of(&chain),
            requirements: OnceLock::new(),
            original: Candidate { chain, gains },
            parameters,
            own_gains: Vec::new(),
            dimensions,
            digits,
        }
    }

    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// How many of the dimensions are gains. They are the last.
    pub fn gain_count(&self) -> usize {
        self.own_gains.len() + self.original.gains.len()
    }

    pub fn original(&self) -> &Candidate {
        &self.original
    }

    /// The original's position.
    pub fn start(&self) -> Vec<f64> {
        self.dimensions.iter().map(|dimension| dimension.start).collect()
    }

    /// The pins that every candidate keeps.
    pub fn pins(&self) -> &HeldPins {
        &self.pins
    }

    /// The requirements that every candidate keeps.
    pub fn requirements(&self) -> &HeldRequirements {
        self.requirements.get_or_init(|| HeldRequirements::of(&self.original.chain))
    }

    /// The candidate for these values, one for each dimension.
    pub fn candidate(&self, position: &[f64]) -> Candidate {
        self.rounded_candidate(position, self.digits)
    }

    /// The candidate for `position`, with the systems' numbers rounded to so many digits of their bounds. Where they
    /// would break a pin or a requirement, they go only as much of the way there as keeps them all.
    pub fn rounded_candidate(&self, position: &[f64], digits: i32) -> Candidate {
        let wanted = self.design(position, Some(digits));
        let passes = |chain: &Chain| self.pins.hold_in(chain) && self.requirements().admit(chain);
        if passes(&wanted.chain) {
            return wanted;
        }
        let (mut chain, mut shares) = (self.original.chain.clone(), Range::UNIT);
        for _ in 0..HALVINGS {
            let between = |(it, to): (&Dimension, &f64)| it.start + shares.middle() * (to - it.start);
            let tried = self.design(&Vec::from_iter(self.dimensions.iter().zip(position).map(between)), Some(digits));
            if passes(&tried.chain) {
                (chain, shares.min) = (tried.chain, shares.middle());
            } else {
                shares.max = shares.middle();
            }
        }
        Candidate { chain, ..wanted }
    }

    /// The design with exactly these values, whatever becomes of the tests. The systems' numbers are
    /// rounded to so many digits of their bounds, or not at all.
    pub fn design(&self, mut position: &[f64], digits: Option<i32>) -> Candidate {
        let (own_gains, of_world) =
            position[self.dimensions.len() - self.gain_count()..].split_at(self.own_gains.len());
        let tuned = |owner: Option<usize>, controller: &Option<Arc<Controller>>| {
            let mut controller = controller.clone();
            for ((_, gain), &at) in self.own_gains.iter().zip(own_gains).filter(|((own, _), _)| *own == owner) {
                let parameters = controller.iter_mut().flat_map(|it| &mut Arc::make_mut(it).parameters);
                parameters
                    .filter(|it| it.name == gain.key)
                    .for_each(|it| it.value.value = moved(gain, at, digits.is_some()).value);
            }
            controller
        };
        let members = self.original.chain.members().iter().zip(&self.parameters).zip(&self.covered).enumerate();
        let members = members.map(|(index, ((member, (own, ties)), covered))| {
            let mut values: Vec<f64> = Vec::with_capacity(own.len());
            for (parameter, tie) in own.iter().zip(ties) {
                values.push(match *tie {
                    Tie::Free => position.split_off_first().map_or(parameter.start, |&value| value),
                    Tie::Mirrors(twin, sum) if values[twin] != own[twin].start => sum - values[twin],
                    Tie::Equals(twin) if values[twin] != own[twin].start => values[twin],
                    Tie::Fixed | Tie::Mirrors(..) | Tie::Equals(_) => parameter.start,
                });
            }
            let controller = tuned(Some(index), &member.system.controller);
            if own.is_empty() && controller == member.system.controller {
                return member.clone();
            }
            let mut system = parameters::moved(&member.system, own, &values, digits);
            covered.iter().for_each(|input| input.restore_if_gapped(&mut system, &member.system));
            member.with_system(System { controller, ..system })
        });
        let mut chain = self.original.chain.with_members(members.collect());
        if self.own_gains.iter().any(|(owner, _)| owner.is_none()) {
            chain = chain.with_controller(None, tuned(None, &chain.interface().controller));
        }
        let gains = self.original.gains.iter().zip(of_world).map(|(gain, &at)| moved(gain, at, true)).collect();
        Candidate { chain: Arc::new(chain), gains }
    }
}

/// The parameters of a chain's controllers that have bounds and are used, each with the member whose controller has it.
/// They move unless they are locked.
pub fn tunable_parameters(chain: &Chain) -> impl Iterator<Item = (Option<usize>, &Named<signal::Parameter>)> {
    chain.controllers().flat_map(move |(owner, controller)| {
        let is_used = move |own: &str| controller.reads(own) || chain.interface().find(own).is_some();
        let bounded = controller.parameters.iter().filter(|it| it.value.bounds.is_some_and(Range::is_sound));
        bounded.filter(move |it| is_used(&it.name)).map(move |it| (owner, it))
    })
}

fn controller_gains(chain: &Chain) -> Vec<(Option<usize>, Gain)> {
    let free = tunable_parameters(chain).filter(|(_, it)| it.value.is_locked != Some(true));
    let gain = |it: &Named<signal::Parameter>| {
        Some(Gain { key: it.name.clone(), value: it.value.value, bounds: it.value.bounds? })
    };
    free.filter_map(|(owner, it)| Some((owner, gain(it)?))).collect()
}

/// How far a gain lies from its lower bound to its upper, as the search measures that, from 0 to 1.
pub(super) fn place_within_bounds(gain: &Gain) -> f64 {
    let Dimension { start, bounds, .. } = dimension(gain);
    let is_reversed = is_logarithmic(gain) && gain.value < 0.0;
    if is_reversed { 1.0 - bounds.fraction(start) } else { bounds.fraction(start) }
}

fn is_logarithmic(gain: &Gain) -> bool {
    let ratio = gain.bounds.max / gain.bounds.min;
    ratio.is_normal() && ratio > 0.0 && ratio.max(1.0 / ratio) >= WIDE
}

fn dimension(gain: &Gain) -> Dimension {
    let scale = |value: f64| if is_logarithmic(gain) { math::ln(value.abs()) } else { value };
    let bounds = Range::spanning([gain.bounds.min, gain.bounds.max].map(scale)).unwrap_or(gain.bounds);
    Dimension { start: scale(gain.value), bounds, role: DimensionRole::Other }
}

/// The gain at a place in its dimension. It is rounded, so that what is scored is what is saved, except for a slope.
fn moved(gain: &Gain, at: f64, is_rounded: bool) -> Gain {
    let value = match is_logarithmic(gain) {
        _ if at == dimension(gain).start => return gain.clone(),
        true if !is_rounded => math::exp(at).copysign(gain.value),
        false if !is_rounded => at,
        true => number::significant(math::exp(at), 4).copysign(gain.value),
        false => number::round_to(at, math::pow(10.0, math::log10(gain.bounds.span()).floor() - 4.0)),
    };
    Gain { value: gain.bounds.clamp(value), ..gain.clone() }
}
