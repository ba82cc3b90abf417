//! The rules of FCL and FLL, which are sentences much like ours but with other habits.

use super::draft::Dialect;
use super::naming::Scope;
use super::rules::Reading;
use super::{Remarks, is_one_of, number};
use crate::runtime::model::rule::{Clause, Conclusion, Condition, Connective, Statement};
use crate::runtime::model::{Hedge, Side, VariableId, limits, name};

type Parsed<T> = Result<T, String>;

pub fn read(text: &str, line: usize, dialect: Dialect, scope: &Scope, report: &mut Remarks) -> Parsed<Reading> {
    let spaced = text.trim_end_matches(';').replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let mut parser = Parser { words: &words, dialect, scope, depth: 0, mixed: false, reading: Reading::default() };
    parser.rule()?;
    if parser.mixed && dialect == Dialect::JFuzzyLogic {
        report.warn(line, "AND and OR are mixed without brackets; they are taken left to right, as in jFuzzyLogic");
    } else if parser.mixed {
        report.note(line, "AND and OR are mixed without brackets; AND is taken first");
    }
    Ok(parser.reading)
}

struct Parser<'a> {
    /// The words that are left.
    words: &'a [&'a str],
    dialect: Dialect,
    scope: &'a Scope,
    depth: usize,
    /// Whether the dialect had to say how AND and OR group.
    mixed: bool,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn rule(&mut self) -> Parsed<()> {
        self.expect("IF", "IF")?;
        let condition = self.condition()?;
        self.expect("THEN", "AND, OR or THEN")?;
        let (mut conclusions, mut strength_hedges) = (Vec::new(), Vec::new());
        let mut open = 0;
        loop {
            while self.take("(") {
                open += 1;
            }
            let mut clause = self.clause(Side::Output)?;
            // FuzzyLite hedges the strength, and it stays so for the conclusions that follow.
            if self.dialect.is_fuzzylite() {
                strength_hedges.splice(..0, clause.hedges.drain(..));
                within_nesting(strength_hedges.len())?;
            }
            conclusions.push(Conclusion { strength_hedges: strength_hedges.clone(), clause });
            while open > 0 && self.take(")") {
                open -= 1;
            }
            // The standard gives each conclusion a weight of its own, which takes a rule each.
            let weight = if self.take("WITH") { Some(self.weight()?) } else { None };
            let goes_on = self.take(",") || self.take("AND");
            if weight.is_some() || !goes_on {
                let (condition, conclusions) = (condition.clone(), std::mem::take(&mut conclusions));
                self.reading.statements.push(Statement { condition, conclusions, weight: weight.unwrap_or(1.0) });
                within_nesting(self.reading.statements.len())?;
            }
            match (goes_on, self.words, open) {
                (true, ..) => {}
                (false, [], 0) => return Ok(()),
                (false, ..) => {
                    return Err(self.expected(if open > 0 { "a closing bracket" } else { "the rule's end" }));
                }
            }
        }
    }

    fn weight(&mut self) -> Parsed<f64> {
        number(self.word("a weight")?)
    }

    fn condition(&mut self) -> Parsed<Condition> {
        let mut parts = vec![self.operand()?];
        let (mut alternatives, mut latest) = (Vec::new(), None);
        while let Some(connective) = self.connective() {
            let before = latest.replace(connective).filter(|&before| before != connective);
            self.mixed |= before.is_some();
            match before {
                Some(before) if self.dialect == Dialect::JFuzzyLogic => {
                    // Each change of connective wraps all that came before it.
                    self.depth += 1;
                    parts = vec![Condition::joined(before, parts)];
                }
                _ if self.dialect != Dialect::JFuzzyLogic && connective == Connective::Or => {
                    alternatives.push(Condition::joined(Connective::And, std::mem::take(&mut parts)));
                }
                _ => {}
            }
            parts.push(self.operand()?);
        }
        let last = latest.filter(|_| alternatives.is_empty()).unwrap_or(Connective::And);
        alternatives.push(Condition::joined(last, parts));
        Ok(Condition::joined(Connective::Or, alternatives))
    }

    fn connective(&mut self) -> Option<Connective> {
        self.take("AND").then_some(Connective::And).or_else(|| self.take("OR").then_some(Connective::Or))
    }

    fn operand(&mut self) -> Parsed<Condition> {
        self.depth += 1;
        within_nesting(self.depth)?;
        let operand = if self.take("(") {
            let inner = self.condition()?;
            self.expect(")", "AND, OR or a closing bracket")?;
            inner
        } else if self.take("NOT") {
            self.operand()?.hedged(Hedge::Not)
        } else {
            Condition::Is(self.clause(Side::Input)?)
        };
        self.depth -= 1;
        Ok(operand)
    }

    /// Reads a clause. `likely` is the side that such a clause is usually about.
    fn clause(&mut self, likely: Side) -> Parsed<Clause> {
        let written = self.word("a variable")?;
        self.expect("IS", "IS")?;
        let mut hedges = Vec::new();
        let mut set = self.word("a set")?;
        while let Some(hedge) = Hedge::written(set).filter(|_| self.at_name()) {
            hedges.push(hedge);
            within_nesting(hedges.len())?;
            set = self.word("a set")?;
        }
        let Some(id) = self.scope.find(written, likely) else {
            let excuse = self.scope.variables(likely).excuse(written);
            self.fault(format!("there is no {} {}{excuse}", likely.noun(), name::quoted(written)));
            return Ok(Clause { hedges, ..Clause::new(&name::legal(written, "Variable"), &name::legal(set, "Set")) });
        };
        let variable = self.scope.variable(id);
        if id.side == Side::Input && likely == Side::Output {
            self.fault(format!("{variable} is an input, which cannot be concluded"));
        }
        let set = self.set(id, set, likely, &mut hedges);
        Ok(Clause { hedges, ..Clause::new(variable, &set) })
    }

    fn set(&mut self, id: VariableId, written: &str, likely: Side, hedges: &mut Vec<Hedge>) -> String {
        let sets = self.scope.sets(id);
        if let Some(set) = sets.find(written).and_then(|index| sets.name(index)) {
            set.to_owned()
        } else if Hedge::written(written) == Some(Hedge::Any) && likely == Side::Input {
            hedges.push(Hedge::Any);
            self.scope.any_set(id).to_owned()
        } else {
            self.fault(format!(
                "{} has no set {}{}",
                self.scope.variable(id),
                name::quoted(written),
                sets.excuse(written)
            ));
            name::legal(written, "Set")
        }
    }

    fn fault(&mut self, why: String) {
        self.reading.fault.get_or_insert(why);
    }

    fn at_name(&self) -> bool {
        self.words.first().is_some_and(|word| !is_one_of(word, &["AND", "OR", "THEN", "WITH", "(", ")", ","]))
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let (word, rest) = self.words.split_first().filter(|_| self.at_name()).ok_or_else(|| self.expected(what))?;
        self.words = rest;
        Ok(word)
    }

    fn take(&mut self, word: &str) -> bool {
        let found = self.words.first().is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.words = &self.words[usize::from(found)..];
        found
    }

    fn expect(&mut self, word: &str, what: &str) -> Parsed<()> {
        if self.take(word) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> String {
        match self.words.first() {
            Some(found) => format!("expected {what}, but found {}", name::quoted(found)),
            None => format!("expected {what} at its end"),
        }
    }
}

fn within_nesting(depth: usize) -> Parsed<()> {
    let message = || format!("it has more than {} levels of brackets, hedges or weights", limits::NESTING);
    if depth > limits::NESTING { Err(message()) } else { Ok(()) }
}
