//! The `sha2` crate: long runs of arithmetic on more values than there are registers.

use mega_probe::{Random, cases, check, opaque};
use sha2::{Digest, Sha256, Sha512};

cases![digests::<Sha256>, digests::<Sha512>];

fn digests<D: Digest>() {
    let mut random = Random::new(22);
    let message: [u8; 260] = core::array::from_fn(|_| random.bits() as u8);
    for (start, length) in opaque([(0, 0), (1, 3), (0, 56), (1, 259)]) {
        let (head, tail) = message[start..start + length].split_at(length / 3);
        check!(D::new().chain_update(head).chain_update(tail).finalize()[..], start, length);
    }
}
