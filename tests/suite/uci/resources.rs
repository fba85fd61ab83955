//! What options bring in from outside: books, folders and memory.

use std::fs;

use super::{best_moves, script};
use crate::support::Talk;

/// Sets up a book with one entry, in which `mv` is the from-square times 64 plus the to-square.
fn with_book(key: u64, mv: u16, commands: &str) -> String {
    let book = tempfile::NamedTempFile::new().unwrap();
    let entry = u128::from(key) << 64 | u128::from(mv) << 48 | 1 << 32;
    fs::write(&book, entry.to_be_bytes()).unwrap();
    let path = book.path().display();
    script(&format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {path}\n{commands}"
    ))
}

const A2_A3: u16 = 8 * 64 + 16;

#[test]
fn a_book_key_counts_en_passant_even_when_the_capture_is_illegal() {
    let search = "position startpos moves e2e4 e7e5 d2d4 e5d4 e4e5 d8e7 g1f3 d7d5\ngo depth 2\n";
    // python-chess's key for the position.
    let output = with_book(0xee1e_6f8e_b6ee_b743, A2_A3, search);
    assert!(output.contains("book move a2a3") && best_moves(&output) == ["a2a3"], "{output}");
}

#[test]
fn analysis_does_not_use_the_book() {
    const START: u64 = 0x463b_9618_1691_fc9c;
    let commands = "go depth 2\nsetoption name UCI_AnalyseMode value true\ngo depth 2\n";
    let output = with_book(START, A2_A3, commands);
    let (playing, analysing) = output.split_once("bestmove").unwrap();
    assert!(playing.contains("book move") && !analysing.contains("book move"), "{output}");
}

#[test]
fn readyok_waits_for_options_that_are_behind_a_stopped_search() {
    let mut engine = Talk::start(&[]);
    for _ in 0..20 {
        engine.ask("go infinite", "info depth 3");
        // A size that is refused is one whose setting can be seen.
        let answer = engine.ask("stop\nsetoption name Hash value 1048576\nisready", "readyok");
        assert!(answer.iter().any(|line| line.contains("cannot set Hash")), "{answer:?}");
    }
    // It must not wait for a search that only a later command will end.
    engine.ask("go infinite\nstop\nucinewgame\ngo infinite\nucinewgame\nisready", "readyok");
}

/// The engine runs in a mount namespace of its own, where a folder stands in for the real groups.
#[cfg(target_os = "linux")]
#[test]
fn hash_is_held_to_the_limit_of_the_engines_own_cgroup() {
    use std::process::Command;

    let groups = fs::read_to_string("/proc/self/cgroup").unwrap();
    let group_of = |mark| groups.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let (mount, group) = match (group_of(":memory:/"), group_of("::/")) {
        (Some(group), _) => ("memory", group),
        (None, group) => ("", group.unwrap_or_default()),
    };
    let fake = tempfile::tempdir().unwrap();
    let own = fake.path().join(mount).join(group);
    fs::create_dir_all(&own).unwrap();
    for folder in own.ancestors().take_while(|folder| folder.starts_with(&fake)) {
        let limit = if folder == own { 200_u64 << 20 } else { 1 << 50 }.to_string();
        for (names, text) in [
            (["memory.max", "memory.limit_in_bytes"], limit.as_str()),
            (["memory.current", "memory.usage_in_bytes"], "0"),
        ] {
            names.iter().for_each(|name| fs::write(folder.join(name), text).unwrap());
        }
        fs::write(folder.join("memory.stat"), "anon 0\ntotal_rss 0\n").unwrap();
    }
    let shell = r#"mount --bind "$1" /sys/fs/cgroup && echo mounted &&
        echo setoption name Hash value 300 | "$2""#;
    let output = Command::new("unshare")
        .args(["--map-root-user", "--mount", "sh", "-c", shell, "sh"])
        .args([fake.path().as_os_str(), env!("CARGO_BIN_EXE_kouprey").as_ref()])
        .output()
        .map_or_else(|_| String::new(), |output| String::from_utf8(output.stdout).unwrap());
    if !output.starts_with("mounted") {
        return eprintln!("skipped: this test needs unshare and a mount namespace");
    }
    assert!(output.contains("only 200 MB of memory is free"), "{output}");
}
