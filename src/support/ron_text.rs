//! Reading our RON files, with errors that a designer can act on.

use super::error::{Error, Result, check_format, unknown};
use super::ron_tree::line_of;
use super::text::narrow;
use super::words;
use serde::de::DeserializeOwned;

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

/// Parses `text` and passes the value to `check`. An error from either is given its line.
pub fn read<T: DeserializeOwned, U>(text: &str, check: impl FnOnce(T) -> Result<U>) -> Result<U> {
    let text = tidied(text);
    if text.trim().is_empty() {
        return Err(Error::new("This file is empty").cure("Start from a copy of a bundled file"));
    }
    check_format_first(&text)?;
    let value = options().from_str(&text).map_err(|error| explain(error, &text))?;
    check(value).map_err(|error| locate(error, &text))
}

/// A newer file may have fields that we do not know, and its version is the better thing to complain of.
fn check_format_first(text: &str) -> Result<()> {
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with("//")).take(8) {
        let version = line.split_once("format:").and_then(|(_, rest)| rest.split(',').next()?.trim().parse().ok());
        if let Some(version) = version {
            return check_format(version, 1).map_err(|error| error.on_line(index + 1));
        }
    }
    Ok(())
}

/// Gives an error the line of its place.
pub fn locate(error: Error, text: &str) -> Error {
    match line_of(&tidied(text), error.place()) {
        Some(line) if !error.names_a_file() => error.on_line(line),
        _ => error,
    }
}

/// The word that a RON file opens with, such as `Preset`.
pub fn opening_word(text: &str) -> Option<String> {
    let mut code = String::new();
    scan(text, |letter, is_code| {
        if is_code && code.len() < 400 {
            code.push(narrow(letter));
        }
    });
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("#!")).collect();
    let word = code.split_once('(')?.0.trim();
    word.chars().all(|letter| letter.is_ascii_alphabetic()).then(|| word.to_owned())
}

/// Narrows full-width characters outside strings and comments, one character for one.
pub fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    scan(text, |letter, is_code| tidy.push(if is_code { narrow(letter) } else { letter }));
    tidy
}

/// Visits each character, saying whether it lies outside strings and comments.
fn scan(text: &str, mut visit: impl FnMut(char, bool)) {
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let closed_by = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            closed_by("*/", 2)
        } else if rest.starts_with("r#\"") {
            closed_by("\"#", 3)
        } else if letter == '"' {
            let mut escaped = false;
            let end = rest[1..].find(|letter| {
                let closes = letter == '"' && !escaped;
                escaped = letter == '\\' && !escaped;
                closes
            });
            end.map_or(rest.len(), |at| at + 2)
        } else {
            visit(letter, true);
            rest = &rest[letter.len_utf8()..];
            continue;
        };
        for letter in rest[..length].chars() {
            visit(letter, false);
        }
        rest = &rest[length..];
    }
}

fn explain(error: ron::error::SpannedError, text: &str) -> Error {
    use ron::Error as Ron;
    let line = error.span.end.line;
    let here = words::shorten(text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim());
    let near = |cause: &str, cure: &str| Error::new(format!("{cause} in `{here}`")).cure(cure);
    match error.code {
        Ron::NoSuchStructField { expected, found, .. } => unknown("field", &found, expected),
        Ron::NoSuchEnumVariant { expected, found, outer } => {
            unknown(&outer.unwrap_or_else(|| "choice".to_owned()).to_lowercase(), &found, expected)
        }
        Ron::MissingStructField { field, .. } => {
            Error::new(format!("The part that ends here has no \"{field}\"")).cure(format!("Add \"{field}: …\" to it"))
        }
        Ron::DuplicateStructField { field, .. } => {
            Error::new(format!("\"{field}\" is given twice")).cure("Delete one of them")
        }
        Ron::ExpectedDifferentStructName { expected, found } => {
            Error::new(format!("This is a {found}, and a {expected} is needed here"))
                .cure("Check that it is the right file")
        }
        Ron::ExpectedComma => near(
            "A comma is missing, or a whole number has a fraction,",
            "Put a comma after every value, on the line before as well",
        ),
        Ron::ExpectedIdentifier => near("A name is needed", "If a number has a decimal comma, write a point: 2.5"),
        Ron::ExpectedFloat | Ron::ExpectedInteger => {
            near("A number is needed", "Write it with no quotes and no unit: 2.5")
        }
        Ron::ExpectedString => near("Text is needed", "Put it between straight double quotes"),
        Ron::Eof | Ron::ExpectedStringEnd => {
            Error::new("The file ends too early").cure("Close every bracket and quote that was opened")
        }
        other => near(&other.to_string(), "Check the brackets, quotes and commas, and that decimals use a point"),
    }
    .on_line(line)
}
