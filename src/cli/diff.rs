//! `fuzzyforge diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use fuzzyforge::internal::diff::{Change, Difference};
use fuzzyforge::internal::files;
use fuzzyforge::internal::formats::json::layout::Object;
use fuzzyforge::internal::model::System;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::proof::{Effort, point_in_words};
use serde_json::Value;

use super::Failure;
use super::messages::{self, point_as_json};

/// What git passes in place of a version that does not exist.
const NO_FILE: [&str; 2] = ["/dev/null", "nul"];

/// Say what changed between two versions of a system or a project, and where the results changed most
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge diff Guard-old.json Guard.json
  git difftool -y -x 'fuzzyforge diff' -- Guard.json

The exit status is 0 whether or not they differ.")]
pub struct Diff {
    /// The earlier version
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        // `git difftool` names the file in the working tree, of which the two may be temporary copies.
        let is_copied = |path: &PathBuf| [&self.old, &self.new].iter().any(|own| own.file_name() == path.file_name());
        let home = std::env::var_os("BASE").map(PathBuf::from).filter(is_copied);
        let (old, new) = (load(&self.old, home.as_deref())?, load(&self.new, home.as_deref())?);
        let difference = Difference::of(&old, &new, Effort::FULL, &Progress::default());
        if self.json {
            return Ok(writeln!(out, "{}", Value::from(to_json(&difference, &new)))?);
        }
        if let Some(home) = home {
            writeln!(out, "{}", home.display())?;
        }
        if difference.changes.is_empty() {
            return Ok(writeln!(out, "No changes")?);
        }
        if !difference.verdicts.is_empty() {
            writeln!(out, "Requirements")?;
            difference.verdicts.iter().try_for_each(|change| writeln!(out, "  {}", change.words))?;
        }
        writeln!(out, "Changes")?;
        difference.changes.iter().try_for_each(|change| writeln!(out, "  {}", change.words))?;
        if !(difference.outputs.is_empty() && difference.decisions.is_empty()) {
            let scope = if difference.has_other_controller { " of the fuzzy part, without its controller" } else { "" };
            writeln!(out, "Results{scope}, within the inputs' ranges")?;
        }
        let outputs = difference.outputs.iter().map(|it| (it.words(&new), (it.largest > 0.0).then_some(&it.at)));
        let decisions = difference.decisions.iter().map(|it| (it.words(&new), it.example.as_ref().map(|it| &it.at)));
        for (words, at) in decisions.chain(outputs) {
            let at = at.map(|at| format!(", at {}", point_in_words(&difference.inputs, at)));
            writeln!(out, "  {words}{}", at.unwrap_or_default())?;
        }
        Ok(())
    }
}

/// Loads a version. A project's systems are looked for beside `home`, if it is a copy that has none beside it.
fn load(path: &Path, home: Option<&Path>) -> Result<Chain, Failure> {
    if NO_FILE.iter().any(|none| path == Path::new(none)) {
        return Ok(Member::new("", System::default()).into());
    }
    let bytes = files::read(path)?;
    let mut loaded = files::read_chain(path, &bytes, |system| system)?;
    let lacks_systems = (0..loaded.chain.members().len()).any(|member| loaded.chain.why_missing(member).is_some());
    if let Some(home) = home.filter(|_| lacks_systems) {
        loaded = files::read_chain(home, &bytes, |system| system)?;
        messages::say(format_args!("note: {}: its systems are taken as they are now", home.display()));
    }
    messages::say_chain_faults(path, &loaded);
    Ok(loaded.chain)
}

fn to_json(difference: &Difference, new: &Chain) -> Object {
    let point = |at: &[f64]| point_as_json(&difference.inputs, at);
    let outputs = difference.outputs.iter().fold(Object::default(), |all, change| {
        let own = Object::default().put("largest", change.largest).put("at", point(&change.at));
        all.put(
            &new.interface().outputs[change.output].name,
            own.put("old", change.results[0]).put("new", change.results[1]),
        )
    });
    let decisions = difference.decisions.iter().fold(Object::default(), |all, change| {
        let example = change.example.as_ref().map(|example| {
            let [old, new] = example.winners.clone();
            Object::default().put("at", point(&example.at)).put("old", old).put("new", new)
        });
        let own = Object::default().put("share", change.share).merge(example.unwrap_or_default());
        all.put(&new.decisions()[change.decision].name, own)
    });
    let sentences = |changes: &[Change]| changes.iter().map(|change| change.words.as_str()).collect::<Value>();
    let lists = Object::default()
        .put("changes", sentences(&difference.changes))
        .put("requirements", sentences(&difference.verdicts));
    lists.put("outputs", outputs).put("decisions", decisions)
}
