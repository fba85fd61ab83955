//! Writing each result as soon as it is whole, so that an interrupted run keeps what it finished.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::tasks::{Stretch, Subject, Task, Work};
use super::{Arguments, Format};
use crate::cli::{count, progress};
use crate::review::{Eval, Judgement, Lesson, Review, Shown, Summary};
use crate::web::report;
use crate::{Epd, Game, Score, Severity, Verdict};

/// The opcodes that describe a search, and so go stale with a new one.
const SEARCH_OPCODES: [&str; 6] = ["acd", "acn", "acs", "ce", "pm", "pv"];

pub struct Printer<'a> {
    arguments: &'a Arguments,
    bar: ProgressBar,
    /// Of the game under way.
    judgements: Vec<Option<Judgement>>,
    puzzles: Vec<Game>,
    lesson: Option<Lesson>,
    /// Those of the searches, each of which is given once.
    warnings: Vec<String>,
    puzzle_count: usize,
    done: usize,
    bad: usize,
    tests: usize,
    solved: usize,
}

impl<'a> Printer<'a> {
    pub fn start(arguments: &'a Arguments) -> Result<Self> {
        if arguments.format == Format::Html {
            io::stdout().write_all(report::opening().as_bytes())?;
        }
        Ok(Self {
            arguments,
            bar: progress::counter(),
            judgements: Vec::new(),
            puzzles: Vec::new(),
            lesson: arguments.player.as_deref().map(Lesson::new),
            warnings: Vec::new(),
            puzzle_count: 0,
            done: 0,
            bad: 0,
            tests: 0,
            solved: 0,
        })
    }

    pub fn take(&mut self, Task { subject, work, warnings }: Task) -> Result<()> {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.bar.suspend(|| writeln!(io::stderr(), "warning: {warning}"))?;
                self.warnings.push(warning);
            }
        }
        let text = match work {
            Work::Stretch(Stretch { game, plies, judgements, puzzles }) => {
                self.puzzles.extend(puzzles);
                self.judgements.extend(judgements);
                self.bar.set_message(format!(
                    "{} done; half-move {} of {}",
                    count(self.done, "game"),
                    plies.end,
                    game.plies().len()
                ));
                if plies.end < game.plies().len() {
                    return Ok(());
                }
                self.game(&subject, &game)
            }
            Work::Position(epd, verdict) => {
                verdict.map(|verdict| self.position(&subject, &epd, &verdict)).unwrap_or_default()
            }
            Work::Copy(text) => {
                let error = subject.problems.iter().find(|it| it.severity == Severity::Error);
                self.bad += error.iter().len();
                let data = error.map(|problem| json!({ "problem": problem, "text": text }));
                self.choose(&subject, || text, || data)
            }
        };
        let Subject { file, noun, number, problems } = &*subject;
        self.bar.suspend(|| {
            for problem in problems {
                let subject = noun.map(|noun| (noun, *number));
                writeln!(
                    io::stderr(),
                    "{}",
                    self.arguments.reading.describe(problem, file, subject)
                )?;
            }
            Ok(io::stdout().write_all(text.as_bytes())?)
        })
    }

    /// The text in the format asked for.
    fn choose(
        &self,
        subject: &Subject,
        plain: impl FnOnce() -> String,
        data: impl FnOnce() -> Option<Value>,
    ) -> String {
        match self.arguments.format {
            Format::Pgn => return plain(),
            Format::Puzzles => return String::new(),
            Format::Json | Format::Html => {}
        }
        let Some(Value::Object(fields)) = data() else { return String::new() };
        let source =
            [("file".into(), json!(*subject.file)), ("game".into(), json!(subject.number))];
        self.entry(&Value::Object(source.into_iter().chain(fields).collect()))
    }

    fn entry(&self, object: &Value) -> String {
        if self.arguments.format == Format::Html {
            report::entry(object)
        } else {
            format!("{object}\n")
        }
    }

    fn game(&mut self, subject: &Subject, game: &Game) -> String {
        let review = Review { game, judgements: std::mem::take(&mut self.judgements) };
        self.done += 1;
        if let Some(lesson) = &mut self.lesson {
            lesson.add(&review, &subject.file, subject.number);
        }
        if self.arguments.format == Format::Puzzles {
            self.puzzle_count += self.puzzles.len();
            return self.puzzles.drain(..).map(|puzzle| puzzle.pgn()).collect();
        }
        self.choose(subject, || review.annotated().pgn(), || Some(json!(Summary::from(&review))))
    }

    fn position(&mut self, subject: &Subject, epd: &Epd, verdict: &Verdict) -> String {
        let (position, line) = (&epd.position, &verdict.lines[0]);
        let solved = epd.is_solved_by(verdict.best_move(), line.score.mate_in());
        (self.done, self.tests, self.solved) = (
            self.done + 1,
            self.tests + solved.iter().len(),
            self.solved + usize::from(solved == Some(true)),
        );
        self.bar.set_message(count(self.done, "position"));
        let data = || {
            let id = epd.operand("id");
            let eval = Eval::from(Score(line.score.0 * position.turn().sign()));
            let (best, moves) = (
                verdict.best_move().map(|mv| position.san(mv)),
                Shown::line(position, &line.moves),
            );
            Some(
                json!({ "id": id, "best": best, "eval": eval, "depth": line.depth, "nodes": verdict.nodes, "solved": solved, "start": Shown::start(position), "moves": moves }),
            )
        };
        self.choose(subject, || analysed_epd(epd, verdict), data)
    }

    pub fn finish(self) -> Result<ExitCode> {
        self.bar.finish_and_clear();
        let is_whole = self.arguments.shard.1 == 1;
        let wants_puzzles = self.arguments.format == Format::Puzzles;
        let wanted = if wants_puzzles { "game" } else { "game or position" };
        ensure!(self.done + self.bad > 0 || !is_whole, "there is no {wanted} in the input");
        if let Some(lesson @ Lesson { name, games, .. }) = &self.lesson {
            ensure!(*games > 0 || !is_whole, "--player: no game's White or Black tag is {name:?}");
            if !wants_puzzles {
                io::stdout().write_all(self.entry(&json!({ "player": lesson })).as_bytes())?;
            }
        }
        if wants_puzzles {
            writeln!(io::stderr(), "{}", count(self.puzzle_count, "puzzle"))?;
        }
        if self.tests > 0 {
            writeln!(io::stderr(), "solved {} of {}", self.solved, self.tests)?;
        }
        Ok(ExitCode::from(u8::from(self.bad > 0)))
    }
}

/// The line with the standard opcodes for analysis: depth, nodes, centipawns for the side to move,
/// and the predicted move and variation.
fn analysed_epd(epd: &Epd, verdict: &Verdict) -> String {
    let line = &verdict.lines[0];
    let moves: Vec<String> =
        Shown::line(&epd.position, &line.moves).into_iter().map(|shown| shown.san).collect();
    // The standard counts a mate down from 32,767 by half-moves.
    let centipawns = line
        .score
        .plies_to_mate()
        .map_or(line.score.centipawns(), |plies| (32_767 - plies as i32) * line.score.0.signum());
    let mut added = vec![
        ("acd", line.depth.to_string()),
        ("acn", verdict.nodes.to_string()),
        ("ce", centipawns.to_string()),
    ];
    added.extend(
        moves.first().into_iter().flat_map(|best| [("pm", best.clone()), ("pv", moves.join(" "))]),
    );
    let mut epd = epd.clone();
    epd.operations.retain(|(opcode, _)| !SEARCH_OPCODES.contains(&opcode.as_str()));
    epd.operations.extend(added.into_iter().map(|(opcode, text)| (opcode.into(), text)));
    format!("{epd}\n")
}
