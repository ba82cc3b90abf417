//! What the link remembers of each agent that asks a design with a memory.

use std::collections::HashMap;
use std::sync::Arc;

use super::layout::RecordLayout;
use crate::runtime::design::{Design, State};

/// The states of so many of a system's latest agents are sure to be kept, unless they take more than [`MAX_BYTES`].
/// Up to twice as many are kept, in twice the bytes.
pub const MAX_AGENTS: usize = 20_000;
const MAX_BYTES: usize = 16 << 20;

/// One system's agents by name, whichever connection asks for them.
#[derive(Default)]
pub struct Agents {
    recent: HashMap<String, Agent>,
    /// The size of the states in `recent`.
    bytes: usize,
    /// Those that have not asked since `recent` was last full. They are forgotten when it is full again.
    earlier: HashMap<String, Agent>,
}

/// An agent after its last update.
struct Agent {
    state: State,
    time: f64,
    /// The number of the version that made the update, and what its states hold.
    version: u64,
    columns: Arc<RecordLayout>,
}

/// One sound version of a design that the link answers for.
#[derive(Clone)]
pub struct ServedVersion {
    /// Each edit gives the next number.
    pub number: u64,
    pub design: Design,
    pub columns: Arc<RecordLayout>,
}

/// What an agent brought to an update.
#[derive(Clone)]
pub struct Past {
    pub state: State,
    /// The time since the agent's last update. A first update has none.
    pub dt: Option<f64>,
    /// Whether the design has been edited since the agent's last update.
    pub is_after_edit: bool,
}

/// The `dt` of an update that has none before it. Only a controller reads that.
pub fn first_dt(design: &Design) -> f64 {
    design.step().unwrap_or(1.0)
}

impl ServedVersion {
    /// The first version of the design that requests call `system`.
    pub fn new(system: &str, design: &Design) -> Self {
        Self { number: 0, design: design.clone(), columns: RecordLayout::of(system, design).into() }
    }
}

impl Agents {
    /// What an agent brings to an update at `time`. One that is new, or whose time has gone back, starts afresh.
    pub fn past(&self, name: &str, time: f64, version: &ServedVersion) -> Past {
        let known = self.recent.get(name).or_else(|| self.earlier.get(name)).filter(|agent| agent.time <= time);
        let Some(agent) = known else { return Past { state: version.design.state(), dt: None, is_after_edit: false } };
        let is_after_edit = agent.version != version.number;
        let state = match &agent.columns.memory {
            Some(old) if is_after_edit => version.design.adopt(&old.0, &agent.state),
            _ => agent.state.clone(),
        };
        Past { state, dt: Some(time - agent.time), is_after_edit }
    }

    /// Keeps an agent's state after an update at `time`. Says whether others were forgotten to make room.
    pub fn keep(&mut self, name: &str, time: f64, version: &ServedVersion, state: State) -> bool {
        self.bytes += state.size();
        let agent = Agent { state, time, version: version.number, columns: version.columns.clone() };
        if let Some(known) = self.recent.get_mut(name) {
            self.bytes -= std::mem::replace(known, agent).state.size();
        } else {
            self.earlier.remove(name);
            self.recent.insert(name.into(), agent);
        }
        if self.recent.len() < MAX_AGENTS && self.bytes < MAX_BYTES {
            return false;
        }
        self.bytes = 0;
        !std::mem::replace(&mut self.earlier, std::mem::take(&mut self.recent)).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::System;

    const ORC: &str = include_str!("../../../examples/link/Orc.json");

    fn orc() -> ServedVersion {
        ServedVersion::new("Orc", &Design::new(System::from_bytes(ORC.as_bytes()).unwrap()))
    }

    #[test]
    fn the_latest_agents_are_kept_and_no_more_than_twice_as_many() {
        let (version, mut agents) = (orc(), Agents::default());
        let ask = |agents: &mut Agents, name: &str| agents.keep(name, 0.0, &version, version.design.state());
        let is_known = |agents: &Agents, name: &str| agents.past(name, 1.0, &version).dt.is_some();
        assert!(!(0..3 * MAX_AGENTS).any(|turn| ask(&mut agents, &(turn % MAX_AGENTS).to_string())));

        let mut has_forgotten = false;
        for visitor in 0..3 * MAX_AGENTS {
            has_forgotten |= ask(&mut agents, &format!("visitor-{visitor}"));
            if visitor % (MAX_AGENTS - 1) == 0 {
                assert!(is_known(&agents, "7"));
                ask(&mut agents, "7");
            }
            assert!(agents.recent.len() + agents.earlier.len() <= 2 * MAX_AGENTS);
        }
        assert!(has_forgotten && !is_known(&agents, "8"));
    }

    #[test]
    fn large_states_are_bounded_by_their_bytes() {
        let mut preset: serde_json::Value = serde_json::from_str(ORC).unwrap();
        let signals = (0..900).map(|at| (format!("S{at}"), format!("lowpass(Health, {})", at + 1).into()));
        preset["SchemaVersion"] = 104.into();
        preset["Controller"] = serde_json::json!({ "Step": 1, "Signals": serde_json::Map::from_iter(signals) });
        let design = Design::new(System::from_bytes(preset.to_string().as_bytes()).unwrap());
        let (version, mut agents) = (ServedVersion { design, ..orc() }, Agents::default());
        let size = version.design.state().size();
        assert!(size * MAX_AGENTS > 10 * MAX_BYTES);
        for name in 0..4 * MAX_BYTES / size {
            agents.keep(&name.to_string(), 0.0, &version, version.design.state());
            assert!((agents.recent.len() + agents.earlier.len() - 1) * size <= 2 * MAX_BYTES);
        }
    }
}
