//! Removes the locals that nothing reads, since compilers warn of them.

use super::program::{Index, Local, Program, Real, Statement, Test, Value, visit};

/// For each local of the evaluation, whether it is read.
struct Reads(Vec<bool>);

impl Program {
    pub fn prune(&mut self) {
        loop {
            let Reads(is_read) = self.reads();
            if !remove_unread(&mut self.main.body, &is_read) {
                return;
            }
        }
    }

    fn reads(&self) -> Reads {
        let mut reads = Reads(vec![false; self.main.locals.len()]);
        self.results.iter().chain(self.decisions.iter().map(|it| &it.winner)).for_each(|&local| reads.local(local));
        visit(&self.main.body, &mut |statement| match statement {
            Statement::Let(_, value) | Statement::Set(_, value) | Statement::Increase(_, value) => reads.value(value),
            Statement::Remember(_, real) => reads.real(real),
            Statement::SetItem(_, index, real) => {
                reads.index(index);
                reads.real(real);
            }
            Statement::If(test, _) | Statement::While(test, _) => reads.test(test),
            _ => {}
        });
        reads
    }
}

/// Removes the statements that write unread locals, and says whether there were any.
fn remove_unread(block: &mut Vec<Statement>, is_read: &[bool]) -> bool {
    let (before, mut changed) = (block.len(), false);
    block.retain_mut(|statement| match statement {
        Statement::Let(local, _) | Statement::Set(local, _) | Statement::Increase(local, _) => is_read[local.0],
        Statement::LetArray(local) | Statement::SetItem(local, ..) => is_read[local.0],
        Statement::If(_, body) | Statement::For(_, _, body) | Statement::While(_, body) => {
            changed |= remove_unread(body, is_read);
            !body.is_empty()
        }
        _ => true,
    });
    changed || block.len() < before
}

impl Reads {
    fn local(&mut self, local: Local) {
        self.0[local.0] = true;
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
