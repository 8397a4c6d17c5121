//! The files in `tests/config-samples`, as they are and as people save them.

use serde_json::Value;

use crate::{sample, try_files};

fn expectations() -> serde_json::Map<String, Value> {
    let all: serde_json::Map<_, _> = serde_json::from_slice(&sample("expected.json")).unwrap();
    assert!(!all.is_empty());
    all
}

#[track_caller]
fn assert_subset(expected: &Value, actual: &Value, path: &str) {
    match expected.as_object() {
        Some(fields) => {
            assert!(actual.is_object(), "{path} is missing");
            fields.iter().for_each(|(key, value)| {
                assert_subset(value, &actual[key], &format!("{path} {key}"))
            });
        }
        None => assert_eq!(actual, expected, "{path}"),
    }
}

fn assert_means(name: &str, bytes: &[u8], expected: &Value, how: &str) {
    let import = try_files(&[(how, bytes)], &[]).unwrap_or_else(|error| panic!("{name}: {error}"));
    let json = &import.json;
    for (field, value) in expected.as_object().unwrap() {
        if !["warns_about", "secret"].contains(&field.as_str()) {
            assert_subset(value, &json[field], &format!("{name} ({how}): {field}"));
        }
    }
    let output = format!("{json}{}", import.toml);
    assert!(!output.contains("hunter2") && !output.contains(".example"), "{name}: {output}");
}

#[test]
fn every_sample_means_what_it_should_under_any_name() {
    for (name, expected) in expectations() {
        assert_means(&name, &sample(&name), &expected, &name);
        assert_means(&name, &sample(&name), &expected, "pasted");
    }
}

/// A warning that is about no setting, such as that of under-replicated partitions, has an empty key.
#[test]
fn samples_warn_of_their_mistakes_and_of_nothing_else() {
    for (name, expected) in expectations() {
        let import = try_files(&[(&name, &sample(&name))], &[]).unwrap();
        let wanted: Vec<&str> = expected["warns_about"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect();
        let keys: Vec<&str> = import.warnings.iter().map(|warning| warning.key.as_str()).collect();
        assert_eq!(keys, wanted, "{name}: {:#?}", import.warnings);
    }
}

#[test]
fn samples_read_the_same_however_they_were_saved_or_pasted() {
    for (name, expected) in expectations() {
        let text = String::from_utf8(sample(&name)).unwrap().replace(['\r', '\u{feff}'], "");
        let wide = |order: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
        };
        let indented: String =
            text.lines().map(|line| format!("    {line}\n").replace("    ---", "---")).collect();
        let variants: [(&str, Vec<u8>); 9] = [
            ("crlf", text.replace('\n', "\r\n").into()),
            ("utf-16le", wide(u16::to_le_bytes)),
            ("utf-16be", wide(u16::to_be_bytes)),
            ("latin-1", [b"# r\xe9glages\n", text.as_bytes()].concat()),
            ("tabs", text.replace("  ", "\t").into()),
            ("indented", indented.into()),
            (
                "prompt",
                format!(
                    "ops@jump.example:~/kafka$ cat settings\n{text}\nops@jump.example:~/kafka$ "
                )
                .into(),
            ),
            ("powershell", format!("PS C:\\kafka> type settings\n{text}").into()),
            (
                "markdown",
                format!("Here is what we run:\n```text\n{text}\n```\nIs it any good?").into(),
            ),
        ];
        for (how, bytes) in variants {
            assert_means(&name, &bytes, &expected, how);
        }
    }
}
