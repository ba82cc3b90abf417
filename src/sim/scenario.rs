//! Scenario files: a world, its constants, a seed and the systems that play in it.

use std::path::PathBuf;

use serde_json::Value;

use super::{Constants, Domain, WorldKind};
use crate::formats::json::fields::{Fields, Node, Read};
use crate::formats::json::layout::{self, Object};
use crate::formats::json::syntax;
use crate::formats::{self, ReadError};
use crate::model::{Choice, name};
use crate::presets::{self, Preset};

const VERSION: usize = 1;
const BUILT_IN: &str = "built-in:";
const KEYS: [&str; 6] = ["ScenarioVersion", "World", "Summary", "Seed", "Systems", "Constants"];
/// The largest seed, which every JSON reader holds exactly.
pub const MAX_SEED: u64 = 999_999_999_999_999;

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// One line on what to watch for.
    pub summary: String,
    pub seed: u64,
    pub constants: Constants,
    /// Each takes the role that it has the outputs for. A role left over gets its stock system.
    pub systems: Vec<SystemSource>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SystemSource {
    BuiltIn(&'static Preset),
    /// Relative to the scenario's own file, unless absolute.
    File(PathBuf),
}

impl Scenario {
    pub fn kind(&self) -> WorldKind {
        self.constants.kind()
    }

    /// The names of a world's built-in scenarios. The first is its default.
    pub fn names(kind: WorldKind) -> impl Iterator<Item = &'static str> + Clone {
        presets::SCENARIOS.iter().filter(move |file| kind.key().eq_ignore_ascii_case(file.folder)).map(|file| file.name)
    }

    pub fn built_in(kind: WorldKind, name: &str) -> Option<Self> {
        let file = presets::SCENARIOS
            .iter()
            .find(|file| kind.key().eq_ignore_ascii_case(file.folder) && file.name.eq_ignore_ascii_case(name))?;
        let mut scenario = Self::read(file.json.as_bytes()).expect("a test reads every built-in scenario");
        // The files that it names are compiled in as well.
        for source in &mut scenario.systems {
            if let SystemSource::File(path) = source {
                *source = SystemSource::BuiltIn(Preset::find(path.file_stem()?.to_str()?)?);
            }
        }
        Some(scenario)
    }

    /// A world's first built-in scenario.
    pub fn stock(kind: WorldKind) -> Self {
        Self::names(kind)
            .next()
            .and_then(|name| Self::built_in(kind, name))
            .expect("every world has a built-in scenario")
    }

    /// Whether a file is meant as a scenario, rather than a system.
    pub fn is_one(bytes: &[u8]) -> bool {
        const MAX_BYTES: usize = 1 << 20;
        let value = (bytes.len() < MAX_BYTES).then(|| syntax::parse(&formats::text::decode(bytes)).ok()).flatten();
        let has = |wanted| {
            value.iter().filter_map(Value::as_object).flat_map(|map| map.keys()).any(|key| name::same_key(key, wanted))
        };
        (has("World") || has("ScenarioVersion")) && !has("Inputs")
    }

    /// Unlike a preset, a scenario may have no unknown key: a misspelt one would change the run.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut fields = Node::root(syntax::parse(&formats::decode(bytes)?)?).fields()?;
        fields.optional("ScenarioVersion", |node| {
            let newer = node.error(format!("this version is not known; this fuzzyforge reads {VERSION}"));
            node.whole(VERSION..=VERSION).map_err(|_| newer)
        })?;
        let mut constants = Constants::defaults(fields.required("World", Node::choice)?);
        fields.optional("Constants", |node| read_constants(node.fields()?, &mut constants))?;
        let scenario = Self {
            summary: fields.or_default("Summary", Node::text)?,
            seed: fields.optional("Seed", |node| node.whole(0..=MAX_SEED as usize))?.unwrap_or(1) as u64,
            systems: fields.or_default("Systems", |node| node.each(read_source))?,
            constants,
        };
        match fields.rest().first() {
            Some((key, node)) => Err(node.error(format!("this key is not known; {}", name::hint(key, KEYS)))),
            None => Ok(scenario),
        }
    }

    /// Every constant is written, so that the file means the same if a default ever changes.
    pub fn write(&self) -> String {
        let constants =
            self.constants.iter().fold(Object::default(), |object, (constant, value)| match constant.domain {
                Domain::Flag => object.put(constant.key, value != 0.0),
                Domain::Word(_) => object.put(constant.key, constant.domain.write(value)),
                Domain::Number(_) | Domain::Whole(_) => object.number(constant.key, value),
            });
        let source = |source: &SystemSource| match source {
            SystemSource::BuiltIn(preset) => format!("{BUILT_IN}{}", preset.name),
            SystemSource::File(path) => path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        };
        let object = Object::default()
            .put("ScenarioVersion", VERSION)
            .put("World", self.kind().word())
            .text("Summary", &self.summary);
        let systems: Value = self.systems.iter().map(source).collect();
        layout::print(&object.put("Seed", self.seed).put("Systems", systems).put("Constants", constants).into())
    }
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

fn read_source(node: Node) -> Read<SystemSource> {
    let text = node.clone().text()?;
    if text.trim().is_empty() {
        return Err(node.error(format!("this is empty; write a file's path, or {BUILT_IN} and a name")));
    }
    let Some(wanted) = text.strip_prefix(BUILT_IN) else {
        return Ok(SystemSource::File(text.replace('\\', "/").into()));
    };
    let hint = || name::hint(wanted, presets::ALL.iter().map(|preset| preset.name));
    Preset::find(wanted)
        .map(SystemSource::BuiltIn)
        .ok_or_else(|| node.error(format!("no such system is built in; {}", hint())))
}
