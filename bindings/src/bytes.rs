//! Bytes that JavaScript holds. A large input stays there, since the wasm's own memory is scarce and slow to grow.

use aksplain::invocation::Store;
use js_sys::Uint8Array;

pub struct Bytes(pub Uint8Array);

impl Store for Bytes {
    fn size(&self) -> usize {
        self.0.length() as usize
    }

    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String> {
        self.0.subarray(start as u32, (start + into.len()) as u32).copy_to(into);
        Ok(())
    }
}
