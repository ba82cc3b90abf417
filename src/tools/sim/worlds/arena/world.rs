//! The arena as a world, with the bindings that a scenario keeps.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::{Bindings, Fight, Params, Wiring, bindings, spec};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::model::{Side, name};
use crate::tools::sim::{Constants, Fault, Setup, Spec, State, World, Written};

const NO_DECISION: &str = "the design has no decision, so its agents have no action to choose; put the outputs that are \
                           actions into one";

static SPEC: LazyLock<Spec> = LazyLock::new(spec::spec);

pub fn world() -> Arc<dyn World> {
    Arc::new(Arena(Bindings::default()))
}

#[derive(Debug)]
struct Arena(Bindings);

impl Bindings {
    /// The bindings of an arena.
    ///
    /// # Panics
    /// Panics if the world is another.
    pub fn of(world: &dyn World) -> &Self {
        &(world as &dyn Any).downcast_ref::<Arena>().expect("only an arena is asked for its bindings").0
    }

    /// An arena's constants, with these bindings in place of its own.
    pub fn into_constants(self, constants: &Constants) -> Constants {
        constants.in_world(Arc::new(Arena(self)))
    }
}

impl Wiring {
    /// How the design of an arena's setup is wired.
    pub fn of(setup: &Setup) -> Self {
        Self::new(setup.controllers[0].design(), Bindings::of(setup.constants.world()))
    }
}

impl World for Arena {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>> {
        let fight = Fight::new(setup, seed);
        fight.wiring.decision.ok_or_else(|| vec![Fault::new("", NO_DECISION)])?;
        Ok(Box::new(fight))
    }

    fn written(&self) -> Option<&dyn Written> {
        Some(self)
    }

    fn plays_on(&self) -> bool {
        true
    }

    fn loose_ends(&self, setup: &Setup) -> Vec<String> {
        let wiring = Wiring::of(setup);
        if wiring.decision.is_none() {
            return Vec::new();
        }
        let consequences = [
            ["an agent that chooses it stands still", "an agent that chooses one stands still"],
            ["it stays at its default value", "they stay at their default values"],
            ["it counts as a gun", "they count as guns"],
        ];
        let remark = |(names, [one, several]): (Vec<&str>, [&str; 2])| {
            let (verb, consequence) = if names.len() == 1 { ("is", one) } else { ("are", several) };
            let list = name::list(&names, "and");
            (!names.is_empty()).then(|| format!("{list} {verb} unbound, so {consequence}; see the arena's Bindings"))
        };
        let overruled = wiring.armoury().filter(|_| Params::of(&setup.constants).blades > 0.0);
        let overruled = overruled.map(|input| format!("{} arms the squad, so blades has no effect", input.title()));
        wiring
            .unbound()
            .into_iter()
            .zip(consequences)
            .filter_map(remark)
            .chain(misspelt(&wiring))
            .chain(overruled)
            .collect()
    }
}

/// A remark on each binding that names nothing in the design, and looks meant for something that has none.
fn misspelt(wiring: &Wiring) -> Vec<String> {
    let (Bindings { decision, inputs, actions, outputs, .. }, design) = (&wiring.bindings, &wiring.design);
    let contenders = design.decisions().iter().flat_map(|it| &it.contenders).map(|it| it.name.as_str());
    let own: Vec<&str> =
        design.input_names().chain(design.output_names()).chain(contenders).chain(design.decision_names()).collect();
    let is_free = |own: &&str| {
        bindings::find(inputs, own).is_none()
            && bindings::find(actions, own).is_none()
            && bindings::find(outputs, own).is_none()
    };
    let keys = inputs.iter().map(|it| &it.name).chain(actions.iter().map(|it| &it.name));
    let strays = keys
        .chain(outputs.iter().map(|it| &it.name))
        .chain(decision)
        .filter(|key| !own.iter().any(|it| name::same(it, key)));
    let remark = |key: &String| {
        let meant = name::nearest(key, own.iter().copied().filter(is_free))?;
        Some(format!("the Bindings name {}, which the design does not have; did you mean {meant}?", name::quoted(key)))
    };
    strays.filter_map(remark).collect()
}

impl Written for Arena {
    fn section(&self) -> &'static str {
        "Bindings"
    }

    fn is_model(&self) -> bool {
        false
    }

    fn version(&self) -> usize {
        3
    }

    fn read(&self, section: Node) -> Read<Arc<dyn World>> {
        Ok(Arc::new(Self(Bindings::read(section)?)))
    }

    fn write(&self, _: &Constants) -> Value {
        self.0.write()
    }

    fn is_same(&self, other: &dyn World) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.0 == self.0)
    }

    fn renamed(&self, constants: &Constants, side: Side, old: &str, new: &str) -> Constants {
        self.0.clone().renamed(side, old, new).into_constants(constants)
    }

    fn with_renamed_value(&self, constants: &Constants, old: &str, new: &str) -> Constants {
        self.0.clone().with_renamed_weapon(old, new).into_constants(constants)
    }

    fn wired_as(&self, constants: &Constants, own: &dyn World) -> Constants {
        let own = (own as &dyn Any).downcast_ref::<Self>();
        own.map_or_else(|| constants.clone(), |own| self.0.over(&own.0).into_constants(constants))
    }
}
