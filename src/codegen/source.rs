//! How each language spells a statement.
//!
//! Expressions are text in the notation that C and Rust share: arithmetic, comparisons and calls.
//! `@name` stands for one of the [`helpers`], which is then defined, or for a standard function.

use std::collections::HashSet;
use std::mem;

use super::words::{self, Names};
use super::{Language, helpers};

/// A function's body as it is written, with the functions that it has called for.
pub struct Source {
    pub language: Language,
    /// What starts the name of each function in C, which has no modules.
    pub prefix: String,
    pub names: Names,
    pub text: String,
    /// Each comes after those that it calls.
    pub functions: String,
    /// Those of `names` that are functions'.
    function_names: Names,
    depth: usize,
    defined: HashSet<&'static str>,
}

/// What a function takes.
#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    Number(&'a str),
    List(&'a str),
}

impl Source {
    pub fn new(language: Language, name: &str) -> Self {
        let mut source = Self {
            language,
            prefix: words::identifier(name),
            names: Names::default(),
            text: String::new(),
            functions: String::new(),
            function_names: Names::default(),
            depth: 1,
            defined: HashSet::new(),
        };
        for name in helpers::names().chain(["eval", "step"]) {
            source.claim_function(name);
        }
        source
    }

    /// Whichever suits the language.
    pub fn either<T>(&self, c: T, rust: T) -> T {
        match self.language {
            Language::C => c,
            Language::Rust => rust,
        }
    }

    pub fn function_name(&self, name: &str) -> String {
        self.either(format!("{}_{name}", self.prefix), name.to_owned())
    }

    /// The name of a public constant.
    pub fn constant_name(&self, name: &str) -> String {
        self.function_name(name).to_ascii_uppercase()
    }

    pub fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Any text at all, as one line of comment; nothing if it is blank.
    pub fn comment(&mut self, text: &str) {
        let text = words::comment(text);
        if !text.is_empty() {
            self.line(&format!("// {text}"));
        }
    }

    /// An assignment, or another statement that both languages spell alike.
    pub fn statement(&mut self, code: &str) {
        self.code(&format!("{code};"));
    }

    pub fn constant(&mut self, name: &str, value: &str) {
        self.statement(&format!("{} {name} = {value}", self.either("const double", "let")));
    }

    pub fn variable(&mut self, name: &str, value: &str) {
        self.statement(&format!("{} {name} = {value}", self.either("double", "let mut")));
    }

    /// A constant that can be passed as a [`Parameter::List`].
    pub fn list(&mut self, name: &str, values: &[String]) {
        let values = values.join(", ");
        self.statement(
            &self.either(format!("const double {name}[] = {{{values}}}"), format!("let {name} = &[{values}]")),
        );
    }

    /// Keeps the compiler from warning that a parameter is not used.
    pub fn ignore(&mut self, name: &str) {
        self.statement(&self.either(format!("(void){name}"), format!("let _ = {name}")));
    }

    pub fn scope(&mut self, body: impl FnOnce(&mut Self)) {
        self.block("", body);
    }

    pub fn when(&mut self, condition: &str, body: impl FnOnce(&mut Self)) {
        self.block(&self.either(format!("if ({condition}) "), format!("if {condition} ")), body);
    }

    /// A loop. The body is given an expression for the count so far, as a real number.
    pub fn repeat(&mut self, count: usize, body: impl FnOnce(&mut Self, &str)) {
        let head = self.either(format!("for (long i = 0; i < {count}; i++) "), format!("for i in 0..{count} "));
        let index = self.either("(double)i", "i as f64");
        self.block(&head, |source| body(source, index));
    }

    /// Defines a function, away from the text in hand. `body` gives the value that it ends with.
    pub fn function(&mut self, name: &str, parameters: &[Parameter<'_>], body: impl FnOnce(&mut Self) -> String) {
        let declare = |parameter: &Parameter<'_>| match parameter {
            Parameter::Number(name) => self.either(format!("double {name}"), format!("{name}: f64")),
            Parameter::List(name) => self.either(format!("const double *{name}"), format!("{name}: &[f64]")),
        };
        let list = parameters.iter().map(declare).collect::<Vec<_>>().join(", ");
        let head = self.either(format!("static inline double {name}({list}) "), format!("fn {name}({list}) -> f64 "));
        self.define(&head, |source| {
            let value = body(source);
            source.code(&source.either(format!("return {value};"), value));
        });
    }

    /// Claims a name for a function, which no later function or local variable may then have.
    pub fn claim_function(&mut self, name: &str) -> String {
        let name = self.names.claim(&self.function_name(name));
        self.function_names.reserve(&name);
        name
    }

    /// Lets `write` name local variables afresh, as in a function of its own.
    pub fn with_own_names(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.names, self.function_names.clone());
        write(self);
        self.names = outer;
    }

    /// Defines a function with any `head`, away from the text in hand.
    pub fn define(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        // Rust's are nested in the public function, so that `include!` brings in no other names.
        let depth = self.either(0, 1);
        let outer = (mem::take(&mut self.text), mem::replace(&mut self.depth, depth));
        self.block(head, body);
        self.functions += &self.text;
        self.functions.push('\n');
        (self.text, self.depth) = outer;
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.code(&format!("{head}{{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    /// One line of code, with each `@name` spelt out.
    pub fn code(&mut self, code: &str) {
        let mut pieces = code.split('@');
        let mut line = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
            line += &self.resolve(&piece[..end]);
            line += &piece[end..];
        }
        self.line(&line);
    }

    fn line(&mut self, line: &str) {
        self.text += &"    ".repeat(self.depth);
        self.text += line;
        self.text.push('\n');
    }

    /// The spelling of `@name`. Standard functions go by their names in C.
    fn resolve(&mut self, name: &str) -> String {
        if let Some(helper) = helpers::find(name) {
            if self.defined.insert(helper.name) {
                helper.define(self);
            }
            return self.function_name(name);
        }
        let in_rust = match name {
            "fmod" => return self.either(name, "<f64 as core::ops::Rem>::rem").to_owned(),
            "fabs" => "abs",
            "fmin" => "min",
            "fmax" => "max",
            "pow" => "powf",
            "log" => "ln",
            "log1p" => "ln_1p",
            "expm1" => "exp_m1",
            "isnan" => "is_nan",
            "isfinite" => "is_finite",
            same => same,
        };
        self.either(name.to_owned(), format!("f64::{in_rust}"))
    }
}
