//! The searches that judge a move.

use std::ops::Range;
use std::time::Duration;

use super::course::{Course, HORIZON, Step};
use super::reason::Evidence;
use super::{Judgement, Mark, Review};
use crate::Engine;
use crate::chess::{IllegalMove, Move, Position, Setup};
use crate::game::{FIFTY_MOVES, Game, History, Node, Outcome};
use crate::search::{Event, HouseRules, Limits, Line, Request, Verdict};
use crate::syzygy::Tablebases;

/// Nodes for each search, where no limit is given.
const USUAL_NODES: u64 = 200_000;

/// The half-moves that are believed of one search's line. Later ones were hardly searched.
const TRUSTED_LENGTH: usize = 6;

/// The most searches that carry on one line.
const MOST_FOLLOW_UPS: usize = 3;

/// Searches of fewer nodes are for speed: they give no praise, and take no second look.
const THOROUGH_NODES: u64 = 2000;

/// How many times as long a second look at a move takes.
const SECOND_LOOK: f64 = 3.0;

/// An engine that judges moves. [`Engine::review`] is the short way to use one.
///
/// ```
/// use kouprey::{Engine, Game, Limits, Motif, Reviewer};
///
/// let game = Game::from_pgn("1. e4 e5 2. Nf3")?;
/// let mut engine = Engine::new()?;
/// let mut reviewer = Reviewer::new(&mut engine, Limits::nodes(5000));
/// let judgement = reviewer.judge_move(game.end(), game.position().parse_move("Qh4")?)?;
/// assert_eq!(judgement.refutation()[0].to_string(), "f3h4");
/// assert!(judgement.motifs().contains(&Motif::HangingPiece));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reviewer<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) limits: Limits,
    /// The moves that are judged must obey these.
    pub(crate) rules: HouseRules,
    /// The endgame tables to consult; at first there are none.
    pub tablebases: Tablebases,
    /// What has gone wrong that the searches could do without, such as a damaged table.
    pub warnings: Vec<String>,
}

/// A line, and the past that it was searched with.
pub(super) struct Searched {
    pub history: History,
    pub line: Line,
}

impl<'a> Reviewer<'a> {
    /// `limits` are for each search. Those that would never end one become 200,000 nodes.
    pub fn new(engine: &'a mut Engine, limits: Limits) -> Self {
        let limits = if limits.is_endless() { Limits::nodes(USUAL_NODES) } else { limits };
        let (rules, tablebases) = Default::default();
        Self { engine, limits, rules, tablebases, warnings: Vec::new() }
    }

    /// Judges each move of a game's main line. The engine forgets what it learned before.
    pub fn review<'game>(&mut self, game: &'game Game) -> Review<'game> {
        let judgements = Self::stretches(game).flat_map(|plies| self.judge(game, plies));
        Review { game, judgements: judgements.collect() }
    }

    /// Judges one move at any node of a game. The engine forgets what it learned before.
    pub fn judge_move(&mut self, at: Node, mv: Move) -> Result<Judgement, IllegalMove> {
        at.position().require_legal(mv)?;
        self.engine.new_game();
        let is_hard = self.is_hard_to_see(at, mv);
        Ok(self.weigh(at, mv, is_hard))
    }

    /// A game's half-moves in stretches that can be judged apart. The stretches depend only on the
    /// game, so the result is the same however many are judged at once.
    pub(crate) fn stretches(game: &Game) -> impl Iterator<Item = Range<usize>> + use<> {
        const LENGTH: usize = 20;
        let plies = game.plies().len();
        (0..plies.max(1)).step_by(LENGTH).map(move |start| start..plies.min(start + LENGTH))
    }

    /// Judges one stretch; a null move gets no judgement.
    pub(crate) fn judge(&mut self, game: &Game, stretch: Range<usize>) -> Vec<Option<Judgement>> {
        let mut judgements: Vec<_> = self.judge_each(game, stretch).map(|(_, it)| it).collect();
        judgements.reverse();
        judgements
    }

    /// The same, one half-move at a time. It goes backwards, so that each search already knows
    /// where the game went. What is hard to see is asked first, before it knows.
    pub(crate) fn judge_each(
        &mut self,
        game: &Game,
        stretch: Range<usize>,
    ) -> impl Iterator<Item = (usize, Option<Judgement>)> {
        self.engine.new_game();
        let glance = |ply: usize| {
            let at_move = game.after(ply).zip(game.plies()[ply].mv);
            (ply, at_move.map(|(at, mv)| (at, mv, self.is_hard_to_see(at, mv))))
        };
        let glances: Vec<_> = stretch.map(glance).collect();
        glances
            .into_iter()
            .rev()
            .map(|(ply, glance)| (ply, glance.map(|(at, mv, is_hard)| self.weigh(at, mv, is_hard))))
    }

    /// A blunder that shows no tactic has often been misjudged, or has one that lies deeper, so it
    /// gets a second, longer look.
    fn weigh(&mut self, at: Node, mv: Move, is_hard: bool) -> Judgement {
        let first = self.weigh_once(at, mv, is_hard);
        if first.mark() != Some(Mark::Blunder)
            || first.explanation.is_tactical
            || !self.is_thorough()
        {
            return first;
        }
        let usual = self.limits;
        self.limits = scaled(usual, SECOND_LOOK);
        let second = self.weigh_once(at, mv, is_hard);
        self.limits = usual;
        second
    }

    fn weigh_once(&mut self, at: Node, mv: Move, is_hard: bool) -> Judgement {
        let (played, best) = self.score_both(at, mv);
        let explanation = match Mark::of_error(best.line.score, played.line.score) {
            Some(mark) => self.gather_evidence(at, &played, &best).explain(mark),
            None => self.praise(at, &played, &best, is_hard).unwrap_or_default(),
        };
        Judgement { before: at.position(), played: played.line, best: best.line, explanation }
    }

    /// The move played and the engine's choice, searched to the same depth.
    fn score_both(&mut self, at: Node, mv: Move) -> (Searched, Searched) {
        let mut history = at.history();
        if history.outcome().is_some() {
            history = unclaimed(history.position());
        }
        let best = self.search(&history, Vec::new(), self.limits);
        let limits = Limits { depth: Some(best.depth), ..self.limits };
        let played = if best.moves[0] == mv {
            best.clone()
        } else {
            self.search(&history, vec![mv], limits)
        };

        let is_the_move = |node: &Node| node.ply().is_some_and(|ply| ply.mv == Some(mv));
        let went_on = at.children().find(is_the_move).and_then(Node::next).is_some();
        let [played, best] = [played, best].map(|line| Searched { history: history.clone(), line });
        let (played, best) = if went_on && offers_claim(&played) {
            (self.played_on(played), self.played_on(best))
        } else {
            (played, best)
        };
        if played.line.score >= best.line.score {
            let best = Searched { history: played.history.clone(), line: played.line.clone() };
            return (played, best);
        }
        (played, best)
    }

    /// A move after which a draw can be claimed, when its mover does not claim it. The opponent
    /// has the choice, so the mover gets the worse of a draw and playing on.
    fn played_on(&mut self, claimed: Searched) -> Searched {
        if !offers_claim(&claimed) {
            return claimed;
        }
        let history = unclaimed(claimed.history.position());
        let line = self.search(&history, vec![claimed.line.moves[0]], self.limits);
        if line.score < claimed.line.score { Searched { history, line } } else { claimed }
    }

    fn gather_evidence(&mut self, at: Node, played: &Searched, best: &Searched) -> Evidence {
        let mut evidence = Evidence {
            previous: step_to(at),
            played: self.follow(played),
            best: self.follow(best),
            threat: None,
        };
        let harm = evidence.harm().filter(|harm| !harm.is_draw());
        let reply = harm.and_then(|harm| harm.attack().steps.first().copied());
        evidence.threat = reply.and_then(|reply| self.after_a_pass(&played.history, &reply));
        evidence
    }

    /// What a check or capture leads to if the mover passes, where it can be played then too.
    fn after_a_pass(&mut self, history: &History, reply: &Step) -> Option<Course> {
        let mut history = history.clone();
        history.pass().ok()?;
        let position = history.position();
        let is_the_same = position.is_legal(reply.mv) && position.san(reply.mv) == reply.san();
        let step = is_the_same.then(|| Step::new(position, reply.mv))?;
        if step.played != reply.played || !step.is_forcing() {
            return None;
        }
        let line = self.search(&history, vec![reply.mv], self.share_of_limits(4));
        Some(self.follow(&Searched { history, line }))
    }

    /// Plays a line out with further searches, until it is long enough and calm or the game ends.
    pub(super) fn follow(&mut self, Searched { history, line }: &Searched) -> Course {
        let trusted = |line: &Line| match line.score.mate_in() {
            Some(_) => line.moves.len(),
            None => line.moves.len().min(TRUSTED_LENGTH),
        };
        let mut course = Course::new(history, line.score);
        course.extend(&line.moves[..trusted(line)]);
        for _ in 0..MOST_FOLLOW_UPS {
            let has_settled = (HORIZON..=course.len()).any(|place| course.is_settled(place));
            if course.is_over() || has_settled && line.score.mate_in().is_none() {
                break;
            }
            let next = self.search(course.end(), Vec::new(), self.share_of_limits(6));
            course.extend(&next.moves[..trusted(&next)]);
        }
        course
    }

    pub(super) fn is_thorough(&self) -> bool {
        self.limits.nodes.is_none_or(|nodes| nodes >= THOROUGH_NODES)
    }

    /// The limits for a search that is to take about one part in `parts` of a full one.
    pub(super) fn share_of_limits(&self, parts: u32) -> Limits {
        scaled(self.limits, 1.0 / f64::from(parts))
    }

    /// The best line that starts with one of `moves`, or with any move if that is empty.
    pub(super) fn search(&mut self, history: &History, moves: Vec<Move>, limits: Limits) -> Line {
        let request = Request { moves, ..Request::new(history.clone(), limits) };
        self.run(request).lines.swap_remove(0)
    }

    /// Searches with the tablebases, and keeps any warnings.
    pub(crate) fn run(&mut self, request: Request) -> Verdict {
        let (rules, tablebases) = (self.rules, self.tablebases.clone());
        let events = self.engine.search_to_the_end(Request { rules, tablebases, ..request });
        let verdict = events.try_iter().find_map(|event| match event {
            Event::BestMove(verdict) => Some(verdict),
            Event::Warning(warning) if !self.warnings.contains(&warning) => {
                self.warnings.push(warning);
                None
            }
            _ => None,
        });
        verdict.expect("each search ends with its verdict")
    }
}

/// The limits for a search that takes about `factor` times as long. Each depth doubles the time.
fn scaled(limits: Limits, factor: f64) -> Limits {
    let Limits { nodes, depth, movetime, .. } = limits;
    let longer = |time: Duration| Duration::try_from_secs_f64(time.as_secs_f64() * factor);
    Limits {
        nodes: nodes.map(|nodes| (nodes as f64 * factor).ceil() as u64),
        depth: depth.map(|depth| depth.saturating_add_signed(factor.log2().round() as i32).max(1)),
        movetime: movetime.map(|time| longer(time).unwrap_or(time)),
        ..limits
    }
}

/// The move that led to a node, unless it is the root or a pass led to it.
pub(super) fn step_to(node: Node) -> Option<Step> {
    node.ply().and_then(|ply| Some(Step::new(&ply.before, ply.mv?)))
}

fn offers_claim(Searched { history, line }: &Searched) -> bool {
    let mut after = history.clone();
    after.make(line.moves[0]);
    after.outcome().is_some_and(Outcome::needs_claim)
}

/// A position as it stands once the players have let a draw go unclaimed: its repetitions are
/// forgotten, and the search's fifty moves end where the seventy-five-move rule does.
fn unclaimed(position: &Position) -> History {
    let halfmove_clock = match position.halfmove_clock() {
        clock if clock + 1 < FIFTY_MOVES => clock,
        clock if clock < FIFTY_MOVES * 3 / 2 => clock - FIFTY_MOVES / 2,
        _ => 0,
    };
    Position::new(Setup { halfmove_clock, ..position.setup() }).unwrap_or(*position).into()
}
