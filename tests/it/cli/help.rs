//! `--help` and `completions`.

use super::Folder;
use crate::support::assert_mentions;

const SUBCOMMANDS: [&str; 9] = ["eval", "check", "convert", "report", "serve", "sim", "tune", "learn", "completions"];

#[test]
fn every_subcommand_is_listed_and_has_examples() {
    let folder = Folder::new();
    assert_mentions(&folder.run("--help").stdout, &SUBCOMMANDS);
    for subcommand in SUBCOMMANDS {
        for flag in ["-h", "--help"] {
            let examples = format!("Examples:\n  fuzzyforge {subcommand} ");
            assert_mentions(&folder.run(&format!("{subcommand} {flag}")).stdout, &[&examples]);
        }
    }
}

#[test]
fn completions_know_the_subcommands_and_their_options() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let script = folder.run(&format!("completions {shell}")).stdout;
        assert_mentions(&script, &SUBCOMMANDS);
        assert_mentions(&script, &["explain", "particles"]);
    }
    folder.run("completions cmd").fails(2, &["bash"]);
}
