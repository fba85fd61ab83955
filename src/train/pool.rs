//! Fresh families, waiting to be learned from. Drawing batches at random from many games' worth
//! keeps the positions of one game apart.

use fastrand::Rng;

use super::pupil::Lesson;
use super::samples::{Family, write_family};
use super::walk::Step;
use crate::nnue::features::Stage;

/// How often a family is learned from. Making one takes about as long as learning from it twice.
const USES: u8 = 2;

pub struct Pooled {
    order: u16,
    uses: u8,
    bytes: Box<[u8]>,
}

impl Pooled {
    pub fn lesson(&self) -> Lesson<'_> {
        (self.order, &self.bytes)
    }
}

#[derive(Default)]
pub struct Pool {
    /// By stage. A family with members in both stages is in both.
    pub families: [Vec<Pooled>; 2],
    /// How many have ever been added.
    pub labels: u64,
}

impl Pool {
    pub fn add(&mut self, step: &Step) {
        let mut bytes = Vec::with_capacity(256);
        write_family(&mut bytes, step.position.board(), &step.labels);
        let Some(family) = Family::read(&mut bytes.as_slice()) else { return };
        for stage in Stage::ALL {
            let pooled = |order| Pooled { order, uses: 0, bytes: bytes.as_slice().into() };
            self.families[stage.index()].extend(family.order(stage).map(pooled));
        }
        self.labels += step.labels.len() as u64;
    }

    pub fn absorb(&mut self, other: Self) {
        self.families.iter_mut().zip(other.families).for_each(|(ours, theirs)| ours.extend(theirs));
        self.labels += other.labels;
    }

    /// Takes out `count` families at random, if the stage has that many beyond its `reserve`.
    pub fn draw(
        &mut self,
        stage: Stage,
        count: usize,
        reserve: usize,
        rng: &mut Rng,
    ) -> Option<Vec<Pooled>> {
        let families = &mut self.families[stage.index()];
        (families.len() >= reserve + count).then(|| {
            (0..count).map(|_| families.swap_remove(rng.usize(..families.len()))).collect()
        })
    }

    /// Puts back those of the drawn families that are to be used again.
    pub fn give_back(&mut self, stage: Stage, drawn: Vec<Pooled>) {
        let used = drawn.into_iter().map(|family| Pooled { uses: family.uses + 1, ..family });
        self.families[stage.index()].extend(used.filter(|family| family.uses < USES));
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::Label;
    use super::*;
    use crate::Position;

    #[test]
    fn a_family_is_used_twice_in_each_stage_that_it_reaches() {
        let position: Position = "r3k3/pppppp2/8/3p4/4P3/8/PPPPPP2/R3K3 w - -".parse().unwrap();
        let label = |mv| Label { position: position.after(mv), centipawns: 0 };
        let labels = ["exd5", "e5"].map(|text| label(position.parse_move(text).unwrap()));
        let (mut pool, mut rng) = (Pool::default(), Rng::with_seed(1));
        pool.add(&Step {
            position,
            moves: Default::default(),
            labels: labels.into_iter().collect(),
        });
        for stage in Stage::ALL {
            assert!(pool.draw(stage, 1, 1, &mut rng).is_none(), "the reserve is kept");
            for _ in 0..2 {
                let drawn = pool.draw(stage, 1, 0, &mut rng).unwrap();
                pool.give_back(stage, drawn);
            }
            assert!(pool.draw(stage, 1, 0, &mut rng).is_none());
        }
    }
}
