//! `kouprey train`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::datagen::{Books, network};
use super::progress;
use crate::search::ThreadPool;
use crate::train::{TimedStatus, TimedTraining, Training};

/// Train a network, by the clock or on the shards that datagen made; run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kouprey train --teacher teacher.nnue --minutes 60 --book popular.epd --output new.nnue
  kouprey train data --output new.nnue --steps 40000")]
pub struct Arguments {
    /// Folders of shards
    #[arg(required_unless_present = "teacher", conflicts_with_all = ["teacher", "book"])]
    folders: Vec<PathBuf>,
    /// Make and label positions while learning, with this file of Stockfish 17.1's network
    #[arg(long, value_name = "FILE", requires = "minutes")]
    teacher: Option<PathBuf>,
    /// How long to train with --teacher, counting the runs that this one resumes
    #[arg(long, requires = "teacher", conflicts_with_all = ["steps", "folders"], value_parser = minutes)]
    minutes: Option<Duration>,
    #[command(flatten)]
    books: Books,
    /// The network file to write; its checkpoint is kept beside it
    #[arg(long)]
    output: PathBuf,
    /// The network file to go on from [default: random weights]. With --teacher it may also be
    /// "random", or "embedded", which is then the default
    #[arg(long, value_name = "NETWORK")]
    start: Option<PathBuf>,
    /// Batches to learn from, with shards
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// Families of positions in a batch
    #[arg(long, default_value_t = 8192, value_parser = value_parser!(u32).range(1..=1 << 20))]
    batch: u32,
    /// The highest learning rate [default: 0.002 from random weights, 0.0007 from a network]
    #[arg(long, value_parser = fraction)]
    rate: Option<f32>,
    /// Weight decay
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
    #[command(flatten)]
    jobs: super::Jobs,
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|n: f64| Duration::try_from_secs_f64(60.0 * n).ok());
    time.filter(|time| !time.is_zero()).ok_or("it takes a number above 0")
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|n| (0.0..=1.0).contains(n)).ok_or("it takes a number from 0 to 1")
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { folders, output, start, steps, rate, decay, books, jobs, .. } = arguments;
    let batch = arguments.batch as usize;
    let rate = |goes_on: bool| rate.unwrap_or(if goes_on { 0.0007 } else { 0.002 });
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.count())
        .stack_size(ThreadPool::STACK)
        .build_global()?;
    match arguments.teacher.zip(arguments.minutes) {
        Some((teacher, time)) => {
            let start = network(&start.unwrap_or("embedded".into()).to_string_lossy(), "random")?;
            let (openings, rate) = (books.read()?, rate(start.is_some()));
            by_the_clock(&TimedTraining {
                teacher,
                openings,
                output,
                start,
                time,
                batch,
                rate,
                decay,
            })
        }
        None => {
            let rate = rate(start.is_some());
            on_shards(&Training { folders, output, start, steps, batch, rate, decay })
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

fn by_the_clock(training: &TimedTraining) -> Result<()> {
    let bar = progress::bar(training.time.as_secs());
    training.run(|&TimedStatus { elapsed, labels, loss, exam }| {
        bar.set_position(elapsed.as_secs());
        bar.set_message(format!("{} million labels", labels / 1_000_000));
        let Some([endings, middlegames]) = exam else { return };
        let learned = if labels == 0 { String::new() } else { format!("{labels} labels, loss {loss:.6}; ") };
        let minutes = elapsed.as_secs_f64() / 60.0;
        bar.suspend(|| {
            println!(
                "{minutes:.1} minutes: {learned}in searches {middlegames:.6} for middlegames and {endings:.6} for endings"
            );
        });
        bar.reset_eta();
    })?;
    bar.finish_and_clear();
    Ok(())
}

fn on_shards(training: &Training) -> Result<()> {
    let bar = progress::bar(training.steps.into());
    training.run(|status| {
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
    Ok(())
}
