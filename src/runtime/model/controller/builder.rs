//! Gives slots to fuzzy systems and to the formulas around them.

use std::collections::{HashMap, HashSet};

use super::program::{Cell, DT, Instruction, Label, SystemSlots};
use super::{Controller, ControllerPart};
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression};
use crate::runtime::model::signal::{self, Formula, Function, STEP, Sampled, Slot, TIME, Term};
use crate::runtime::model::{Choice, Code, Diagnostic, Place, Range, Side, System, Variable, limits, name};

/// The most faults that are reported. Suggesting a name is slow among many, and nobody reads more than these.
const MAX_FAULTS: usize = 20;

/// A design that is being compiled, from its fuzzy systems outward.
#[derive(Debug)]
pub struct Builder {
    pub(super) nodes: Vec<Node>,
    pub(super) systems: Vec<SystemSlots>,
    pub(super) cells: Vec<Cell>,
    pub(super) labels: Vec<Label>,
    /// The first slot of each signal's formula, with the index of the signal's label.
    pub(super) formulas: Vec<(Slot, usize)>,
    /// The name of each fuzzy output's slot.
    pub(super) output_names: HashMap<Slot, String>,
    pub(super) faults: Vec<(Option<usize>, Diagnostic)>,
}

/// How a slot gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Node {
    Number(f64),
    /// The caller fills the slot, unless something is connected to it.
    Given,
    Copy(Slot),
    /// An output of the system whose instruction is in this slot.
    Output(Slot),
    Run(Instruction),
}

/// A part of a design as seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The inputs that nothing feeds yet.
    pub inputs: Vec<Terminal>,
    pub outputs: Vec<Terminal>,
}

/// An input or an output of a [`Block`].
#[derive(Clone, Debug)]
pub struct Terminal {
    pub variable: Variable,
    pub slot: Slot,
}

/// The names that one controller's formulas can read.
struct Scope {
    owner: Option<usize>,
    /// Each name's terminal and what kind of thing it is, by folded name.
    names: HashMap<String, (Terminal, &'static str)>,
    /// The names in the order of declaration, for suggestions.
    spellings: Vec<String>,
    /// The folded names that a formula, a fuzzy input or the list of outputs reads.
    used: HashSet<String>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            nodes: vec![Node::Given],
            systems: Vec::new(),
            cells: Vec::new(),
            labels: Vec::new(),
            formulas: Vec::new(),
            output_names: HashMap::new(),
            faults: Vec::new(),
        }
    }
}

impl Builder {
    /// Adds the next member of the chain, with its own controller around it if it has one.
    pub fn design_of(&mut self, system: &System) -> Block {
        let member = self.systems.len();
        let inputs: Vec<Terminal> =
            system.inputs.iter().map(|input| self.terminal(input.clone(), Node::Given)).collect();
        let own = self.add(Node::Run(Instruction::System(member)));
        let outputs: Vec<Terminal> =
            system.outputs.iter().map(|it| self.terminal(it.clone(), Node::Output(own))).collect();
        self.output_names.extend(outputs.iter().map(|output| (output.slot, output.variable.name.clone())));
        let slots = inputs.iter().map(|input| input.slot).collect();
        self.systems.push(SystemSlots { inputs: slots, outputs: own + 1..self.nodes.len() });
        let fuzzy = Block { inputs, outputs };
        match &system.controller {
            Some(controller) => self.wrap(controller, Some(member), fuzzy),
            None => fuzzy,
        }
    }

    /// A new input of the design, for others to be connected to.
    pub fn input(&mut self, variable: Variable) -> Terminal {
        self.terminal(variable, Node::Given)
    }

    /// Has an input read a slot, in place of being given.
    pub fn connect(&mut self, from: Slot, input: &Terminal) {
        self.nodes[input.slot] = Node::Copy(from);
    }

    /// Puts a controller around a block. `owner` is the member that has it, unless a project does.
    pub fn wrap(&mut self, controller: &Controller, owner: Option<usize>, inner: Block) -> Block {
        let mut scope = Scope { owner, names: HashMap::new(), spellings: Vec::new(), used: HashSet::new() };
        if !(controller.step > 0.0 && controller.step <= limits::MAGNITUDE) {
            self.fault(owner, ControllerPart::Step, "Step is the time between updates, and must be above 0");
        }
        for output in &inner.outputs {
            scope.declare(output.clone(), "fuzzy output");
        }
        let first_label = self.labels.len();
        let mut inputs = self.declare(controller, &mut scope);
        for input in inner.inputs {
            match scope.names.get(&name::fold(&input.variable.name)).filter(|(_, noun)| *noun != "fuzzy output") {
                Some((feed, _)) => {
                    self.connect(feed.slot, &input);
                    scope.used.insert(name::fold(&input.variable.name));
                    // A controller's input that only passes on to a category has the same choices.
                    let own = inputs.iter_mut().find(|own| own.slot == feed.slot);
                    if let Some(own) = own.filter(|_| input.variable.is_discrete()) {
                        own.variable = input.variable;
                    }
                }
                None => {
                    scope.declare(input.clone(), "input");
                    inputs.push(input);
                }
            }
        }

        let first_signal = first_label + controller.inputs.len() + controller.parameters.len();
        for (index, signal) in controller.signals.iter().enumerate() {
            self.formulas.push((self.nodes.len(), first_signal + index));
            let root = self.lower(&signal.value, &mut scope).unwrap_or_else(|message| {
                self.fault(owner, ControllerPart::Signal(index), message);
                DT
            });
            self.nodes[self.labels[first_signal + index].slot] = Node::Copy(root);
        }
        let outputs = controller.outputs.as_ref().map_or(inner.outputs, |names| self.outputs(names, &mut scope));
        self.warn_of_unused(controller, &scope, &inputs);
        Block { inputs, outputs }
    }

    /// Gives a slot to each of the controller's names, and returns its inputs.
    fn declare(&mut self, controller: &Controller, scope: &mut Scope) -> Vec<Terminal> {
        let mut inputs = Vec::new();
        for (part, own) in controller.names() {
            let plain = || Variable::new(Side::Output, own, Range::UNBOUNDED);
            let (variable, node, bounds, formula) = match part {
                ControllerPart::Input(index) => {
                    (controller.inputs[index].variable(), Node::Given, controller.inputs[index].range, "")
                }
                ControllerPart::Parameter(index) => {
                    let parameter = controller.parameters[index].value;
                    (plain(), Node::Number(parameter.value), parameter.bounds, "")
                }
                ControllerPart::Signal(index) => (plain(), Node::Given, None, controller.signals[index].value.text()),
                _ => continue,
            };
            let terminal = self.terminal(variable, node);
            let taken = scope.declare(terminal.clone(), part.noun());
            let unsound = bounds.filter(|bounds| !bounds.is_sound()).map(|_| "Min must be below Max".to_owned());
            if let Some(message) = signal::spelling_fault(own).or(taken).or(unsound) {
                self.fault(scope.owner, part, message);
            }
            let (name, formula) = (own.to_owned(), formula.to_owned());
            self.labels.push(Label { name, slot: terminal.slot, owner: scope.owner, part, formula });
            inputs.extend(matches!(part, ControllerPart::Input(_)).then_some(terminal));
        }
        inputs
    }

    fn outputs(&mut self, names: &[String], scope: &mut Scope) -> Vec<Terminal> {
        let (mut outputs, mut listed) = (Vec::new(), HashSet::new());
        for (index, wanted) in names.iter().enumerate() {
            let message = match scope.read(wanted).cloned() {
                None => scope.unknown(wanted, self.faults.len()),
                Some((_, "input")) => "this is an input; to pass it on, give it to a signal of another name".into(),
                Some(_) if !listed.insert(name::fold(wanted)) => "this is listed twice; remove one".into(),
                Some((terminal, _)) => {
                    outputs.push(terminal);
                    continue;
                }
            };
            self.fault(scope.owner, ControllerPart::Output(index), message);
        }
        outputs
    }

    /// A signal that nothing reads is often a slip for the name of the fuzzy input that it was meant to feed.
    fn warn_of_unused(&mut self, controller: &Controller, scope: &Scope, inputs: &[Terminal]) {
        if self.faults.iter().any(|(owner, _)| *owner == scope.owner) {
            return;
        }
        let unused = controller.names().filter(|(_, own)| !scope.used.contains(&name::fold(own)));
        for (part, own) in unused.take(MAX_FAULTS) {
            let unfed = inputs[controller.inputs.len()..].iter().map(|input| input.variable.name.as_str());
            let fix = match (name::nearest(own, unfed), part) {
                (Some(meant), _) => format!("to feed the fuzzy input {meant}, give it that name"),
                (None, ControllerPart::Signal(_)) => "read it in a formula, or make it an output".into(),
                (None, _) => "read it in a formula, or remove it".into(),
            };
            let message = format!("nothing uses this; {fix}");
            self.faults.push((scope.owner, Diagnostic::warning(Code::UnusedName, Place::Controller(part), message)));
        }
    }

    /// Adds a formula's nodes, and returns the slot of its value.
    fn lower(&mut self, formula: &Formula, scope: &mut Scope) -> Result<Slot, String> {
        if self.nodes.len() > limits::DESIGN_OPERATIONS {
            return Err(format!(
                "the formulas come to more than the limit of {} operations",
                limits::DESIGN_OPERATIONS
            ));
        }
        self.lower_expression(formula.checked()?, scope)
    }

    fn lower_expression(&mut self, expression: &Expression<Term>, scope: &mut Scope) -> Result<Slot, String> {
        let mut each = |arguments: &[Expression<Term>]| -> Result<Vec<Slot>, String> {
            arguments.iter().map(|argument| self.lower_expression(argument, scope)).collect()
        };
        match expression {
            Expression::Number(value) => Ok(self.add(Node::Number(*value))),
            Expression::Call(builtin, arguments) => {
                let slots = each(arguments)?;
                Ok(self.apply(*builtin, slots[0], slots[slots.len() - 1]))
            }
            Expression::Variable(Term::Call(function, arguments)) => {
                let slots = each(arguments)?;
                self.lower_call(*function, &slots)
            }
            Expression::Variable(Term::Name(wanted)) => self.lower_name(&wanted.text, scope),
        }
    }

    fn lower_name(&mut self, wanted: &str, scope: &mut Scope) -> Result<Slot, String> {
        let constant = CONSTANTS.iter().find(|(own, _)| name::same(own, wanted));
        match (scope.read(wanted), constant) {
            (Some((own, noun)), _) if name::same(wanted, STEP) => Err(format!(
                "{wanted} could be the time since the last update or the {noun} {0}, since names ignore case; rename {0}",
                own.variable.name
            )),
            (Some((own, _)), _) => Ok(own.slot),
            (None, _) if name::same(wanted, STEP) => Ok(DT),
            (None, Some(&(_, value))) => Ok(self.add(Node::Number(value))),
            (None, None) if wanted == TIME => Err("a controller has no clock; integral(1) is the time so far".into()),
            (None, None) => Err(scope.unknown(wanted, self.faults.len())),
        }
    }

    fn lower_call(&mut self, function: Function, arguments: &[Slot]) -> Result<Slot, String> {
        if let Some(call) = Sampled::of(function, arguments) {
            let label = self.formulas.last().map_or(0, |&(_, label)| label);
            self.cells.push(Cell { call, result: self.nodes.len(), label });
            return Ok(self.add(Node::Run(Instruction::Sampled(call, self.cells.len() - 1))));
        }
        match (function, arguments) {
            (Function::Clamp, &[value, low, high]) => {
                Ok(self.add(Node::Run(Instruction::Clamp { value, bounds: [low, high] })))
            }
            (Function::Sign, &[value]) => {
                let zero = self.add(Node::Number(0.0));
                let [above, below] = [Builtin::Above, Builtin::Below].map(|side| self.apply(side, value, zero));
                Ok(self.apply(Builtin::Subtract, above, below))
            }
            _ => Err(format!("only a plant can use {}; write this in the preview's formulas", function.caption())),
        }
    }

    fn apply(&mut self, builtin: Builtin, a: Slot, b: Slot) -> Slot {
        self.add(Node::Run(Instruction::Apply(builtin, a, b)))
    }

    fn add(&mut self, node: Node) -> Slot {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn terminal(&mut self, variable: Variable, node: Node) -> Terminal {
        Terminal { variable, slot: self.add(node) }
    }

    pub(super) fn fault(&mut self, owner: Option<usize>, part: ControllerPart, message: impl Into<String>) {
        self.report(owner, Diagnostic::error(Code::BadController, Place::Controller(part), message));
    }

    /// Records a fault in a member's controller or, with no `owner`, in the project.
    pub fn report(&mut self, owner: Option<usize>, fault: Diagnostic) {
        if self.faults.iter().filter(|(own, fault)| *own == owner && fault.is_error()).count() < MAX_FAULTS {
            self.faults.push((owner, fault));
        }
    }
}

impl Scope {
    /// Adds a name, or says what it clashes with.
    fn declare(&mut self, terminal: Terminal, noun: &'static str) -> Option<String> {
        let own = terminal.variable.name.clone();
        if let Some((taken, noun)) = self.names.get(&name::fold(&own)) {
            return Some(signal::clash(&own, noun, &taken.variable.name));
        }
        self.names.insert(name::fold(&own), (terminal, noun));
        self.spellings.push(own);
        None
    }

    fn read(&mut self, wanted: &str) -> Option<&(Terminal, &'static str)> {
        self.used.insert(name::fold(wanted));
        self.names.get(&name::fold(wanted))
    }

    /// Says that there is no such name, with a suggestion while there are few `faults`.
    fn unknown(&self, wanted: &str, faults: usize) -> String {
        let known = self.spellings.iter().map(String::as_str).chain([STEP]);
        if faults < MAX_FAULTS {
            name::unknown("name", wanted, known)
        } else {
            format!("there is no name {}", name::quoted(wanted))
        }
    }
}
