//! Runs a program as its printed form would run, to measure it against the design.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::program::{FunctionId, Index, Program, Real, Statement, Test, Type, Value};
use crate::runtime::model::formula::Builtin;

/// One call of a function. An index is held as a number, and no winner as NaN.
struct Frame<'a> {
    program: &'a Program,
    dt: f64,
    inputs: &'a [f64],
    memory: &'a [Cell<f64>],
    locals: Vec<f64>,
    /// The numbers of each array that has been declared, by its local.
    arrays: BTreeMap<usize, Vec<f64>>,
}

/// What a program keeps between updates.
pub struct ProgramState {
    memory: Vec<f64>,
    /// For each decision, the index of the output that won in the last update that was not refused.
    pub winners: Vec<Option<usize>>,
}

/// Why a block ended early.
enum Exit {
    Break,
    Return(f64),
    Refuse,
}

impl Program {
    /// A fresh state.
    pub fn state(&self) -> ProgramState {
        ProgramState { memory: vec![0.0; self.memory.len()], winners: vec![None; self.decisions.len()] }
    }

    /// Runs one update, whose `dt` is finite and above 0. Gives the outputs, unless it is refused.
    pub fn update(&self, state: &mut ProgramState, dt: f64, inputs: &[f64]) -> Option<Vec<f64>> {
        let memory = Cell::from_mut(&mut state.memory[..]).as_slice_of_cells();
        let locals = vec![f64::NAN; self.main.locals.len()];
        let mut frame = Frame { program: self, dt, inputs, memory, locals, arrays: BTreeMap::new() };
        frame.block(&self.main.body).ok()?;
        let winners = self.decisions.iter().map(|decision| frame.locals[decision.winner.0]);
        state.winners = winners.map(|winner| (!winner.is_nan()).then_some(winner as usize)).collect();
        Some(self.results.iter().map(|local| frame.locals[local.0]).collect())
    }

    /// Roughly how many statements one evaluation runs.
    pub fn cost(&self) -> usize {
        fn of(statements: &[Statement]) -> usize {
            let each = statements.iter().map(|statement| match statement {
                Statement::For(_, count, body) => count * of(body),
                Statement::If(_, body) | Statement::While(_, body) => 1 + of(body),
                _ => 1,
            });
            each.sum()
        }
        of(&self.main.body)
    }
}

impl Frame<'_> {
    fn block(&mut self, statements: &[Statement]) -> Result<(), Exit> {
        for statement in statements {
            match statement {
                Statement::Comment(_) | Statement::Blank => {}
                Statement::Let(local, value) | Statement::Set(local, value) => self.locals[local.0] = self.value(value),
                Statement::Increase(local, value) => {
                    self.locals[local.0] = self.program.precision.round(self.locals[local.0] + self.value(value));
                }
                Statement::LetArray(local) => {
                    let Type::Array(length) = self.program.main.locals[local.0].1 else { continue };
                    self.arrays.insert(local.0, vec![f64::NAN; length]);
                }
                Statement::SetItem(array, index, real) => {
                    let (index, value) = (self.index(index), self.real(real));
                    self.arrays.entry(array.0).and_modify(|numbers| numbers[index] = value);
                }
                Statement::Remember(id, real) => self.memory[id.0].set(self.real(real)),
                Statement::If(test, body) if self.test(test) => self.block(body)?,
                Statement::If(..) => {}
                Statement::For(counter, count, body) => {
                    for turn in 0..*count {
                        self.locals[counter.0] = turn as f64;
                        if !self.turn(body)? {
                            break;
                        }
                    }
                }
                Statement::While(test, body) => while self.test(test) && self.turn(body)? {},
                Statement::Break => return Err(Exit::Break),
                Statement::Return(value) => return Err(Exit::Return(self.real(value))),
                Statement::Refuse => return Err(Exit::Refuse),
            }
        }
        Ok(())
    }

    /// Runs a loop's body once, and says whether the loop goes on.
    fn turn(&mut self, body: &[Statement]) -> Result<bool, Exit> {
        match self.block(body) {
            Err(Exit::Break) => Ok(false),
            other => other.map(|()| true),
        }
    }

    fn value(&self, value: &Value) -> f64 {
        match value {
            Value::Real(real) => self.real(real),
            Value::Index(index) => self.index(index) as f64,
            Value::Winner(winner) => winner.map_or(f64::NAN, |output| output as f64),
        }
    }

    fn real(&self, real: &Real) -> f64 {
        self.program.precision.round(match real {
            Real::Number(number) => *number,
            Real::Local(local) => self.locals[local.0],
            Real::Input(index) => self.inputs[*index],
            Real::Dt => self.dt,
            Real::Setting(index) => self.program.settings[*index].value,
            Real::Remembered(id) => self.memory[id.0].get(),
            Real::Cell(table, row, column) => {
                let table = &self.program.tables[table.0];
                table.cells[self.index(row) * table.width + column]
            }
            Real::Item(array, index) => self.arrays[&array.0][self.index(index)],
            Real::Math(builtin, arguments) => {
                builtin.apply(self.real(&arguments[0]), arguments.get(1).map_or(0.0, |second| self.real(second)))
            }
            Real::Quotient(parts) => Builtin::Divide.apply(self.real(&parts[0]), self.real(&parts[1])),
            Real::Call(function, arguments) => self.call(*function, arguments),
            Real::Of(index) => self.index(index) as f64,
        })
    }

    fn index(&self, index: &Index) -> usize {
        match index {
            Index::Number(number) => *number,
            Index::Local(local) => self.locals[local.0] as usize,
            Index::Sum(parts) => self.index(&parts[0]) + self.index(&parts[1]),
            Index::Difference(parts) => self.index(&parts[0]) - self.index(&parts[1]),
            Index::Product(parts) => self.index(&parts[0]) * self.index(&parts[1]),
            Index::Floor(real) => self.real(real) as usize,
        }
    }

    fn test(&self, test: &Test) -> bool {
        match test {
            Test::Compare(a, comparison, b) => comparison.builtin().apply(self.real(a), self.real(b)) > 0.0,
            Test::IsNan(real) => self.real(real).is_nan(),
            Test::IsNotFinite(real) => !self.real(real).is_finite(),
            Test::All(tests) => tests.iter().all(|test| self.test(test)),
            Test::Any(tests) => tests.iter().any(|test| self.test(test)),
        }
    }

    fn call(&self, function: FunctionId, arguments: &[Real]) -> f64 {
        let function = &self.program.functions[function.0];
        let mut locals: Vec<f64> = arguments.iter().map(|argument| self.real(argument)).collect();
        locals.resize(function.locals.len(), f64::NAN);
        match (Frame { locals, arrays: BTreeMap::new(), ..*self }).block(&function.body) {
            Err(Exit::Return(value)) => value,
            _ => unreachable!("every function ends by returning"),
        }
    }
}
