//! `kouprey spsa`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::search::tunables::{ALL, Tunable};

pub fn run() -> Result<ExitCode> {
    for Tunable { name, default, range, .. } in &ALL {
        let step = (f64::from(range.end() - range.start()) / 20.0).max(0.5);
        writeln!(
            io::stdout(),
            "{name}, int, {default}, {}, {}, {step}, 0.002",
            range.start(),
            range.end()
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
