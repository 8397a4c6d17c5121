//! JSON as people and tools write it, made fit for the YAML parser.

/// The same lines without comments and trailing commas, if that leaves a valid object.
pub fn tidy(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    json_strip_comments::strip_slice(&mut bytes).ok()?;
    // The library blanks the line breaks inside a block comment too.
    bytes.iter_mut().zip(text.bytes()).filter(|it| it.1 == b'\n').for_each(|it| *it.0 = b'\n');
    serde_json::from_slice::<serde_json::Map<_, _>>(&bytes).ok()?;
    // YAML has no escapes for surrogate pairs, and no setting that we read holds one.
    Some(String::from_utf8(bytes).ok()?.replace("\\ud", "\\u4").replace("\\uD", "\\u4"))
}
