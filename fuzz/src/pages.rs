//! The target for a large list, which is read a page at a time.

use aksplain::Request;
use aksplain::invocation::{Store, paged};

/// A page ends about here.
const EDGE_BYTES: usize = 1 << 18;
/// So many pages make a list large.
const PAGES: usize = 16;

struct Held(Vec<u8>);

impl Store for Held {
    fn size(&self) -> usize {
        self.0.len()
    }

    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String> {
        into.copy_from_slice(self.0.get(start..start + into.len()).ok_or("past the end")?);
        Ok(())
    }
}

/// The input as items of a large list, across the edge of a page. The report is the one that the whole text gives.
pub fn pages(bytes: &[u8]) {
    let filler = |length: usize| {
        let data = "b".repeat(length);
        format!(
            r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "x"}}, "data": {{"a": "{data}"}}}}"#
        )
    };
    let before = format!(r#"{{"apiVersion": "v1", "items": [{},"#, filler(EDGE_BYTES.saturating_sub(bytes.len() / 2)));
    let after = format!(r#"{}], "kind": "List"}}"#, format!(",\n{}", filler(EDGE_BYTES / 16)).repeat(16 * PAGES));
    let text = [before.as_bytes(), bytes, after.as_bytes()].concat();
    if let Some(body) = paged(Box::new(Held(text.clone()))) {
        let by_pages = Request::new().body("paste".to_owned(), body).diagnose();
        assert_eq!(by_pages, Request::new().bytes("paste", &text).diagnose());
    }
}
