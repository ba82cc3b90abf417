//! From a draft's variables to ours: their sets, ranges and methods.

use super::draft::{Budget, Declared, Dialect, Draft, Lower, Term};
use super::naming::Scope;
use super::{Read, Remarks, polyline, range, terms};
use crate::runtime::formats::names::is_fuzzylite_word;
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression, Formula};
use crate::runtime::model::{
    Choice, Defuzzifier, Fallback, Function, OutputSettings, Range, Sampling, Set, Shape, Side, System, Variable,
    VariableId, limits, name, number,
};

/// The most bytes that a number takes in a preset.
pub const NUMBER_BYTES: usize = 24;

pub fn build(draft: &Draft, scope: &Scope, system: &mut System, budget: &mut Budget, report: &mut Remarks) -> Read<()> {
    system.settings.sampling = draft.dialect.sampling();
    system.settings.reduction = draft.reduction;
    let mut builder = Builder { draft, scope, report, budget };
    for side in Side::BOTH {
        for (index, declared) in draft.side(side).iter().enumerate() {
            let variable = builder.variable(side.at(index), declared, &system.inputs)?;
            system.side_mut(side).push(variable);
        }
    }
    Ok(())
}

/// Makes the first output's settings the system's, and leaves each output only what differs.
pub fn share_settings(system: &mut System) {
    fn share<T: Copy + PartialEq>(
        outputs: &mut [Variable],
        shared: &mut T,
        own: fn(&mut OutputSettings) -> &mut Option<T>,
    ) {
        *shared = outputs.iter_mut().find_map(|output| *own(&mut output.output)).unwrap_or(*shared);
        for output in outputs {
            own(&mut output.output).take_if(|value| value == shared);
        }
    }
    let System { outputs, settings, .. } = system;
    share(outputs, &mut settings.aggregation, |own| &mut own.aggregation);
    share(outputs, &mut settings.defuzzifier, |own| &mut own.defuzzifier);
    share(outputs, &mut settings.sampling, |own| &mut own.sampling);
}

struct Builder<'a> {
    draft: &'a Draft,
    scope: &'a Scope,
    report: &'a mut Remarks,
    budget: &'a mut Budget,
}

impl Builder<'_> {
    fn variable(&mut self, id: VariableId, declared: &Declared, inputs: &[Variable]) -> Read<Variable> {
        let mut variable = Variable::new(id.side, self.scope.variable(id), Range::UNIT);
        variable.about.label = label(&declared.name, &variable.name, self.draft.dialect);
        variable.about.note.clone_from(&declared.description);
        for (index, term) in declared.terms.iter().enumerate() {
            variable.sets.push(self.set(id, index, term)?);
        }
        if declared.disabled {
            let outcome = if id.side == Side::Input { "its conditions are NOT ANY" } else { "no rule concludes it" };
            self.report.warn(declared.line, format!("{} is not enabled, so {outcome}", variable.name));
        }

        let written = declared.range.filter(|range| range.is_sound());
        variable.clamp = declared.clamp && written.is_some();
        variable.range = written.unwrap_or_else(|| range::derived(declared.range, &variable.sets, inputs));
        if id.side == Side::Input {
            variable.default = number::tidy(variable.range.middle());
        } else {
            variable.output = self.output(declared, &variable);
        }
        match written {
            Some(_) => {}
            None if id.side == Side::Input => {
                self.report
                    .note(declared.line, "an input with no usable range is drawn over its sets, and not clamped");
            }
            None => {
                let message = format!("{} has no usable range, so it is given one: {}", variable.name, variable.range);
                self.report.note(declared.line, message);
            }
        }
        Ok(variable)
    }

    fn set(&mut self, id: VariableId, index: usize, term: &Term) -> Read<Set> {
        let (dialect, scope, inputs) = (self.draft.dialect, self.scope, self.draft.side(Side::Input).len());
        let function = terms::Reader { term, side: id.side, dialect, scope, inputs, report: self.report }.function();
        let mut set = Set::new(scope.sets(id).name(index).unwrap_or_default(), Shape::missing());
        set.about.label = label(&term.name, &set.name, dialect);
        match function {
            Ok(function) => set.function = function,
            Err(why) => {
                self.report
                    .warn(term.line, format!("the set {} is left without a shape: {why}", name::quoted(&term.name)));
                set.about.note = format!("{} {}", term.shape, term.parameters).trim().to_owned();
            }
        }
        if let Shape::Formula(formula) = &set.function.shape {
            match self.membership(id, formula) {
                Some(points) => {
                    let (quoted, steps) = (name::quoted(&term.name), polyline::STEPS);
                    let message =
                        format!("the set {quoted} is a formula, and becomes {steps} straight pieces over its range");
                    self.report.warn(term.line, message);
                    set.about.note = formula.text().to_owned();
                    set.function.shape = points;
                }
                None => self.check_formula(formula, term.line),
            }
        }
        if let Some(lower) = term.lower.as_ref().filter(|_| set.function.fault().is_none()) {
            set.function = set.function.with_lower(self.lower(id, term, lower, &set.function));
            let points = set.function.lower.as_ref().map_or(0, |lower| lower.positions().len());
            self.budget.spend(points * 2 * NUMBER_BYTES, term.line)?;
        }
        let bytes = match &set.function.shape {
            Shape::Linear(linear) => linear.coefficients.iter().map(|(input, _)| input.len() + NUMBER_BYTES).sum(),
            Shape::Formula(formula) => {
                self.budget.spend_words(limits::words(formula.text()), term.line)?;
                formula.text().len()
            }
            Shape::Points(points) => points.len() * 2 * NUMBER_BYTES,
            _ => 0,
        };
        self.budget.spend(bytes, term.line)?;
        Ok(set)
    }

    fn lower(&mut self, id: VariableId, term: &Term, lower: &Lower, upper: &Function) -> Option<Function> {
        let (dialect, scope, inputs) = (self.draft.dialect, self.scope, self.draft.side(Side::Input).len());
        let lag = match lower {
            Lower::Own(term) => {
                let read =
                    terms::Reader { term, side: id.side, dialect, scope, inputs, report: self.report }.function();
                let why = |why| Shape::Unreadable { source: term.parameters.clone().into(), why }.into();
                return Some(read.unwrap_or_else(why));
            }
            Lower::Lagged(_) if upper.is_value() => return None,
            Lower::Lagged(lag) => *lag,
        };
        upper.lagged(lag).filter(|lower| lower.fault().is_none()).or_else(|| {
            let message = format!(
                "the lower curve of {} is taken to be scale × (upper − lag) / (1 − lag) over its range, as for a \
                 straight shape; MATLAB does not say how it lags a curved one",
                name::quoted(&term.name)
            );
            self.report.warn(term.line, message);
            let range = self.draft.side(id.side)[id.index].range.unwrap_or(Range::UNIT).or_drawable();
            let lower = polyline::following(range, |x| upper.lagged_degree(lag, x));
            upper.with_lower(Some(lower.into())).with_lower_fitted(range).lower.as_deref().cloned()
        })
    }

    /// The curve of a formula that FuzzyLite uses as a membership function, in which `x` is the variable's value. There
    /// is none for any other formula, or one that depends on other variables too.
    fn membership(&self, id: VariableId, formula: &Formula) -> Option<Shape> {
        let declared = &self.draft.side(id.side)[id.index];
        let needs_curve = id.side == Side::Input || declared.defuzzifier.is_some_and(Defuzzifier::uses_curve);
        let range = declared.range.filter(|range| range.is_sound() && needs_curve)?;
        let operand = |word: &str| match self.scope.find(word, Side::Input) {
            Some(other) => (other == id && id.side == Side::Input).then_some(Expression::Variable(0)),
            None if word == "x" => Some(Expression::Variable(0)),
            None => CONSTANTS.iter().find(|(name, _)| *name == word).map(|&(_, value)| Expression::Number(value)),
        };
        let expression = formula.expression().ok()?.bind(&|word| operand(&word.text).ok_or(())).ok()?;
        let is_curve = expression.mentions(&|_| true) && !self.draft.dialect.is_jfuzzylogic_like();
        is_curve.then(|| polyline::following(range, |x| expression.evaluate(&[x])))
    }

    /// Warns where the home tool computes something that a formula of ours cannot.
    fn check_formula(&mut self, formula: &Formula, line: usize) {
        let is_output = |word: &str| self.scope.find(word, Side::Input).is_some_and(|id| id.side == Side::Output);
        let reads_output = formula.expression().is_ok_and(|tree| tree.mentions(&|word| is_output(&word.text)));
        match self.draft.dialect {
            Dialect::JFuzzyLogic if reads_output => self.report.warn(
                line,
                "an output in a formula has its new result here; jFuzzyLogic uses its default or its last value",
            ),
            Dialect::PyFuzzyLite if formula.builtins().contains(&Builtin::Round) => {
                self.report.warn(line, "round takes a half away from 0 here; pyfuzzylite takes it to the even number");
            }
            _ => {}
        }
    }

    fn output(&mut self, declared: &Declared, variable: &Variable) -> OutputSettings {
        let dialect = self.draft.dialect;
        let defuzzifier = self.defuzzifier(declared, variable);
        let usual = dialect.sampling();
        let fallback = match (declared.fallback(dialect), declared.range) {
            // MATLAB falls back on the middle of the range as it is written.
            (Fallback::Middle, Some(range)) if range.middle().is_finite() && range != variable.range => {
                Fallback::Value(range.middle())
            }
            (fallback, _) => fallback,
        };
        OutputSettings {
            implication: None,
            aggregation: declared.aggregation,
            defuzzifier: Some(defuzzifier),
            sampling: defuzzifier
                .uses_curve()
                .then_some(Sampling { count: declared.samples.unwrap_or(usual.count), ..usual }),
            fallback,
            hold: declared.hold,
        }
    }

    fn defuzzifier(&mut self, declared: &Declared, variable: &Variable) -> Defuzzifier {
        let functions = || variable.sets.iter().map(|set| &set.function).filter(|function| function.form().is_some());
        let only_values = functions().next().is_some() && functions().all(Function::is_value);
        let weighted = match self.draft.dialect {
            Dialect::JFuzzyLogic | Dialect::Standard => Defuzzifier::SetAverage,
            _ => Defuzzifier::WeightedAverage,
        };
        let (name, line) = (&variable.name, declared.line);
        let method = match declared.defuzzifier {
            Some(method) if method.uses_curve() && only_values => {
                let message =
                    format!("{name} has only values, and no curve for {}, so it takes their average", method.caption());
                self.report.warn(line, message);
                weighted
            }
            Some(method) => method,
            None => {
                let method = if only_values { weighted } else { Defuzzifier::Centroid };
                self.report.warn(line, format!("{name} has no defuzzifier, so it is {}", method.caption()));
                method
            }
        };
        match (method, self.draft.dialect) {
            (Defuzzifier::SmallestOfMaxima | Defuzzifier::LargestOfMaxima, Dialect::Matlab)
                if variable.range.min < 0.0 =>
            {
                let message = "som and lom go by signed value here, as in fuzzylite; MATLAB's manual goes by magnitude";
                self.report.warn(line, message);
            }
            (Defuzzifier::Bisector, Dialect::JFuzzyLogic | Dialect::PyFuzzyLite) => {
                self.report.note(
                    line,
                    "the bisector is the first sample to reach half the area; \
                     the file's tool may take a neighbour or, across a gap, another point",
                );
            }
            (Defuzzifier::MeanOfMaxima, Dialect::FuzzyLite | Dialect::FuzzyLiteFcl) => {
                self.report.note(line, "the mean is over all tied maxima; fuzzylite 6 takes only the first plateau");
            }
            _ => {}
        }
        if method.uses_curve() {
            return method;
        }
        let inverts = |function: &Function| {
            function.inverse(0.5).is_some() && !declared.never_tsukamoto && method != Defuzzifier::SetAverage
        };
        if functions().any(|function| !function.is_value() && !inverts(function)) {
            let message = format!(
                "{name} takes a weighted average or sum of curves, so each stands for its peak; FuzzyLite and \
                 others compute something else"
            );
            self.report.warn(line, message);
        }
        match (functions().any(inverts), method.is_sum()) {
            (false, _) => method,
            (true, false) => Defuzzifier::Tsukamoto,
            (true, true) => Defuzzifier::TsukamotoSum,
        }
    }
}

/// The file's name for something, if ours differs. A `.fis` also keeps a name that an export would
/// respell for fuzzylite's sake, so that it is written back as it came.
fn label(written: &str, legal: &str, dialect: Dialect) -> String {
    let is_at_risk = dialect == Dialect::Matlab && (!written.is_ascii() || is_fuzzylite_word(written));
    if written != legal || is_at_risk { written.to_owned() } else { String::new() }
}
