//! Families of positions, turned into the rows of weights that they use. That is done once, so the
//! kernels need know no chess. [`Ticket`] has the layout.

use arrayvec::ArrayVec;

use super::kernels::layout::{LOGIT_PARTS, Ticket};
use super::samples::{Family, MAX_MEMBERS};
use super::walk::Step;
use crate::chess::{Board, Color};
use crate::cpu::Cpu;
use crate::nnue::CENTIPAWNS_PER_LOGIT;
use crate::nnue::features::{PieceChange, Stage, View};
use crate::nnue::pawn_pairs::{self, PawnPairs};
use crate::nnue::shape::KING_BUCKETS;
use crate::nnue::threats::Scene;

#[derive(Default)]
pub struct Lessons {
    pub words: Vec<u16>,
    /// By stage. A family with members in both stages makes a lesson for each.
    pub tickets: [Vec<Ticket>; 2],
    pub labels: u64,
}

struct Member {
    scene: Scene,
    turn: Color,
    centipawns: i16,
}

impl Lessons {
    pub fn add_step(&mut self, step: &Step) {
        let members = step
            .labels
            .iter()
            .map(|label| (*label.position.board(), label.position.turn(), label.centipawns));
        self.add(step.position.board(), members);
    }

    pub fn add_family(&mut self, family: &Family) {
        let members = family.members.iter();
        let members = members.map(|one| (one.board(&family.shared), one.turn, one.centipawns));
        self.add(&family.shared, members);
    }

    fn add(&mut self, shared: &Board, members: impl Iterator<Item = (Board, Color, i16)>) {
        let cpu = Cpu::best();
        cpu.run(
            #[inline(always)]
            || {
                let mut by_stage = [const { ArrayVec::<Member, MAX_MEMBERS>::new_const() }; 2];
                for (board, turn, centipawns) in members {
                    let member = Member { scene: Scene::of(&board), turn, centipawns };
                    by_stage[Stage::and_bucket(&board).0.index()].push(member);
                }
                let shared = Scene::of(shared);
                for (stage, members) in Stage::ALL.into_iter().zip(&by_stage) {
                    if !members.is_empty() {
                        self.write_lesson(cpu, stage, &shared, members);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn write_lesson(&mut self, cpu: Cpu, stage: Stage, shared: &Scene, members: &[Member]) {
        let start = self.words.len();
        for Member { scene, turn, centipawns } in members {
            let logit =
                (f32::from(*centipawns) / CENTIPAWNS_PER_LOGIT * LOGIT_PARTS).round() as i16;
            let bucket = Stage::and_bucket(&scene.board).1;
            self.words.extend([logit as u16, (2 * bucket + turn.index()) as u16]);
        }
        let (mut starts, mut kings) = ([0; 2], [0; 2]);
        for side in Color::ALL {
            let view_of = |scene: &Scene| {
                scene.board.king(side).map_or(View::default(), |king| View::new(stage, side, king))
            };
            let view = view_of(shared);
            (starts[side.index()], kings[side.index()]) = (self.words.len(), view.bucket().into());
            self.write_pieces(None, &shared.board, view);
            self.write_relations(cpu, None, shared, view.flip());
            for Member { scene, .. } in members {
                let own = view_of(scene);
                self.write_pieces((own == view).then_some(&shared.board), &scene.board, own);
                let base = (own.flip() == view.flip()).then_some(shared);
                self.write_relations(cpu, base, scene, own.flip());
            }
        }
        let [white, black]: [u32; 2] = kings;
        self.labels += members.len() as u64;
        self.tickets[stage.index()].push(Ticket {
            start: start as u64,
            black: (starts[1] - start) as u32,
            members: members.len() as u32,
            order: white.min(black) * KING_BUCKETS as u32 + white.max(black),
            first: 0,
        });
    }

    #[inline(always)]
    fn write_pieces(&mut self, shared: Option<&Board>, board: &Board, view: View) {
        let mut change = PieceChange::default();
        change.set(shared.unwrap_or(&Scene::EMPTY.board), board, |piece, at| view.input(piece, at));
        change.added.extend(shared.is_none().then_some(view.bias() as u16));
        let PieceChange { added, removed } = &change;
        self.write_recipe(shared.is_some(), added.iter().copied(), removed.iter().copied());
    }

    #[inline(always)]
    fn write_relations(&mut self, cpu: Cpu, shared: Option<&Scene>, scene: &Scene, flip: u16) {
        let base = shared.unwrap_or(&Scene::EMPTY);
        let (added, removed) =
            (relations(cpu, scene, base, flip), relations(cpu, base, scene, flip));
        self.write_recipe(shared.is_some(), added, removed);
    }

    #[inline(always)]
    fn write_recipe<Rows: Iterator<Item = u16>>(
        &mut self,
        on_shared: bool,
        added: Rows,
        removed: Rows,
    ) {
        let start = self.words.len();
        self.words.extend([0, 0]);
        for (nth, rows) in [added, removed].into_iter().enumerate() {
            let before = self.words.len();
            for row in rows {
                self.words.push(row);
            }
            self.words[start + nth] = (self.words.len() - before) as u16;
        }
        self.words[start] = 2 * self.words[start] + u16::from(on_shared);
    }

    /// Moves `other`'s lessons to the end of these.
    pub fn append(mut self, other: Self) -> Self {
        let shift = self.words.len() as u64;
        for (ours, theirs) in self.tickets.iter_mut().zip(other.tickets) {
            ours.extend(theirs.into_iter().map(|old| Ticket { start: old.start + shift, ..old }));
        }
        self.words.extend(other.words);
        self.labels += other.labels;
        self
    }
}

/// The rows of the relations that are in `scene` and not in `other`.
#[inline(always)]
fn relations<'a>(
    cpu: Cpu,
    scene: &'a Scene,
    other: &Scene,
    flip: u16,
) -> impl Iterator<Item = u16> + use<'a> {
    let pairs = PawnPairs::new(&scene.board, &other.board);
    let threats = scene.without(cpu, other).map(move |threat| threat ^ flip);
    threats.chain(pairs.map(move |pair| pawn_pairs::row(pair, flip)))
}
