//! The small typed program that a design is lowered to, and that each language prints.
//!
//! It has numbers, indices, constant tables and functions of those, and a few numbers that it
//! remembers between updates. Only a large rule base needs arrays, whose lengths are fixed.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::test_rows::TestTable;
use crate::runtime::model::Comparison;
use crate::runtime::model::formula::Builtin;

/// How many bits a program's numbers have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Double,
    Single,
}

/// A design, ready to be printed.
pub struct Program {
    pub precision: Precision,
    /// Lines for the top of the file. They may be any text.
    pub about: Vec<String>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub decisions: Vec<Decision>,
    /// What each output is called when it wins, and then each contender that is no output.
    pub labels: Vec<String>,
    /// The time between updates that the design's controller was made for. A program that has one
    /// has no stateless entry point.
    pub step: Option<f64>,
    /// Whether a caller who keeps no state loses more than which of two tied actions wins.
    pub needs_state: bool,
    /// The gains and the other numbers that the author has named.
    pub settings: Vec<Setting>,
    /// The numbers that are kept from one update to the next. Each is 0 in a fresh state.
    pub memory: Vec<Remembered>,
    /// One update, given a `dt` that is finite and above 0. It has no parameters, and leaves its
    /// results in locals. It changes the memory only after the last point at which it can refuse.
    pub main: Function,
    /// For each output, its value once `main` has run.
    pub results: Vec<Local>,
    /// The helper functions, each after those that it calls.
    pub functions: Vec<Function>,
    pub tables: Vec<Table>,
    /// The table of test rows, if they were asked for.
    pub test_table: Option<TestTable>,
}

/// An input or an output.
pub struct Port {
    /// The variable's name as its author wrote it.
    pub name: String,
    /// The variable's name, label, range and note, for a comment.
    pub about: String,
    /// An input's default, or what an output gives when no rule fires.
    pub initial: f64,
    pub domain: Domain,
}

/// The values that a port can have.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Number,
    /// 0 for no, and 1 for yes.
    YesNo,
    /// The index of one of these names.
    Category(Vec<String>),
}

/// A number that has a public name.
pub struct Setting {
    /// The setting's name in snake case. It need not be unique: printers make it so.
    pub name: String,
    pub about: String,
    pub value: f64,
}

/// One number of the state.
pub struct Remembered {
    /// The number's name in snake case. It need not be unique: printers make it so.
    pub name: String,
    pub about: String,
}

/// A choice among outputs.
pub struct Decision {
    /// The decision's name as its author wrote it.
    pub name: String,
    /// Each contender's index among the program's labels, and its label.
    pub contenders: Vec<(usize, String)>,
    /// The local that holds the winner once `main` has run.
    pub winner: Local,
}

/// A function of numbers, which ends by returning one.
pub struct Function {
    /// The function's name in snake case. It need not be unique: printers make it so.
    pub name: String,
    pub about: String,
    /// Each local's name in snake case, and its type. The parameters come first.
    pub locals: Vec<(String, Type)>,
    pub parameters: usize,
    pub body: Vec<Statement>,
}

/// Constant numbers, in rows of one width. A table of one column is printed as a plain list.
#[derive(Default)]
pub struct Table {
    pub name: String,
    /// Lines that say what the columns are.
    pub about: Vec<String>,
    pub width: usize,
    /// The table's numbers, one row after another.
    pub cells: Vec<f64>,
    /// A comment for each row, or none at all.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Real,
    Index,
    /// An output's index, or none.
    Winner,
    /// So many numbers, each of which must be written before it is read. Only `main` has arrays.
    Array(usize),
}

/// An index into a function's locals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local(pub usize);

/// An index into a program's functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FunctionId(pub usize);

/// An index into a program's tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableId(pub usize);

/// An index into a program's memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemoryId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// A comment, which may be any text.
    Comment(String),
    Blank,
    /// Declares a local, for the rest of the block.
    Let(Local, Value),
    Set(Local, Value),
    /// Declares a local whose type is an array.
    LetArray(Local),
    /// Sets one number of an array.
    SetItem(Local, Index, Real),
    /// Adds to a local.
    Increase(Local, Value),
    /// Keeps a number for the next update.
    Remember(MemoryId, Real),
    If(Test, Vec<Statement>),
    /// Declares a local, and counts it from 0 to just below the number.
    For(Local, usize, Vec<Statement>),
    While(Test, Vec<Statement>),
    Break,
    Return(Real),
    /// Ends the update with no results, because of a faulty input or a runaway value.
    Refuse,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Real(Real),
    Index(Index),
    Winner(Option<usize>),
}

/// An expression that gives a number.
#[derive(Clone, Debug, PartialEq)]
pub enum Real {
    Number(f64),
    Local(Local),
    Input(usize),
    /// The time since the last update.
    Dt,
    /// One of the program's settings, by its index.
    Setting(usize),
    Remembered(MemoryId),
    /// A row and a column of a table.
    Cell(TableId, Box<Index>, usize),
    /// One number of an array.
    Item(Local, Box<Index>),
    /// Arithmetic or a standard function, which gives what IEEE 754 says for any arguments.
    Math(Builtin, Vec<Real>),
    /// A division whose divisor is never 0, and so needs no guard in any language.
    Quotient(Box<[Real; 2]>),
    Call(FunctionId, Vec<Real>),
    Of(Box<Index>),
}

/// An expression that gives a whole number that is not negative.
#[derive(Clone, Debug, PartialEq)]
pub enum Index {
    Number(usize),
    Local(Local),
    Sum(Box<[Index; 2]>),
    Difference(Box<[Index; 2]>),
    Product(Box<[Index; 2]>),
    /// A number that is not negative, rounded down.
    Floor(Box<Real>),
}

/// An expression that is true or false.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Compare(Real, Comparison, Real),
    IsNan(Real),
    IsNotFinite(Real),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Precision {
    /// The lowest finite number in this precision.
    pub fn lowest(self) -> f64 {
        if self == Self::Single { f32::MIN.into() } else { f64::MIN }
    }

    /// The nearest number in this precision.
    pub fn round(self, value: f64) -> f64 {
        if self == Self::Single { f64::from(value as f32) } else { value }
    }
}

impl Program {
    /// The bytes that the program's tables take, without its test rows, which only a caller of the self-test links.
    pub fn table_bytes(&self) -> usize {
        let size = if self.precision == Precision::Single { 4 } else { 8 };
        let is_for_tests = |at: usize| self.test_table.as_ref().is_some_and(|tests| tests.table.0 == at);
        (0..self.tables.len()).filter(|&at| !is_for_tests(at)).map(|at| self.tables[at].cells.len() * size).sum()
    }
}

impl Function {
    /// For each local, whether it changes after it is declared.
    pub fn changing_locals(&self) -> Vec<bool> {
        let mut changes = vec![false; self.locals.len()];
        visit(&self.body, &mut |statement| {
            if let Statement::Set(local, _) | Statement::Increase(local, _) | Statement::SetItem(local, ..) = statement
            {
                changes[local.0] = true;
            }
        });
        changes
    }
}

/// Calls `each` on every statement, however deep.
pub fn visit(statements: &[Statement], each: &mut impl FnMut(&Statement)) {
    for statement in statements {
        each(statement);
        if let Statement::If(_, body) | Statement::For(_, _, body) | Statement::While(_, body) = statement {
            visit(body, each);
        }
    }
}

impl Value {
    pub fn kind(&self) -> Type {
        match self {
            Self::Real(_) => Type::Real,
            Self::Index(_) => Type::Index,
            Self::Winner(_) => Type::Winner,
        }
    }
}

/// Whether `a` stands to `b` as the comparison says.
pub fn compare(a: impl Into<Real>, comparison: Comparison, b: impl Into<Real>) -> Test {
    Test::Compare(a.into(), comparison, b.into())
}

/// Whether a number is above 0.
pub fn is_positive(value: impl Into<Real>) -> Test {
    compare(value, Comparison::Above, 0.0)
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $make:expr;)+) => {
        $(impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $make(value)
            }
        })+
    };
}

conversions! {
    f64 => Real: Real::Number;
    Local => Real: Real::Local;
    MemoryId => Real: Real::Remembered;
    Real => Value: Value::Real;
    Index => Value: Value::Index;
    f64 => Value: |number| Value::Real(Real::Number(number));
}

macro_rules! operators {
    ($($left:ty),+) => {
        $(operators!(@one $left, Add, add, |a, b| Real::Math(Builtin::Add, vec![a, b]));
        operators!(@one $left, Sub, sub, |a, b| Real::Math(Builtin::Subtract, vec![a, b]));
        operators!(@one $left, Mul, mul, |a, b| Real::Math(Builtin::Multiply, vec![a, b]));
        operators!(@one $left, Div, div, |a, b| Real::Quotient(Box::new([a, b])));)+
    };
    (@one $left:ty, $operator:ident, $method:ident, $make:expr) => {
        impl<R: Into<Real>> $operator<R> for $left {
            type Output = Real;

            fn $method(self, other: R) -> Real {
                $make(self.into(), other.into())
            }
        }
    };
}

operators!(Real, Local);

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        if let Self::Number(number) = self { Self::Number(-number) } else { Self::Math(Builtin::Negate, vec![self]) }
    }
}
