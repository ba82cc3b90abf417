//! The point at which a document is being probed. It is no part of what is saved.

use std::sync::Arc;

use fuzzyforge::internal::engine::{Engine, Trace};
use fuzzyforge::internal::model::{Grid, Side, System, name};
use fuzzyforge::internal::project::{Chain, ChainTrace};

/// A sampled result that is off by more than this share of the range can be seen to be.
const VISIBLE: f64 = 0.005;
/// With more rules than this firing, an exact result may not fit in a frame.
const MAX_FIRING: usize = 256;

/// The sliders, and the evaluation on show, which always belongs to the document's present chain.
pub struct Probe {
    /// A slider for each input.
    pub inputs: Vec<ProbeInput>,
    /// A system's evaluation. It is empty for a project.
    pub trace: Trace,
    /// A project's evaluation, system by system.
    pub chain_trace: ChainTrace,
    /// The indices of a system's rules, strongest first.
    pub by_strength: Vec<usize>,
    /// What the traces were made from.
    traced: (Arc<Chain>, Vec<f64>),
    /// The probed system with no sampling, and its outputs at the probe, once they are asked for.
    exact_engine: Option<Engine>,
    exact: Option<Vec<f64>>,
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

impl Probe {
    pub fn new(chain: &Arc<Chain>) -> Self {
        let mut probe = Self {
            inputs: Vec::new(),
            trace: Trace::default(),
            chain_trace: ChainTrace::default(),
            by_strength: Vec::new(),
            traced: (chain.clone(), vec![f64::NAN]),
            exact_engine: None,
            exact: None,
        };
        probe.adapt(chain);
        probe
    }

    /// Carries each value over to the changed chain: by name, or by place after a rename.
    pub fn adapt(&mut self, chain: &Arc<Chain>) {
        let system = chain.interface();
        if !system.names(Side::Input).eq(self.inputs.iter().map(|input| input.name.as_str())) {
            let old = std::mem::take(&mut self.inputs);
            let inputs = system.inputs.iter().enumerate().map(|(index, input)| {
                let is_gone = |old: &&ProbeInput| system.find_on(Side::Input, &old.name).is_none();
                let renamed = old.get(index).filter(|_| old.len() == system.inputs.len()).filter(is_gone);
                let kept = old.iter().find(|old| name::same(&old.name, &input.name)).or(renamed);
                ProbeInput {
                    name: input.name.clone(),
                    value: kept.and_then(|kept| kept.value),
                    follows: kept.is_none_or(|kept| kept.follows),
                }
            });
            self.inputs = inputs.collect();
        }
        self.show(chain, self.own_values(system));
    }

    /// The sliders' values.
    pub fn own_values(&self, system: &System) -> Vec<f64> {
        self.inputs.iter().zip(&system.inputs).map(|(probed, input)| probed.value.unwrap_or(input.default)).collect()
    }

    /// Moves every slider.
    pub fn set_all(&mut self, values: &[f64]) {
        for (input, &value) in self.inputs.iter_mut().zip(values).filter(|(_, value)| value.is_finite()) {
            (input.value, input.follows) = (Some(value), false);
        }
    }

    /// The inputs on show, before clamping.
    pub fn shown(&self) -> &[f64] {
        &self.traced.1
    }

    /// The outputs for the inputs on show.
    pub fn outputs(&self) -> &[f64] {
        &self.chain_trace.outputs
    }

    /// Evaluates at `values`, which are finite, unless that is what is on show already.
    pub fn show(&mut self, chain: &Arc<Chain>, values: Vec<f64>) {
        if Arc::ptr_eq(&self.traced.0, chain) && self.traced.1 == values {
            return;
        }
        self.chain_trace = chain.trace(&values).expect("the probe has one finite value for each input");
        let own = chain.is_one_system().then(|| self.chain_trace.members[0].take());
        self.trace = own.flatten().unwrap_or_default();
        self.exact_engine.take_if(|_| !Arc::ptr_eq(&self.traced.0, chain));
        (self.traced, self.exact) = ((chain.clone(), values), None);
        let strengths = self.trace.strengths();
        let (mut fired, idle): (Vec<usize>, Vec<usize>) = (0..strengths.len()).partition(|&rule| strengths[rule] > 0.0);
        fired.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        fired.extend(idle);
        self.by_strength = fired;
    }

    /// Works out a system's exact outputs, if any output is sampled.
    pub fn check_sampling(&mut self) {
        let (chain, values) = &self.traced;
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
