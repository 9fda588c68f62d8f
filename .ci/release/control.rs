//! Today's protoenc, except that its `InternetChecksum` forgets the complement. The released tests have to notice.

pub use today::*;

pub struct InternetChecksum(today::InternetChecksum);

impl<C> Checksum<C> for InternetChecksum {
    type Value = u16;

    fn new(_: C) -> Self {
        Self(today::InternetChecksum::new())
    }

    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(self) -> u16 {
        !self.0.finish()
    }
}
