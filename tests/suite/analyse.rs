//! `kouprey analyse`

mod lessons;
mod marks;
mod second_pass;

use kouprey::Game;

use crate::support::{Finished, run};

pub const SCHOLAR: &str = "[White \"A </script> B\"]\n\n{Start} 1. e4 $1 {[%eval 9.99] old} e5 (1... c5 {sharp} 2. ♘f3) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";

pub fn analyse(options: &[&str], text: &str) -> Finished {
    run(&[&["analyse", "--nodes", "8000", "-"], options].concat(), text)
}

#[test]
fn a_game_keeps_all_it_had_and_gains_marks_reasons_and_better_lines() {
    let output = analyse(&[], SCHOLAR).out;
    let flat = output.replace('\n', " ");
    for expected in [
        "{ Start } 1. e4 $1 { [%eval ",
        "] old }",
        "(1... c5 { sharp } 2. Nf3)",
        "Nf6 $4 { [%eval #1] [%kouprey ",
        "] allows mate in 1 with Qxf7#, which was already threatened } ({ [%kouprey ",
        "] Better: } 3... ",
        "] Refutation: } 3... Nf6 4. Qxf7#) 4. Qxf7#",
        "[BlackBlunders \"1\"]",
    ] {
        assert!(flat.contains(expected), "{expected} in {output}");
    }
    assert_eq!((output.matches("[%eval ").count(), output.contains("9.99")), (7, false));
    let (before, after) = (Game::from_pgn(SCHOLAR).unwrap(), Game::from_pgn(&output).unwrap());
    assert_eq!((after.fen(), after.tag("White")), (before.fen(), before.tag("White")));
}

#[test]
fn a_bad_game_is_reported_and_passed_through() {
    let finished = analyse(&[], &format!("[Event \"bad\"]\n1.e4  Ke3 {{kept}} *\n{SCHOLAR}"));
    assert!(
        finished.out.starts_with("[Event \"bad\"]\n1.e4  Ke3 {kept} *\n\n[Event \"?\"]")
            && finished.out.contains("[%eval")
    );
    assert!(
        finished.status == 1 && finished.err.starts_with("<stdin>:2:7: error: game 1: 1... Ke3")
    );
}

#[test]
fn shards_and_jobs_change_nothing_but_who_does_the_work() {
    let games = format!(
        "{SCHOLAR}{} *\n1. d4 *",
        "Nf3 Nf6 Ng1 Ng8 a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5"
    );
    let lines =
        |options: &[&str]| analyse(&[options, &["--format", "json"]].concat(), &games).json();
    let whole = lines(&["--jobs", "1"]);
    assert_eq!(lines(&["--jobs", "3"]), whole);
    assert_eq!(lines(&["--shard", "1/2"]), [whole[0].clone(), whole[2].clone()]);
    assert_eq!(lines(&["--shard", "2/2"]), [whole[1].clone()]);
}

#[test]
fn a_suite_is_scored() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let finished = analyse(
        &[],
        &format!(
            "My suite\r\n{fen} bm Ra8#; id \"a; b\";\r\n{fen} am Ra8\r\n{fen} 3 9 dm 1;\r\n{fen}\r\n{fen} bm Rb2;"
        ),
    );
    assert!(
        finished.err.starts_with("<stdin>:6:1: error: ")
            && finished.err.ends_with("solved 2 of 3\n"),
        "{}",
        finished.err
    );
    assert!(
        finished.out.contains("bm Ra8#; ce 32766; id \"a; b\"; pm ")
            && finished.out.contains("ce 32766; dm 1; fmvn 9; hmvc 3; pm Ra8#; pv Ra8#;")
    );
}

#[test]
fn names_cannot_break_out_of_the_page() {
    let page = analyse(&["--format", "html"], SCHOLAR).out;
    assert!(
        page.contains("A \\u003c/script> B")
            && !page.contains("A </script>")
            && !page.contains(" src=")
    );
}
