//! The conversation: which commands are obeyed at once, and which wait for the search.

use std::collections::VecDeque;
use std::io;
use std::time::Instant;

use crossbeam_channel::{Receiver, never, select_biased};
use vampirc_uci::UciMessage;

use super::go::Go;
use super::parse::{self, Command};
use super::settings::Settings;
use super::{Input, LONGEST_LINE, extras};
use crate::{Event, History, Position, Request, Search};

struct Running {
    search: Search,
    pondering: bool,
    endless: bool,
    /// Whether it has been told to stop, so that what waits for it will not wait long.
    stopping: bool,
}

impl Running {
    fn stop(&mut self) {
        self.search.stop();
        self.stopping = true;
    }
}

/// A command that has not had its turn.
struct Waiting {
    command: Command,
    /// `None` if it waited for a search, whose time is not to be charged to it.
    arrived: Option<Instant>,
    /// Whether `stop` has come since.
    stopped: bool,
}

pub struct Session {
    settings: Settings,
    /// After a bad `position`, why there is none.
    history: Result<History, String>,
    running: Option<Running>,
    waiting: VecDeque<Waiting>,
    /// How many of the waiting commands are `go`.
    waiting_searches: usize,
    /// How many `isready` have had no `readyok`.
    unanswered: usize,
    input_is_over: bool,
}

impl Session {
    pub fn new() -> io::Result<Self> {
        let (settings, history) = (Settings::new()?, Ok(Position::standard().into()));
        Ok(Self {
            settings,
            history,
            running: None,
            waiting: VecDeque::new(),
            waiting_searches: 0,
            unanswered: 0,
            input_is_over: false,
        })
    }

    pub fn run(mut self, lines: &Receiver<Input>) -> io::Result<()> {
        let (no_lines, no_events) = (never(), never());
        while !self.input_is_over || self.running.is_some() {
            let events =
                self.running.as_ref().map_or(&no_events, |running| running.search.events());
            select_biased! {
                recv(events) -> event => self.relay(event.map_err(io::Error::other)?),
                recv(if self.input_is_over { &no_lines } else { lines }) -> input => match input {
                    Ok(input) => if self.receive(input).is_break() {
                        return self.quit();
                    },
                    Err(_) => self.input_is_over = true,
                },
            }
            self.catch_up()?;
            self.say_ready();
            self.settings.output.flush()?;
        }
        Ok(())
    }

    fn receive(&mut self, Input { text, arrived }: Input) -> std::ops::ControlFlow<()> {
        let command = match text {
            Some(text) => {
                self.settings.output.record(">>", text.trim_end());
                parse::command(&text)
            }
            None => Command::TooLong,
        };
        match command {
            Command::Quit => return std::ops::ControlFlow::Break(()),
            Command::Stop => self.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::IsReady => self.unanswered += 1,
            Command::Uci => self.introduce(),
            Command::Help => self.settings.output.text(extras::HELP),
            Command::Refused(why) => self.settings.output.note(&why),
            Command::Nothing => {}
            command => {
                self.waiting_searches += usize::from(matches!(command, Command::Go(_)));
                let arrived = self.running.is_none().then_some(arrived);
                self.waiting.push_back(Waiting { command, arrived, stopped: false });
            }
        }
        std::ops::ControlFlow::Continue(())
    }

    /// Obeys the waiting commands, as far as the next search.
    fn catch_up(&mut self) -> io::Result<()> {
        while self.running.is_none()
            && let Some(waiting) = self.waiting.pop_front()
        {
            self.obey(waiting)?;
        }
        // A search that only a command could end must not hold up the next one, or the exit.
        if let Some(running) = &mut self.running
            && (running.endless || running.pondering)
            && (self.waiting_searches > 0 || self.input_is_over)
        {
            running.stop();
        }
        Ok(())
    }

    /// `readyok` promises that earlier commands are done, so it waits for those behind a search
    /// that is ending. It cannot wait for one that goes on, which the GUI may never stop first.
    fn say_ready(&mut self) {
        let is_ending = self.running.as_ref().is_some_and(|running| running.stopping);
        if self.waiting.is_empty() || !is_ending {
            for _ in 0..std::mem::take(&mut self.unanswered) {
                self.settings.output.send(&UciMessage::ReadyOk);
            }
        }
    }

    fn obey(&mut self, Waiting { command, arrived, stopped }: Waiting) -> io::Result<()> {
        let Settings { engine, output, network, .. } = &mut self.settings;
        match (command, &self.history) {
            (Command::Go(go), _) => self.go(&go, arrived.unwrap_or_else(Instant::now), stopped),
            (Command::Position(text), _) => {
                let mut notes = Vec::new();
                self.history = parse::position(&text, output.variant, &mut notes);
                notes.iter().chain(self.history.as_ref().err()).for_each(|note| output.note(note));
            }
            // It can only have been a `position`, so the old one must not be searched.
            (Command::TooLong, _) => {
                let why = format!("a line was longer than the limit of {} MB", LONGEST_LINE >> 20);
                output.note(&why);
                self.history = Err(why);
            }
            (Command::NewGame, _) => self.settings.new_game(),
            (Command::SetOption { name, value }, _) => self.settings.set(&name, &value),

            (Command::Bench, _) => output.text(&extras::bench(engine, None)),
            (Command::Perft(_) | Command::Display | Command::Eval, Err(why)) => {
                output.note(&format!("there is no position: {why}"))
            }
            (Command::Perft(depth), Ok(history)) => {
                extras::perft(history.position(), depth, output)?
            }
            (Command::Display, Ok(history)) => output.text(&extras::display(history.position())),
            (Command::Eval, Ok(history)) => {
                output.text(&extras::evaluation(history.position(), network))
            }
            _ => {}
        }
        Ok(())
    }

    fn introduce(&mut self) {
        self.settings
            .output
            .send(&UciMessage::id_name(concat!("Kouprey ", env!("CARGO_PKG_VERSION"))));
        self.settings.output.send(&UciMessage::id_author("the Kouprey developers"));
        self.settings.declare();
        self.settings.output.send(&UciMessage::UciOk);
    }

    fn go(&mut self, go: &Go, started: Instant, stopped: bool) {
        self.waiting_searches -= 1;
        let Settings { output, overhead, .. } = &mut self.settings;
        go.notes.iter().for_each(|note| output.note(note));
        let history = match &self.history {
            Ok(history) => history.clone(),
            Err(why) => {
                output.note(&format!("there is no position to search: {why}"));
                return output.best_move(None);
            }
        };
        let mut moves = Vec::new();
        for &written in &go.moves {
            match parse::resolve(history.position(), written) {
                Ok(mv) => moves.push(mv),
                Err(why) => output.note(&format!("skipped {written} in searchmoves: {why}")),
            }
        }
        let limits = go.limits(history.position().turn(), *overhead);
        let request = self.settings.complete(Request {
            moves,
            ponder: go.ponder,
            started,
            ..Request::new(history, limits)
        });
        let search = self.settings.engine.search(request);
        if stopped {
            search.stop();
        }
        let endless = limits.is_endless();
        self.running = Some(Running { search, pondering: go.ponder, endless, stopping: stopped });
    }

    fn relay(&mut self, event: Event) {
        let output = &mut self.settings.output;
        match event {
            Event::Progress(progress) => output.progress(&progress),
            Event::Trying { mv, number, depth } => output.trying(mv, number, depth),
            Event::Warning(text) => output.note(&text),
            Event::BestMove(verdict) => {
                output.best_move(Some(&verdict));
                self.running = None;
            }
        }
    }

    /// Ends every search that has been asked for so far.
    fn stop(&mut self) {
        self.waiting
            .iter_mut()
            .rev()
            .take_while(|waiting| !waiting.stopped)
            .for_each(|waiting| waiting.stopped = true);
        if let Some(running) = &mut self.running {
            running.stop();
        }
    }

    /// A hit is for the latest `go`, which may not have begun.
    fn ponder_hit(&mut self) {
        if self.waiting_searches > 0 {
            let latest = self
                .waiting
                .iter_mut()
                .rev()
                .find(|waiting| matches!(waiting.command, Command::Go(_)));
            if let Some(Waiting { command: Command::Go(go), .. }) = latest {
                go.ponder = false;
            }
        } else if let Some(running) = &mut self.running {
            running.search.ponder_hit();
            running.pondering = false;
        }
    }

    /// The running search still gives its move.
    fn quit(mut self) -> io::Result<()> {
        if let Some(Running { search, .. }) = self.running.take() {
            search.stop();
            search.events().iter().for_each(|event| self.relay(event));
        }
        self.say_ready();
        self.settings.output.flush()
    }
}
