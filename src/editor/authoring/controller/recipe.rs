//! The common formulas around a fuzzy variable, chosen from a list. They are stored as ordinary formulas, and
//! recognised by their form.
//!
//! The design's inputs and outputs keep their names, since plants, tables and games know them by those. So where a
//! formula comes between a fuzzy variable and the outside, the fuzzy variable gets a new name.

use fuzzyforge::internal::model::controller::{Controller, ControllerInput, ControllerPart};
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{Edit, Side, System, VariableId, name, number};

use super::pattern::{Filled, Filling};

/// The blank for the value that a recipe works on.
const SOURCE: &str = "x";
/// The blank for the name of the signal that a recipe is the formula of.
const OWN: &str = "y";
/// The blanks for numbers, each with its caption.
const AMOUNTS: [(&str, &str); 5] =
    [("gain", "Gain"), ("time", "Time"), ("start", "Start"), ("low", "Min"), ("high", "Max")];

/// A common formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipe {
    Rate,
    Smoothed,
    Accumulated,
    Limited,
}

/// What the controller does with a fuzzy variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Treatment {
    /// The variable is one of the design's own inputs or outputs.
    Plain,
    Recipe(Applied),
    /// A formula that is no recipe, in the signal at this index, feeds or reads the variable.
    Formula(usize),
}

/// A recipe as one signal has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Applied {
    pub recipe: Recipe,
    /// The index of the signal.
    pub signal: usize,
    filled: Filled,
}

/// One of the numbers of an applied recipe.
pub struct Amount {
    blank: &'static str,
    pub caption: &'static str,
    pub value: f64,
    /// Whether the number is in the variable's units, and is no factor or time.
    pub is_level: bool,
    /// Whether the number is a time, which cannot be negative.
    pub is_time: bool,
}

impl Recipe {
    pub fn for_side(side: Side) -> [Self; 2] {
        if side == Side::Input { [Self::Rate, Self::Smoothed] } else { [Self::Accumulated, Self::Limited] }
    }

    pub fn caption(self) -> &'static str {
        match self {
            Self::Rate => "The rate of",
            Self::Smoothed => "Smoothed",
            Self::Accumulated => "Accumulated",
            Self::Limited => "Limited",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Rate => "How fast another input changes, per second",
            Self::Smoothed => "What is given, with its quick changes evened out",
            Self::Accumulated => "The rules give a change per second, which is added up within limits",
            Self::Limited => "The result is kept within limits",
        }
    }

    /// The forms that count as this recipe. A new one takes the first.
    fn patterns(self) -> &'static [&'static str] {
        match self {
            Self::Rate => &["gain * rate(x)", "rate(x)", "gain * rate(lowpass(x, time))"],
            Self::Smoothed => &["lowpass(x, time)"],
            Self::Accumulated => &[
                "clamp(previous(y, start) + gain * x * dt, low, high)",
                "integral(gain * x, low, high)",
                "integral(x, low, high)",
                "integral(x)",
            ],
            Self::Limited => &["clamp(x, low, high)", "clamp(gain * x, low, high)"],
        }
    }

    /// What a fuzzy variable is called once this recipe stands between it and its `outer` name.
    fn inner_name(self, outer: &str) -> String {
        match self {
            Self::Rate => outer.into(),
            Self::Smoothed => format!("Smooth{outer}"),
            Self::Accumulated => format!("{outer}Rate"),
            Self::Limited => format!("Raw{outer}"),
        }
    }
}

impl Treatment {
    pub fn of(system: &System, id: VariableId) -> Self {
        let Some((controller, variable)) = system.controller.as_deref().zip(system.variable(id)) else {
            return Self::Plain;
        };
        let (own, outputs) = (variable.name.as_str(), super::outputs(controller, system));
        let is_output = |wanted: &str| outputs.iter().any(|output| name::same(output, wanted));
        let mut signals = controller.signals.iter().enumerate().filter(|(_, signal)| match id.side {
            Side::Input => name::same(&signal.name, own),
            Side::Output => !is_output(own) && signal.value.names().any(|read| name::same(read, own)),
        });
        let Some((index, signal)) = signals.next() else { return Self::Plain };
        let is_all = |applied: &Applied| {
            id.side == Side::Input
                || (signals.next().is_none() && is_output(&signal.name) && name::same(applied.source(), own))
        };
        Applied::of(controller, index, id.side).filter(is_all).map_or(Self::Formula(index), Self::Recipe)
    }
}

impl Applied {
    fn of(controller: &Controller, index: usize, side: Side) -> Option<Self> {
        let signal = &controller.signals[index];
        let is_parameter = |own: &str| matches!(controller.find(own), Some(ControllerPart::Parameter(_)));
        let fits = |(blank, filling): &(String, Filling)| match (blank.as_str(), filling) {
            (SOURCE, Filling::Name(own)) => !is_parameter(own),
            (OWN, Filling::Name(own)) => name::same(own, &signal.name),
            (SOURCE | OWN, Filling::Number(_)) => false,
            (_, Filling::Name(own)) => is_parameter(own),
            (_, Filling::Number(_)) => true,
        };
        Recipe::for_side(side).into_iter().find_map(|recipe| {
            let mut forms = recipe.patterns().iter().filter_map(|pattern| Filled::of(pattern, &signal.value));
            Some(Self { recipe, signal: index, filled: forms.find(|filled| filled.blanks.iter().all(fits))? })
        })
    }

    /// The name of the value that the recipe works on.
    pub fn source(&self) -> &str {
        self.filled.name(SOURCE).unwrap_or_default()
    }

    /// The recipe's numbers, whether the formula has them itself or reads them from parameters.
    pub fn amounts(&self, controller: &Controller) -> Vec<Amount> {
        let amount = |(blank, caption): (&'static str, &'static str)| {
            let value = match self.filled.get(blank)? {
                Filling::Number(value) => *value,
                Filling::Name(_) => controller.parameters[self.parameter(controller, blank)?].value.value,
            };
            Some(Amount {
                blank,
                caption,
                value,
                is_level: !matches!(blank, "gain" | "time"),
                is_time: blank == "time",
            })
        };
        AMOUNTS.into_iter().filter_map(amount).collect()
    }

    /// The edit that gives one of the recipe's numbers a new value.
    pub fn changing(&self, controller: &Controller, amount: &Amount, value: f64) -> Edit {
        let Some(index) = self.parameter(controller, amount.blank) else {
            return self.refilling(controller, amount.blank, Filling::Number(value));
        };
        let mut changed = controller.clone();
        changed.parameters[index].value.set(value);
        super::setting(changed)
    }

    /// The edit that has the recipe work on another value.
    pub fn changing_source(&self, controller: &Controller, source: &str) -> Edit {
        self.refilling(controller, SOURCE, Filling::Name(source.into()))
    }

    fn refilling(&self, controller: &Controller, blank: &str, filling: Filling) -> Edit {
        let (mut changed, mut filled) = (controller.clone(), self.filled.clone());
        filled.set(blank, filling);
        changed.signals[self.signal].value = filled.formula();
        super::setting(changed)
    }

    /// The index of the parameter in a blank, if it holds one.
    fn parameter(&self, controller: &Controller, blank: &str) -> Option<usize> {
        if let ControllerPart::Parameter(index) = controller.find(self.filled.name(blank)?)? {
            Some(index)
        } else {
            None
        }
    }
}

/// The names that an input can be the rate of, the likeliest first.
pub fn rate_sources(system: &System, input: usize) -> Vec<&str> {
    let (own, blank) = (&system.inputs[input].name, super::blank());
    let dependent = super::downstream(system.controller.as_deref().unwrap_or(&blank), [own.as_str()]);
    let declared = system.controller.iter().flat_map(|controller| &controller.inputs).map(|it| it.name.as_str());
    let fuzzy = system.inputs.iter().filter(|it| !it.is_discrete()).map(|it| it.name.as_str());
    let mut sources: Vec<&str> = fuzzy.chain(declared.filter(|it| !system.has_name(it))).collect();
    sources.retain(|source| !dependent.contains(&name::fold(source)));
    sources.sort_by_key(|source| !name::fold(own).contains(&name::fold(source)));
    sources
}

/// The edit that gives a variable a recipe in the place of any that it has, or with `None` takes that away.
pub fn choosing(system: &System, id: VariableId, recipe: Option<Recipe>) -> Edit {
    let mut changed = system.clone();
    if let Treatment::Recipe(applied) = Treatment::of(system, id) {
        take_away(&mut changed, id, &applied);
    }
    recipe.into_iter().for_each(|recipe| apply(&mut changed, id, recipe));
    changed.controller.take_if(|it| it.names().next().is_none() && it.outputs.is_none());
    Edit::ReplaceSystem(changed.into())
}

/// Renames a fuzzy variable with its uses, and returns the controller as that leaves it.
fn renamed(system: &mut System, controller: Controller, id: VariableId, new: &str) -> Controller {
    system.controller = Some(controller.into());
    Edit::RenameVariable(id, new.into()).apply(system);
    system.controller.as_deref().cloned().unwrap_or_else(super::blank)
}

fn apply(system: &mut System, id: VariableId, recipe: Recipe) {
    let Some(variable) = system.variable(id).cloned() else { return };
    let source = (recipe == Recipe::Rate).then(|| rate_sources(system, id.index).first().map(|it| it.to_string()));
    let (outer, mut controller) = (&variable.name, system.controller.as_deref().cloned().unwrap_or_else(super::blank));
    let declared = controller.inputs.extract_if(.., |input| name::same(&input.name, outer)).next();
    let mut inner = outer.clone();
    if recipe != Recipe::Rate {
        inner = super::unused_name(&controller, system, &recipe.inner_name(outer));
        controller = renamed(system, controller, id, &inner);
    }
    let (own, source) = match recipe {
        Recipe::Rate => (outer, source.flatten().unwrap_or_else(|| outer.clone())),
        Recipe::Smoothed => (&inner, outer.clone()),
        Recipe::Accumulated | Recipe::Limited => (outer, inner.clone()),
    };

    let mut filled = Filled { pattern: recipe.patterns()[0], blanks: Vec::new() };
    filled.set(SOURCE, Filling::Name(source));
    filled.set(OWN, Filling::Name(own.clone()));
    let range = variable.range.or_drawable();
    for (blank, value) in [("start", range.clamp(0.0)), ("low", range.min), ("high", range.max)] {
        filled.set(blank, Filling::Number(value));
    }
    // A gain or a time is a parameter, so that it has a slider and can be tuned.
    let parameter = match recipe {
        Recipe::Rate | Recipe::Accumulated => Some(("gain", "Gain", 1.0)),
        Recipe::Smoothed => Some(("time", "Smoothing", number::tidy(10.0 * controller.step))),
        Recipe::Limited => None,
    };
    if let Some((blank, suffix, value)) = parameter {
        let parameter = super::unused_name(&controller, system, &format!("{outer}{suffix}"));
        controller.parameters.push(super::gain(&parameter, value));
        filled.set(blank, Filling::Name(parameter));
    }
    controller.signals.push(Named::new(own, filled.formula()));

    if recipe == Recipe::Smoothed {
        let (unit, default) = (variable.unit.clone(), variable.default);
        controller.inputs.push(declared.unwrap_or(ControllerInput {
            name: outer.clone(),
            range: Some(range),
            unit,
            default,
        }));
    } else if id.side == Side::Output {
        let mut outputs = super::outputs(&controller, system);
        match outputs.iter_mut().find(|output| name::same(output, &inner)) {
            Some(output) => output.clone_from(outer),
            None => outputs.push(outer.clone()),
        }
        controller.outputs = Some(outputs);
    }
    system.controller = Some(controller.into());
}

fn take_away(system: &mut System, id: VariableId, applied: &Applied) {
    let Some((controller, variable)) = system.controller.as_deref().zip(system.variable(id)) else { return };
    let (mut controller, inner) = (controller.clone(), variable.name.clone());
    let signal = controller.signals.remove(applied.signal);
    let is_left_over = |it: &Named<_>| {
        signal.value.names().any(|read| name::same(read, &it.name))
            && !controller.reads(&it.name)
            && !system.has_name(&it.name)
    };
    controller.parameters = controller.parameters.iter().filter(|it| !is_left_over(it)).cloned().collect();

    let outer = if id.side == Side::Input { applied.source() } else { &signal.name };
    if id.side == Side::Output {
        controller.rename(outer, &inner);
    }
    let is_declared = matches!(controller.find(outer), Some(ControllerPart::Input(_)));
    if inner == applied.recipe.inner_name(outer) && !system.has_name(outer) && (id.side == Side::Output || is_declared)
    {
        controller.inputs.retain(|input| !name::same(&input.name, outer));
        controller = renamed(system, controller, id, outer);
    }
    if let Some(outputs) = controller.outputs.take() {
        super::set_outputs(&mut controller, system, outputs);
    }
    system.controller = Some(controller.into());
}
