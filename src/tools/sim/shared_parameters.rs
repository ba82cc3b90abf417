//! The parameters that a design's controller and its own preview both have. Each is one number that is written twice.

use super::Scenario;
use crate::runtime::model::{name, number};
use crate::runtime::project::Chain;

impl Scenario {
    /// The value of the constant that is one number with a controller's parameter of this name.
    pub fn shared_value(&self, parameter: &str) -> Option<f64> {
        self.constants.world().model()?;
        self.constants.iter().find(|(constant, _)| name::same(&constant.key, parameter)).map(|(_, value)| value)
    }

    /// A message for each parameter that has one value in `design` and another here.
    pub fn unequal_parameters(&self, design: &Chain) -> Vec<String> {
        let unequal = design.interface().parameters().iter().filter_map(|own| {
            let here = self.shared_value(&own.name).filter(|&here| here != own.value.value)?;
            let ([own_value, here], world) = ([own.value.value, here].map(number::exact), &self.kind.spec().key);
            Some(format!("{} is {own_value} in the controller but {here} in the {world}; make them agree", own.name))
        });
        unequal.collect()
    }
}
