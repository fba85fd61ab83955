//! Putting into words why a move is bad, from what differs between its line and the better one.

use super::course::{Course, Draw, Step};
use super::judgement::Explanation;
use super::material::{best_exchange, lead, value};
use super::point::{Point, Prize};
use super::positional::{Ends, standing};
use super::{Mark, Motif};
use crate::chess::{Color, Move};
use crate::game::Outcome;

/// The least and the most centipawns that the loss of a pawn's worth of material accounts for.
const PAWN_WORTH: (i32, i32) = (25, 300);

/// Material that is won after more half-moves than this rests on moves that were not forced, so it
/// is believed only if the score falls twice as far.
const PROMPT: usize = 4;

/// From this fall in the score, something more than position is likely to be at stake.
const LARGEST_POSITIONAL_FALL: i32 = 350;

/// All that a reason is drawn from.
pub struct Evidence {
    /// The opponent's move before, if it is known.
    pub previous: Option<Step>,
    pub played: Course,
    pub best: Course,
    /// What the reply would have led to after a pass, where that was looked into.
    pub threat: Option<Course>,
}

impl Evidence {
    fn mover(&self) -> Color {
        self.played.mover()
    }

    /// What the opponent gets out of the move played. After a capture, that may be no more than
    /// to win the material back.
    pub fn harm(&self) -> Option<Point<'_>> {
        let outright = Point::find(&self.played, !self.mover(), None);
        let won_back = || {
            let first = self.played.steps[0];
            let point = Point::material(&self.played, !self.mover(), 1, None)?;
            // A plain trade has no point.
            let is_trade = point.gaining_move() == 0 && self.played.steps[1].recaptures(&first);
            (first.is_noisy() && (!is_trade || self.could_take_for_free())).then_some(point)
        };
        match outright {
            Some(point) if point.gain().is_none() || !self.spoils_capture() => Some(point),
            outright => won_back().or(outright),
        }
    }

    /// What the mover would have got out of the better line.
    fn chance(&self) -> Option<Point<'_>> {
        Point::find(&self.best, self.mover(), self.previous.as_ref())
    }

    /// Whether the move takes about what the better line wins, so that its fault is in what follows.
    fn spoils_capture(&self) -> bool {
        let taken = self.played.steps[0].victim().map(|(role, _)| value(role));
        let won = self.chance().and_then(|chance| chance.gain());
        taken.zip(won).is_some_and(|(taken, won)| won.abs_diff(taken) <= 1)
    }

    /// Whether the better line wins the very piece that the move takes.
    fn could_take_for_free(&self) -> bool {
        let takes_it = |step: &Step| step.victim() == self.played.steps[0].victim();
        self.spoils_capture()
            && self.chance().is_some_and(|it| it.attack().steps.iter().any(takes_it))
    }

    pub fn explain(&self, mark: Mark) -> Explanation {
        let (harm, chance) = (self.harm(), self.chance());
        let own_loss = Point::material(&self.best, !self.mover(), 0, None);
        let played_end = harm.as_ref().map_or_else(|| self.played.quiet_end(), |harm| harm.end);
        let best_end = chance.as_ref().or(own_loss.as_ref()).map(|point| point.end);
        let best_end = best_end.unwrap_or_else(|| self.best.quiet_end());
        let comparison = Comparison { evidence: self, played_end, best_end };

        let threat = harm.as_ref().and_then(|harm| self.threat_of(harm));
        let mut motifs = harm.as_ref().map_or_else(Vec::new, Point::motifs);
        motifs.extend(threat.iter().map(|_| Motif::IgnoredThreat));
        let is_reason = |point: &Point| {
            comparison.bears_out(point) && (point.from == 0 || self.spoils_capture())
        };
        let (harm, chance) = (harm.filter(is_reason), chance.filter(is_reason));

        let harm_words = |harm| comparison.harm_words(harm, threat.is_some(), own_loss.as_ref());
        let reason = match (&harm, &chance) {
            (Some(harm), Some(chance)) if harm.from > 0 => {
                comparison.with_clean_win(harm_words(harm), chance)
            }
            (None, Some(chance)) if let Some(words) = comparison.capture_not_kept() => {
                comparison.with_clean_win(words, chance)
            }
            (Some(harm), Some(chance))
                if !chance.is_worth_adding_to(harm) || chance.gain() == Some(1) =>
            {
                harm_words(harm)
            }
            (Some(harm), Some(chance)) if harm.is_worth_adding_to(chance) => {
                format!("{}; {}", harm_words(harm), comparison.chance_words(chance))
            }
            (_, Some(chance)) => comparison.chance_words(chance),
            (Some(harm), None) => harm_words(harm),
            (None, None) => comparison.plain_words(),
        };
        Explanation {
            mark: Some(mark),
            reason,
            better: self.best.moves(0, best_end),
            refutation: self.played.moves(1, played_end),
            continuation: Vec::new(),
            threat: threat.unwrap_or_default(),
            motifs,
            missed_motifs: chance.as_ref().map_or_else(Vec::new, Point::motifs),
        }
    }

    /// The line after a pass, if the reply does as much there as it does after the move.
    fn threat_of(&self, harm: &Point) -> Option<Vec<Move>> {
        let course = self.threat.as_ref()?;
        let threat = Point::find(course, !self.mover(), None).filter(|point| !point.is_draw())?;
        let is_as_bad = course.score >= -self.played.score.towards(self.best.score, 50);
        // A threat to win a piece is the same threat whatever else the line picks up.
        let least = harm.gain().map_or(harm.weight(), |gain| gain - gain / 3);
        (is_as_bad && threat.weight() >= least).then(|| course.moves(0, threat.end))
    }
}

/// The two lines, each cut where it is shown to end.
struct Comparison<'a> {
    evidence: &'a Evidence,
    played_end: usize,
    best_end: usize,
}

impl Comparison<'_> {
    /// How much less material the mover has after the refutation than after the better line.
    fn shortfall(&self) -> i32 {
        let Evidence { played, best, .. } = self.evidence;
        best.gain(best.mover(), 0, self.best_end) - played.gain(best.mover(), 0, self.played_end)
    }

    /// How many centipawns worse the move scores than the better one.
    fn fall(&self) -> i32 {
        self.evidence.best.score.centipawns() - self.evidence.played.score.centipawns()
    }

    /// Whether the other line and the scores agree that this is what the move costs.
    fn bears_out(&self, point: &Point) -> bool {
        let Some(gain) = point.gain() else { return true };
        let (course, winner) = (point.course, point.winner);
        let score = if winner == course.mover() { course.score } else { -course.score };
        // Where the side that is ahead in material stands worse, the material was well given.
        let is_sacrifice =
            lead(course.position(point.end).board(), winner) > 0 && score.centipawns() < -50 / gain;
        let shortfall = self.shortfall();
        let per_pawn = PAWN_WORTH.0 * if point.gaining_move() > PROMPT { 2 } else { 1 };
        let is_stray_pawn = gain == 1 && point.gaining_move() > PROMPT + 2;
        shortfall > 0
            && self.fall() >= per_pawn * shortfall.min(gain).min(6)
            && !is_sacrifice
            && !is_stray_pawn
    }

    /// Whether the score falls by far more than the material would account for.
    fn is_understated(&self) -> bool {
        self.shortfall() < 3 && self.fall() > PAWN_WORTH.1 * self.shortfall()
    }

    fn standing(&self) -> String {
        standing(self.evidence.played.score, self.evidence.mover())
    }

    fn ends(&self) -> Ends<'_> {
        let Evidence { played, best, .. } = self.evidence;
        Ends {
            start: played.position(0),
            played: played.position(self.played_end),
            better: best.position(self.best_end),
        }
    }

    fn better(&self) -> String {
        self.evidence.best.steps[0].san()
    }

    fn harm_words(&self, harm: &Point, was_threatened: bool, own_loss: Option<&Point>) -> String {
        let reply = harm.attack().steps.first().map(Step::san);
        let with_reply = reply.as_ref().map_or_else(String::new, |reply| format!(" with {reply}"));
        let mut words = match harm.prize {
            Prize::Mate(moves) => format!("allows mate in {moves}{with_reply}{}", harm.mate_kind()),
            Prize::Draw(Draw::ByRule(Outcome::Stalemate)) if reply.is_none() => {
                "gives stalemate".into()
            }
            Prize::Draw(draw) => format!("allows a draw by {}{with_reply}", draw_words(draw)),
            Prize::Material(_) => self.loss_words(harm),
        };
        if let Some(reply) = reply.filter(|_| was_threatened) {
            let ends_with_reply = |word| words.ends_with(&format!(" {word} {reply}"));
            words += &if ["with", "to", "after"].into_iter().any(ends_with_reply) {
                ", which was already threatened".into()
            } else {
                format!("; {reply} was already threatened")
            };
        }
        let Some(gain) = harm.gain() else { return words };
        if self.is_understated() {
            let drawback = self.ends().pawn_ending().map(|drawback| format!("{drawback} and "));
            words += &format!("; it {}{}", drawback.unwrap_or_default(), self.standing());
        }
        match own_loss.filter(|loss| 3 * loss.weight() > gain) {
            Some(loss) if !loss.trade().promotes => {
                format!("{words}; {} gives up only {}", self.better(), loss.trade().words())
            }
            _ => words,
        }
    }

    fn loss_words(&self, harm: &Point) -> String {
        let (trade, steps) = (harm.trade(), harm.attack().steps);
        let reply = steps[0].san();
        let takes = match self.evidence.played.steps[0].victim() {
            Some((role, _)) if harm.from > 0 => format!("takes a {role} but "),
            _ => String::new(),
        };
        let loses = if trade.promotes {
            format!("lets {} promote a pawn", harm.winner)
        } else {
            format!("loses {}", trade.words())
        };
        takes
            + &match (harm.hanging_piece(), harm.tactic()) {
                (Some(piece), _) => format!("loses {piece} to {reply}"),
                (_, Some(tactic)) => format!("{loses}: {}", harm.tactic_words(tactic)),
                _ if !trade.promotes && harm.gaining_move() == 0 => {
                    format!("{loses} to {reply}")
                }
                _ => format!("{loses} after {}", harm.moves_up_to_gain()),
            }
    }

    /// For a move that takes the piece which the better line wins, but ends up with less.
    fn capture_not_kept(&self) -> Option<String> {
        let played = &self.evidence.played;
        let ((role, _), reply) = played.steps[0].victim().zip(played.steps.get(1))?;
        let is_kept = played.gain(played.mover(), 0, self.played_end) >= value(role);
        (!is_kept && self.evidence.could_take_for_free())
            .then(|| format!("takes a {role} but allows {}", reply.san()))
    }

    fn with_clean_win(&self, words: String, chance: &Point) -> String {
        match chance.trade() {
            trade if trade.promotes => words,
            trade => format!("{words}; {} wins {} and keeps it", self.better(), trade.words()),
        }
    }

    fn chance_words(&self, chance: &Point) -> String {
        let (better, trade) = (self.better(), chance.trade());
        let wins = match chance.prize {
            Prize::Mate(moves) => {
                return format!("misses mate in {moves} with {better}{}", chance.mate_kind());
            }
            Prize::Draw(draw) => {
                return format!("misses a draw by {} with {better}", draw_words(draw));
            }
            Prize::Material(_) if trade.promotes => "promotes a pawn".into(),
            Prize::Material(_) => {
                let attack = chance.attack();
                let is_owed = attack.previous.is_some_and(|it| attack.steps[0].recaptures(it));
                let spoils = chance.hanging_piece().unwrap_or_else(|| trade.words());
                format!("wins {}{spoils}", if is_owed { "back " } else { "" })
            }
        };
        let words = match chance.tactic().filter(|_| chance.hanging_piece().is_none()) {
            Some(tactic) if tactic.at == 0 && tactic.motif != Motif::Pin => {
                format!("misses {better}, which {} and {wins}", tactic.words)
            }
            Some(tactic) => {
                format!("misses {better}, which {wins}: {}", chance.tactic_words(tactic))
            }
            None => format!("misses {better}, which {wins}"),
        };
        let played = &self.evidence.played;
        let own = played.trade(played.mover(), 0, self.played_end);
        match played.steps[0].victim().filter(|&(role, _)| own.is_just(role)) {
            Some(_) => format!("{words}; the move played wins only {}", own.words()),
            None => words,
        }
    }

    /// For a move whose lines show no mate, draw or win of material that accounts for its score.
    fn plain_words(&self) -> String {
        let Evidence { played, best, .. } = self.evidence;
        let is_by_tables = |course: &Course| course.score.mate_in().is_none();
        let on_the_board = || self.ends().drawback().filter(|_| self.shortfall() < 2);
        let words = if played.score.is_loss() && is_by_tables(played) {
            "leads to a tablebase loss".into()
        } else if best.score.is_win() && is_by_tables(best) {
            "misses a tablebase win".into()
        } else if let Some(fault) = self.bad_trade().or(self.new_threat()).or_else(on_the_board) {
            format!("{fault}; it {}", self.standing())
        } else if self.shortfall() == 0 && self.fall() < LARGEST_POSITIONAL_FALL {
            format!("the loss is positional: it {}", self.standing())
        } else {
            self.standing()
        };
        format!("{words}; {} was better", self.better())
    }

    /// Such as a knight given for three pawns, where the better line gives up nothing of the kind.
    fn bad_trade(&self) -> Option<String> {
        let Evidence { played, best, .. } = self.evidence;
        let trade = played.trade(!played.mover(), 0, self.played_end);
        let is_bad = trade.is_favourable() && played.is_settled(self.played_end);
        (is_bad && !best.trade(!best.mover(), 0, self.best_end).is_favourable())
            .then(|| format!("gives up {}", trade.words()))
    }

    /// The threat that the reply makes, where the score falls too far for a quiet reason.
    fn new_threat(&self) -> Option<String> {
        let [step, reply, ..] = &self.evidence.played.steps[..] else { return None };
        if self.fall() < LARGEST_POSITIONAL_FALL || reply.after.in_check() || reply.recaptures(step)
        {
            return None;
        }
        let mut passed = reply.after;
        passed.pass();
        let mate = passed.legal_moves().into_iter().find(|&mv| passed.after(mv).is_checkmate());
        let capture =
            best_exchange(&passed).filter(|&(mv, gain)| gain >= 3 && mv.from() == reply.played.to);
        let threat = mate.or(capture.map(|(mv, _)| mv))?;
        Some(format!("allows {}, which threatens {}", reply.san(), passed.san(threat)))
    }
}

fn draw_words(draw: Draw) -> &'static str {
    match draw {
        Draw::PerpetualCheck => "perpetual check",
        Draw::ByRule(Outcome::Stalemate) => "stalemate",
        Draw::ByRule(Outcome::DeadMaterial) => "insufficient material",
        Draw::ByRule(Outcome::Threefold | Outcome::Fivefold) => "repetition",
        Draw::ByRule(_) => "the fifty-move rule",
    }
}
