//! The UCI options: each is one row, with its type and what setting it does.

use std::io;
#[cfg(feature = "tune")]
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use vampirc_uci::{UciMessage, UciOptionConfig};

use super::parse::excerpt;
use super::settings::{Applied, DEFAULT_ELO, DEFAULT_OVERHEAD, FULL_SKILL, Settings};
#[cfg(all(feature = "train", feature = "tune"))]
use crate::nnue::teacher::oracle;
use crate::{Engine, Level, Variant};

enum Kind {
    /// The default, the least and the most.
    Spin(i64, i64, i64, fn(&mut Settings, i64)),
    /// A spin for something that the system may refuse.
    Resource(i64, i64, i64, fn(&mut Settings, i64) -> io::Result<()>),
    Check(bool, fn(&mut Settings, bool)),
    /// Empty by default.
    Text(fn(&mut Settings, &str) -> Applied),
    Button(fn(&mut Settings)),
}

const OPTIONS: &[(&str, Kind)] = &[
    (
        "Hash",
        Kind::Resource(Engine::DEFAULT_HASH as i64, 1, 1 << 20, |s, megabytes| {
            s.engine.set_hash(megabytes as usize)
        }),
    ),
    ("Threads", Kind::Resource(1, 1, 1024, |s, threads| s.engine.set_threads(threads as usize))),
    ("Clear Hash", Kind::Button(|s| s.engine.new_game())),
    ("MultiPV", Kind::Spin(1, 1, 768, |s, lines| s.lines = lines as usize)),
    // It only tells the GUI that `go ponder` is understood.
    ("Ponder", Kind::Check(false, |_, _| {})),
    (
        "Move Overhead",
        Kind::Spin(DEFAULT_OVERHEAD as i64, 0, 10_000, |s, millis| {
            s.overhead = Duration::from_millis(millis as u64)
        }),
    ),
    (
        "UCI_Chess960",
        Kind::Check(false, |s, on| {
            s.output.variant = if on { Variant::Chess960 } else { Variant::Standard }
        }),
    ),
    ("UCI_AnalyseMode", Kind::Check(false, |s, on| s.is_analysing = on)),
    ("UCI_ShowWDL", Kind::Check(false, |s, on| s.output.show_wdl = on)),
    (
        "Skill Level",
        Kind::Spin(FULL_SKILL as i64, 0, FULL_SKILL as i64, |s, skill| s.skill = skill as u32),
    ),
    ("UCI_LimitStrength", Kind::Check(false, |s, on| s.limits_strength = on)),
    (
        "UCI_Elo",
        Kind::Spin(DEFAULT_ELO as i64, Level::WEAKEST as i64, Level::STRONGEST as i64, |s, elo| {
            s.elo = elo as u32
        }),
    ),
    ("Seed", Kind::Spin(0, 0, i32::MAX as i64, |s, seed| s.reseed(seed as u64))),
    ("OwnBook", Kind::Check(false, |s, on| s.uses_book = on)),
    ("BookFile", Kind::Text(Settings::open_book)),
    ("SyzygyPath", Kind::Text(Settings::open_tablebases)),
    ("SyzygyProbeDepth", Kind::Spin(1, 1, 100, |s, depth| s.tablebases.probe_depth = depth as i32)),
    (
        "SyzygyProbeLimit",
        Kind::Spin(7, 0, 7, |s, pieces| s.tablebases.probe_limit = pieces as usize),
    ),
    ("Syzygy50MoveRule", Kind::Check(true, |s, on| s.tablebases.fifty_move_rule = on)),
    ("EvalFile", Kind::Text(Settings::load_network)),
    ("Debug Log File", Kind::Text(Settings::open_log)),
    #[cfg(all(feature = "train", feature = "tune"))]
    (
        "OracleFile",
        Kind::Text(|s, path| {
            oracle::load(path)?;
            s.engine.set_network(s.network.clone());
            Ok(())
        }),
    ),
    #[cfg(all(feature = "train", feature = "tune"))]
    (
        "OracleFewestPieces",
        Kind::Spin(2, 2, 64, |_, n| oracle::FEWEST_PIECES.store(n as usize, Relaxed)),
    ),
    #[cfg(all(feature = "train", feature = "tune"))]
    (
        "OracleMostPieces",
        Kind::Spin(64, 2, 64, |_, n| oracle::MOST_PIECES.store(n as usize, Relaxed)),
    ),
];

impl Settings {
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
                Kind::Spin(default, min, max, _) | Kind::Resource(default, min, max, _) => {
                    spin(name, default, min, max)
                }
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
            tunable.value.store(value as i32, Relaxed);
            return Ok(());
        }
        let (name, kind) = OPTIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .ok_or("there is no such option")?;
        match *kind {
            Kind::Spin(_, min, max, set) => {
                let number = self.number(name, value, min, max)?;
                set(self, number);
            }
            Kind::Resource(_, min, max, set) => {
                let number = self.number(name, value, min, max)?;
                set(self, number)?;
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
}
