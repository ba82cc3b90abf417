//! A transfer function as one line of text, as people write it and as MATLAB prints it.

use super::definition::TransferFunction;
use super::limits;
use crate::runtime::model::formula::{Builtin, Expression};
use crate::runtime::model::signal::{Formula, Term};
use crate::runtime::model::{name, number};

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The longest text of a coefficient. One made of parameters grows with each product that is multiplied out.
const MAX_COEFFICIENT_BYTES: usize = 2000;

/// A ratio of polynomials in s, times a dead time.
#[derive(Clone, Debug)]
struct Ratio {
    /// The coefficients, with that of the lowest power first.
    numerator: Vec<Coefficient>,
    denominator: Vec<Coefficient>,
    delay: Coefficient,
}

/// A number, or a formula of parameters.
#[derive(Clone, Debug, PartialEq)]
enum Coefficient {
    Number(f64),
    Product(String),
    /// A formula that needs brackets to be multiplied.
    Sum(String),
}

use Coefficient::{Number, Product, Sum};

/// Reads text such as `2 exp(-s) / ((5s + 1)(Tau s + 1))` or `tf([2], [10 7 1])`, as a block fed by `input`.
///
/// # Errors
/// Fails with the cause and the fix.
pub fn parse(text: &str, input: Formula) -> Result<TransferFunction, String> {
    let text = text.rsplit_once('=').map_or(text, |(_, right)| right).trim().trim_end_matches(';');
    if text.is_empty() {
        return Err("write a transfer function of s, such as 1 / (s^2 + 2s + 1)".into());
    }
    if text.contains('[') {
        let lists: Vec<&str> = text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).collect();
        let bare =
            text.split('[').next().map(|before| before.trim_start_matches("tf").trim_matches(['(', ',', '/', ' ']));
        return match (&lists[..], bare.filter(|bare| !bare.is_empty())) {
            (&[numerator, denominator], _) | (&[denominator], Some(numerator)) => Ok(TransferFunction {
                input,
                numerator: list(numerator)?,
                denominator: list(denominator)?,
                delay: None,
            }),
            _ => Err("write two lists of coefficients, such as [1] / [1 2 1]".into()),
        };
    }
    let formula = Formula::new(spelt_out(&on_one_line(text)));
    let ratio = Ratio::of(formula.expression().map_err(|error| error.message().to_owned())?)?;
    let written = |polynomial: &[Coefficient]| {
        let degree = polynomial.iter().rposition(|coefficient| *coefficient != Number(0.0)).unwrap_or(0);
        polynomial[..=degree].iter().rev().map(Coefficient::formula).collect()
    };
    let delay = Some(ratio.delay).filter(|delay| *delay != Number(0.0)).map(|delay| delay.formula());
    Ok(TransferFunction {
        input,
        numerator: written(&ratio.numerator),
        denominator: written(&ratio.denominator),
        delay,
    })
}

/// Text that [`parse`] reads back as the same function.
pub fn print(block: &TransferFunction) -> String {
    let delay = block.delay.as_ref().map(|delay| format!(" exp(-{} s)", factor(delay))).unwrap_or_default();
    let numerator = Some(polynomial(&block.numerator)).filter(|text| !text.contains(' '));
    let numerator = numerator.unwrap_or_else(|| format!("({})", polynomial(&block.numerator)));
    let above = if numerator == "1" && !delay.is_empty() { delay.trim().to_owned() } else { numerator + &delay };
    format!("{above} / ({})", polynomial(&block.denominator))
}

fn polynomial(coefficients: &[Formula]) -> String {
    let terms =
        coefficients.iter().rev().enumerate().rev().filter(|(_, coefficient)| coefficient.number() != Some(0.0));
    let term = |(power, coefficient): (usize, &Formula)| {
        let power = if power > 1 { format!("s^{power}") } else { "s".repeat(power) };
        if coefficient.number() == Some(1.0) && !power.is_empty() {
            power
        } else {
            format!("{} {power}", factor(coefficient))
        }
    };
    let text = terms.map(term).collect::<Vec<_>>().join(" + ").trim().replace("+ -", "- ");
    if text.is_empty() { "0".into() } else { text }
}

/// A formula that can be multiplied as it stands.
fn factor(formula: &Formula) -> String {
    let text = formula.text().trim();
    let is_plain = formula.number().is_some() || text.chars().all(|c| name::continues(c) || "*^. ".contains(c));
    if is_plain { text.into() } else { format!("({text})") }
}

fn list(text: &str) -> Result<Vec<Formula>, String> {
    let items: Vec<&str> =
        if text.contains(',') { text.split(',').map(str::trim).collect() } else { text.split_whitespace().collect() };
    if items.len() > limits::STATES + 1 {
        return Err(too_high());
    }
    Ok(items.into_iter().map(Formula::new).collect())
}

fn too_high() -> String {
    format!("its order is above the limit of {} states", limits::STATES)
}

/// Puts on one line a fraction that MATLAB has printed with a row of dashes between its two parts.
fn on_one_line(text: &str) -> String {
    let text = text.split("Continuous-time").next().unwrap_or(text);
    match text.split_once("---") {
        Some((above, below)) => {
            // A dead time stands at the left of the dashes, and ends in a star.
            let start = above.trim_end().strip_suffix('*').and_then(|above| above.rfind("exp(")).unwrap_or(above.len());
            format!("{}({}) / ({})", &above[start..], &above[..start], below.trim_start_matches('-'))
        }
        None => text.to_owned(),
    }
}

/// The text with its superscripts as powers, and a star wherever a product is only implied.
fn spelt_out(text: &str) -> String {
    let text =
        text.replace(['−', '–'], "-").replace('·', "*").replace('{', "(").replace('}', ")").replace("e^(", "exp(");
    let (mut spelt, mut rest, mut follows_value) = (String::new(), text.trim_start(), false);
    while let Some(first) = rest.chars().next() {
        let length = |test: fn(char) -> bool| rest.find(|c| !test(c)).unwrap_or(rest.len());
        let is_number = first.is_ascii_digit() || first == '.';
        let (token, after) = rest.split_at(match first {
            _ if is_number => fast_float2::parse_partial::<f64, _>(rest).map_or(1, |(_, length)| length),
            _ if SUPERSCRIPTS.contains(&first) => length(|c| SUPERSCRIPTS.contains(&c)),
            _ if name::starts(first) => length(name::continues),
            _ => first.len_utf8(),
        });
        let is_value = is_number || name::starts(first);
        if follows_value && (is_value || first == '(') {
            spelt.push('*');
        }
        let digits: String =
            token.chars().filter_map(|c| Some(SUPERSCRIPTS.iter().position(|&own| own == c)?.to_string())).collect();
        spelt += &if digits.is_empty() { token.to_owned() } else { format!("^{digits}") };
        let is_function =
            after.trim_start().starts_with('(') && name::starts(first) && Builtin::function(token).is_some();
        follows_value = (is_value && !is_function) || first == ')' || !digits.is_empty();
        rest = after.trim_start();
    }
    spelt
}

impl Coefficient {
    fn text(&self) -> String {
        match self {
            Number(value) => number::exact(number::significant(*value, 15) + 0.0),
            Product(text) | Sum(text) => text.clone(),
        }
    }

    fn formula(&self) -> Formula {
        Formula::new(self.text())
    }

    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Number(a), Number(b)) => Number(a + b),
            (Number(0.0), only) | (only, Number(0.0)) => only.clone(),
            _ => Sum(format!("{} + {}", self.text(), other.text()).replace("+ -", "- ")),
        }
    }

    fn times(&self, other: &Self) -> Self {
        let factor = |it: &Self| if let Sum(text) = it { format!("({text})") } else { it.text() };
        match (self, other) {
            (Number(a), Number(b)) => Number(a * b),
            (Number(0.0), _) | (_, Number(0.0)) => Number(0.0),
            (Number(1.0), only) | (only, Number(1.0)) => only.clone(),
            (Number(-1.0), only) | (only, Number(-1.0)) => {
                let text = factor(only);
                Product(text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned))
            }
            _ => Product(format!("{} * {}", factor(self), factor(other))),
        }
    }

    fn over(&self, other: &Self) -> Self {
        match (self, other) {
            (_, Number(1.0)) => self.clone(),
            (Number(a), Number(b)) => Number(a / b),
            _ => Sum(format!("({}) / ({})", self.text(), other.text())),
        }
    }
}

fn sum(a: &[Coefficient], b: &[Coefficient]) -> Vec<Coefficient> {
    let at = |polynomial: &[Coefficient], power: usize| polynomial.get(power).cloned().unwrap_or(Number(0.0));
    (0..a.len().max(b.len())).map(|power| at(a, power).plus(&at(b, power))).collect()
}

fn product(a: &[Coefficient], b: &[Coefficient]) -> Result<Vec<Coefficient>, String> {
    if a.len() + b.len() > limits::STATES + 2 {
        return Err(too_high());
    }
    let mut product = vec![Number(0.0); a.len() + b.len() - 1];
    for ((i, a), (j, b)) in a.iter().enumerate().flat_map(|a| b.iter().enumerate().map(move |b| (a, b))) {
        product[i + j] = product[i + j].plus(&a.times(b));
        match &product[i + j] {
            Number(value) if !value.is_finite() => return Err("a coefficient has no finite value".into()),
            Sum(text) | Product(text) if text.len() > MAX_COEFFICIENT_BYTES => {
                return Err("it is too long when multiplied out; split it into several transfer functions".into());
            }
            _ => {}
        }
    }
    Ok(product)
}

impl Ratio {
    fn polynomial(coefficients: Vec<Coefficient>) -> Self {
        Self { numerator: coefficients, denominator: vec![Number(1.0)], delay: Number(0.0) }
    }

    /// The ratio's value, if it does not depend on s.
    fn constant(&self) -> Option<Coefficient> {
        match (&self.numerator[..], &self.denominator[..], &self.delay) {
            ([above], [below], Number(0.0)) => Some(above.over(below)),
            _ => None,
        }
    }

    fn times(&self, other: &Self) -> Result<Self, String> {
        Ok(Self {
            numerator: product(&self.numerator, &other.numerator)?,
            denominator: product(&self.denominator, &other.denominator)?,
            delay: self.delay.plus(&other.delay),
        })
    }

    fn inverse(self) -> Self {
        Self { numerator: self.denominator, denominator: self.numerator, delay: self.delay.times(&Number(-1.0)) }
    }

    fn negated(&self) -> Result<Self, String> {
        self.times(&Self::polynomial(vec![Number(-1.0)]))
    }

    fn plus(&self, other: &Self) -> Result<Self, String> {
        if self.delay != other.delay {
            return Err("a dead time must multiply the whole function".into());
        }
        let numerator =
            sum(&product(&self.numerator, &other.denominator)?, &product(&other.numerator, &self.denominator)?);
        Ok(Self { numerator, denominator: product(&self.denominator, &other.denominator)?, delay: self.delay.clone() })
    }

    fn of(expression: &Expression<Term>) -> Result<Self, String> {
        let (builtin, arguments) = match expression {
            Expression::Number(value) => return Ok(Self::polynomial(vec![Number(*value)])),
            Expression::Variable(Term::Name(it)) if name::same(&it.text, "s") => {
                return Ok(Self::polynomial(vec![Number(0.0), Number(1.0)]));
            }
            Expression::Variable(Term::Name(it)) => return Ok(Self::polynomial(vec![Product(it.text.clone())])),
            Expression::Variable(Term::Call(..)) => return Err("it may have only numbers, parameters and s".into()),
            Expression::Call(builtin, arguments) => {
                (*builtin, arguments.iter().map(Self::of).collect::<Result<Vec<_>, _>>()?)
            }
        };
        let (a, b) = (&arguments[0], &arguments[arguments.len() - 1]);
        match (builtin, a.constant(), b.constant()) {
            (_, Some(Number(a)), Some(Number(b))) => Ok(Self::polynomial(vec![Number(builtin.apply(a, b))])),
            (Builtin::Add, ..) => a.plus(b),
            (Builtin::Subtract, ..) => a.plus(&b.negated()?),
            (Builtin::Negate, ..) => a.negated(),
            (Builtin::Multiply, ..) => a.times(b),
            (Builtin::Divide, ..) => a.times(&b.clone().inverse()),
            (Builtin::Power, _, Some(Number(power)))
                if power.fract() == 0.0 && power.abs() <= limits::STATES as f64 =>
            {
                let base = if power < 0.0 { a.clone().inverse() } else { a.clone() };
                (0..power.abs() as usize)
                    .try_fold(Self::polynomial(vec![Number(1.0)]), |product, _| product.times(&base))
            }
            (Builtin::Power, ..) => Err(format!("a power must be a whole number up to {}", limits::STATES)),
            (Builtin::Exp, ..) => match (&a.numerator[..], &a.denominator[..]) {
                ([Number(0.0), slope], [below]) => {
                    Ok(Self { delay: slope.times(&Number(-1.0)).over(below), ..Self::polynomial(vec![Number(1.0)]) })
                }
                _ => Err("write a dead time of 2 as exp(-2s)".into()),
            },
            _ => Err("it may have only sums, products, quotients, powers and a dead time".into()),
        }
    }
}
