//! The words for a mate, a draw or a win of material that is allowed or missed.

use super::comparison::Comparison;
use crate::game::Outcome;
use crate::review::Motif;
use crate::review::course::{Draw, Step};
use crate::review::material::value;
use crate::review::point::{Point, Prize};

impl Comparison<'_> {
    /// `own_loss` is what the better line gives up, if anything.
    pub fn harm_words(
        &self,
        harm: &Point,
        was_threatened: bool,
        own_loss: Option<&Point>,
    ) -> String {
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
            Some(loss) if loss.trade().is_simple() => {
                format!("{words}; {} gives up only {}", self.better(), loss.trade().words())
            }
            Some(_) => format!("{words}; {} gives up less", self.better()),
            None => words,
        }
    }

    fn loss_words(&self, harm: &Point) -> String {
        let (trade, steps) = (harm.trade(), harm.attack().steps);
        let reply = steps[0].san();
        let is_taken_at_once = steps[0].victim().is_some_and(|it| value(it.0) == trade.dearest());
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
                _ if !trade.promotes && harm.gaining_move() == 0 && is_taken_at_once => {
                    format!("{loses} to {reply}")
                }
                _ => format!("{loses} after {}", harm.moves_up_to_gain()),
            }
    }

    /// For a move that takes the piece which the better line wins, but ends up with less.
    pub fn capture_not_kept(&self) -> Option<String> {
        let played = &self.evidence.played;
        let ((role, _), reply) = played.steps[0].victim().zip(played.steps.get(1))?;
        let is_kept = played.gain(played.mover(), 0, self.played_end) >= value(role);
        (!is_kept && self.evidence.could_take_for_free())
            .then(|| format!("takes a {role} but allows {}", reply.san()))
    }

    pub fn with_clean_win(&self, words: String, chance: &Point) -> String {
        match chance.trade() {
            trade if trade.promotes || chance.is_recapture() => {
                format!("{words}; {} was better", self.better())
            }
            trade => format!("{words}; {} wins {} and keeps it", self.better(), trade.words()),
        }
    }

    pub fn chance_words(&self, chance: &Point) -> String {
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
                let spoils = chance.hanging_piece().unwrap_or_else(|| trade.words());
                format!("wins {}{spoils}", if chance.is_restitution() { "back " } else { "" })
            }
        };
        let words = match chance.tactic().filter(|_| chance.hanging_piece().is_none()) {
            Some(tactic) if tactic.at == 0 && tactic.motif != Motif::Pin => {
                format!("misses {better}, which {} and {wins}", tactic.words)
            }
            Some(tactic) => {
                format!("misses {better}, which {wins}: {}", chance.tactic_words(tactic))
            }
            None if chance.is_roundabout() => {
                format!("misses {better}, which {wins} after {}", chance.moves_up_to_gain())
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
