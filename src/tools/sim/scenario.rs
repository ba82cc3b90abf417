//! Scenario files: a world, its constants, a seed and the systems that play in it.

use std::sync::Arc;

use serde_json::Value;

use super::{Aim, Constants, Domain, TuningGoals, WorldKind, built_in, goals};
use crate::runtime::formats::json::comments::{self, Comment};
use crate::runtime::formats::json::fields::{Fields, Node, Read};
use crate::runtime::formats::json::layout::{self, Object};
use crate::runtime::formats::json::{preview, syntax};
use crate::runtime::formats::{self, ReadError};
use crate::runtime::model::{Range, System, name};
use crate::runtime::project::Source;
use crate::tools::presets::Preset;

/// The newest version of scenario files. Version 2 added the section in which a world is written, and version 3 the
/// notes, the speed, a plant's units, bindings and the goals of tuning. A file is written in the lowest version that
/// holds it.
const VERSION: usize = 3;
/// The largest seed, which every JSON reader holds exactly.
pub const MAX_SEED: u64 = 999_999_999_999_999;
/// The speeds at which a scenario may ask to be shown.
const SPEEDS: Range = Range::new(0.1, 64.0);

/// A world with its constants, its seed and its systems.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// Which of the listed worlds the scenario is for.
    pub kind: WorldKind,
    /// One line on what to watch for.
    pub summary: String,
    /// The author's notes, among them what the file's comments said.
    pub notes: Vec<String>,
    /// The seed of the scenario's first run.
    pub seed: u64,
    /// How many times as fast as the world's own clock the editor shows the scenario at first, if it asks for a speed.
    pub speed: Option<f64>,
    /// A value for each of the world's constants.
    pub constants: Constants,
    /// The systems and projects that run. Each takes the roles it has the outputs for; stock systems take the rest.
    pub systems: Vec<Source>,
    /// What tuning aims for, where the user has a say in that.
    pub goals: TuningGoals,
}

impl WorldKind {
    /// The world's built-in scenario of that name, in any case.
    pub fn scenario(self, name: &str) -> Option<&'static Preset> {
        self.examples().scenarios.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }
}

impl Scenario {
    /// One of a world's built-in scenarios.
    pub fn built_in(preset: &Preset) -> Self {
        let mut scenario = Self::read(preset.json.as_bytes()).expect("a test reads every built-in scenario");
        built_in::compiled_in(&mut scenario.systems);
        scenario
    }

    /// A world's first built-in scenario.
    pub fn stock(kind: WorldKind) -> Self {
        Self::built_in(&kind.examples().scenarios[0])
    }

    /// A new preview for a design that chooses among actions, in the world that takes any such design.
    pub fn for_decisions() -> Self {
        let kind = WorldKind::all().find(|kind| kind.spec().has_open_role()).expect("a listed world has an open role");
        let constants = Constants::defaults(kind.world());
        Self { summary: String::new(), systems: Vec::new(), constants, ..Self::stock(kind) }
    }

    /// Whether a file is meant as a scenario, rather than a system or a project.
    pub fn is_one(bytes: &[u8]) -> bool {
        const MAX_BYTES: usize = 1 << 20;
        let keys = if bytes.len() < MAX_BYTES { syntax::top_level_keys(bytes) } else { Vec::new() };
        let has = |wanted| keys.iter().any(|key| name::same_key(key, wanted));
        (has("World") || has("ScenarioVersion")) && !has("Inputs")
    }

    /// Reads a scenario file. Unlike a preset, it may have no unknown key: a misspelt one would change the run.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let text = formats::decode(bytes)?;
        let mut scenario = Self::of_node(Node::root(syntax::parse(&text)?))?;
        scenario.notes.extend(comments::find(&text).iter().map(Comment::to_note));
        Ok(scenario)
    }

    /// The preview that a design keeps in its own file, if it has one. `design` is a system or a project's interface.
    /// The scenario names no systems, since the design itself is meant.
    pub fn of_design(design: &System) -> Option<Result<Self, ReadError>> {
        let node = Node { path: preview::PATH.into(), value: Value::clone(design.preview.as_ref()?) };
        let naming = node.error("a design's own preview names no other system; remove its Systems");
        Some(
            Self::of_node(node)
                .and_then(|scenario| if scenario.systems.is_empty() { Ok(scenario) } else { Err(naming) }),
        )
    }

    fn of_node(node: Node) -> Read<Self> {
        let mut fields = node.fields()?;
        fields.optional("ScenarioVersion", |node| {
            let newer = node.error(format!("this version is not known; this fuzzyforge reads up to {VERSION}"));
            node.whole(1..=VERSION).map_err(|_| newer)
        })?;
        let kind = fields.required("World", read_kind)?;
        let written = match kind.world().written() {
            Some(world) if world.is_model() => Some(fields.required(world.section(), |node| world.read(node))?),
            Some(world) => fields.optional(world.section(), |node| world.read(node))?,
            None => None,
        };
        let mut constants = Constants::defaults(written.as_ref().unwrap_or(kind.world()));
        fields.optional("Constants", |node| read_constants(node.fields()?, &mut constants))?;
        let goals = match kind.spec().tuning.counts_wins {
            true => Some(fields.or_default("Tuning", TuningGoals::read_wins)),
            false => Aim::stock(kind.spec()).map(|_| fields.or_default("Tuning", TuningGoals::read)),
        };
        let scenario = Self {
            kind,
            goals: goals.transpose()?.unwrap_or_default(),
            notes: fields.or_default("Notes", |node| node.each(Node::text))?,
            summary: fields.or_default("Summary", Node::text)?,
            seed: fields.optional("Seed", |node| node.whole(0..=MAX_SEED as usize))?.unwrap_or(1) as u64,
            speed: fields.optional("Speed", |node| goals::number_within(node, SPEEDS))?,
            systems: fields.or_default("Systems", |node| node.each(read_source))?,
            constants,
        };
        fields.refuse_rest().map(|()| scenario)
    }

    /// The text of the scenario's file. It has every constant, so that it means the same if a default ever changes.
    pub fn write(&self) -> String {
        layout::print(&self.to_value(Some(&self.systems)))
    }

    /// The scenario as a design keeps it in its own file, where it names no systems.
    pub fn as_preview(&self) -> Arc<Value> {
        Arc::new(self.to_value(None))
    }

    fn to_value(&self, systems: Option<&[Source]>) -> Value {
        let (world, goals) = (self.constants.world(), self.goals.write());
        let is_plain = self.notes.is_empty() && goals.is_none() && self.speed.is_none();
        let object = Object::default()
            .put("ScenarioVersion", if is_plain { world.written().map_or(1, |it| it.version()) } else { 3 })
            .put("World", self.kind.spec().key.as_str())
            .text("Summary", &self.summary)
            .list("Notes", self.notes.iter().map(|note| note.as_str().into()).collect());
        let systems = systems.map(|systems| systems.iter().map(Source::to_string).collect::<Value>());
        let mut object =
            object.put("Seed", self.seed).maybe("Speed", self.speed.map(layout::number)).maybe("Systems", systems);
        if let Some(written) = world.written() {
            object = object.put(written.section(), written.write(&self.constants));
        }
        let constants = world.model().is_none().then(|| write_constants(&self.constants));
        object.maybe("Constants", constants).maybe("Tuning", goals).into()
    }
}

fn write_constants(constants: &Constants) -> Object {
    constants.iter().fold(Object::default(), |object, (constant, value)| match constant.domain {
        Domain::Flag => object.put(&constant.key, value != 0.0),
        Domain::Word(_) => object.put(&constant.key, constant.domain.write(value)),
        Domain::Number(_) | Domain::Whole(_) => object.number(&constant.key, value),
    })
}

fn read_constants(fields: Fields, constants: &mut Constants) -> Read<()> {
    let entries = fields.rest();
    for (index, (key, node)) in entries.iter().enumerate() {
        if entries[..index].iter().any(|(earlier, _)| name::same_key(earlier, key)) {
            return Err(node.error("duplicate key; remove one of the two"));
        }
        let text = node.value.as_str().map_or_else(|| node.value.to_string(), str::to_owned);
        constants.set(key, &text).map_err(|fault| node.error(fault))?;
    }
    Ok(())
}

fn read_kind(node: Node) -> Read<WorldKind> {
    let text = node.clone().text()?;
    let hint = || name::hint(&text, WorldKind::all().map(|kind| kind.spec().key.as_str()));
    WorldKind::find(&text).ok_or_else(|| node.error(format!("{} is not known; {}", name::quoted(&text), hint())))
}

fn read_source(node: Node) -> Read<Source> {
    match Source::read(node.clone())? {
        Source::BuiltIn(wanted) => {
            let hint = || name::hint(&wanted, built_in::all().map(|preset| preset.name));
            let preset =
                built_in::find(&wanted).ok_or_else(|| node.error(format!("no such system is built in; {}", hint())));
            Ok(Source::BuiltIn(preset?.name.into()))
        }
        other => Ok(other),
    }
}
