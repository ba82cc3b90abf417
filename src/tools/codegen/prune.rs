//! Removes the locals that nothing reads, since compilers warn of them.

use std::collections::HashSet;

use super::program::{Index, Local, Program, Real, Statement, Test, Value, visit};

/// The indices of the locals that are read.
#[derive(Default)]
struct Reads(HashSet<usize>);

/// Whether any of the statements reads the local.
pub fn reads(statements: &[Statement], local: Local) -> bool {
    let mut reads = Reads::default();
    reads.statements(statements);
    reads.0.contains(&local.0)
}

impl Program {
    pub fn prune(&mut self) {
        loop {
            let Reads(read) = self.reads();
            if !remove_unread(&mut self.main.body, &read) {
                return;
            }
        }
    }

    fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        self.results.iter().chain(self.decisions.iter().map(|it| &it.winner)).for_each(|&local| reads.local(local));
        reads.statements(&self.main.body);
        reads
    }
}

/// Removes the statements that write unread locals, and says whether there were any.
fn remove_unread(block: &mut Vec<Statement>, read: &HashSet<usize>) -> bool {
    let (before, mut changed) = (block.len(), false);
    block.retain_mut(|statement| match statement {
        Statement::Let(local, _) | Statement::Set(local, _) | Statement::Increase(local, _) => read.contains(&local.0),
        Statement::LetArray(local) | Statement::SetItem(local, ..) => read.contains(&local.0),
        Statement::If(_, body) | Statement::For(_, _, body) | Statement::While(_, body) => {
            changed |= remove_unread(body, read);
            !body.is_empty()
        }
        _ => true,
    });
    changed || block.len() < before
}

impl Reads {
    fn statements(&mut self, statements: &[Statement]) {
        visit(statements, &mut |statement| match statement {
            Statement::Let(_, value) | Statement::Set(_, value) | Statement::Increase(_, value) => self.value(value),
            Statement::Remember(_, real) | Statement::Return(real) => self.real(real),
            Statement::SetItem(_, index, real) => {
                self.index(index);
                self.real(real);
            }
            Statement::If(test, _) | Statement::While(test, _) => self.test(test),
            _ => {}
        });
    }

    fn local(&mut self, local: Local) {
        self.0.insert(local.0);
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Real(real) => self.real(real),
            Value::Index(index) => self.index(index),
            Value::Winner(_) => {}
        }
    }

    fn real(&mut self, real: &Real) {
        match real {
            Real::Number(_) | Real::Input(_) | Real::Dt | Real::Setting(_) | Real::Remembered(_) => {}
            Real::Local(local) => self.local(*local),
            Real::Cell(_, index, _) | Real::Of(index) => self.index(index),
            Real::Item(array, index) => {
                self.local(*array);
                self.index(index);
            }
            Real::Math(_, parts) | Real::Call(_, parts) => parts.iter().for_each(|part| self.real(part)),
            Real::Quotient(parts) => parts.iter().for_each(|part| self.real(part)),
        }
    }

    fn index(&mut self, index: &Index) {
        match index {
            Index::Number(_) => {}
            Index::Local(local) => self.local(*local),
            Index::Sum(parts) | Index::Difference(parts) | Index::Product(parts) => {
                parts.iter().for_each(|part| self.index(part));
            }
            Index::Floor(real) => self.real(real),
        }
    }

    fn test(&mut self, test: &Test) {
        match test {
            Test::Compare(a, _, b) => [a, b].into_iter().for_each(|side| self.real(side)),
            Test::IsNan(real) | Test::IsNotFinite(real) => self.real(real),
            Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|test| self.test(test)),
        }
    }
}
