//! The files and positions named on the command line, where `-` is standard input.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use same_file::Handle;

use super::progress;
use crate::notation::Written;
use crate::{
    Batch, Encoding, Epd, MoveError, PieceLetters, Position, Problem, ReadOptions, Reader, Variant,
};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Castling {
    /// Read KQkq in a FEN as Chess960 does, as the outermost rooks
    #[arg(long)]
    chess960: bool,
}

impl Castling {
    fn variant(self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }

    /// The position of a FEN, after any `moves` that follow it.
    pub fn position(self, text: &str) -> Result<Position> {
        let (epd, caveat) = Epd::read(text, &PieceLetters::default(), self.variant())?;
        let stray = epd.operations.first().filter(|_| !text.contains(';'));
        if let Some((word, _)) = stray {
            anyhow::bail!("{word:?} is no part of a FEN; to play moves, put the word moves first");
        }
        caveat.map_or(Ok(()), |caveat| writeln!(io::stderr(), "warning: {caveat}"))?;
        Ok(epd.position)
    }
}

/// How files of games and positions are read.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Reading {
    /// The letters for king, queen, rook, bishop and knight, such as KDTLS for German
    #[arg(long, default_value = "KQRBN", value_name = "LETTERS")]
    pieces: PieceLetters,
    /// The code page of text that is not UTF-8, such as windows-1251 [default: windows-1252]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    castling: Castling,
}

impl Reading {
    pub fn chess960() -> Self {
        Self { castling: Castling { chess960: true }, ..Self::default() }
    }

    /// A file's records in batches. Its bytes move `bar` as they are read.
    pub fn batches(
        self,
        path: &Path,
        bar: &ProgressBar,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        let options = ReadOptions::default().pieces(self.pieces).variant(self.castling.variant());
        let options = self.encoding.map_or(options, |encoding| options.encoding(encoding));
        let (file, bar, mut has_told) = (name(path), bar.clone(), false);
        let mut reader = Reader::with(bar.wrap_read(open(path)?), options)
            .with_context(|| format!("cannot read {file}"))?;
        Ok(std::iter::from_fn(move || {
            let batch = reader.next_batch().with_context(|| format!("cannot read {file}"));
            if reader.has_assumed_encoding() && !std::mem::replace(&mut has_told, true) {
                let note = "text that is not UTF-8 is read as Windows-1252; name any other code page with --encoding";
                let _ = bar.suspend(|| writeln!(io::stderr(), "{file}: note: {note}"));
            }
            batch.transpose()
        }))
    }

    /// A problem as compilers print theirs, so that editors can jump to it. `subject` is the noun
    /// and number of its record.
    pub fn describe(self, problem: &Problem, file: &str, subject: Option<(&str, usize)>) -> String {
        let Problem { place, severity, message, written } = problem;
        let subject =
            subject.map(|(noun, number)| format!("{noun} {number}: ")).unwrap_or_default();
        let spelling = written.as_ref().map(|written| Written::parse(written, &self.pieces));
        let is_foreign = matches!(spelling, Some(Err(MoveError::ForeignLetter { .. })));
        let advice =
            if is_foreign { "; name another language's letters with --pieces" } else { "" };
        format!("{file}:{place}: {severity}: {subject}{message}{advice}")
    }
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?))
}

/// Fails if standard output is one of the inputs, before anything has been written to it.
pub fn keep_apart_from_output(paths: &[PathBuf]) -> Result<()> {
    // A terminal is rightly both, and a named pipe must be opened only once.
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
    let Some(output) = Handle::stdout().ok().filter(is_file) else { return Ok(()) };
    for path in paths.iter().filter(|path| is_stdin(path) || path.is_file()) {
        let input = if is_stdin(path) { Handle::stdin() } else { Handle::from_path(path) };
        ensure!(
            !input.is_ok_and(|input| input == output),
            "{} is both an input and the output",
            name(path)
        );
    }
    Ok(())
}

/// A bar for the bytes of all the files; a counter alone if their size is not known.
pub fn byte_bar(paths: &[PathBuf]) -> ProgressBar {
    let sizes = paths
        .iter()
        .map(|path| path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len()));
    sizes.sum::<Option<u64>>().map_or_else(progress::counter, progress::bar)
}
