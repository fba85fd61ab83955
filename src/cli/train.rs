//! `kouprey train`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::value_parser;

use super::progress;
use crate::train::Training;

/// Train a network on the shards that datagen made; run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey train data --output new.nnue --steps 40000")]
pub struct Arguments {
    /// Folders of shards
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// The network file to write; its checkpoint is kept beside it
    #[arg(long)]
    output: PathBuf,
    /// Go on from this network, not from random weights
    #[arg(long, value_name = "NETWORK")]
    start: Option<PathBuf>,
    /// Batches to learn from
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// Families of positions in a batch
    #[arg(long, default_value_t = 8192)]
    batch: usize,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Weight decay
    #[arg(long, default_value_t = 0.05)]
    decay: f32,
    #[command(flatten)]
    jobs: super::Jobs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { folders, output, start, steps, batch, rate, decay, jobs } = arguments;
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.count())
        .stack_size(16 << 20)
        .build_global()?;
    let bar = progress::bar(steps.into());
    Training { folders, output, start, steps, batch, rate, decay }.run(|status| {
        bar.set_position(status.step.into());
        if let Some((training, validation)) = status.losses {
            let (step, labels) = (status.step, status.labels);
            bar.suspend(|| {
                println!(
                    "step {step} on {labels} labels: loss {training:.6}, validation {validation:.6}"
                )
            });
        }
    })?;
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}
