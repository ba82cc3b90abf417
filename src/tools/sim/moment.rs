//! One update of a design in a run, for the probe to explain.

use super::Timeline;
use crate::runtime::design::{self, Design};

/// All that one update depended on, so that [`Design::trace`] can work it out again.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// The version of the design that ran.
    pub design: Design,
    /// The design's inputs.
    pub inputs: Vec<f64>,
    /// What the design remembered from the updates before.
    pub before: design::State,
    /// The time since the last update.
    pub dt: f64,
}

impl Timeline {
    /// The update at a sample, of the system or project at index `controller`, if that has a memory and the run's samples
    /// hold its inputs. The state is found by going through the samples before.
    pub fn moment(&self, controller: usize, sample: usize) -> Option<Moment> {
        let design = self.setup().controllers.get(controller)?.design();
        let channels = self.channels.design_inputs.get(controller)?.as_ref().filter(|_| design.has_memory())?;
        let dt = self.setup().spec().clock.step_length(design);
        let (mut before, mut scratch) = (design.state(), design.scratch());
        let (mut inputs, mut outputs) = (Vec::new(), vec![0.0; design.output_names().len()]);
        let last = sample.min(*self.extent().end());
        for step in *self.extent().start()..=last {
            let values = self.sample(step)?;
            inputs.clear();
            inputs.extend(channels.iter().map(|&channel| values[channel]));
            if step < last {
                design.update(&mut before, dt, &inputs, &mut outputs, &mut scratch).ok()?;
            }
        }
        Some(Moment { design: design.clone(), inputs, before, dt })
    }
}
