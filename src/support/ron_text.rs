//! Reading our RON files, with errors that a designer can act on.

use super::error::{Error, Result, check_format, unknown};
use super::ron_tree::line_of;
use super::text::narrow;
use super::{limits, unique_keys, words};
use serde::de::DeserializeOwned;

/// What a file says it is lies within this many characters of code.
const OPENING_PIECES: usize = 1000;

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME).with_recursion_limit(400)
}

/// Parses `text` and passes the value to `check`. An error from either is given its line.
/// `newest` is the latest version of that format.
pub fn read<T: DeserializeOwned, U>(text: &str, newest: u32, check: impl FnOnce(T) -> Result<U>) -> Result<U> {
    let text = tidied(text);
    if text.trim().is_empty() {
        return Err(Error::new("This file is empty").cure("Start from a copy of a bundled file"));
    }
    check_format_first(&text, newest)?;
    let value = options().from_str(&text).map_err(|error| explain(error, &text))?;
    check(value).map_err(|error| locate(error, &text))
}

/// A newer file may have fields that we do not know, and its version is the better thing to complain of.
fn check_format_first(text: &str, newest: u32) -> Result<()> {
    let code = code_in(pieces(text).take(OPENING_PIECES));
    for (index, line) in code.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).take(8) {
        let version = line.split_once("format:").and_then(|(_, rest)| rest.split(',').next()?.trim().parse().ok());
        if let Some(version) = version {
            return check_format(version, newest).map_err(|error| error.on_line(index + 1));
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
    let code = code_in(pieces(text).take(OPENING_PIECES));
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("#!")).collect();
    let word = code.split_once('(')?.0.trim();
    word.chars().all(|letter| letter.is_ascii_alphabetic()).then(|| word.to_owned())
}

/// Narrows full-width characters outside strings and comments, one character for one.
pub fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for (kind, piece) in pieces(text) {
        if kind == Piece::Code { tidy.extend(piece.chars().map(narrow)) } else { tidy.push_str(piece) }
    }
    tidy
}

/// The text without its strings and comments. Every line keeps its number.
pub fn code(text: &str) -> String {
    code_in(pieces(text))
}

fn code_in<'a>(pieces: impl Iterator<Item = (Piece, &'a str)>) -> String {
    let mut code = String::new();
    for (kind, piece) in pieces {
        code.extend(piece.chars().filter(|letter| kind == Piece::Code || *letter == '\n').map(narrow));
    }
    code
}

pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter(|(kind, _)| *kind == Piece::Comment).map(|(_, comment)| comment.trim_end())
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// One character of it.
    Code,
    Text,
    Comment,
}

fn pieces(mut rest: &str) -> impl Iterator<Item = (Piece, &str)> {
    std::iter::from_fn(move || {
        let letter = rest.chars().next()?;
        let closed_by = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let (kind, length) = if rest.starts_with("//") {
            (Piece::Comment, rest.find('\n').unwrap_or(rest.len()))
        } else if rest.starts_with("/*") {
            (Piece::Comment, closed_by("*/", 2))
        } else if rest.starts_with("r#\"") {
            (Piece::Text, closed_by("\"#", 3))
        } else if letter == '"' {
            let mut escaped = false;
            let end = rest[1..].find(|letter| {
                let closes = letter == '"' && !escaped;
                escaped = letter == '\\' && !escaped;
                closes
            });
            (Piece::Text, end.map_or(rest.len(), |at| at + 2))
        } else {
            (Piece::Code, letter.len_utf8())
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some((kind, piece))
    })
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
        Ron::Message(cause) if cause.ends_with(unique_keys::GIVEN_TWICE) => {
            Error::new(cause).cure("Delete one of them")
        }
        Ron::ExpectedDifferentStructName { expected, found } => {
            Error::new(format!("This is a {found}, and a {expected} is needed here"))
                .cure("Check that it is the right file")
        }
        Ron::ExceededRecursionLimit => {
            Error::new(format!("This is nested past the limit of {}", limits::CONDITION_DEPTH))
                .cure("Join conditions with \"and\"")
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
