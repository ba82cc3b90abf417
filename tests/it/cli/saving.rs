//! `convert` and `tune` replace a file whole or not at all.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Folder, Run};
use crate::support::{fan, load};

const OLD: &str = r#"{ "Inputs": [], "Outputs": [] }"#;
const CALLS: [&str; 2] = ["convert fan.json", "tune data --system fan.json --csv t.csv --iterations 1 --out"];

/// Has `kept/old.json`, and a table that `fan.json` already fits.
fn folder() -> Folder {
    let folder = Folder::new().with("t.csv", format!("Heat,Fan\n{}", "2,20\n".repeat(9)));
    fs::create_dir(folder.path("kept")).unwrap();
    folder.with("kept/old.json", OLD)
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.read("kept/old.json"), OLD);
    assert_eq!(fs::read_dir(folder.path("kept")).unwrap().count(), 1);
}

#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    for call in CALLS {
        let folder = folder();
        set_mode(&folder, "kept/old.json", 0o604);
        symlink("kept/old.json", folder.path("link.json")).unwrap();
        assert_eq!(folder.run(&format!("{call} link.json")).status, 0);
        assert!(folder.path("link.json").is_symlink());
        assert_eq!(folder.read("kept/old.json"), load(&fan()).to_json());
        assert_eq!(fs::metadata(folder.path("kept/old.json")).unwrap().mode() & 0o777, 0o604);
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    for call in CALLS {
        let folder = folder();
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {call} kept/old.json");
        Run::of(&mut folder.script(&script)).fails(1, &["kept/old.json: cannot be saved", "larger"]);
        assert_untouched(&folder);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let folder = folder();
    symlink("/dev/full", folder.path("full.json")).unwrap();
    for call in CALLS {
        folder.run(&format!("{call} full.json")).fails(1, &["full.json: cannot be saved: the disk is full"]);
    }
}

#[test]
fn a_read_only_or_vanished_folder_is_named() {
    const NOBODY: u32 = 65534;
    let folder = folder();
    // Root may write anywhere, so it runs as nobody, from a copy that nobody can reach.
    let is_root = fs::metadata(folder.path("")).unwrap().uid() == 0;
    assert_eq!(Run::of(&mut folder.script("cp \"$0\" program && chmod -R a+rX .")).status, 0);
    set_mode(&folder, "kept", 0o555);
    for call in CALLS {
        let mut command = Command::new(folder.path("program"));
        command.current_dir(folder.path("")).args(call.split(' ')).arg("kept/old.json");
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(&mut command).fails(1, &["kept/old.json: cannot be saved: permission is denied"]);
        assert_untouched(&folder);
        folder.run(&format!("{call} gone/a.json")).fails(1, &["gone/a.json", "no such file or folder"]);
    }
    set_mode(&folder, "kept", 0o755);
}
