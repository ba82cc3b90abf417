//! The point at which a document is being probed. It is no part of what is saved.

use std::sync::Arc;

use fuzzyforge::internal::design::{Design, DesignTrace, State, Verdict};
use fuzzyforge::internal::engine::{Engine, Trace};
use fuzzyforge::internal::model::{Grid, Side, System, Variable, name};
use fuzzyforge::internal::project::{Chain, ChainTrace};

use super::moment::Update;

/// A sampled result that is off by more than this share of the range can be seen to be.
const VISIBLE: f64 = 0.005;
/// With more rules than this firing, an exact result may not fit in a frame.
const MAX_FIRING: usize = 256;

/// The sliders, and the evaluation on show, which always belongs to the document's present chain.
#[derive(Default)]
pub struct Probe {
    /// A slider for each fuzzy input.
    pub inputs: Vec<ProbeInput>,
    /// A slider for each of the design's inputs. One that is a fuzzy input as well uses that one's slider.
    pub design_inputs: Vec<ProbeInput>,
    /// Whether the fuzzy inputs come from their own sliders, and the controller is left out.
    pub is_direct: bool,
    /// The state and the `dt` that the sliders' update starts from, unless it is a first update.
    pub memory: Option<(State, f64)>,
    /// A system's evaluation. It is empty for a project.
    pub trace: Trace,
    /// A project's evaluation, system by system.
    pub chain_trace: ChainTrace,
    /// The indices of a system's rules, strongest first.
    pub by_strength: Vec<usize>,
    /// How each decision came about.
    pub decided: Vec<Decided>,
    chain: Arc<Chain>,
    design: Design,
    /// What the traces were made from, unless the chain has changed since.
    point: Option<ProbePoint>,
    /// The fuzzy inputs at the point.
    shown: Vec<f64>,
    /// The stages of the update on show, or why it is refused.
    updated: Option<Result<DesignTrace, String>>,
    /// The design without its controllers, once its decisions have been asked for.
    fuzzy_design: Option<Design>,
    /// The probed system with no sampling, and its outputs at the probe, once they are asked for.
    exact_engine: Option<Engine>,
    exact: Option<Vec<f64>>,
}

/// What the probe can show.
#[derive(Clone, Debug, PartialEq)]
pub enum ProbePoint {
    /// The fuzzy part alone, with no memory, at these finite values of its inputs.
    Fuzzy(Vec<f64>),
    /// An update of the whole design.
    Update(Update),
}

/// One of the probe's sliders.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeInput {
    name: String,
    /// The slider's value. It is `None` until one is given, and the input's default stands in.
    pub value: Option<f64>,
    /// Whether the input takes the value that a project's wire brings, where one does.
    pub follows: bool,
}

/// How one decision came about at the probe.
#[derive(Clone, Debug, Default)]
pub struct Decided {
    pub verdict: Verdict,
    /// The winner's lead over the best other contender, which is negative while it is kept against a higher one.
    pub lead: f64,
}

impl Probe {
    /// Carries the sliders and the memory over to the changed chain.
    pub fn adapt(&mut self, chain: &Arc<Chain>) {
        let old = std::mem::replace(&mut self.design, Design::of(chain));
        carry_over(&mut self.inputs, chain.interface());
        carry_over(&mut self.design_inputs, self.design.interface());
        follow_choices(&mut self.inputs, old.chain().interface(), chain.interface());
        follow_choices(&mut self.design_inputs, old.interface(), self.design.interface());
        self.memory = self.memory.take().filter(|_| self.design.has_memory());
        self.memory.iter_mut().for_each(|(state, _)| *state = self.design.adopt(&old, state));
        self.is_direct &= self.design.has_controller();
        (self.chain, self.point, self.fuzzy_design, self.exact_engine) = (chain.clone(), None, None, None);
        self.show(self.own_point());
    }

    /// The whole design that is probed.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The fuzzy input that one of the design's inputs is as well, if it is one.
    pub fn fuzzy_input_of(&self, design_input: usize) -> Option<usize> {
        match self.design.has_controller() {
            true => self.chain.interface().find_on(Side::Input, &self.design_inputs.get(design_input)?.name),
            false => Some(design_input),
        }
    }

    /// Whether a controller works a fuzzy input out.
    pub fn is_worked_out(&self, input: usize) -> bool {
        let is_given = |input: &ProbeInput| self.design.input_index(&input.name).is_some();
        self.design.has_controller() && self.inputs.get(input).is_some_and(|input| !is_given(input))
    }

    /// The values of the fuzzy inputs' sliders.
    pub fn own_values(&self) -> Vec<f64> {
        self.inputs.iter().zip(&self.chain.interface().inputs).map(|(slider, input)| slider.value_for(input)).collect()
    }

    /// The values of the design's inputs, where the fuzzy inputs have these.
    pub fn design_values(&self, fuzzy: &[f64]) -> Vec<f64> {
        let sliders = self.design_inputs.iter().zip(&self.design.interface().inputs).enumerate();
        let value = |(index, (slider, input)): (usize, (&ProbeInput, &Variable))| {
            self.fuzzy_input_of(index).map_or(slider.value_for(input), |own| fuzzy[own])
        };
        sliders.map(value).collect()
    }

    /// The point that the sliders stand for.
    pub fn own_point(&self) -> ProbePoint {
        let fuzzy = self.own_values();
        match &self.memory {
            _ if self.is_direct => ProbePoint::Fuzzy(fuzzy),
            Some((state, dt)) => {
                ProbePoint::Update(Update { inputs: self.design_values(&fuzzy), state: state.clone(), dt: *dt })
            }
            None if self.design.has_controller() => {
                ProbePoint::Update(Update::first(&self.design, self.design_values(&fuzzy)))
            }
            None => ProbePoint::Fuzzy(fuzzy),
        }
    }

    /// Moves every fuzzy input's slider.
    pub fn set_all(&mut self, values: &[f64]) {
        for (input, &value) in self.inputs.iter_mut().zip(values).filter(|(_, value)| value.is_finite()) {
            (input.value, input.follows) = (Some(value), false);
        }
    }

    /// Leaves the controller out from now on, with the inputs that it works out where they are on show.
    pub fn go_direct(&mut self) {
        if !self.is_direct && self.design.has_controller() {
            let worked_out = |(input, &value): (usize, &f64)| if self.is_worked_out(input) { value } else { f64::NAN };
            self.set_all(&Vec::from_iter(self.shown.iter().enumerate().map(worked_out)));
            self.is_direct = true;
        }
    }

    /// The fuzzy inputs on show, before clamping.
    pub fn shown(&self) -> &[f64] {
        &self.shown
    }

    /// The fuzzy outputs for the inputs on show.
    pub fn outputs(&self) -> &[f64] {
        &self.chain_trace.outputs
    }

    /// The update on show, unless the fuzzy part is shown alone.
    pub fn update(&self) -> Option<&Update> {
        if let Some(ProbePoint::Update(update)) = &self.point { Some(update) } else { None }
    }

    /// The stages of the update on show, unless it is refused.
    pub fn design_trace(&self) -> Option<&DesignTrace> {
        self.updated.as_ref()?.as_ref().ok()
    }

    /// Why the update on show is refused, if it is. The fuzzy part is then shown at its own sliders.
    pub fn refusal(&self) -> Option<&str> {
        self.updated.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// Whether a fuzzy output wins a decision.
    pub fn wins(&self, output: usize) -> bool {
        let mut decisions = self.chain.decisions().iter().zip(&self.decided);
        decisions.any(|(decision, it)| it.verdict.winner.is_some_and(|at| decision.contenders[at].output == output))
    }

    /// Evaluates at `point`, unless that is on show already.
    pub fn show(&mut self, point: ProbePoint) {
        if self.point.as_ref() == Some(&point) {
            return;
        }
        self.updated = if let ProbePoint::Update(update) = &point { Some(self.stages(update)) } else { None };
        if let Some(Ok(trace)) = &self.updated {
            (self.shown, self.chain_trace) = (trace.fuzzy_inputs.clone(), trace.fuzzy.clone());
            self.decided = Decided::all_of(trace);
        } else {
            self.shown = if let ProbePoint::Fuzzy(values) = &point { values.clone() } else { self.own_values() };
            self.chain_trace = self.chain.trace(&self.shown).expect("the probe has one finite value for each input");
            self.decided = self.decide_without_memory();
        }
        let own = self.chain.is_one_system().then(|| self.chain_trace.members[0].take());
        self.trace = own.flatten().unwrap_or_default();
        (self.point, self.exact) = (Some(point), None);
        let strengths = self.trace.strengths();
        let (mut fired, idle): (Vec<usize>, Vec<usize>) = (0..strengths.len()).partition(|&rule| strengths[rule] > 0.0);
        fired.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        fired.extend(idle);
        self.by_strength = fired;
    }

    fn stages(&self, Update { inputs, state, dt }: &Update) -> Result<DesignTrace, String> {
        let trace = self.design.trace(state, *dt, inputs).map_err(|error| self.design.explain(error))?;
        match self.chain.input_names().zip(&trace.fuzzy_inputs).find(|(_, value)| !value.is_finite()) {
            Some((input, _)) => Err(format!("{input} has no finite value")),
            None => Ok(trace),
        }
    }

    /// The decisions at the fuzzy inputs on show, with their vetoes.
    fn decide_without_memory(&mut self) -> Vec<Decided> {
        let (chain, count) = (&self.chain, self.chain.decisions().len());
        if count == 0 {
            return Vec::new();
        }
        let design = self.fuzzy_design.get_or_insert_with(|| {
            Design::of(&chain.controllers().fold(Chain::clone(chain), |it, (owner, _)| it.with_controller(owner, None)))
        });
        let trace = design.trace(&design.state(), 1.0, &chain.interface().nearest_point(&self.shown));
        trace.map_or(vec![Decided::default(); count], |trace| Decided::all_of(&trace))
    }

    /// Works out a system's exact outputs, if any output is sampled.
    pub fn check_sampling(&mut self) {
        let (chain, values) = (&self.chain, &self.shown);
        let system = chain.interface();
        let mut inferences = system.outputs.iter().map(|output| system.inference(output));
        let is_sampled = inferences.any(|own| own.defuzzifier.uses_curve() && own.sampling.grid != Grid::Exact);
        let is_quick = self.by_strength.get(MAX_FIRING).is_none_or(|&rule| self.trace.strengths()[rule] == 0.0);
        if self.exact.is_none() && chain.is_one_system() && is_sampled && is_quick {
            let engine = self.exact_engine.get_or_insert_with(|| chain.members()[0].engine.recompiled(&system.exact()));
            self.exact = engine.trace(values).ok().map(|trace| trace.outputs().to_vec());
        }
    }

    /// An output's exact value, if the sampled one is visibly off it.
    pub fn exact_if_off(&self, system: &System, output: usize) -> Option<f64> {
        let (exact, sampled) = (self.exact.as_ref()?[output], self.trace.outputs()[output]);
        ((exact - sampled).abs() > VISIBLE * system.outputs[output].range.span()).then_some(exact)
    }
}

impl ProbeInput {
    fn value_for(&self, input: &Variable) -> f64 {
        input.nearest_value(self.value.unwrap_or(input.default))
    }
}

impl Decided {
    fn all_of(trace: &DesignTrace) -> Vec<Self> {
        let decisions = trace.verdicts.iter().zip(trace.state.commitments());
        decisions.map(|(verdict, commitment)| Self { verdict: verdict.clone(), lead: commitment.lead }).collect()
    }
}

/// Gives a changed system's inputs the sliders that they had: by name, or by place after a rename.
fn carry_over(sliders: &mut Vec<ProbeInput>, system: &System) {
    if system.names(Side::Input).eq(sliders.iter().map(|slider| slider.name.as_str())) {
        return;
    }
    let old = std::mem::take(sliders);
    sliders.extend(system.inputs.iter().enumerate().map(|(index, input)| {
        let is_gone = |old: &&ProbeInput| system.find_on(Side::Input, &old.name).is_none();
        let renamed = old.get(index).filter(|_| old.len() == system.inputs.len()).filter(is_gone);
        let kept = old.iter().find(|old| name::same(&old.name, &input.name)).or(renamed);
        ProbeInput {
            name: input.name.clone(),
            value: kept.and_then(|kept| kept.value),
            follows: kept.is_none_or(|kept| kept.follows),
        }
    }));
}

/// Keeps each category's slider at the value that it named, wherever an edit has moved that.
fn follow_choices(sliders: &mut [ProbeInput], old: &System, new: &System) {
    for (slider, input) in sliders.iter_mut().zip(&new.inputs).filter(|(_, input)| input.is_discrete()) {
        let Some(was) = old.find_on(Side::Input, &input.name).map(|index| &old.inputs[index]) else { continue };
        slider.value = slider.value.map(|value| input.carried_choice(was, value).unwrap_or(value));
    }
}
