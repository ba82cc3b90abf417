//! Transfer functions as text.

use crate::runtime::model::signal::Formula;
use crate::tools::sim::worlds::plant::rational;

#[test]
fn a_transfer_function_is_read_as_people_write_it() {
    let matlab = "G =\n\n                    2\n  exp(-1*s) * --------------\n              10 s^2 + 7 s + 1\n\nContinuous-time transfer function.";
    for (text, wanted) in [
        ("1/(s² + 2s + 1)", "1 / (s^2 + 2 s + 1)"),
        ("G(s) = 1 / (s+1)^2;", "1 / (s^2 + 2 s + 1)"),
        ("tf([1], [1 2 1])", "1 / (s^2 + 2 s + 1)"),
        ("tf(1, [1, 2, 1])", "1 / (s^2 + 2 s + 1)"),
        ("2e^{-s}/((5s+1)(2s+1))", "2 exp(-1 s) / (10 s^2 + 7 s + 1)"),
        (matlab, "2 exp(-1 s) / (10 s^2 + 7 s + 1)"),
        ("(1 − s) / (s(1e-3s + 1))", "(-1 s + 1) / (0.001 s^2 + s)"),
        ("1/(s+1) - 1/(s+2)", "1 / (s^2 + 3 s + 2)"),
        ("K exp(-L s) / (Tau s + 1)", "K exp(-L s) / (Tau s + 1)"),
        ("w^2 / (s^2 + 2 z w s + w^2)", "(w * w) / (s^2 + 2 * z * w s + w * w)"),
        ("1 / ((a s + 1)(b s - 1))", "1 / (a * b s^2 + (b - a) s - 1)"),
    ] {
        let read = |text: &str| rational::parse(text, Formula::new("U")).unwrap();
        assert_eq!(rational::print(&read(text)), wanted);
        assert_eq!(read(wanted), read(text));
    }
    for text in [
        "",
        "1 / (s + ",
        "1 / s^0.5",
        "sin(s)",
        "1 / (s + 1)^99 / s^9",
        "1 / (a + b + s)^40",
        "exp(-s) + 1",
        "[1]",
        "1 / 0 / s",
    ] {
        assert!(rational::parse(text, Formula::new("U")).is_err(), "{text}");
    }
}
