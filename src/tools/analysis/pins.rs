//! Checks a system or a project against its pinned points.

use crate::runtime::engine::{Contender, Decision};
use crate::runtime::model::{
    Code, Diagnostic, Edit, Expectation, ExpectedWinner, Pin, Place, Range, Side, System, name, number,
};
use crate::runtime::project::{Chain, ChainScratch};

/// A new pin expects each output within this share of its range of the present value.
const LEEWAY: f64 = 0.05;

/// A pin that holds at `inputs`. It expects the winner of each decision, and the other outputs' values.
pub fn pin_at(chain: &Chain, inputs: &[f64]) -> Pin {
    let system = chain.interface();
    let inputs = system.names(Side::Input).map(str::to_owned).zip(inputs.iter().copied());
    let mut pin = Pin { inputs: inputs.collect(), ..Pin::default() };
    let mut decided = Vec::new();
    for decision in chain.decisions() {
        if let Some(winner) = winner(chain, &pin, decision) {
            pin.winners.push(ExpectedWinner { decision: decision.name.clone(), output: winner.name.clone() });
            decided.extend(decision.contenders.iter().map(|contender| contender.output));
        }
    }
    let outputs = system.outputs.iter().zip(evaluate(chain, &pin).unwrap_or_default().0).enumerate();
    for (_, (output, value)) in outputs.filter(|(index, (_, value))| value.is_finite() && !decided.contains(index)) {
        let range = output.range.or_drawable();
        let [min, max] = [-LEEWAY, LEEWAY].map(|share| range.round(value + share * range.span()));
        pin.expectations.push(Expectation {
            output: output.name.clone(),
            range: Range::new(min, max),
            extras: Vec::new(),
        });
    }
    pin
}

fn evaluate(chain: &Chain, pin: &Pin) -> Option<(Vec<f64>, ChainScratch)> {
    let (mut outputs, mut scratch) = (vec![f64::NAN; chain.output_names().len()], chain.scratch());
    chain.evaluate(&inputs(chain.interface(), pin), &mut outputs, &mut scratch).ok()?;
    Some((outputs, scratch))
}

/// The decision that an expectation names.
pub fn decision<'a>(chain: &'a Chain, expected: &ExpectedWinner) -> Option<&'a Decision> {
    chain.decisions().iter().find(|decision| name::same(&decision.name, &expected.decision))
}

/// The contender that wins a decision at a pin's inputs.
pub fn winner<'a>(chain: &Chain, pin: &Pin, decision: &'a Decision) -> Option<&'a Contender> {
    let (outputs, scratch) = evaluate(chain, pin)?;
    let winner = decision.winner(&outputs, |contender| chain.contends(contender, &scratch))?;
    decision.contenders.iter().find(|contender| contender.output == winner.output)
}

/// Why a pin's expected winner does not hold, if it does not.
fn winner_fault(chain: &Chain, pin: &Pin, expected: &ExpectedWinner) -> Option<String> {
    let Some(decision) = decision(chain, expected) else {
        return Some(name::unknown("decision", &expected.decision, Vec::from_iter(chain.decision_names())));
    };
    let Some(wanted) = decision.find(&expected.output) else {
        let hint = name::hint(&expected.output, decision.contenders.iter().map(|contender| contender.name.as_str()));
        return Some(format!("{} is no contender in {}; {hint}", name::quoted(&expected.output), decision.name));
    };
    let found = winner(chain, pin, decision);
    let found_name = found.map_or("nothing", |winner| &winner.name);
    (found != Some(wanted)).then(|| {
        format!(
            "{found_name} wins {}, and {} should, at {}",
            decision.name,
            wanted.name,
            describe(chain.interface(), pin)
        )
    })
}

fn describe(system: &System, pin: &Pin) -> String {
    let equation = |(input, value): &(String, f64)| format!("{input} = {}", spelling(system, input, *value));
    if pin.inputs.is_empty() {
        "the inputs' defaults".into()
    } else {
        name::list(pin.inputs.iter().map(equation), "and")
    }
}

/// A pin's value for the input with this name, in words.
pub fn spelling(system: &System, input: &str, value: f64) -> String {
    system.find_on(Side::Input, input).map_or(number::short(value), |index| system.inputs[index].spelling(value))
}

/// Why a pin cannot be evaluated, if it has a value that a yes/no or category input does not.
fn choice_fault(system: &System, pin: &Pin) -> Option<String> {
    let mut values = system.inputs.iter().zip(inputs(system, pin));
    let (input, _) = values.find(|(input, value)| input.is_discrete() && input.choice_index(*value).is_none())?;
    let choices = name::list(input.sets.iter().map(|set| &set.name), "or");
    Some(format!("it tests a value that {} does not have; pin it again at {choices}", input.name))
}

/// A pin's value for each of the system's inputs.
pub fn inputs(system: &System, pin: &Pin) -> Vec<f64> {
    let pinned = |input: &str| pin.inputs.iter().find(|(named, _)| name::same(named, input)).map(|(_, value)| *value);
    system.inputs.iter().map(|input| pinned(&input.name).unwrap_or(input.default)).collect()
}

/// What each of a pin's outputs comes to; `None` for one that the system no longer has.
pub fn results(chain: &Chain, pin: &Pin) -> Vec<Option<f64>> {
    let outputs = evaluate(chain, pin).unwrap_or_default().0;
    let result =
        |expected: &Expectation| outputs.get(chain.interface().find_on(Side::Output, &expected.output)?).copied();
    pin.expectations.iter().map(result).collect()
}

/// An error for each pin that does not hold.
pub fn check(chain: &Chain) -> Vec<Diagnostic> {
    let (system, mut found) = (chain.interface(), Vec::new());
    for (index, pin) in system.pins.iter().enumerate() {
        if let Some(message) = choice_fault(system, pin) {
            let fault = Diagnostic::error(Code::PinBroken, Place::Pin(index), message);
            found.push(fault.with_fix("Delete the pin", Edit::RemovePin(index)));
            continue;
        }
        let mut fault = |message| found.push(Diagnostic::error(Code::PinBroken, Place::Pin(index), message));
        for (input, _) in pin.inputs.iter().filter(|(input, _)| system.find_on(Side::Input, input).is_none()) {
            fault(name::unknown("input", input, system.names(Side::Input)));
        }
        for (Expectation { output, range, .. }, result) in pin.expectations.iter().zip(results(chain, pin)) {
            match result {
                None => fault(name::unknown("output", output, system.names(Side::Output))),
                Some(value) if !range.contains(value) => {
                    let at = describe(system, pin);
                    fault(format!("{output} is {}, and should be {range}, at {at}", number::short(value)));
                }
                Some(_) => {}
            }
        }
        pin.winners.iter().filter_map(|expected| winner_fault(chain, pin, expected)).for_each(fault);
    }
    found
}
