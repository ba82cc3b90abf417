//! One line of JSON in, and one out.

use std::sync::{Arc, Mutex};

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::agents::{Agents, MAX_AGENTS, Past, ServedVersion, first_dt};
use super::layout::RecordLayout;
use super::recording::{Batch, winners};
use super::server::lock;
use crate::runtime::design::{Design, DesignScratch, State};
use crate::runtime::model::{Variable, name};

const KEYS: [&str; 4] = ["system", "agent", "time", "inputs"];
/// The longest name of an agent, in bytes.
const MAX_AGENT: usize = 256;

/// A system or a project that the link answers for.
#[derive(Clone)]
pub struct Served {
    /// The name that requests use.
    pub name: String,
    /// The latest version without errors, if there has been one.
    sound: Option<ServedVersion>,
    /// The agents' states, which every copy of this and every connection share.
    agents: Arc<Mutex<Agents>>,
}

/// A line that ends the connection.
pub struct NotAnObject;

/// One connection's working memory.
#[derive(Default)]
pub struct Answerer {
    scratch: DesignScratch,
    /// The inputs as the request has them, with NaN for one that it leaves out.
    sent: Vec<f64>,
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    winners: Vec<f64>,
    warnings: Vec<String>,
    /// The answers that have not been sent.
    pub text: Vec<u8>,
    /// The moments that have not been recorded.
    pub batch: Batch,
}

impl Served {
    pub fn new(name: String) -> Self {
        Self { name, sound: None, agents: Arc::default() }
    }

    /// Answers from `design` from now on, unless it has errors. Says whether anything changed.
    pub fn offer(&mut self, design: &Design) -> bool {
        let is_served = |old: &Design| old.is(design) || old.chain().differs_only_in_preview(design.chain());
        if self.sound.as_ref().is_some_and(|old| is_served(&old.design)) || design.is_partial() {
            return false;
        }
        if !design.has_memory() {
            self.agents = Arc::default();
        }
        let mut new = ServedVersion::new(&self.name, design);
        if let Some(old) = self.sound.take() {
            new.number = old.number + 1;
            if old.columns == new.columns {
                new.columns = old.columns;
            }
        }
        self.sound = Some(new);
        true
    }

    pub fn columns(&self) -> Option<&Arc<RecordLayout>> {
        self.sound.as_ref().map(|version| &version.columns)
    }
}

impl Answerer {
    /// Adds the answer to a line, and gives its message if that is an error. `now` is the time for a
    /// request that has none.
    pub fn answer(&mut self, line: &[u8], systems: &[Served], now: f64) -> Result<Option<String>, NotAnObject> {
        // The writers of .NET start a stream with a byte order mark.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let outcome = match serde_json::from_slice::<Map<String, Value>>(line) {
            Ok(request) => self.evaluate(&request, systems, now),
            // Such as a number that is too large, in JSON that is otherwise well formed.
            Err(error) if line.trim_ascii().starts_with(b"{") && serde_json::from_slice::<IgnoredAny>(line).is_ok() => {
                Err(error.to_string())
            }
            Err(_) => return Err(NotAnObject),
        };
        Ok(outcome.err().inspect(|message| self.text.extend(error_line(message).bytes())))
    }

    fn evaluate(&mut self, request: &Map<String, Value>, systems: &[Served], now: f64) -> Result<(), String> {
        if let Some(key) = request.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("a request has no key {}; {}", name::excerpt(key), hint(key, KEYS)));
        }
        let field = |key: &str| request.get(key).filter(|value| !value.is_null());
        let served = find(field("system"), systems)?;
        let Some(version @ ServedVersion { design, columns, .. }) = &served.sound else {
            return Err(format!("{} has errors, and has had no sound version yet", served.name));
        };
        let time = field("time").map_or(Some(now), Value::as_f64).ok_or("time must be a number")?;
        let numbered = field("agent").and_then(Value::as_number).map(ToString::to_string);
        let agent = numbered.as_deref().or(field("agent").map_or(Some(""), Value::as_str));
        let agent = agent.filter(|it| it.len() <= MAX_AGENT);
        let agent = agent.ok_or_else(|| format!("agent must be a number, or text of at most {MAX_AGENT} bytes"))?;
        self.read_inputs(field("inputs"), design, &served.name)?;

        self.inputs.clear();
        self.inputs.extend(columns.used_inputs(&self.sent));
        self.warnings.clear();
        let sent = design.interface().inputs.iter().zip(&self.sent);
        self.warnings.extend(sent.filter_map(|(input, &sent)| warning(&served.name, input, sent)));
        let past = if columns.memory.is_some() {
            Some(self.update_agent(&mut lock(&served.agents), agent, time, version)?)
        } else {
            self.update(design, &mut design.state(), first_dt(design))?;
            None
        };
        self.write_answer(columns);
        self.batch.push(columns, agent, time, [&self.sent, &self.outputs, &self.winners], past);
        Ok(())
    }

    /// Moves an agent on to `time`, and gives what it brought. After a refusal the agent is as it was.
    fn update_agent(
        &mut self,
        agents: &mut Agents,
        agent: &str,
        time: f64,
        version: &ServedVersion,
    ) -> Result<Past, String> {
        let (past, system) = (agents.past(agent, time, version), &version.columns.system);
        if past.dt == Some(0.0) {
            return Err(format!(
                "{system} has a memory, so dt must be above 0, but an agent asked twice at one time; \
                 give each agent a name of its own, and ask once for each time"
            ));
        }
        let mut state = past.state.clone();
        self.update(&version.design, &mut state, past.dt.unwrap_or_else(|| first_dt(&version.design)))?;
        if agents.keep(agent, time, version, state) {
            self.warnings.push(format!(
                "{system} has more agents than the link remembers (up to {MAX_AGENTS}), \
                 so those that asked longest ago will start afresh"
            ));
        }
        Ok(past)
    }

    /// Works out the outputs and the winners.
    fn update(&mut self, design: &Design, state: &mut State, dt: f64) -> Result<(), String> {
        self.outputs.resize(design.output_names().len(), 0.0);
        let updated = design.update(state, dt, &self.inputs, &mut self.outputs, &mut self.scratch);
        updated.map_err(|error| design.explain(error))?;
        self.winners.clear();
        self.winners.extend(winners(design, state));
        Ok(())
    }

    fn read_inputs(&mut self, given: Option<&Value>, design: &Design, system: &str) -> Result<(), String> {
        let inputs = &design.interface().inputs;
        self.sent.clear();
        self.sent.resize(inputs.len(), f64::NAN);
        let Some(given) = given else { return Ok(()) };
        let given = given.as_object().ok_or(r#"inputs must be an object, such as {"Health": 0.5}"#)?;
        for (place, (key, value)) in given.iter().enumerate() {
            // Clients send every input in order, so most need no search.
            let in_order = inputs.get(place).is_some_and(|input| input.name == *key).then_some(place);
            let index = in_order.or_else(|| inputs.iter().position(|input| name::same(&input.name, key)));
            let unknown = || {
                format!(
                    "{system} has no input {}; {}",
                    name::excerpt(key),
                    hint(key, design.input_names().collect::<Vec<_>>())
                )
            };
            let index = index.ok_or_else(unknown)?;
            self.sent[index] = read_value(&inputs[index], value)?;
        }
        Ok(())
    }

    fn write_answer(&mut self, columns: &RecordLayout) {
        let text = &mut self.text;
        text.extend(b"{\"outputs\":{");
        columns.outputs.iter().zip(&self.outputs).for_each(|(name, value)| write_member(text, name, value));
        let mut write_winners = |opening: &[u8], names: &[String]| {
            text.extend(opening);
            for (decision, &winner) in columns.decisions.iter().zip(&self.winners) {
                write_member(text, decision, &(!winner.is_nan()).then(|| &names[winner as usize]));
            }
        };
        if !columns.decisions.is_empty() {
            write_winners(b"},\"decisions\":{", &columns.labels);
        }
        // Labels may be shared or edited, so a client needs the name to tell which output has won.
        if columns.labels != columns.actions {
            write_winners(b"},\"winners\":{", &columns.actions);
        }
        text.push(b'}');
        if !self.warnings.is_empty() {
            write_member(text, "warnings", &self.warnings);
        }
        text.extend(b"}\n");
    }
}

/// The number that a request's value for an input stands for.
fn read_value(input: &Variable, value: &Value) -> Result<f64, String> {
    match value {
        _ if !input.is_discrete() => value.as_f64().ok_or_else(|| format!("{} must be a number", input.name)),
        Value::String(text) => input.parse_choice(text),
        Value::Bool(truth) => input.parse_choice(&truth.to_string()),
        _ => {
            let index = value.as_f64().filter(|&number| input.choice_index(number).is_some());
            index.ok_or_else(|| input.not_a_choice(&name::excerpt(&value.to_string())))
        }
    }
}

/// The warning for an input that is missing or out of range. It holds no number, so a client can report it once.
fn warning(system: &str, input: &Variable, sent: f64) -> Option<String> {
    let fault = match (sent < input.range.min, sent > input.range.max, input.clamp) {
        _ if sent.is_nan() => "was not sent, so its default was used",
        (true, _, true) => "was below its range, so the bottom of the range was used",
        (_, true, true) => "was above its range, so the top of the range was used",
        (true, _, false) => "was below its range",
        (_, true, false) => "was above its range",
        (false, false, _) => return None,
    };
    Some(format!("{system}'s input {} {fault}", input.name))
}

/// Adds a member to a JSON object. A number that is not finite is written as null.
fn write_member(text: &mut Vec<u8>, key: &str, value: &impl serde::Serialize) {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    text.extend((text.last() != Some(&b'{')).then_some(b','));
    serde_json::to_writer(&mut *text, key).expect(IN_MEMORY);
    text.push(b':');
    serde_json::to_writer(text, value).expect(IN_MEMORY);
}

pub fn error_line(message: &str) -> String {
    format!("{}\n", serde_json::json!({ "error": message }))
}

fn find<'a>(wanted: Option<&Value>, systems: &'a [Served]) -> Result<&'a Served, String> {
    let names = || systems.iter().map(|served| served.name.as_str());
    match (wanted, systems) {
        (_, []) => Err("no system is open".into()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("say which system: {}", name::list(names(), "or"))),
        (Some(Value::String(wanted)), _) => {
            let exact = systems.iter().find(|served| served.name == *wanted);
            let found = exact.or_else(|| systems.iter().find(|served| name::same(&served.name, wanted)));
            found.ok_or_else(|| format!("there is no system {}; {}", name::excerpt(wanted), hint(wanted, names())))
        }
        (Some(_), _) => Err("system must be text".into()),
    }
}

/// The nearest name, or one that holds the word, or else all of them.
fn hint<'a>(word: &str, names: impl IntoIterator<Item = &'a str> + Clone) -> String {
    let (word, folded) = (name::excerpt(word), name::fold(word));
    let holder = || names.clone().into_iter().find(|it| !folded.is_empty() && name::fold(it).contains(&folded));
    match name::nearest(&word, names.clone()).or_else(holder) {
        Some(meant) => format!("did you mean {meant}?"),
        None => name::hint(&word, names),
    }
}
