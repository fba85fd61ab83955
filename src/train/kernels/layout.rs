//! What the kernels work on, as it lies in memory.

use bytemuck::{Pod, Zeroable};

use crate::nnue::mixer::{TERMS, Terms};
use crate::nnue::shape::*;

/// A [`Top`] is trained as rows of floats: the gates', the values', and last the hidden biases.
pub const TOP_ROWS: usize = size_of::<Top>() / size_of::<Terms>();
pub const TOP_FLOATS: usize = TOP_ROWS * TERMS;
/// Kernels that were built for the GPU carry this number, and must match the program.
pub const STAMP: usize = size_of::<Model>() + size_of::<Trace>() + size_of::<Job>();

/// One stage of a network in training.
#[repr(C)]
pub struct Model {
    /// Rounded, as the engine will have them.
    pub weights: Weights,
    pub optimiser: Optimiser,
    pub gradient: Gradient,
}

/// A row of weights before rounding, then running means of its gradient and of that one's square.
pub type Learner<const N: usize> = [[f32; N]; 3];

/// Inputs come in *groups*: a piece on a square in every king bucket, or a kind of relation on
/// every square. A row's weights are a part that its group shares plus a part of its own, so that a
/// rare row starts from what the common ones have learned. The shared part is the last learner.
#[repr(C)]
pub struct Optimiser {
    pub pieces: [[Learner<WIDTH>; KING_BUCKETS + 1]; INPUTS],
    pub relations: [[Learner<RELATION_WIDTH>; 64 + 1]; RELATIONS / 64],
    pub hidden: [[Learner<WIDTH>; HIDDEN]; OUTPUT_BUCKETS],
    pub tops: [Learner<TOP_FLOATS>; OUTPUT_BUCKETS],
}

/// The slope of a batch's summed loss by every weight.
#[repr(C)]
pub struct Gradient {
    pub pieces: [[f32; WIDTH]; KING_BUCKETS * INPUTS],
    pub relations: [[f32; RELATION_WIDTH]; RELATIONS],
    pub hidden: [[[f32; WIDTH]; HIDDEN]; OUTPUT_BUCKETS],
    pub tops: [[f32; TOP_FLOATS]; OUTPUT_BUCKETS],
}

/// One position on its way through the network and back. Pairs have the side to move first, and
/// `by_` is the slope of the loss by something.
#[repr(C, align(64))]
pub struct Trace {
    pub sums: [[i16; WIDTH]; 2],
    pub by_sums: [[f32; WIDTH]; 2],
    pub products: [[u8; GAP]; 2],
    pub hidden: [i32; HIDDEN],
    pub by_hidden: [f32; HIDDEN],
    pub inputs: [f32; 2 * HIDDEN],
    /// The mixer's gates and values.
    pub mixed: [Terms; 2],
    pub by_mixed: [Terms; 2],
    pub logit: f32,
    pub label: Label,
    /// The traces of its family.
    pub family: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Label {
    pub logit: f32,
    /// 1 if Black is to move.
    pub turn: u16,
    pub bucket: u16,
}

/// Where to find a *lesson*, which is a family as the rows that it uses. A lesson is 16-bit words:
///
/// 1. for each member, its logit in [`LOGIT_PARTS`], then twice its output bucket plus its turn;
/// 2. for White, the [`Recipe`]s for pieces and for relations: the shared board's, then each
///    member's;
/// 3. the same for Black.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ticket {
    pub start: u64,
    /// The words before Black's part.
    pub black: u32,
    pub members: u32,
    /// What to sort it by, so that neighbours use the same weights.
    pub order: u32,
    /// Its first trace, once it is in a batch.
    pub first: u32,
}

pub const LOGIT_PARTS: f32 = 1024.0;

/// How to make a sum. As words it is twice the number of rows added, plus 1 if it starts from the
/// shared board's sum; the number of rows removed; and those rows.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub on_shared: bool,
    pub added: &'a [u16],
    pub removed: &'a [u16],
}

impl<'a> Recipe<'a> {
    /// Reads the recipe at the start of `words`, and moves past it.
    #[inline(always)]
    pub fn read(words: &mut &'a [u16]) -> Self {
        let on_shared = words[0] % 2 == 1;
        let (added, rest) = words[2..].split_at(usize::from(words[0] / 2));
        let (removed, rest) = rest.split_at(words[1].into());
        *words = rest;
        Self { on_shared, added, removed }
    }
}

/// What the optimiser's kernels do with each weight.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Task {
    /// Take over the rounded weights.
    Adopt,
    /// Take a step against the gradient, and clear it.
    Step,
}

/// What every kernel is given.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Job {
    pub model: *mut Model,
    /// The summed squared error is added to the first of these.
    pub loss: *mut [f32; 4],
    pub words: *const u16,
    pub word_count: usize,
    pub tickets: *const Ticket,
    pub families: usize,
    pub traces: *mut Trace,
    pub positions: usize,
    pub task: Task,
    pub rate: f32,
    pub decay: f32,
    /// One over the positions in the whole batch.
    pub share: f32,
}

impl Job {
    #[inline(always)]
    pub fn trace(&self, nth: usize) -> *mut Trace {
        assert!(nth < self.positions);
        self.traces.wrapping_add(nth)
    }

    /// For a grid with two rows to a family: its ticket, its words, and those from this row's
    /// side's part on.
    ///
    /// # Safety
    /// The pointers must be valid.
    #[inline(always)]
    pub unsafe fn lesson(&self, row: usize) -> (Ticket, &[u16], &[u16]) {
        use core::slice::from_raw_parts;
        // SAFETY: the caller's promise.
        let (tickets, words) = unsafe {
            (
                from_raw_parts(self.tickets, self.families),
                from_raw_parts(self.words, self.word_count),
            )
        };
        let ticket = tickets[row / 2];
        let words = &words[ticket.start as usize..];
        let part = if row % 2 == 1 { ticket.black } else { 2 * ticket.members };
        (ticket, words, &words[part as usize..])
    }
}
