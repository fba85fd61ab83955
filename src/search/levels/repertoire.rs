//! The first moves of a level's game, drawn as often as people play them.

use std::sync::LazyLock;

use crate::book::by_weight;
use crate::chess::{Move, Position};

/// A level knows its openings one half-move deeper for each this much of its rating.
const ELO_PER_PLY: u32 = 200;
/// From this rating on, only masters' games count.
const MASTER: u32 = 2400;
/// At the lowest ratings an amateur's game counts as this many masters', of which there are more.
const AMATEUR_WEIGHT: u32 = 100;

/// A move at the end of a line from the starting position, and how many games had that line.
struct Entry {
    key: u64,
    mv: Move,
    plies: u32,
    masters: u32,
    amateurs: u32,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| lines().filter_map(read).collect());

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("repertoire.txt").lines().filter(|line| !line.starts_with('#'))
}

fn read(line: &str) -> Option<Entry> {
    let mut words = line.split(' ');
    let (masters, amateurs) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let (mut position, mut entry) = (Position::standard(), None);
    for (plies, word) in (1..).zip(words) {
        let mv = position.parse_move(word).ok()?;
        entry = Some(Entry { key: position.key(), mv, plies, masters, amateurs });
        position.make(mv);
    }
    entry
}

/// A move that people of this rating play here, if the level still knows the opening.
pub fn pick(position: &Position, elo: u32, seed: u64) -> Option<Move> {
    let amateur_weight = AMATEUR_WEIGHT * MASTER.saturating_sub(elo) / MASTER;
    let known = |entry: &&Entry| entry.key == position.key() && entry.plies <= elo / ELO_PER_PLY;
    let weigh = |entry: &Entry| (entry.mv, entry.masters + amateur_weight * entry.amateurs);
    let moves: Vec<_> = ENTRIES.iter().filter(known).map(weigh).collect();
    by_weight(&moves, seed ^ position.key())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_legal() {
        assert!(ENTRIES.len() == lines().count() && ENTRIES.len() > 100);
    }
}
