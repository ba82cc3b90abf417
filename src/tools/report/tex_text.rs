//! Any text as LaTeX that plain pdflatex builds, with only the fonts of the smallest TeX Live.

use std::collections::BTreeSet;

use super::document::escaped;

/// Characters that are set as mathematics, each followed by its command.
const MATH_SYMBOLS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda
    μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    ά\acute\alpha έ\acute\varepsilon ή\acute\eta ί\acute\iota ό\acute{o} ύ\acute\upsilon ώ\acute\omega
    ϊ\ddot\iota ϋ\ddot\upsilon Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N}
    Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X} °{}^\circ ±\pm ×{\times} ÷\div ·\cdot −- ≤\le ≥\ge ≠\ne ≈\approx
    ∞\infty √\surd ∫\int →\to ←\gets ′' ½\frac12 ¼\frac14 ¾\frac34 ⁻{}^- ⁰{}^0 ¹{}^1 ²{}^2 ³{}^3 ⁴{}^4 ⁵{}^5 ⁶{}^6 ⁷{}^7
    ⁸{}^8 ⁹{}^9 ₀{}_0 ₁{}_1 ₂{}_2 ₃{}_3 ₄{}_4 ₅{}_5 ₆{}_6 ₇{}_7 ₈{}_8 ₉{}_9";

/// The letters of the American Mathematical Society's Cyrillic font in the order of their codes, with `.` for others.
const CYRILLIC: &str = "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁ..ЅЯюжйё..ѕя.................................\
    АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ...ЬЪ.абцдефгхијклмнопчрстувщшыз...ьъ";

/// The characters that need the font encoding T1, whose fonts are only bitmaps in a small TeX Live.
const ONLY_IN_T1: &str = "ÐÞðþĄąĐđĘęĮįŊŋŲų«»„‚‹›";
/// The Latin letters that neither encoding has.
const RARE_LATIN: &str = "ĦħĸĿŀŉŦŧ";
/// The punctuation and signs beyond ASCII that LaTeX sets unaided.
const PUNCTUATION: &str = "\u{a0}¡¿–—‘’“”…£€§©®¥¢‰";

pub fn math_symbol(c: char) -> Option<String> {
    let mut entries = MATH_SYMBOLS.split_whitespace().filter(|_| !c.is_ascii());
    entries.find_map(|entry| entry.strip_prefix(c)).map(str::to_owned)
}

pub fn escape(text: &str) -> String {
    let text = escaped(text, |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
        // At the start of a row, the first three would be taken for arguments of the line break before it. The last
        // would join with the character before it.
        '[' | ']' | '*' | '`' => Some(format!("{{{c}}}")),
        '\\' => Some(r"\textbackslash{}".into()),
        '~' => Some(r"\textasciitilde{}".into()),
        '^' => Some(r"\textasciicircum{}".into()),
        '<' => Some(r"\textless{}".into()),
        '>' => Some(r"\textgreater{}".into()),
        '|' => Some(r"\textbar{}".into()),
        '"' => Some(r"\texttt{\char34}".into()),
        _ => math_symbol(c).map(|command| format!("\\ensuremath{{{command}}}")),
    });
    text.replace("--", "-{}-")
}

/// Preamble lines that define each character of `body` which LaTeX would refuse. One that no font has shows its code.
pub fn declarations(body: &str) -> String {
    let is_native = |c: char| {
        c.is_ascii()
            || ONLY_IN_T1.contains(c)
            || PUNCTUATION.contains(c)
            || (('À'..='ž').contains(&c) && !RARE_LATIN.contains(c))
    };
    let foreign: BTreeSet<char> = body.chars().filter(|&c| !is_native(c)).collect();
    let cyrillic_code = |c: char| CYRILLIC.chars().position(|letter| letter == c);
    let mut lines =
        String::from(if body.contains(|c| ONLY_IN_T1.contains(c)) { "\\usepackage[T1]{fontenc}\n" } else { "" });
    if foreign.iter().any(|&c| cyrillic_code(c).is_some()) {
        lines += "\\DeclareFontFamily{U}{wncy}{}\n\\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}\n\
                  \\DeclareFontShape{U}{wncy}{b}{n}{<->wncyb10}{}\n\\DeclareFontShape{U}{wncy}{bx}{n}{<->wncyb10}{}\n\
                  \\DeclareRobustCommand{\\cyrillic}[1]{{\\fontencoding{U}\\fontfamily{wncy}\\selectfont\\char#1}}\n";
    }
    for c in foreign {
        let code = format!("{:04X}", u32::from(c));
        let meaning = cyrillic_code(c).map_or(format!("{{\\tiny[U+{code}]}}"), |at| format!("\\cyrillic{{{at}}}"));
        lines += &format!("\\DeclareUnicodeCharacter{{{code}}}{{{meaning}}}\n");
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_latex_lacks_is_declared() {
        assert_eq!(declarations(&escape("Größe é 5 µm ± 1 °C")), "");
        let lines = declarations("Аъ水");
        for expected in [r"{0410}{\cyrillic{65}}", r"{044A}{\cyrillic{127}}", r"{6C34}{{\tiny[U+6C34]}}"] {
            assert!(lines.contains(expected), "{lines}");
        }
    }
}
