//! What the prover knows about positions. It compares 40 bits of a key where the search's table
//! compares 16, because its answers are offered as proofs.

use std::io;

use crate::cpu::prefetch;
use crate::memory::Pages;

/// The proof and disproof numbers: roughly, how many leaves remain to prove the mate, and how many
/// to refute it. Zero means done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub prove: u32,
    pub refute: u32,
    /// Once proved: the attacker's moves that the mate takes at most.
    pub moves: u8,
}

impl ProofNumbers {
    pub const NEVER: u32 = 1 << 30;
    pub const REFUTED: Self = Self { prove: Self::NEVER, refute: 0, moves: 0 };

    #[inline(always)]
    pub fn proved(moves: u8) -> Self {
        Self { prove: 0, refute: Self::NEVER, moves }
    }

    #[inline(always)]
    pub fn open(prove: u32, refute: u32) -> Self {
        Self {
            prove: prove.clamp(1, Self::NEVER - 1),
            refute: refute.clamp(1, Self::NEVER - 1),
            moves: 0,
        }
    }
}

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Entry {
    /// The key's low half. Its high half chose the bucket and fills `check`.
    key: u32,
    check: u8,
    /// The moves left when the open numbers were worked out.
    moves_left: u8,
    /// One more than the moves in which mate is proved; 0 if it is not.
    proved: u8,
    /// One more than the moves in which it is refuted; 0 if it is not.
    refuted: u8,
    prove: u32,
    refute: u32,
}

#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub struct ProofTable(Pages<[Bucket]>);

impl Entry {
    #[inline(always)]
    fn is(&self, key: u64) -> bool {
        self.key == key as u32 && self.check == (key >> 32) as u8
    }

    /// What losing it would cost.
    #[inline(always)]
    fn worth(&self) -> u32 {
        let settled = u32::from(self.proved) * 4096 + u32::from(self.refuted) * 256;
        settled.saturating_add(self.prove).saturating_add(self.refute)
    }
}

impl ProofTable {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Pages::slice((megabytes.max(1) << 20) / size_of::<Bucket>()).map(Self)
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.0.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[self.index(key)]);
    }

    /// A mate in fewer moves is a mate in more, and a defence that lasts longer lasts for fewer.
    #[inline(always)]
    pub fn get(&self, key: u64, moves_left: u8) -> Option<ProofNumbers> {
        let entry = self.0[self.index(key)].0.iter().find(|entry| entry.is(key))?;
        if entry.proved != 0 && entry.proved - 1 <= moves_left {
            Some(ProofNumbers::proved(entry.proved - 1))
        } else if entry.refuted > moves_left {
            Some(ProofNumbers::REFUTED)
        } else {
            (entry.prove != 0 && entry.moves_left >= moves_left)
                .then(|| ProofNumbers::open(entry.prove, entry.refute))
        }
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, moves_left: u8, effort: ProofNumbers) {
        let index = self.index(key);
        let entries = &mut self.0[index].0;
        let way = entries.iter().position(|entry| entry.is(key)).unwrap_or_else(|| {
            let way = (0..entries.len()).min_by_key(|&way| entries[way].worth()).unwrap_or(0);
            entries[way] = Entry { key: key as u32, check: (key >> 32) as u8, ..Entry::default() };
            way
        });
        let entry = &mut entries[way];
        match effort {
            ProofNumbers { prove: 0, moves, .. } => {
                entry.proved = entry.proved.wrapping_sub(1).min(moves) + 1
            }
            ProofNumbers { refute: 0, .. } => entry.refuted = entry.refuted.max(moves_left + 1),
            ProofNumbers { prove, refute, .. } => {
                (entry.prove, entry.refute, entry.moves_left) = (prove, refute, moves_left)
            }
        }
    }
}
