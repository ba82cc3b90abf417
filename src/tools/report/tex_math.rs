//! Formulas in TeX's notation, which LaTeX and Markdown share.

use super::tex_text;
use crate::tools::calculation::Notation;

pub struct TexMath {
    /// Makes upright text of any characters.
    pub text: fn(&str) -> String,
    /// Whether a line may end after a comma, as it may anyway after an operator.
    pub breaks_lines: bool,
}

impl Notation for TexMath {
    fn digits(&self, digits: &str) -> String {
        digits.into()
    }

    fn symbol(&self, letter: &str, subscript: &str) -> String {
        let letter: String = letter.chars().map(|c| tex_text::math_symbol(c).unwrap_or(c.into())).collect();
        match subscript {
            "" => letter,
            _ if subscript.bytes().all(|c| c.is_ascii_digit()) => format!("{letter}_{{{subscript}}}"),
            _ => format!("{letter}_{{{}}}", self.name(subscript)),
        }
    }

    fn name(&self, text: &str) -> String {
        (self.text)(text)
    }

    fn unit(&self, text: &str) -> String {
        format!("~{}", self.name(text))
    }

    fn operator(&self, sign: &str) -> String {
        match sign {
            "," if self.breaks_lines => r",\allowbreak ".into(),
            "," => ", ".into(),
            "×" => r"{\times}".into(),
            "·" => r" \cdot ".into(),
            "mod" => r" \bmod ".into(),
            _ => format!(" {} ", sign.replace('−', "-")),
        }
    }

    fn prefix(&self, sign: &str) -> String {
        if sign == "Σ" { r"\sum " } else { "-" }.into()
    }

    fn brackets(&self, [open, close]: [&str; 2], inside: &str, is_tall: bool) -> String {
        if is_tall || open == "|" {
            format!(r"\left{open}{inside}\right{close}")
        } else {
            format!("{open}{inside}{close}")
        }
    }

    fn fraction(&self, above: &str, below: &str) -> String {
        format!(r"\frac{{{above}}}{{{below}}}")
    }

    fn power(&self, base: &str, exponent: &str) -> String {
        format!("{base}^{{{exponent}}}")
    }

    fn root(&self, inside: &str) -> String {
        format!(r"\sqrt{{{inside}}}")
    }
}
