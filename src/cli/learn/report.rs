//! What `learn` prints: the candidates, the chosen rules and their figures.

use std::io::{self, Write};
use std::path::Path;

use fuzzyforge::internal::learn::{Candidate, Examples, Figures, Measure, Outcome};
use fuzzyforge::internal::model::{Choice, Side, name};
use serde_json::{Value, json};

/// More rules than this are left to the file.
const MAX_PRINTED_RULES: usize = 24;

/// An output's figure on the table of `--check`, and the rows that it is for.
pub struct Checked {
    pub figure: f64,
    pub rows: usize,
}

pub struct Report<'a> {
    pub examples: &'a Examples,
    pub outcome: &'a Outcome,
    /// The table of `--check`, with each output's figure on it.
    pub checked: Option<(&'a Path, Vec<Checked>)>,
}

impl Report<'_> {
    fn chosen(&self) -> &Candidate {
        &self.outcome.candidates[self.outcome.chosen]
    }

    /// The caption of an output's figures, which names the output if there are several.
    fn caption(&self, output: usize) -> String {
        match &self.outcome.outputs[..] {
            [only] => only.measure.caption().into(),
            several => format!("{} of {}", several[output].measure.caption(), several[output].caption),
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (outcome, chosen) = (self.outcome, self.chosen());
        (0..outcome.outputs.len()).try_for_each(|output| self.write_candidates(out, output))?;
        for rule in
            chosen.system.rules.iter().filter(|_| chosen.method.is_short() && chosen.size.rules <= MAX_PRINTED_RULES)
        {
            writeln!(out, "{}\n    {}", chosen.system.rule_as_typed(rule), rule.about.note)?;
        }
        for input in &chosen.system.inputs {
            let sets = input.sets.iter().filter(|set| !set.about.note.is_empty());
            let sets: Vec<String> =
                sets.map(|set| format!("{} is {}", set.name, set.about.note.to_lowercase())).collect();
            if !sets.is_empty() {
                writeln!(out, "For {}, {}.", input.caption(), name::list(sets, "and"))?;
            }
        }
        let (rules, inputs) =
            (name::count(chosen.size.rules, "rule"), name::list(chosen.system.names(Side::Input), "and"));
        let learned_from = self.examples.row_count() - outcome.held_back_rows;
        let gap = if chosen.method.is_short() { "\n" } else { "" };
        writeln!(out, "{gap}Learned {rules} on {inputs} from {learned_from} rows, and chose them by validation.")?;
        for (index, (output, figures)) in outcome.outputs.iter().zip(&chosen.figures).enumerate() {
            let (caption, measure) = (self.caption(index), output.measure);
            let [own, baseline] = [figures.held_back, output.baseline].map(|figure| measure.format(figure));
            let rows = outcome.held_back_rows;
            writeln!(
                out,
                "{caption} on {rows} held-back rows: {own}, against {baseline} for the {}.",
                measure.baseline()
            )?;
            writeln!(out, "On new rows, expect {} (95% confidence).", measure.expectation(figures.interval))?;
            if let Some((path, checked)) = &self.checked {
                let Checked { figure, rows } = checked[index];
                writeln!(out, "{caption} on the {rows} rows of {}: {}.", path.display(), measure.format(figure))?;
            }
        }
        if let Some(rival) = outcome.longer_rival() {
            let conditions = name::count(rival.size.longest, "condition");
            writeln!(
                out,
                "Rules with sets of their own and {conditions} each do better; for those, use --method clusters."
            )?;
        }
        Ok(())
    }

    fn write_candidates(&self, out: &mut impl Write, output: usize) -> io::Result<()> {
        writeln!(out, "{}\n  Rules  Size  Inputs  Method     Training  Validation  Held back", self.caption(output))?;
        for (index, candidate) in self.outcome.candidates.iter().enumerate() {
            let (mark, figures) = (if index == self.outcome.chosen { '*' } else { ' ' }, candidate.figures[output]);
            let (rules, size, inputs) = (candidate.size.rules, candidate.size.total(), candidate.system.inputs.len());
            let [training, validation, held_back] = [figures.training, figures.validation, figures.held_back]
                .map(|figure| self.outcome.outputs[output].measure.format(figure));
            let method = candidate.method.key().to_lowercase();
            writeln!(
                out,
                "{mark} {rules:>5}  {size:>4}  {inputs:>6}  {method:<8}  {training:>9}  {validation:>10}  {held_back:>9}"
            )?;
        }
        writeln!(out)
    }

    /// The report as JSON. The figures of the first output also stand at the top level.
    pub fn json(&self) -> Value {
        let figures = |figures: &Figures| {
            json!({
                "training": figures.training,
                "validation": figures.validation,
                "held_back": figures.held_back,
                "interval": [figures.interval.min, figures.interval.max],
            })
        };
        let describe = |candidate: &Candidate| {
            let own = json!({
                "method": candidate.method.key().to_lowercase(),
                "rules": candidate.size.rules,
                "conditions": candidate.size.conditions,
                "coefficients": candidate.size.coefficients,
                "inputs": Vec::from_iter(candidate.system.names(Side::Input)),
            });
            joined(own, figures(&candidate.figures[0]))
        };
        let of_output = |index: usize| {
            let output = &self.outcome.outputs[index];
            let own = json!({
                "measure": if output.measure == Measure::Rms { "rms" } else { "accuracy" },
                "baseline": output.baseline,
                "check": self.checked.as_ref().map(|(_, checked)| checked[index].figure),
            });
            joined(figures(&self.chosen().figures[index]), own)
        };
        let outputs = self.outcome.outputs.iter().enumerate();
        let rest = json!({
            "rows": self.examples.row_count(),
            "held_back_rows": self.outcome.held_back_rows,
            "outputs": Vec::from_iter(outputs.map(|(index, it)| joined(json!({ "column": it.caption }), of_output(index)))),
            "candidates": Vec::from_iter(self.outcome.candidates.iter().map(describe)),
        });
        joined(joined(describe(self.chosen()), of_output(0)), rest)
    }
}

/// One object with the keys of two.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
