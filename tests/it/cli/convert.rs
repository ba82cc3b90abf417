//! `convert`, and with it saving.

use std::fs;

use super::Folder;
use crate::support::{assert_mentions, fan, load};

#[test]
fn writes_what_the_library_writes_even_in_place() {
    let folder = Folder::new();
    folder.run("convert fan.json fan.json").prints("");
    assert_eq!(folder.read("fan.json"), load(&fan()).to_json());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let folder = Folder::new().with("old.json", "old").with("locked.json", "locked");
    let mut permissions = fs::metadata(folder.path("locked.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.json"), permissions).unwrap();
    fs::create_dir(folder.path("folder.json")).unwrap();

    folder.run("convert fan.json locked.json").fails(1, &["locked.json", "read-only"]);
    folder.run("convert fan.json gone/a.json").fails(1, &["gone/a.json", "no such file or folder"]);
    folder.run("convert fan.json folder.json").fails(1, &["folder.json", "cannot be saved"]);
    folder.run("convert locked.json old.json").fails(1, &["locked.json", "not a JSON preset"]);
    folder.run("convert fan.json a.docx").fails(2, &["a.docx", ".json"]);
    assert_eq!([folder.read("old.json"), folder.read("locked.json")], ["old", "locked"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn options_must_suit_the_extension() {
    let folder = Folder::new();
    folder.run("convert fan.json a.fll --dialect fuzzylite").fails(2, &["--dialect", ".fcl"]);
    folder.run("convert fan.json a.fis --unreal").fails(2, &["--unreal", ".json"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn the_dialect_decides_how_rules_are_written() {
    let folder = Folder::new();
    for (arguments, rule) in [
        ("a.FCL", "RULE 1 : IF Heat IS Low THEN Fan IS Off;\n"),
        ("a.FCL --dialect fuzzylite", "RULE 1 : if Heat is Low then Fan is Off\n"),
    ] {
        let run = folder.run(&format!("convert fan.json {arguments}"));
        assert_eq!((run.status, &*run.stdout), (0, ""));
        assert_mentions(&run.stderr, &["warning: fan.json: input Heat: FCL does not clamp", "a.FCL: No change"]);
        assert_mentions(&folder.read("a.FCL"), &[rule]);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("real.json", super::noise());
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("real.json"), fs::Permissions::from_mode(0o640)).unwrap();
    for (link, target, expected) in [("a.json", "real.json", 0o640), ("b.json", "new.json", mode("fan.json"))] {
        symlink(target, folder.path(link)).unwrap();
        folder.run(&format!("convert fan.json {link}")).prints("");
        assert!(folder.path(link).is_symlink());
        assert_eq!((folder.read(target), mode(target)), (load(&fan()).to_json(), expected));
    }
}
