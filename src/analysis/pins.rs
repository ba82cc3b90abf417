//! Checks a system or a project against its pinned points.

use crate::model::{Code, Diagnostic, Expectation, Pin, Place, Range, Side, System, name, number};
use crate::project::Chain;

/// A new pin expects each output within this share of its range of the present value.
const LEEWAY: f64 = 0.05;

/// A pin that holds at `inputs`, where the system gives `outputs`.
pub fn pin_at(system: &System, inputs: &[f64], outputs: &[f64]) -> Pin {
    let expectations =
        system.outputs.iter().zip(outputs).filter(|(_, value)| value.is_finite()).map(|(output, value)| {
            let range = output.range.or_drawable();
            let [min, max] = [-LEEWAY, LEEWAY].map(|share| range.round(value + share * range.span()));
            Expectation { output: output.name.clone(), range: Range::new(min, max), extras: Vec::new() }
        });
    let inputs = system.names(Side::Input).map(str::to_owned).zip(inputs.iter().copied());
    Pin { inputs: inputs.collect(), expectations: expectations.collect(), ..Pin::default() }
}

/// A pin's value for each of the system's inputs.
pub fn inputs(system: &System, pin: &Pin) -> Vec<f64> {
    let pinned = |input: &str| pin.inputs.iter().find(|(named, _)| name::same(named, input)).map(|(_, value)| *value);
    system.inputs.iter().map(|input| pinned(&input.name).unwrap_or(input.default)).collect()
}

/// What each of a pin's outputs comes to; `None` for one that the system no longer has.
pub fn results(chain: &Chain, pin: &Pin) -> Vec<Option<f64>> {
    let system = chain.interface();
    let mut outputs = vec![f64::NAN; system.outputs.len()];
    let evaluated = chain.evaluate(&inputs(system, pin), &mut outputs, &mut chain.scratch());
    pin.expectations
        .iter()
        .map(|expected| Some(outputs[system.find_on(Side::Output, &expected.output).filter(|_| evaluated.is_ok())?]))
        .collect()
}

/// An error for each pin that does not hold.
pub fn check(chain: &Chain) -> Vec<Diagnostic> {
    let (system, mut found) = (chain.interface(), Vec::new());
    for (index, pin) in system.pins.iter().enumerate() {
        let mut fault = |message| found.push(Diagnostic::error(Code::PinBroken, Place::Pin(index), message));
        for (input, _) in pin.inputs.iter().filter(|(input, _)| system.find_on(Side::Input, input).is_none()) {
            fault(format!(
                "there is no input {}; {}",
                name::quoted(input),
                name::hint(input, system.names(Side::Input))
            ));
        }
        for (Expectation { output, range, .. }, result) in pin.expectations.iter().zip(results(chain, pin)) {
            match result {
                None => fault(format!(
                    "there is no output {}; {}",
                    name::quoted(output),
                    name::hint(output, system.names(Side::Output))
                )),
                Some(value) if !range.contains(value) => {
                    let at = name::list(
                        pin.inputs.iter().map(|(input, value)| format!("{input} = {}", number::short(*value))),
                        "and",
                    );
                    let at = if pin.inputs.is_empty() { "the inputs' defaults" } else { &at };
                    fault(format!("{output} is {}, and should be {range}, at {at}", number::short(value)));
                }
                Some(_) => {}
            }
        }
    }
    found
}
