//! One line of JSON in, and one out.

use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::recording::{Batch, RecordLayout};
use crate::runtime::model::{Variable, name};
use crate::runtime::project::{Chain, ChainScratch};

const KEYS: [&str; 4] = ["system", "agent", "time", "inputs"];
/// The longest name of an agent, in bytes.
const MAX_AGENT: usize = 256;

/// A system or a project that the link answers for.
#[derive(Clone)]
pub struct Served {
    /// The name that requests use.
    pub name: String,
    /// The latest version without errors, if there has been one.
    sound: Option<(Arc<Chain>, Arc<RecordLayout>)>,
}

/// A line that ends the connection.
pub struct NotAnObject;

/// One connection's working memory.
#[derive(Default)]
pub struct Answerer {
    scratch: ChainScratch,
    /// The inputs as the request has them, with NaN for one that it leaves out.
    sent: Vec<f64>,
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    winners: Vec<f64>,
    /// The answers that have not been sent.
    pub text: Vec<u8>,
    /// The moments that have not been recorded.
    pub batch: Batch,
}

impl Served {
    pub fn new(name: String) -> Self {
        Self { name, sound: None }
    }

    /// Answers from `chain` from now on, unless it has errors. Says whether anything changed.
    pub fn offer(&mut self, chain: &Arc<Chain>) -> bool {
        if self.chain().is_some_and(|old| Arc::ptr_eq(old, chain)) || chain.is_partial() {
            return false;
        }
        let columns = RecordLayout::of(&self.name, chain);
        let same = self.sound.take().map(|(_, old)| old).filter(|old| **old == columns);
        self.sound = Some((chain.clone(), same.unwrap_or_else(|| columns.into())));
        true
    }

    /// The version of the system that answers.
    pub fn chain(&self) -> Option<&Arc<Chain>> {
        self.sound.as_ref().map(|(chain, _)| chain)
    }

    pub fn columns(&self) -> Option<&Arc<RecordLayout>> {
        self.sound.as_ref().map(|(_, columns)| columns)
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
        let Some((chain, columns)) = &served.sound else {
            return Err(format!("{} has errors, and has had no sound version yet", served.name));
        };
        let time = field("time").map_or(Some(now), Value::as_f64).ok_or("time must be a number")?;
        let numbered = field("agent").and_then(Value::as_number).map(ToString::to_string);
        let agent = numbered.as_deref().or(field("agent").map_or(Some(""), Value::as_str));
        let agent = agent.filter(|it| it.len() <= MAX_AGENT);
        let agent = agent.ok_or_else(|| format!("agent must be a number, or text of at most {MAX_AGENT} bytes"))?;
        self.read_inputs(field("inputs"), chain, &served.name)?;

        self.inputs.clear();
        self.inputs.extend(columns.used_inputs(&self.sent));
        self.outputs.resize(columns.outputs.len(), 0.0);
        chain.evaluate(&self.inputs, &mut self.outputs, &mut self.scratch).map_err(|error| error.to_string())?;
        self.write_answer(chain, columns);
        self.batch.push(columns, agent, time, [&self.sent, &self.outputs, &self.winners]);
        Ok(())
    }

    fn read_inputs(&mut self, given: Option<&Value>, chain: &Chain, system: &str) -> Result<(), String> {
        let inputs = &chain.interface().inputs;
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
                    hint(key, chain.input_names().collect::<Vec<_>>())
                )
            };
            self.sent[index.ok_or_else(unknown)?] = value.as_f64().ok_or_else(|| format!("{key} must be a number"))?;
        }
        Ok(())
    }

    fn write_answer(&mut self, chain: &Chain, columns: &RecordLayout) {
        let text = &mut self.text;
        text.extend(b"{\"outputs\":{");
        columns.outputs.iter().zip(&self.outputs).for_each(|(name, value)| write_member(text, name, value));
        self.winners.clear();
        for (index, decision) in columns.decisions.iter().enumerate() {
            if index == 0 {
                text.extend(b"},\"decisions\":{");
            }
            let winner = chain.winner(index, &self.outputs, &self.scratch);
            write_member(text, decision, &winner.as_ref().map(|winner| winner.label));
            self.winners.push(winner.map_or(f64::NAN, |winner| winner.output as f64));
        }
        text.push(b'}');
        let inputs = chain.interface().inputs.iter().zip(&self.sent);
        let warnings: Vec<String> = inputs.filter_map(|(input, &sent)| warning(&columns.system, input, sent)).collect();
        if !warnings.is_empty() {
            write_member(text, "warnings", &warnings);
        }
        text.extend(b"}\n");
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
