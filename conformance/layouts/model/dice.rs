//! Seeded choices.

/// Magics, terminators and values share these few bytes, so that they often collide.
const ALPHABET: [u8; 4] = [0, 1, b'\r', b'\n'];

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Draws a `u32`, so that a seed means the same on every target.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.u32(..limit as u32) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn byte(&mut self) -> u8 {
        if self.one_in(2) { self.pick(&ALPHABET) } else { self.0.u8(..) }
    }

    /// One to three bytes for a magic, a terminator or a null.
    pub fn marker(&mut self) -> Vec<u8> {
        (0..self.pick(&[1, 1, 2, 2, 2, 3])).map(|_| self.pick(&ALPHABET)).collect()
    }

    /// A number in the range, of any length in bits, and often at an edge.
    pub fn number(&mut self, (min, max): (i128, i128)) -> i128 {
        let any = self.0.i128(min..=max);
        let bits = 128 - max.max(0).leading_zeros() as usize;
        let number = match self.below(8) {
            0 => self.pick(&[min, max]),
            1 => (1 << self.below(bits.max(1))) - self.pick(&[0, 1]),
            2..=4 => self.pick(&ALPHABET).into(),
            5 => any >> self.below(bits.max(1)),
            _ => any,
        };
        number.clamp(min, max)
    }
}
