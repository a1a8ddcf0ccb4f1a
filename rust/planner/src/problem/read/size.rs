//! Limits on JSON that hold before any of it is parsed. A value in memory is far larger than its
//! text, so a limit on bytes alone would let a small file take gigabytes.

/// The most values of a problem file or a trace.
pub const MAX_JSON_VALUES: usize = 4_000_000;

/// Whether the JSON passes that limit. It allocates nothing, and takes broken JSON too.
pub fn has_too_many_values(json: &[u8]) -> bool {
    let (mut values, mut is_quoted, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_quoted => values += 1,
            _ => {}
        }
    }
    values > MAX_JSON_VALUES
}
