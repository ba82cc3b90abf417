//! Things to try: small changes whose effects are easy to see.

use crate::runtime::model::{Defuzzifier, Edit, Function, Kind, Rule, Set, Settings, Shape, System};

pub struct Experiment {
    /// The change, as a menu item.
    pub title: &'static str,
    /// What to watch for.
    pub watch: &'static str,
    /// What the experiment changes.
    pub change: Change,
}

pub enum Change {
    /// A constant's key and its new value.
    Constant(&'static str, &'static str),
    /// An edit of the fire-control system, if it still has the names that the edit needs.
    FireControl(fn(&System) -> Option<Edit>),
}

pub const ALL: [Experiment; 5] = [
    Experiment {
        title: "Lower the gate to 0.50",
        watch: "It fires sooner and misses more, and the misses waste its heat.",
        change: Change::Constant("gate", "0.5"),
    },
    Experiment {
        title: "Widen Locked",
        watch: "It fires while the barrel is still swinging round: the worst aim doubles.",
        change: Change::FireControl(|system| {
            reshape(system, "AimError", "Locked", Kind::Trapezoid, &[0.0, 0.0, 6.0, 18.0])
        }),
    },
    Experiment {
        title: "Make Hot start earlier",
        watch: "The heat gauge stays under a half, and it kills about as many.",
        change: Change::FireControl(|system| reshape(system, "WeaponHeat", "Hot", Kind::Ramp, &[0.3, 0.7])),
    },
    Experiment {
        title: "Add a rule for critical threats",
        watch: "Close drones draw wild shots: the new rule fires on marginal aim.",
        change: Change::FireControl(critical_threats),
    },
    Experiment {
        title: "Use the mean of maxima",
        watch: "Authorization jumps between the sets' peaks instead of sliding.",
        change: Change::FireControl(|system| {
            Some(Edit::SetSettings(Settings { defuzzifier: Defuzzifier::MeanOfMaxima, ..system.settings.clone() }))
        }),
    },
];

fn reshape(system: &System, variable: &str, set: &str, kind: Kind, params: &[f64]) -> Option<Edit> {
    let id = system.find_set(variable, set)?;
    Some(Edit::Reshape(id, Function { shape: Shape::new(kind, params), ..system.set(id)?.function.clone() }))
}

fn critical_threats(system: &System) -> Option<Edit> {
    let set = Set::new("Critical", Shape::new(Kind::Ramp, &[0.7, 0.85]));
    let rule = Rule::new(
        "IF AimError IS Marginal AND ThreatPriority IS Critical AND WeaponHeat IS Safe THEN FireAuthorization IS Authorize",
    );
    for clause in rule.syntax().clauses().into_iter().filter(|clause| clause.set.text != set.name) {
        system.find_set(&clause.variable.text, &clause.set.text)?;
    }
    let threat = system.find("ThreatPriority")?;
    let add_set = system
        .find_set("ThreatPriority", &set.name)
        .is_none()
        .then(|| Edit::InsertSet(threat.set(usize::MAX), set.into()));
    let add_rule = (!system.rules.contains(&rule)).then(|| Edit::InsertRules(usize::MAX, vec![rule]));
    Some(Edit::All(add_set.into_iter().chain(add_rule).collect()))
}
