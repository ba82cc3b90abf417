//! Builds a program a statement at a time.

use std::collections::HashMap;
use std::mem;

use super::helpers;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Hedge};
use crate::tools::codegen::program::{
    Function, FunctionId, Index, Local, MemoryId, Precision, Real, Remembered, Setting, Statement, Table, TableId,
    Test, Type, Value,
};
use crate::tools::codegen::words::snake;

/// The functions and tables so far, and the function that is being written.
pub struct Builder {
    pub precision: Precision,
    pub functions: Vec<Function>,
    pub tables: Vec<Table>,
    pub settings: Vec<Setting>,
    pub memory: Vec<Remembered>,
    /// What goes into the memory, once nothing can refuse the update any more.
    kept: Vec<Statement>,
    /// The standard functions that the language has. One that it lacks is made of others.
    has: Vec<Builtin>,
    helpers: HashMap<&'static str, FunctionId>,
    locals: Vec<(String, Type)>,
    block: Vec<Statement>,
}

impl Builder {
    pub fn new(precision: Precision, has: &dyn Fn(Builtin) -> bool) -> Self {
        let has = Builtin::ALL.iter().copied().filter(|&builtin| has(builtin)).collect();
        let (functions, tables, settings, memory, kept, helpers, locals, block) = Default::default();
        Self { precision, functions, tables, settings, memory, kept, has, helpers, locals, block }
    }

    /// The function that has been written outside any other, which ends by writing the memory.
    pub fn take_main(&mut self) -> Function {
        self.blank();
        self.block.append(&mut self.kept);
        let (locals, body) = (mem::take(&mut self.locals), mem::take(&mut self.block));
        Function { name: String::new(), about: String::new(), locals, parameters: 0, body }
    }

    pub fn push(&mut self, statement: Statement) {
        self.block.push(statement);
    }

    pub fn blank(&mut self) {
        if self.block.last().is_some_and(|last| *last != Statement::Blank) {
            self.push(Statement::Blank);
        }
    }

    /// Adds a comment, unless the text is blank.
    pub fn comment(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.push(Statement::Comment(text.into()));
        }
    }

    fn local(&mut self, name: &str, kind: Type) -> Local {
        self.locals.push((name.into(), kind));
        Local(self.locals.len() - 1)
    }

    pub fn declare(&mut self, name: &str, value: impl Into<Value>) -> Local {
        let value = value.into();
        let local = self.local(name, value.kind());
        self.push(Statement::Let(local, value));
        local
    }

    pub fn declare_array(&mut self, name: &str, length: usize) -> Local {
        let local = self.local(name, Type::Array(length));
        self.push(Statement::LetArray(local));
        local
    }

    pub fn set_item(&mut self, array: Local, index: Index, value: impl Into<Real>) {
        self.push(Statement::SetItem(array, index, value.into()));
    }

    pub fn set(&mut self, local: Local, value: impl Into<Value>) {
        self.push(Statement::Set(local, value.into()));
    }

    pub fn increase(&mut self, local: Local, by: impl Into<Real>) {
        self.push(Statement::Increase(local, by.into().into()));
    }

    /// A number with a public name.
    pub fn setting(&mut self, name: &str, about: &str, value: f64) -> Real {
        self.settings.push(Setting { name: name.into(), about: about.into(), value });
        Real::Setting(self.settings.len() - 1)
    }

    /// Adds a number to the state. Throughout an update it reads as the last update left it.
    pub fn remember(&mut self, name: &str, about: &str) -> MemoryId {
        self.memory.push(Remembered { name: name.into(), about: about.into() });
        MemoryId(self.memory.len() - 1)
    }

    /// Has a number of the state take the value that `value` has at the end of the update. It must not read the state.
    pub fn keep(&mut self, id: MemoryId, value: impl Into<Real>) {
        self.kept.push(Statement::Remember(id, value.into()));
    }

    pub fn give(&mut self, value: impl Into<Real>) {
        self.push(Statement::Return(value.into()));
    }

    pub fn when(&mut self, test: Test, body: impl FnOnce(&mut Self)) {
        let body = self.nested(body);
        self.push(Statement::If(test, body));
    }

    pub fn repeat_while(&mut self, test: Test, body: impl FnOnce(&mut Self)) {
        let body = self.nested(body);
        self.push(Statement::While(test, body));
    }

    /// A loop. The body is given the count so far.
    pub fn repeat(&mut self, counter: &str, count: usize, body: impl FnOnce(&mut Self, Index)) {
        let counter = self.local(counter, Type::Index);
        let body = self.nested(|builder| body(builder, Index::Local(counter)));
        self.push(Statement::For(counter, count, body));
    }

    fn nested(&mut self, body: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = mem::take(&mut self.block);
        body(self);
        mem::replace(&mut self.block, outer)
    }

    /// Defines a function, away from the one in hand. `body` gives the value that it ends with.
    pub fn function(
        &mut self,
        [name, about]: [&str; 2],
        parameters: &[&str],
        body: impl FnOnce(&mut Self, &[Local]) -> Real,
    ) -> FunctionId {
        let outer = mem::take(&mut self.locals);
        let given: Vec<Local> = parameters.iter().map(|name| self.local(name, Type::Real)).collect();
        let body = self.nested(|builder| {
            let value = body(builder, &given);
            builder.give(value);
        });
        let (name, about, locals) = (name.into(), about.into(), mem::replace(&mut self.locals, outer));
        self.functions.push(Function { name, about, locals, parameters: given.len(), body });
        FunctionId(self.functions.len() - 1)
    }

    pub fn table(&mut self, table: Table) -> TableId {
        self.tables.push(table);
        TableId(self.tables.len() - 1)
    }

    /// A call of one of the [`helpers`], which is defined if this is the first.
    pub fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = Real>) -> Real {
        let helper = helpers::find(name).expect("a test finds a helper for every shape, operator and function");
        let known = self.helpers.get(helper.name).copied();
        let function = known.unwrap_or_else(|| helper.define(self));
        self.helpers.insert(helper.name, function);
        Real::Call(function, helper.used(arguments).collect())
    }

    /// A call of the helper for an operator.
    pub fn apply(&mut self, operator: impl Choice, a: impl Into<Real>, b: impl Into<Real>) -> Real {
        self.call(&snake(operator.key()), [a.into(), b.into()])
    }

    /// Applies hedges as they are written, so the last one acts first.
    pub fn hedged(&mut self, hedges: &[Hedge], degree: Real) -> Real {
        hedges.iter().rev().fold(degree, |degree, hedge| self.call(&format!("hedge_{}", snake(hedge.key())), [degree]))
    }

    /// Arithmetic, or a function of formulas.
    pub fn math(&mut self, builtin: Builtin, arguments: Vec<Real>) -> Real {
        use Builtin::*;
        match (builtin, &arguments[..]) {
            (Divide, [a, Real::Number(b)]) if *b != 0.0 => a.clone() / *b,
            (Negate, [a]) => -a.clone(),
            (Add | Subtract | Multiply, _) => Real::Math(builtin, arguments),
            _ if !builtin.is_comparison() && self.has.contains(&builtin) => Real::Math(builtin, arguments),
            _ => self.call(&format!("math_{}", snake(builtin.key())), arguments),
        }
    }
}
