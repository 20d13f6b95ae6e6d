//! CSV in which the user's text stays text.

pub fn csv_bytes(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    for row in rows {
        drop(writer.write_record(row));
    }
    writer.into_inner().unwrap_or_default()
}

/// Keeps a spreadsheet from running the user's text as a formula.
pub fn spreadsheet_text(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

/// Undoes [`spreadsheet_text`].
pub fn from_spreadsheet_text(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_text_reads_back() {
        for text in ["=1+1", "'=x", "plain", "'quoted", "-a"] {
            assert_eq!(from_spreadsheet_text(&spreadsheet_text(text)), text);
            assert!(!spreadsheet_text(text).starts_with(['=', '-']));
        }
    }
}
