//! The UCI options: each is one row, with its type and what setting it does.

use std::error::Error;
use std::fs::File;
use std::io;
use std::time::Duration;

use vampirc_uci::{UciMessage, UciOptionConfig};

use super::output::Output;
use super::parse::excerpt;
use crate::{Book, Engine, Level, Network, Request, Tablebases, Variant};

/// All that options can change.
pub struct Settings {
    pub engine: Engine,
    pub output: Output,
    pub network: Network,
    lines: usize,
    pub overhead: Duration,
    tablebases: Tablebases,
    book: Option<Book>,
    uses_book: bool,
    skill: u32,
    elo: u32,
    limits_strength: bool,
    /// The option's value, and the seed in use for this game.
    seed: (u64, u64),
}

type Applied = Result<(), Box<dyn Error>>;

enum Kind {
    /// The default, the least and the most.
    Spin(i64, i64, i64, fn(&mut Settings, i64) -> io::Result<()>),
    Check(bool, fn(&mut Settings, bool)),
    /// Empty by default.
    Text(fn(&mut Settings, &str) -> Applied),
    Button(fn(&mut Settings)),
}

const DEFAULT_OVERHEAD: u64 = 10;
const DEFAULT_ELO: u32 = 1500;
const FULL_SKILL: u32 = 20;
const BOOK_DEPTH: u32 = 6;

/// Wraps a change that cannot fail.
fn done(_: ()) -> io::Result<()> {
    Ok(())
}

#[allow(clippy::unit_arg)]
const OPTIONS: &[(&str, Kind)] = &[
    (
        "Hash",
        Kind::Spin(Engine::DEFAULT_HASH as i64, 1, 1 << 20, |s, megabytes| {
            s.engine.set_hash(megabytes as usize)
        }),
    ),
    ("Threads", Kind::Spin(1, 1, 1024, |s, threads| s.engine.set_threads(threads as usize))),
    ("Clear Hash", Kind::Button(|s| s.engine.new_game())),
    ("MultiPV", Kind::Spin(1, 1, 768, |s, lines| done(s.lines = lines as usize))),
    // It only tells the GUI that `go ponder` is understood.
    ("Ponder", Kind::Check(false, |_, _| {})),
    (
        "Move Overhead",
        Kind::Spin(DEFAULT_OVERHEAD as i64, 0, 10_000, |s, millis| {
            done(s.overhead = Duration::from_millis(millis as u64))
        }),
    ),
    (
        "UCI_Chess960",
        Kind::Check(false, |s, on| {
            s.output.variant = if on { Variant::Chess960 } else { Variant::Standard }
        }),
    ),
    ("UCI_ShowWDL", Kind::Check(false, |s, on| s.output.show_wdl = on)),
    (
        "Skill Level",
        Kind::Spin(FULL_SKILL as i64, 0, FULL_SKILL as i64, |s, skill| {
            done(s.skill = skill as u32)
        }),
    ),
    ("UCI_LimitStrength", Kind::Check(false, |s, on| s.limits_strength = on)),
    (
        "UCI_Elo",
        Kind::Spin(DEFAULT_ELO as i64, Level::WEAKEST as i64, Level::STRONGEST as i64, |s, elo| {
            done(s.elo = elo as u32)
        }),
    ),
    ("Seed", Kind::Spin(0, 0, i32::MAX as i64, |s, seed| done(s.reseed(seed as u64)))),
    ("OwnBook", Kind::Check(false, |s, on| s.uses_book = on)),
    ("BookFile", Kind::Text(Settings::open_book)),
    ("SyzygyPath", Kind::Text(Settings::open_tablebases)),
    (
        "SyzygyProbeDepth",
        Kind::Spin(1, 1, 100, |s, depth| done(s.tablebases.probe_depth = depth as i32)),
    ),
    (
        "SyzygyProbeLimit",
        Kind::Spin(7, 0, 7, |s, pieces| done(s.tablebases.probe_limit = pieces as usize)),
    ),
    ("Syzygy50MoveRule", Kind::Check(true, |s, on| s.tablebases.fifty_move_rule = on)),
    ("EvalFile", Kind::Text(Settings::load_network)),
    ("Debug Log File", Kind::Text(Settings::open_log)),
];

impl Settings {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            engine: Engine::new()?,
            output: Output::default(),
            network: Network::embedded().map_err(io::Error::other)?,
            lines: 1,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD),
            tablebases: Tablebases::default(),
            book: None,
            uses_book: false,
            skill: FULL_SKILL,
            elo: DEFAULT_ELO,
            limits_strength: false,
            seed: (0, fastrand::u64(..)),
        })
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.reseed(self.seed.0);
    }

    fn reseed(&mut self, seed: u64) {
        self.seed = (seed, if seed == 0 { fastrand::u64(..) } else { seed });
    }

    /// Adds what the options say to a request.
    pub fn complete(&mut self, request: Request) -> Request {
        let by_skill = (self.skill < FULL_SKILL).then(|| {
            Level::WEAKEST + (Level::STRONGEST - Level::WEAKEST) * self.skill / FULL_SKILL
        });
        let level = self
            .limits_strength
            .then_some(self.elo)
            .or(by_skill)
            .map(|elo| Level::new(elo, self.seed.1));
        let mut request =
            Request { lines: self.lines, level, tablebases: self.tablebases.clone(), ..request };

        let is_analysis = request.limits.is_endless()
            || request.limits.mate.is_some()
            || !request.moves.is_empty()
            || self.lines > 1;
        let book = self.book.as_ref().filter(|_| self.uses_book && !is_analysis);
        if let Some(mv) = book.and_then(|book| book.pick(request.history.position(), self.seed.1)) {
            // A moment's search gives the move an honest score and a reply to ponder on.
            self.output.note(&format!("book move {}", mv.coordinates(self.output.variant)));
            (request.moves, request.limits.depth) =
                (vec![mv], Some(request.limits.depth.unwrap_or(BOOK_DEPTH).min(BOOK_DEPTH)));
        }
        request
    }

    /// Sends the `option` lines.
    pub fn declare(&mut self) {
        let spin = |name, default, min, max| UciOptionConfig::Spin {
            name,
            default: Some(default),
            min: Some(min),
            max: Some(max),
        };
        for (name, kind) in OPTIONS {
            let name = name.to_string();
            self.output.send(&UciMessage::Option(match *kind {
                Kind::Spin(default, min, max, _) => spin(name, default, min, max),
                Kind::Check(default, _) => UciOptionConfig::Check { name, default: Some(default) },
                Kind::Text(_) => UciOptionConfig::String { name, default: Some("<empty>".into()) },
                Kind::Button(_) => UciOptionConfig::Button { name },
            }));
        }
        #[cfg(feature = "tune")]
        for tunable in &crate::search::tunables::ALL {
            let (min, max) = tunable.range.clone().into_inner();
            self.output.send(&UciMessage::Option(spin(
                tunable.name.into(),
                tunable.default.into(),
                min.into(),
                max.into(),
            )));
        }
    }

    /// Sets an option, or says why it stays as it was.
    pub fn set(&mut self, name: &str, value: &str) {
        if let Err(why) = self.apply(name, value) {
            self.output.note(&format!(
                "cannot set {} to {:?}: {why}; nothing has changed",
                excerpt(name),
                excerpt(value)
            ));
        }
    }

    fn apply(&mut self, name: &str, value: &str) -> Applied {
        #[cfg(feature = "tune")]
        if let Some(tunable) = crate::search::tunables::ALL
            .iter()
            .find(|tunable| tunable.name.eq_ignore_ascii_case(name))
        {
            let value = self.number(
                name,
                value,
                (*tunable.range.start()).into(),
                (*tunable.range.end()).into(),
            )?;
            tunable.value.store(value as i32, std::sync::atomic::Ordering::Relaxed);
            return Ok(());
        }
        let (name, kind) = OPTIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .ok_or("there is no such option")?;
        match *kind {
            Kind::Spin(_, min, max, set) => {
                self.number(name, value, min, max).map(|number| set(self, number))??
            }
            Kind::Check(_, set) => {
                set(self, value.to_ascii_lowercase().parse().map_err(|_| "it takes true or false")?)
            }
            Kind::Text(set) => set(self, value.trim_matches('"'))?,
            Kind::Button(press) => press(self),
        }
        Ok(())
    }

    /// A whole number, brought into range with a word about it.
    fn number(&mut self, name: &str, value: &str, min: i64, max: i64) -> Result<i64, &'static str> {
        let number = value
            .parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0)
            .ok_or("it takes a whole number")? as i64;
        if !(min..=max).contains(&number) {
            self.output.note(&format!(
                "{name} runs from {min} to {max}, so {} is taken as {}",
                excerpt(value),
                number.clamp(min, max)
            ));
        }
        Ok(number.clamp(min, max))
    }

    fn load_network(&mut self, path: &str) -> Applied {
        self.network = if path.is_empty() { Network::embedded()? } else { Network::load(path)? };
        self.engine.set_network(self.network.clone());
        Ok(())
    }

    fn open_book(&mut self, path: &str) -> Applied {
        self.book = (!path.is_empty()).then(|| Book::open(path)).transpose()?;
        Ok(())
    }

    /// Folders are parted as in the system's `PATH`.
    fn open_tablebases(&mut self, paths: &str) -> Applied {
        let (mut opened, complaints) = Tablebases::open(
            std::env::split_paths(paths).filter(|path| !path.as_os_str().is_empty()),
        );
        let old = &self.tablebases;
        (opened.probe_limit, opened.probe_depth, opened.fifty_move_rule) =
            (old.probe_limit, old.probe_depth, old.fifty_move_rule);
        complaints.iter().for_each(|complaint| self.output.note(complaint));
        if !paths.is_empty() {
            self.output.note(&format!("found {opened:?}"));
        }
        self.tablebases = opened;
        Ok(())
    }

    /// Appends, so that naming an existing file loses nothing.
    fn open_log(&mut self, path: &str) -> Applied {
        self.output.log = (!path.is_empty())
            .then(|| File::options().create(true).append(true).open(path))
            .transpose()?;
        Ok(())
    }
}
