//! The newest lessons, kept where the kernels can read them: a replay buffer. Drawing batches at
//! random from many games' worth keeps the positions of one game apart.

use std::collections::VecDeque;
use std::io;

use fastrand::Rng;

use super::device::{Device, Memory};
use super::kernels::layout::Ticket;
use super::lessons::Lessons;
use crate::nnue::features::Stage;

/// A ring, in which new lessons are written over the oldest.
pub struct Pool {
    pub memory: Memory,
    /// In words.
    pub capacity: usize,
    /// How far writing has got. This and the tickets' starts keep counting as the ring wraps round.
    head: u64,
    /// By stage, the oldest first.
    tickets: [VecDeque<Ticket>; 2],
}

impl Pool {
    pub fn new(device: &Device, bytes: usize) -> io::Result<Self> {
        let (memory, capacity) = (device.allocate(bytes)?, (bytes / 2).max(1));
        Ok(Self { memory, capacity, head: 0, tickets: Default::default() })
    }

    /// A pool just large enough for these lessons, in which their own tickets are good.
    pub fn of(device: &Device, lessons: &Lessons) -> io::Result<Self> {
        let mut pool = Self::new(device, size_of_val(&lessons.words[..]).max(2))?;
        pool.add(lessons).map(|()| pool)
    }

    /// The lessons must fit the pool.
    pub fn add(&mut self, lessons: &Lessons) -> io::Result<()> {
        let (capacity, length) = (self.capacity as u64, lessons.words.len() as u64);
        if self.head % capacity + length > capacity {
            self.head = self.head.next_multiple_of(capacity);
        }
        let start = self.head;
        self.memory.write(2 * (start % capacity) as usize, &lessons.words)?;
        self.head += length;
        for (ours, new) in self.tickets.iter_mut().zip(&lessons.tickets) {
            while ours.pop_front_if(|oldest| oldest.start + capacity < self.head).is_some() {}
            ours.extend(new.iter().map(|&ticket| Ticket { start: start + ticket.start, ..ticket }));
        }
        Ok(())
    }

    /// A batch at random, of a stage that is chosen by its share of the lessons. There must be some.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> (Stage, Vec<Ticket>) {
        let [endings, middlegames] = self.tickets.each_ref().map(VecDeque::len);
        let stage = Stage::ALL[usize::from(rng.usize(..endings + middlegames) >= endings)];
        let tickets = &self.tickets[stage.index()];
        let mut drawn: Vec<_> = (0..count).map(|_| tickets[rng.usize(..tickets.len())]).collect();
        drawn.iter_mut().for_each(|ticket| ticket.start %= self.capacity as u64);
        (stage, drawn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_never_outlives_its_words() {
        let (mut pool, mut rng) = (Pool::new(&Device::Processor, 200).unwrap(), Rng::with_seed(1));
        for number in 0..200 {
            let mut lessons =
                Lessons { words: vec![number; rng.usize(1..30)], ..Lessons::default() };
            let (order, black) = (number.into(), lessons.words.len() as u32);
            lessons.tickets[rng.usize(..2)].push(Ticket {
                order,
                black,
                ..bytemuck::Zeroable::zeroed()
            });
            pool.add(&lessons).unwrap();
            for Ticket { start, order, black, .. } in pool.draw(20, &mut rng).1 {
                let mut words = vec![0_u16; black as usize];
                pool.memory.read(2 * start as usize, &mut words).unwrap();
                assert!(words.iter().all(|&word| u32::from(word) == order), "{order}: {words:?}");
            }
            assert!(pool.tickets.iter().map(VecDeque::len).sum::<usize>() >= 2.min(number.into()));
        }
    }
}
