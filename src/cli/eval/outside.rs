//! Counts a table's input values that lie outside their ranges.

use fuzzyforge::internal::model::{Variable, name};

/// The values that were clamped, and those that were used as they are.
#[derive(Default)]
pub struct Outside([Count; 2]);

#[derive(Default)]
struct Count {
    values: usize,
    /// The names of the inputs that had them.
    inputs: Vec<String>,
}

impl Outside {
    pub fn add(&mut self, input: &Variable, value: f64) {
        if !input.range.contains(value) && input.accepts(value) {
            let count = &mut self.0[usize::from(!input.clamp)];
            count.values += 1;
            if !count.inputs.contains(&input.name) {
                count.inputs.push(input.name.clone());
            }
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let counts = self.0.iter().zip([" and got clamped", ""]).filter(|(count, _)| count.values > 0);
        counts.map(|(Count { values, inputs }, outcome)| {
            let (values, inputs) = (name::count(*values, "input value"), name::list(inputs, "and"));
            format!("{values} lay outside the range{outcome}, under {inputs}")
        })
    }
}
