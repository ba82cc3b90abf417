//! Walks a program, gives everything a name of its own, and has a printer spell each part.

use std::collections::{BTreeMap, BTreeSet};

use super::naming::{self, claim};
use super::parts::{Parts, Signature};
use super::self_test::SelfTest;
use super::{Math, Printer, Role, indented, listed, literals};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, name};
use crate::tools::codegen::program::{
    Function, FunctionId, Index, Local, Program, Real, Statement, TableId, Test, Type, Value, visit,
};
use crate::tools::codegen::prune;
use crate::tools::codegen::test_rows::TestTable;
use crate::tools::codegen::words::{Names, comment, snake};

const NO_NAN: &str = "the language has no NaN or infinity, which an input that is not clamped or a formula needs here; \
                      clamp the inputs, and give each output a fallback and finite values";

/// How many numbers of a plain list share a line. A set's degrees then mostly take one, and so does an edit of it.
const LIST_LINE: usize = 256;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    /// An expression that starts with a minus sign, and so needs brackets after an operator.
    Negative,
    Atom,
}

type Spelt = (String, Binding);

struct Writer<'a> {
    printer: &'a dyn Printer,
    parts: Parts<'a>,
    /// The names of the whole file.
    names: Names,
    /// Each function's name, and whether anything that has been written calls it.
    functions: Vec<(String, bool)>,
    /// Each table's name, and its columns that are written as a number and a power of two.
    tables: Vec<(String, Vec<usize>)>,
    /// The indices of the tables that have been read, and are yet to be declared.
    read_tables: BTreeSet<usize>,
    guards: BTreeMap<Builtin, (String, bool)>,
    /// The name of the function that is being written.
    function: String,
    locals: Vec<(String, Type)>,
    changes: Vec<bool>,
    lacks_nan: bool,
}

/// The program's parts in the printer's language.
///
/// # Errors
/// Fails if the language cannot hold the program.
pub fn write<'a>(program: &'a Program, printer: &'a dyn Printer) -> Result<Parts<'a>, String> {
    let mut names = Names::default();
    printer.reserved().iter().for_each(|name| names.reserve(&printer.folded(name)));
    let parts = naming::public_names(program, printer, &mut names);
    let mut unused = |role, name: &str| (claim(printer, &mut names, role, name), false);
    let guarded = Builtin::ALL.iter().filter(|&&builtin| matches!(printer.math(builtin), Some(Math::Guarded(_))));
    let guards = guarded.map(|&builtin| (builtin, unused(Role::Function, &snake(builtin.key())))).collect();
    let functions = program.functions.iter().map(|function| unused(Role::Function, &function.name)).collect();
    let split = |table| if printer.has_narrow_literals() { literals::unfit_columns(table) } else { Vec::new() };
    let tables = program.tables.iter().map(|table| (unused(Role::Table, &table.name).0, split(table))).collect();
    let (read_tables, function, locals, changes, lacks_nan) = Default::default();
    let mut writer =
        Writer { printer, parts, names, functions, tables, read_tables, guards, function, locals, changes, lacks_nan };

    writer.settings();
    writer.main(program);
    // A function comes after those that it calls, so going backwards finds all that are used.
    for (index, function) in program.functions.iter().enumerate().rev() {
        if writer.functions[index].1 {
            writer.define(FunctionId(index), function);
        }
    }
    writer.define_guards();
    writer.parts.functions.reverse();
    let shared = writer.declare_read_tables();
    writer.parts.tables.extend(shared);
    writer.parts.self_test = program.test_table.as_ref().map(|tests| writer.self_test(tests));
    if writer.lacks_nan { Err(NO_NAN.into()) } else { Ok(writer.parts) }
}

impl Writer<'_> {
    /// Spells the value of each setting.
    fn settings(&mut self) {
        let program = self.parts.program;
        for (index, value) in program.settings.iter().map(|it| it.value).chain(program.step).enumerate() {
            self.parts.settings[index].value = self.fits(value).then(|| self.number(value).0);
        }
    }

    /// Whether a constant can be declared with this value.
    fn fits(&self, value: f64) -> bool {
        !self.printer.has_narrow_literals() || literals::fits(value)
    }

    fn main(&mut self, program: &Program) {
        self.parts.body = self.body(&program.main);
        self.parts.tables = self.local_tables();
        self.parts.locals = self.declared(&program.main);
        self.parts.results = program.results.iter().map(|local| self.locals[local.0].0.clone()).collect();
        self.parts.winners = program.decisions.iter().map(|it| self.locals[it.winner.0].0.clone()).collect();
    }

    fn self_test(&mut self, TestTable { table, tolerances }: &TestTable) -> SelfTest {
        let (program, counter) = (self.parts.program, self.printer.name(Role::Local(Type::Index), "row"));
        self.locals = vec![(counter.clone(), Type::Index)];
        let rooms: Vec<String> = tolerances.iter().map(|&room| self.number(room).0).collect();
        let own = &program.tables[table.0];
        let cells: Vec<String> = (0..own.width).map(|it| self.cell(*table, &Index::Local(Local(0)), it).0).collect();
        let (inputs, results) = cells[2..].split_at(program.inputs.len());
        let (outputs, winners) = results.split_at(rooms.len());
        SelfTest {
            table: self.declare_table(table.0),
            counter,
            rows: own.cells.len() / own.width,
            is_fresh: cells[0].clone(),
            dt: cells[1].clone(),
            inputs: inputs.to_vec(),
            outputs: outputs.iter().zip(rooms).map(|(expected, room)| [expected.clone(), room]).collect(),
            winners: winners.to_vec(),
        }
    }

    fn define(&mut self, id: FunctionId, function: &Function) {
        self.function.clone_from(&self.functions[id.0].0);
        let body = self.body(function);
        let parameters = self.locals[..function.parameters].iter().map(|(name, _)| name.clone()).collect();
        let (locals, tables) = (self.declared(function), self.local_tables());
        let signature = Signature { name: self.function.clone(), parameters, locals, tables };
        self.parts.functions.push(self.comments(function.about.lines()) + &self.printer.function(&signature, &body));
    }

    fn define_guards(&mut self) {
        for (&builtin, (name, _)) in self.guards.iter().rev().filter(|(_, (_, is_used))| *is_used) {
            let Some(Math::Guarded(body)) = self.printer.math(builtin) else { continue };
            let parameter = |&name| self.printer.name(Role::Local(Type::Real), name);
            let parameters = ["a", "b"][..builtin.arity()].iter().map(parameter).collect();
            let (locals, tables) = Default::default();
            let signature = Signature { name: name.clone(), parameters, locals, tables };
            let body = indented(&body.replace('@', name), self.printer.indent());
            self.parts.functions.push(self.printer.function(&signature, &body));
        }
    }

    /// The tables that the function in hand declares for itself.
    fn local_tables(&mut self) -> Vec<String> {
        if self.printer.has_local_tables() { self.declare_read_tables() } else { Vec::new() }
    }

    fn declare_read_tables(&mut self) -> Vec<String> {
        std::mem::take(&mut self.read_tables).into_iter().map(|index| self.declare_table(index)).collect()
    }

    fn declare_table(&mut self, index: usize) -> String {
        let (table, (name, split)) = (&self.parts.program.tables[index], self.tables[index].clone());
        let count = table.cells.len() / table.width;
        let lengths = if table.width + split.len() == 1 { vec![count] } else { vec![count, table.width + split.len()] };
        let [open, close] = if lengths.len() == 1 { ["", ""] } else { self.printer.row_brackets() };
        let row =
            |row| format!("{open}{}{close}", listed(literals::split_row(row, &split).map(|it| self.number(it).0)));
        let rows: Vec<String> = table.cells.chunks(table.width).map(row).collect();
        let rows_a_line = if table.width == 1 && table.notes.is_empty() { LIST_LINE } else { 1 };
        let lines = rows.chunks(rows_a_line).enumerate().map(|(at, own)| {
            let comma = if (at + 1) * rows_a_line < count { "," } else { "" };
            let note = table.notes.get(at).map(|note| format!("  {}", self.printer.comment(&comment(note))));
            format!("{}{}{comma}{}\n", self.printer.indent(), listed(own), note.unwrap_or_default())
        });
        let lines: String = lines.collect();
        let powers = (!split.is_empty()).then(|| {
            let columns = name::list(split.iter().map(usize::to_string), "and");
            format!("Each row ends with the power of two that multiplies its column {columns}, counted from 0.")
        });
        self.comments(table.about.iter().chain(&powers)) + &self.printer.table(&name, &lengths, &lines)
    }

    fn comments(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let lines = lines.into_iter().map(|line| comment(line.as_ref())).filter(|line| !line.is_empty());
        lines.map(|line| self.printer.comment(&line) + "\n").collect()
    }

    /// Names the function's locals, and gives its statements.
    fn body(&mut self, function: &Function) -> String {
        let mut names = self.names.clone();
        let named = |(name, kind): &(String, Type)| (claim(self.printer, &mut names, Role::Local(*kind), name), *kind);
        (self.locals, self.changes) = (function.locals.iter().map(named).collect(), function.changing_locals());
        let mut text = String::new();
        self.block(&function.body, 1, &mut text);
        text.trim_matches('\n').to_owned() + if text.trim().is_empty() { "" } else { "\n" }
    }

    /// The locals that the function in hand declares.
    fn declared(&self, function: &Function) -> Vec<(String, Type)> {
        let mut declared = Vec::new();
        visit(&function.body, &mut |statement| {
            if let Statement::Let(local, _) | Statement::LetArray(local) | Statement::For(local, ..) = statement {
                declared.push(self.locals[local.0].clone());
            }
        });
        declared
    }

    fn block(&mut self, statements: &[Statement], depth: usize, text: &mut String) {
        let (printer, indent) = (self.printer, self.printer.indent().repeat(depth));
        for (at, statement) in statements.iter().enumerate() {
            let alone = |line: String| ([line, String::new()], None);
            let ([first, last], body) = match statement {
                Statement::Comment(words) => alone(self.comments([words])),
                Statement::Blank => alone(if text.ends_with("\n\n") { "" } else { "\n" }.into()),
                Statement::Let(local, value) => {
                    let (value, (name, kind)) = (self.value(value), &self.locals[local.0]);
                    alone(printer.declare(name, *kind, self.changes[local.0], &value))
                }
                Statement::Set(local, value) => {
                    alone(printer.assign(&self.locals[local.0].0.clone(), &self.value(value)))
                }
                Statement::LetArray(local) => {
                    let (name, Type::Array(length)) = &self.locals[local.0] else { continue };
                    alone(printer.declare_array(name, *length))
                }
                Statement::SetItem(array, index, real) => {
                    alone(printer.assign(&self.item(*array, index), &self.real(real).0))
                }
                Statement::Increase(local, by) => {
                    alone(printer.increase(&self.locals[local.0].0.clone(), &self.value(by)))
                }
                Statement::Remember(id, real) => {
                    alone(printer.assign(&printer.remembered(&self.parts.memory[id.0].name), &self.real(real).0))
                }
                Statement::If(test, body) => (printer.when(&self.test(test)), Some(body)),
                Statement::For(counter, count, body) => {
                    let own = &self.locals[counter.0].0;
                    let is_read = prune::reads(body, *counter);
                    (
                        printer.count(&if is_read { own.clone() } else { printer.unread_counter(own) }, *count),
                        Some(body),
                    )
                }
                Statement::While(test, body) => (printer.repeat_while(&self.test(test)), Some(body)),
                Statement::Break => alone(printer.leave_loop()),
                Statement::Return(value) => {
                    let value = self.real(value).0;
                    alone(printer.give(&self.function, &value, depth == 1 && at + 1 == statements.len()))
                }
                Statement::Refuse => alone(printer.refuse(&self.parts)),
            };
            *text += &indented(&first, &indent);
            body.into_iter().for_each(|body| self.block(body, depth + 1, text));
            *text += &indented(&last, &indent);
        }
    }

    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::Real(real) => self.real(real).0,
            Value::Index(index) => self.index(index).0,
            Value::Winner(output) => self.printer.winner(&self.parts, *output),
        }
    }

    fn number(&mut self, number: f64) -> Spelt {
        let number = self.parts.program.precision.round(number);
        let size = match self.printer.non_finite() {
            _ if number.is_finite() => self.printer.number(number.abs()),
            Some([nan, _]) if number.is_nan() => return (nan, Binding::Atom),
            Some([_, infinity]) => infinity,
            None => {
                self.lacks_nan = true;
                String::new()
            }
        };
        if number.is_sign_negative() { (format!("-{size}"), Binding::Negative) } else { (size, Binding::Atom) }
    }

    fn real(&mut self, real: &Real) -> Spelt {
        let text = match real {
            Real::Number(number) => return self.number(*number),
            Real::Math(builtin, arguments) => return self.math(*builtin, arguments),
            Real::Quotient(parts) => return operation(self.real(&parts[0]), "/", self.real(&parts[1])),
            Real::Local(local) => self.locals[local.0].0.clone(),
            Real::Input(index) => self.printer.input(&self.parts, *index),
            Real::Dt => {
                self.parts.reads_dt = true;
                self.printer.dt().into()
            }
            Real::Setting(index) => match &self.parts.settings[*index] {
                setting if setting.value.is_some() => setting.name.clone(),
                _ => return self.number(self.parts.program.settings[*index].value),
            },
            Real::Remembered(id) => self.printer.remembered(&self.parts.memory[id.0].name),
            Real::Cell(table, row, column) => return self.cell(*table, row, *column),
            Real::Item(array, index) => self.item(*array, index),
            Real::Call(function, arguments) => self.call(*function, arguments),
            Real::Of(index) => self.printer.real_of(&atom(self.index(index))),
        };
        (text, Binding::Atom)
    }

    fn item(&mut self, array: Local, index: &Index) -> String {
        let index = self.index(index).0;
        format!("{}[{index}]", self.locals[array.0].0)
    }

    fn cell(&mut self, table: TableId, row: &Index, column: usize) -> Spelt {
        self.read_tables.insert(table.0);
        let (row, (name, split_columns)) = (self.index(row).0, &self.tables[table.0]);
        let width = self.parts.program.tables[table.0].width;
        let dimensions = if width + split_columns.len() == 1 { 1 } else { 2 };
        let cell = |column: usize| self.printer.cell(name, &[row.clone(), column.to_string()][..dimensions]);
        match (split_columns.iter().position(|&it| it == column), self.printer.math(Builtin::Power)) {
            (Some(at), Some(Math::Call(power))) => {
                let exponent = cell(width + at);
                (format!("{} * {power}(2.0, {exponent})", cell(column)), Binding::Product)
            }
            _ => (cell(column), Binding::Atom),
        }
    }

    fn math(&mut self, builtin: Builtin, arguments: &[Real]) -> Spelt {
        let mut spelt: Vec<Spelt> = arguments.iter().map(|argument| self.real(argument)).collect();
        let function = match (builtin, self.printer.math(builtin)) {
            (Builtin::Negate, _) => return (format!("-{}", atom(spelt.remove(0))), Binding::Negative),
            (_, Some(Math::Call(function))) => function,
            (_, Some(Math::Guarded(_))) => {
                let guard = self.guards.get_mut(&builtin).expect("every guard has a name");
                guard.1 = true;
                guard.0.clone()
            }
            (_, Some(Math::Operator(sign))) => return operation(spelt.remove(0), sign, spelt.remove(0)),
            (_, None) => return operation(spelt.remove(0), builtin.caption(), spelt.remove(0)),
        };
        (format!("{function}({})", listed(spelt.iter().map(|it| &it.0))), Binding::Atom)
    }

    fn call(&mut self, function: FunctionId, arguments: &[Real]) -> String {
        self.functions[function.0].1 = true;
        let arguments = listed(arguments.iter().map(|argument| self.real(argument).0));
        format!("{}({arguments})", self.functions[function.0].0)
    }

    fn index(&mut self, index: &Index) -> Spelt {
        match index {
            Index::Number(number) => (number.to_string(), Binding::Atom),
            Index::Local(local) => (self.locals[local.0].0.clone(), Binding::Atom),
            Index::Sum(parts) => operation(self.index(&parts[0]), "+", self.index(&parts[1])),
            Index::Difference(parts) => operation(self.index(&parts[0]), "-", self.index(&parts[1])),
            Index::Product(parts) => operation(self.index(&parts[0]), "*", self.index(&parts[1])),
            Index::Floor(real) => (self.printer.index_of(&atom(self.real(real))), Binding::Atom),
        }
    }

    fn test(&mut self, test: &Test) -> String {
        let [and, or] = self.printer.connectives();
        match test {
            Test::Compare(a, comparison, b) => {
                format!("{} {} {}", self.real(a).0, self.printer.comparison(*comparison), self.real(b).0)
            }
            Test::IsNan(real) => self.printer.is_nan(&self.real(real).0),
            Test::IsNotFinite(real) => self.printer.is_not_finite(&self.real(real).0),
            Test::All(tests) | Test::Any(tests) => {
                let mut part = |test: &Test| match test {
                    Test::All(_) | Test::Any(_) => format!("({})", self.test(test)),
                    _ => self.test(test),
                };
                let parts: Vec<String> = tests.iter().map(&mut part).collect();
                parts.join(&format!(" {} ", if matches!(test, Test::All(_)) { and } else { or }))
            }
        }
    }
}

fn atom((text, binding): Spelt) -> String {
    if binding == Binding::Atom { text } else { format!("({text})") }
}

/// Two operands joined by a sign. Brackets keep the order of operations, which rounding depends on.
fn operation(left: Spelt, sign: &str, right: Spelt) -> Spelt {
    let own = if "+-".contains(sign) { Binding::Sum } else { Binding::Product };
    let left = if left.1 < own { atom(left) } else { left.0 };
    let right = if right.1 <= own || right.0.starts_with('-') { format!("({})", right.0) } else { right.0 };
    (format!("{left} {sign} {right}"), own)
}
