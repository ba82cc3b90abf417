//! Systems in every format as people save them. `reading` and `import` have the encodings.

use super::Folder;
use crate::import::{FCL, FIS, FLL, changed};
use crate::support::{assert_mentions, fan};

/// What `eval` prints on stdout and stderr.
fn eval(text: &str) -> (String, String) {
    let run = Folder::new().with("a", text).run("eval a --json");
    assert_eq!(run.status, 0, "{run:?}");
    (run.stdout, run.stderr)
}

#[test]
fn seventeen_digits_give_the_same_number() {
    let json = fan().to_string();
    for (text, usual) in [(json.as_str(), "80"), (FIS, "15.5"), (FCL, "15.5"), (FLL, "15.5")] {
        assert_eq!(eval(&changed(text, usual, "15.300000000000001")), eval(&changed(text, usual, "15.3")));
    }
}

#[test]
fn a_duplicate_key_is_named() {
    for (text, line, named) in [
        (FIS, "OrMethod='max'\n", "line 11: duplicate key \"OrMethod\", which line 10"),
        (FIS, "Range=[0 4]\n", "duplicate key \"Range\""),
        (FCL, "METHOD : COG;\n", "duplicate key \"METHOD\""),
        (FCL, "ACT : MIN;\n", "duplicate key \"ACT\""),
        (FLL, "range: 0 4\n", "duplicate key \"range\""),
        (FLL, "disjunction: Maximum\n", "duplicate key \"disjunction\""),
    ] {
        assert_eq!(eval(text).1, "");
        assert_mentions(&eval(&changed(text, line, &line.repeat(2))).1, &[named]);
    }
}
