//! The point at which a document is being probed. It is no part of the system.

use std::sync::Arc;

use crate::engine::{Engine, Trace};
use crate::model::{Grid, Side, System, name};

/// A sampled result that is off by more than this share of the range can be seen to be.
const VISIBLE: f64 = 0.005;
/// With more rules than this firing, an exact result may not fit in a frame.
const MAX_FIRING: usize = 256;

pub struct Probe {
    pub inputs: Vec<ProbeInput>,
    /// The evaluation on show, which always belongs to the document's present engine.
    pub trace: Trace,
    /// The indices of the rules, strongest first.
    pub by_strength: Vec<usize>,
    /// What `trace` was made from.
    traced: (Arc<Engine>, Vec<f64>),
    /// The same system with no sampling, and its outputs at this point, once they are asked for.
    exact_engine: Option<Engine>,
    exact: Option<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProbeInput {
    name: String,
    /// `None` until one is given, and the input's default stands in.
    pub value: Option<f64>,
    /// Whether it takes its value from another system's output of the same name.
    pub follows: bool,
}

impl Probe {
    pub fn new(system: &System, engine: &Arc<Engine>) -> Self {
        let mut probe = Self {
            inputs: Vec::new(),
            trace: Trace::default(),
            by_strength: Vec::new(),
            traced: (engine.clone(), vec![f64::NAN]),
            exact_engine: None,
            exact: None,
        };
        probe.adapt(system, engine);
        probe
    }

    /// Carries each value over to the changed system: by name, or by place after a rename.
    pub fn adapt(&mut self, system: &System, engine: &Arc<Engine>) {
        if !system.names(Side::Input).eq(self.inputs.iter().map(|input| input.name.as_str())) {
            let old = std::mem::take(&mut self.inputs);
            let inputs = system.inputs.iter().enumerate().map(|(index, input)| {
                let renamed = old
                    .get(index)
                    .filter(|old_input| old.len() == system.inputs.len() && system.find(&old_input.name).is_none());
                let kept = old.iter().find(|old| name::same(&old.name, &input.name)).or(renamed);
                ProbeInput {
                    name: input.name.clone(),
                    value: kept.and_then(|kept| kept.value),
                    follows: kept.is_some_and(|kept| kept.follows),
                }
            });
            self.inputs = inputs.collect();
        }
        self.show(engine, self.own_values(system));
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

    /// The values on show, before clamping.
    pub fn shown(&self) -> &[f64] {
        &self.traced.1
    }

    /// Evaluates at `values`, which are finite, unless that is what is on show already.
    pub fn show(&mut self, engine: &Arc<Engine>, values: Vec<f64>) {
        if Arc::ptr_eq(&self.traced.0, engine) && self.traced.1 == values {
            return;
        }
        self.trace = engine.trace(&values).expect("the probe has one finite value for each input");
        self.exact_engine.take_if(|_| !Arc::ptr_eq(&self.traced.0, engine));
        (self.traced, self.exact) = ((engine.clone(), values), None);
        let strengths = self.trace.strengths();
        let (mut fired, idle): (Vec<usize>, Vec<usize>) = (0..strengths.len()).partition(|&rule| strengths[rule] > 0.0);
        fired.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        fired.extend(idle);
        self.by_strength = fired;
    }

    /// Works out the exact outputs, if any output is sampled.
    pub fn check_sampling(&mut self, system: &System) {
        let mut inferences = system.outputs.iter().map(|output| system.inference(output));
        let is_sampled = inferences.any(|own| own.defuzzifier.uses_curve() && own.sampling.grid != Grid::Exact);
        let is_quick = self.by_strength.get(MAX_FIRING).is_none_or(|&rule| self.trace.strengths()[rule] == 0.0);
        if self.exact.is_none() && is_sampled && is_quick {
            let (engine, values) = &self.traced;
            let engine = self.exact_engine.get_or_insert_with(|| engine.recompiled(&system.exact()));
            self.exact = engine.trace(values).ok().map(|trace| trace.outputs().to_vec());
        }
    }

    /// An output's exact value, if the sampled one is visibly off it.
    pub fn exact_if_off(&self, system: &System, output: usize) -> Option<f64> {
        let (exact, sampled) = (self.exact.as_ref()?[output], self.trace.outputs()[output]);
        ((exact - sampled).abs() > VISIBLE * system.outputs[output].range.span()).then_some(exact)
    }
}
