//! Files as people have them, through the library and the binary.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use kouprey::{Content, Epd, Game, GameResult, Position, Reader, Severity, Transcript};
use serde_json::{Value, json};

use crate::support::{Finished, command, problems, run};

fn checked(options: &[&str], input: impl AsRef<[u8]>) -> Finished {
    run(&[&["check", "--json", "-"], options].concat(), input)
}

fn analysed(options: &[&str], input: impl AsRef<[u8]>) -> Finished {
    run(&[&["analyse", "--nodes", "3000", "--jobs", "1", "-"], options].concat(), input)
}

fn games(input: impl AsRef<[u8]>) -> Vec<Game> {
    Reader::new(input.as_ref()).unwrap().games().map(Result::unwrap).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[track_caller]
fn assert_warns(text: &str, expected: &str) {
    let found = problems(text);
    let is_expected = |line: &String| line.contains(": warning: ") && line.contains(expected);
    assert!(found.len() == 1 && is_expected(&found[0]), "{text}: {found:?}");
}

#[track_caller]
fn assert_clean(text: &str, plies: usize) {
    let found = Transcript::check_all(text, &Default::default());
    let found: Vec<_> = found.iter().map(|game| (game.plies, &game.problems[..])).collect();
    assert_eq!(found, [(plies, &[][..])], "{text}");
}

#[test]
fn utf8_stays_utf8_beside_another_encoding() {
    for joint in ["\n", " ", ""] {
        let first = format!("[White \"Réti\"]\n\n1. ♘f3 *{joint}").into_bytes();
        let finished = checked(&[], [first, latin1("[White \"Müller\"]\n\n1. d4 *")].concat());
        let brief = |game: &Value| json!([game["tags"]["White"], game["plies"], game["ok"]]);
        let found: Vec<Value> = finished.json().iter().map(brief).collect();
        assert_eq!(found, [json!(["Réti", 1, true]), json!(["Müller", 1, true])]);
    }
}

#[test]
fn other_text_is_windows_1252_with_one_note_unless_its_encoding_is_named() {
    let many = latin1(&"[Site \"Liège\"]\n\n1. e4 *\n\n".repeat(20_000));
    let finished = checked(&[], &many);
    assert!(finished.json().iter().all(|game| game["tags"]["Site"] == "Liège"));
    assert_eq!(finished.err.matches("--encoding").count(), 1);
    assert!(!checked(&[], "[Site \"Liège\"] *").err.contains("note"));

    // The first word of the second is valid UTF-8 by chance.
    for (name, bytes, expected) in [
        ("iso-8859-2", &b"[Site \"\xa3\xf3d\xbc\"] *"[..], "Łódź"),
        ("windows-1251", b"[Site \"\xcd\xb3 \xd2\xe0\xeb\xfc\"] *", "Ні Таль"),
        ("utf-16le", b"[\0S\0i\0t\0e\0 \0\"\0\xe8\0\"\0]\0*\0", "è"),
    ] {
        let finished = checked(&["--encoding", name], bytes);
        assert_eq!(finished.json()[0]["tags"]["Site"], expected);
        assert!(!finished.err.contains("note"));
    }
    assert_eq!(checked(&["--encoding", "klingon"], "e4").status, 2);
}

#[test]
fn a_character_is_not_split_where_a_block_ends() {
    for padding in 0..3 {
        let comment = "x".repeat(padding) + &"象🨀".repeat(50_000);
        let text = format!("\u{feff}e4{{{comment}}}");
        for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
            assert!(games(bytes)[0].plies()[0].comment == comment);
        }
    }
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    assert_eq!(Game::from_pgn("1. e4 ; note\re5 2. Nf3 *").unwrap().plies().len(), 3);
}

#[test]
fn a_comment_below_the_result_stays_with_its_game() {
    let output = analysed(&[], "1. e4 e5 1-0\n{White won on time}").out;
    assert!(games(&output)[0].end().comment().ends_with("White won on time"), "{output}");

    let comments = |text| {
        let both = |game: &Game| format!("{}|{}", game.root().comment(), game.end().comment());
        games(text).iter().map(both).collect::<Vec<_>>()
    };
    assert_eq!(comments("e4 1-0\n\n{a}\n{b}\n\n[Event \"x\"] d4 *"), ["|a b", "|"]);
    assert_eq!(comments("e4 1-0\n\n{a}\n[Event \"x\"] d4 *"), ["|", "a|"]);
    assert_eq!(comments("e4 1-0\n{a} 1. d4 *\n\n{b}"), ["|", "a|b"]);
}

#[test]
fn a_game_that_is_cut_short_gets_a_warning() {
    let cut = "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 Nc6 3.";
    for text in [cut, "[Result \"*\"]\n\n1. e4", "[Event \"a\"] 1. e4 e5 2.", "[Event \"a\"]\n"] {
        assert_warns(text, "the game stops here, before its result");
    }
    assert!(analysed(&[], cut).err.starts_with("<stdin>:3:21: warning: game 1: the game stops"));
    assert_clean("1. e4 e5 2. Nf3", 3);
}

#[test]
fn a_wrong_move_number_gets_one_warning() {
    assert_warns(
        "1. e4 e5 3. Bb5 a6 4. Ba4",
        "1:10: warning: game 1: move 2 is due here, not 3: moves may be missing",
    );
    assert_warns("1. e4 e5 2. Nf3 (3. d4) Nc6 3. Bb5", "1:18");
    assert_warns("1. e4 e5 2. Nf3 Nc6 2. Bb5", "moves may be repeated");
    assert_warns("2. e4", "move 1 is due");
    assert_clean("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 40\"] 1... Kd7 2. e4 *", 2);
    assert_clean("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 0\"]\n\n0. e4 Kd7 1. Kd2 *", 3);
}

#[test]
fn moves_that_were_passed_over_get_a_warning() {
    assert_warns("1. e4 e5; 2. Ke3 Nc6; 3. Qh8", "the text after ; is a comment");
    assert_warns("e4; e5", "the text after ; is a comment");
    assert_clean("1. e4 ; the pawn on e4 is strong\ne5", 2);
    assert_warns("1. e4 e5 *\nMy other game began with 1. e5 e6", "2:1: warning: this line");
    assert_warns("1. e4 e5 *\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "needs a FEN tag");
    assert!(problems("Round 1, board a1\n1. e4 e5 *").is_empty());
}

#[test]
fn a_forfeit_is_a_result_and_no_move() {
    let may_castle = "[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"]";
    for text in ["[Result \"0-0\"]\n\n0-0", &format!("[Result \"0-0\"]{may_castle} 0-0")] {
        assert_clean(text, 0);
        assert!(Game::from_pgn(text).unwrap().pgn().contains("[Result \"0-0\"]"));
    }
    assert_clean(&format!("[Result \"0-0\"]{may_castle} 1. 0-0 0-0"), 1);
    assert_clean("[Result \"+/-\"]\n\n+/-", 0);
    assert_eq!(Game::from_pgn("e4 0.5-0.5").unwrap().result(), GameResult::Draw);
}

#[test]
fn small_letters_brackets_and_quoted_lines_are_read() {
    let clean = Game::from_pgn("[White \"A\"]\n1. e4 { one two } e5 2. Bc4 Nc6 3. Bb5 *").unwrap();
    for text in [
        "[White \"A\"]\n1. e4 { one two } e5 2. bc4 nc6 3. bb5 *",
        "[White \"A\"]\n1) e4 { one two } e5 2) Bc4 Nc6\n3) Bb5 *",
        "On Monday, B wrote:\n> [White \"A\"]\n>\n> 1. e4 { one\n> two } e5 2. Bc4\n>> Nc6 3. Bb5 *",
    ] {
        assert_clean(text, 5);
        assert_eq!(Game::from_pgn(text).unwrap(), clean);
    }
    let both: Position = "4k3/8/8/8/2p5/1P6/8/4KB2 w - -".parse().unwrap();
    assert_eq!(both.parse_move("bc4").unwrap().to_string(), "b3c4");
    assert!(both.parse_move("b1d3").is_err());
    assert_warns("1. Nf3 d5 2. e3 c5 3. d3 c4 4. d4 a6 5. bxc4", "is read as a bishop's move");
}

#[test]
fn a_web_address_above_a_game_is_a_title() {
    let text = "https://example.org/game/live/1/2\n1. e4 e5 *";
    let finished = analysed(&[], text);
    assert_eq!((finished.status, finished.err.as_str()), (0, ""));
    assert!(finished.out.starts_with("% https://example.org/game/live/1/2\n[Event"));
    assert_eq!(Game::from_pgn(text).unwrap().plies().len(), 2);
}

#[test]
fn packed_files_stream_with_the_limits_on_what_is_unpacked() {
    let text = "[Event \"a\"]\n\n1. e4 e5 *\n\n".repeat(6000).into_bytes();
    // Parallel packers put such a frame before each real one.
    let skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size".to_vec();
    for (pack, prefix) in [(gzip as fn(&[u8]) -> Vec<u8>, vec![]), (zstd, skippable)] {
        let joined = [prefix, pack(&text)].concat().repeat(2);
        assert!(run(&["check", "-"], &joined).out.starts_with("12000 games, 0 problems"));

        let cut = run(&["check", "-"], &joined[..joined.len() - 30]);
        assert!(cut.status == 2 && cut.err.contains("data cannot be unpacked"), "{}", cut.err);
        assert!(!cut.out.starts_with("0 games") && cut.out.contains(" games, "));

        let bomb = pack(format!("1. e4 {{{}", "a ".repeat(5 << 20)).as_bytes());
        assert!(run(&["check", "-"], bomb).out.contains("larger than the limit of 8 MB"));
    }
}

#[test]
fn other_archives_and_binary_files_get_one_line() {
    for (bytes, expected) in [
        (b"PK\x03\x04\x14\0\0\0\x08\0".to_vec(), "a .zip file"),
        (b"BZh91AY&SY\x01\x02\x9f".to_vec(), "a .bz2 file"),
        (b"\xfd7zXZ\0\0\x04".to_vec(), "a .xz file"),
        (b"%PDF-1.7\n".to_vec(), "a .pdf file"),
        (b"{\\rtf1 1. e4}".to_vec(), "a .rtf file"),
        (gzip(&gzip(b"e4")), "a .gz file"),
        (b"\0\0\x2c\0\x2e\x01".to_vec(), "a binary file"),
    ] {
        for Finished { status, out, err } in [checked(&[], &bytes), analysed(&[], &bytes)] {
            assert_eq!((status, out.as_str(), err.lines().count()), (2, "", 1));
            assert!(err.contains(expected), "{err}");
        }
    }
    assert_clean("BMW Open\n1. e4 { from a %PDF-1.7 }", 1);
}

#[test]
fn check_refuses_an_empty_file_and_checks_a_list_of_fens() {
    for text in ["", " \n", "% nothing yet\n"] {
        let Finished { status, err, .. } = run(&["check", "-"], text);
        assert_eq!((status, err.as_str()), (2, "kouprey: there is no game in <stdin>\n"));
    }
    let list = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n8/8/8/8/8/8/4P3/4K3 w - - 0 1\n";
    let Finished { status, out, .. } = run(&["check", "-"], list);
    let error = "<stdin>:2:1: error: position 2: bad FEN: the black king is missing";
    assert_eq!(
        (status, out),
        (1, format!("{error}\n2 positions, 1 problem (1 error, 0 warnings)\n"))
    );
}

#[test]
fn an_input_is_never_written_to() {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), "1. e4 e5 *\n");
    fs::write(&file, text).unwrap();
    for subcommand in ["check", "analyse"] {
        for name in [file.path().to_str().unwrap(), "-"] {
            let status = command(&[subcommand, name])
                .stdin(File::open(&file).unwrap())
                .stdout(File::options().append(true).open(&file).unwrap())
                .stderr(Stdio::null())
                .status();
            assert_eq!(status.unwrap().code(), Some(2));
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }
}

#[test]
fn play_or_a_win_after_an_automatic_draw_gets_a_warning() {
    let (shuffles, late) =
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(4), "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 149 99\"]");
    for (text, draw) in [
        ("[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - - 0 1\"] 1. Kxe2 1-0".into(), "insufficient material"),
        (format!("{shuffles} 1-0"), "fivefold repetition"),
        (format!("{shuffles} e4 e5 0-1"), "fivefold repetition"),
        (format!("{late} Ra2 1-0"), "the seventy-five-move rule"),
        (format!("{late} Ra2 Ke7 Ra1 *"), "the seventy-five-move rule"),
    ] {
        assert_warns(&text, &format!("the game was already a draw by {draw}"));
    }
    assert_clean(&format!("{shuffles} 1/2-1/2"), 16);
}

#[test]
fn analyse_writes_the_export_format() {
    let comment = "a word %or [Event \"two\"] ".repeat(25);
    let output = analysed(&[], format!("e4 {{{comment}}} e5")).out;
    let names: Vec<_> =
        output.lines().take(7).map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, ["[Event", "[Site", "[Date", "[Round", "[White", "[Black", "[Result"]);
    let (_, movetext) = output.split_once("\n\n").unwrap();
    let is_safe = |line: &str| line.len() < 80 && !line.starts_with('%') && !line.starts_with("[E");
    assert!(movetext.lines().all(is_safe), "{output}");
    assert!(games(&output)[0].plies()[0].comment.ends_with(comment.trim()));
}

#[test]
fn a_spare_dash_is_overlooked_and_a_bad_first_line_is_not() {
    let good = "r3k3/8/8/8/8/8/8/4K2R w K - - bm Rh8+;";
    assert_eq!(analysed(&[], good).err, "solved 1 of 1\n");
    for bad in ["6k1/5ppp/8/8/R3K3 w - - bm Ra8#;", "6k1 w - - bm Ra8#;"] {
        let finished = analysed(&[], format!("{bad}\n{good}"));
        assert!(
            finished.status == 1
                && finished.err.starts_with("<stdin>:1:1: error: position 1: bad FEN")
        );
    }
}

#[test]
fn moves_after_a_fen_are_played() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    for moves in [" moves a1a8", "\n1. Ra8#", " 1. Ra8#", " Ra8#", "\r\n\r\n1. Ra8# 1-0\r\n"] {
        assert!(Game::from_pgn(&format!("{fen}{moves}")).unwrap().position().is_checkmate());
    }
    let output = analysed(&[], format!("position fen {fen} moves e1e2")).out;
    assert!(output.starts_with("6k1/5ppp/8/8/8/8/4K3/R7 b - - acd"), "{output}");
    assert_eq!(run(&["perft", "1", "--fen", &format!("{fen} moves a1a8")], "").out, "0\n");
    assert_eq!(run(&["perft", "1", "--fen", &format!("{fen} a1a8")], "").status, 2);
    assert!(
        problems(&format!("{fen}\n1. Rb2\n{fen}"))[0].starts_with("2:4: error: game 1: 1. Rb2")
    );
}

#[test]
fn epd_operations_mean_what_the_standard_says() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    assert_eq!(format!("{fen} fmvn 40;").parse::<Epd>().unwrap().position.move_number(), 40);
    let labelled: Epd = format!("{fen} 0 1 [1-0]").parse().unwrap();
    assert_eq!(labelled.to_string().parse(), Ok(labelled));
    assert!(format!("{fen} dm soon;").parse::<Epd>().is_err());

    let finished =
        analysed(&["--pieces", "KDTLS"], format!("{fen} id \"a\"; bm Ta8; acs 99; Z 1;"));
    let operations = finished.out[fen.len()..].trim().split_terminator(';');
    let opcodes: Vec<_> = operations.map(|text| text.split_whitespace().next().unwrap()).collect();
    assert_eq!(opcodes, ["Z", "acd", "acn", "bm", "ce", "id", "pm", "pv"]);
    assert!(finished.out.contains("bm Ra8#;") && finished.err == "solved 1 of 1\n");

    let in_two =
        |moves| analysed(&[], format!("7k/8/5K2/8/8/8/8/6R1 w - - bm Kf7; dm {moves};")).err;
    assert_eq!([1, 2].map(in_two), ["solved 0 of 1\n", "solved 1 of 1\n"]);
}

#[test]
fn chess960_is_never_assumed_in_silence() {
    let solve = |rights: &str, options: &[&str]| {
        let fen = format!("2rkr3/2p1p3/8/8/8/8/8/1R2K3 w {rights} -");
        let finished = run(&[&["solve", &fen, "--mate", "1"], options].concat(), "");
        (finished.out.contains("O-O-O#"), finished.err.contains("write the rights as B"))
    };
    assert_eq!(solve("Q", &[]), (false, true));
    assert_eq!([solve("B", &[]), solve("Q", &["--chess960"])], [(true, false); 2]);

    for (fen, rights, warning) in [
        ("r3k2r/8/8/8/8/8/8/R4K1R w KQkq -", 2, "the castling rights KQ are impossible"),
        ("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -", 4, "read as Chess960"),
    ] {
        for text in [fen.into(), format!("[FEN \"{fen}\"] *")] {
            assert_warns(&text, warning);
            assert_eq!(Game::from_pgn(&text).unwrap().position().castling().len(), rights);
        }
        assert!(run(&["perft", "1", "--fen", fen], "").err.contains(warning));
        assert_clean(&format!("[Variant \"Chess960\"][FEN \"{fen}\"] *"), 0);
    }
}

#[test]
fn genfens_reads_a_book_of_games() {
    let book = tempfile::NamedTempFile::new().unwrap();
    fs::write(&book, "[Event \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *\n").unwrap();
    let output =
        run(&[&format!("genfens 2 seed 1 book {}", book.path().display()), "quit"], "").out;
    let number = |line: &str| line.rsplit(' ').next().unwrap().to_owned();
    assert_eq!(output.lines().map(number).collect::<Vec<_>>(), ["6", "6"]);

    fs::write(&book, "rk5r/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w KQkq -").unwrap();
    let finished = run(&[&format!("genfens 0 book {}", book.path().display())], "");
    assert!(finished.err.ends_with("note: its castling rights are read as Chess960's\n"));
}

#[test]
fn no_message_of_the_library_names_a_flag() {
    let problem = Game::from_pgn("1. Sf3").unwrap_err();
    assert!(problem.severity == Severity::Error && !problem.message.contains("--"));
    assert!(problems("1. Sf3")[0].ends_with("with --pieces"));
}

/// The text in other encodings, line ends and spacing.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let retyped = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\n\n"),
        ("\n", " \t\n  "),
        ("\n", "\r\r\n"),
        (" ", "  "),
        (" ", "\t"),
        (" ", "\u{a0}"),
    ];
    let mut all: Vec<Vec<u8>> =
        retyped.iter().map(|(old, new)| text.replace(old, new).into()).collect();
    all.extend(
        [format!("\u{feff}{text}"), format!("\n\n{text}\x1a"), text.trim().into()].map(Vec::from),
    );
    all.extend([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1(text)]);
    all.extend([gzip(&latin1(text)), zstd(&utf16(u16::to_le_bytes))]);
    all
}

#[test]
fn games_move_lists_and_positions_read_alike_however_they_are_saved() {
    let read = |bytes: &[u8]| -> Vec<String> {
        let write = |entry: kouprey::Entry| match entry.content {
            _ if !entry.problems.is_empty() => panic!("{:?} in {bytes:?}", entry.problems),
            Content::Game(game) => game.pgn(),
            Content::Position(epd) => epd.to_string(),
            Content::Text(_) => "a title".into(),
        };
        Reader::new(bytes).unwrap().map(Result::unwrap).map(write).collect()
    };
    for (text, entries) in [
        (
            "[Site \"Liège\"]\n[Result \"1-0\"]\n\n{Très\nbien} 1. e4! (1. d4 ; ça va\nd5) e5 1-0\n{Fin}\n\n[Site \"Köln\"]\n\n*\n",
            2,
        ),
        ("Partie à Liège\n1. e4 e5\n2. Nf3 Nc6\n1. d4 d5\n", 3),
        (
            "Série\n4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O Ra7; id \"é\";\n4k3/8/8/8/8/8/8/R3K3 b - - 3 9\n",
            3,
        ),
    ] {
        let expected = read(text.as_bytes());
        assert_eq!(expected.len(), entries);
        resaved(text).iter().for_each(|bytes| assert_eq!(read(bytes), expected));
    }
}
