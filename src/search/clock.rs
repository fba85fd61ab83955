//! Time management: how long to think.

use std::time::Duration;

use super::tunables::*;
use super::{Clock, Limits};

/// Seconds for this move. The soft limit is looked at between depths and bends with the
/// position; the hard one ends the search wherever it is.
#[derive(Clone, Copy, Debug)]
pub struct TimeManager {
    soft: f64,
    hard: f64,
}

/// What the last depth says about how hard the choice is.
pub struct Difficulty {
    /// The best move's share of all nodes. A move that was easy to prove best takes most of them.
    pub best_share: f64,
    /// For how many depths the best move has stayed the same.
    pub stable_depths: u32,
    /// How far the score has fallen.
    pub fall: i32,
}

impl TimeManager {
    pub fn new(limits: &Limits) -> Self {
        let unlimited = Self { soft: f64::INFINITY, hard: f64::INFINITY };
        let Self { soft, hard } = limits.clock.map_or(unlimited, Self::from_clock);
        Self { soft, hard: limits.movetime.map_or(hard, |time| hard.min(time.as_secs_f64())) }
    }

    fn from_clock(clock: Clock) -> Self {
        let (increment, overhead) = (clock.increment.as_secs_f64(), clock.overhead.as_secs_f64());
        let left = clock.left.saturating_sub(clock.overhead).as_secs_f64();
        let horizon =
            f64::from(clock.moves_to_go.unwrap_or(u32::MAX).clamp(1, moves_ahead() as u32));
        // Later moves pay the overhead too, out of their increment if they have one.
        let spare = (left - (horizon - 1.0) * (overhead - increment).max(0.0)).max(left / 4.0);
        let soft =
            percent(soft_time()) * (spare / horizon + percent(increment_share()) * increment);
        let hard = (percent(hard_time()) * left).min(f64::from(most_overrun()) * soft);
        Self { soft: soft.min(hard), hard }
    }

    pub fn must_stop(&self, elapsed: Duration) -> bool {
        elapsed.as_secs_f64() >= self.hard
    }

    /// Whether another depth is not worth starting.
    pub fn should_stop(&self, elapsed: Duration, difficulty: &Difficulty) -> bool {
        let by_share =
            percent(share_time_base()) - percent(share_time_slope()) * difficulty.best_share;
        let by_stability = percent(stable_time())
            + percent(unstable_time()) / f64::from(1 + difficulty.stable_depths);
        let by_fall =
            (1.0 + f64::from(difficulty.fall) / f64::from(fall_time_scale())).clamp(0.75, 1.45);
        elapsed.as_secs_f64() >= self.soft * by_share * by_stability * by_fall
    }
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_never_negative_and_never_overdraws_the_clock() {
        let millis = [0, 1, 9, 11, 400, 60_000, u64::MAX].map(Duration::from_millis);
        for (left, increment) in
            millis.into_iter().flat_map(|left| millis.map(|increment| (left, increment)))
        {
            for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                let overhead = Duration::from_millis(10);
                let TimeManager { soft, hard } =
                    TimeManager::from_clock(Clock { left, increment, moves_to_go, overhead });
                assert!(
                    0.0 <= soft
                        && soft <= hard
                        && hard <= 0.8 * left.saturating_sub(overhead).as_secs_f64()
                );
                assert_eq!(soft > 0.0, left > overhead);
            }
        }
    }
}
