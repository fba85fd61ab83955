//! Checking one batch, on any thread.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::Arguments;
use crate::reader::Step;
use crate::{Batch, Color, Outcome, Place, Position, Problem, Record, RecordKind, Variant};

/// What one batch came to. Records with nothing to print are only counted.
#[derive(Default)]
pub struct Findings {
    pub games: usize,
    pub positions: usize,
    pub reports: Vec<Report>,
    /// The lines of prose that nothing is wrong with.
    pub titles: Vec<Place>,
    pub last_end: Option<(Position, Option<Outcome>)>,
}

#[derive(Default, serde::Serialize)]
pub struct Report {
    /// Its noun, and its number within the batch from 1, if it is a game or a position.
    #[serde(skip)]
    pub subject: Option<(&'static str, usize)>,
    tags: Map<String, Value>,
    ok: bool,
    plies: usize,
    fen: Option<String>,
    outcome: Option<&'static str>,
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub diagrams: String,
}

impl Findings {
    pub fn of(mut batch: Batch, arguments: &Arguments) -> Self {
        let mut findings = Self::default();
        while let Some(record) = batch.next_record() {
            findings.add(&record, arguments);
        }
        findings
    }

    fn add(&mut self, record: &Record, arguments: &Arguments) {
        let mut diagrams = String::new();
        let transcript = match arguments.diagrams {
            true => record.check_with(|step| draw(&step, &mut diagrams)),
            false => record.check(),
        };
        match record.kind() {
            RecordKind::Game => self.games += 1,
            RecordKind::Position => self.positions += 1,
            RecordKind::Title if transcript.problems.is_empty() => self.titles.push(record.place()),
            _ => {}
        }
        let subject = crate::cli::noun(record).map(|noun| (noun, self.games + self.positions));
        if subject.is_some() {
            self.last_end = transcript.end.map(|end| (end, transcript.outcome));
        }
        let is_json = arguments.json && subject.is_some();
        if !is_json && diagrams.is_empty() && transcript.problems.is_empty() {
            return;
        }
        let mut report = Report { subject, diagrams, ..Report::default() };
        if is_json {
            report.tags = record.tags().map(|(name, value)| (name.into(), value.into())).collect();
            report.ok = transcript.is_ok() && (transcript.problems.is_empty() || !arguments.strict);
            (report.plies, report.fen) = (transcript.plies, transcript.end.map(|end| end.fen()));
            report.outcome = transcript.outcome.map(Outcome::name);
        }
        self.reports.push(Report { problems: transcript.problems, ..report });
    }
}

fn draw(step: &Step, diagrams: &mut String) {
    let &Step::Move { depth, before: position, mv: Some(mv) } = step else { return };
    let destinations = position.legal_moves().into_iter().filter(|other| other.from() == mv.from());
    let marked = destinations.map(|mv| mv.written_target(Variant::Standard)).collect();
    let dots = if position.turn() == Color::White { "." } else { "..." };
    let aside = if depth > 0 { ", in a variation" } else { "" };
    let (number, san, piece) = (position.move_number(), position.san(mv), position.mover(mv));
    let _ = writeln!(
        diagrams,
        "{number}{dots} {san}: the {piece} on {}{aside}\n{}\n",
        mv.from(),
        position.board().diagram(marked)
    );
}
