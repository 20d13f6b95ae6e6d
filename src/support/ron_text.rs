//! Reading and writing our RON files, with errors that a designer can act on.

use super::error::{Error, Place, Result, Step, check_format, unknown};
use super::text::narrow;
use super::words;
use ron2::ast::{Expr, StructBody, StructField};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Range;

const WIDTH: usize = 116;

fn options() -> ron::Options {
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

/// One thing between a pair of brackets.
pub struct Part<'a> {
    pub key: Option<String>,
    /// From the key to the end of the value, in bytes.
    pub span: Range<usize>,
    pub value: &'a Expr<'a>,
}

pub fn span_of(value: &Expr<'_>) -> Range<usize> {
    value.span().start_offset..value.span().end_offset
}

/// What a list, map, tuple or struct holds, and `None` for a plain value.
pub fn parts<'a>(value: &'a Expr<'a>) -> Option<Vec<Part<'a>>> {
    let item = |value: &'a Expr<'a>| Part { key: None, span: span_of(value), value };
    let field = |field: &'a StructField<'a>| Part {
        key: Some(field.name.name.to_string()),
        span: field.name.span.start_offset..span_of(&field.value).end,
        value: &field.value,
    };
    Some(match value {
        Expr::Seq(list) => list.items.iter().map(|entry| item(&entry.expr)).collect(),
        Expr::Tuple(tuple) => tuple.elements.iter().map(|entry| item(&entry.expr)).collect(),
        Expr::AnonStruct(body) => body.fields.iter().map(field).collect(),
        Expr::Struct(named) => match named.body.as_ref()? {
            StructBody::Fields(body) => body.fields.iter().map(field).collect(),
            StructBody::Tuple(_) => return None,
        },
        Expr::Map(map) => (map.entries.iter())
            .map(|entry| Part {
                key: if let Expr::String(key) = &entry.key { Some(key.value.to_string()) } else { None },
                span: span_of(&entry.key).start..span_of(&entry.value).end,
                value: &entry.value,
            })
            .collect(),
        _ => return None,
    })
}

fn line_of(text: &str, place: &Place) -> Option<usize> {
    // The syntax tree takes some kilobytes for each value.
    if text.bytes().filter(|byte| *byte == b',').count() > 100_000 {
        return None;
    }
    let document = ron2::ast::parse_document(text).ok()?;
    let mut value = document.value.as_ref()?;
    for step in &place.0 {
        let mut inside = parts(value).unwrap_or_default().into_iter();
        let found = match step {
            Step::Field(name) => inside.find(|part| part.key.as_ref() == Some(name)),
            Step::Item(index) => inside.nth(*index),
        };
        let Some(part) = found else { break };
        value = part.value;
    }
    Some(value.span().start.line)
}

pub fn on_one_line<T: Serialize>(value: &T) -> String {
    options()
        .to_string_pretty(value, ron::ser::PrettyConfig::new().depth_limit(0).escape_strings(true))
        .unwrap_or_default()
}

/// The value as RON that a person can read and diff: whatever fits on a line stays on one.
pub fn write<T: Serialize>(name: &str, value: &T) -> String {
    let flat = format!("{name}{}", on_one_line(value));
    let mut text = String::new();
    match ron2::ast::parse_document(&flat).ok().and_then(|document| document.value) {
        Some(value) => lay_out(&value, &flat, 0, true, &mut text),
        None => text.push_str(&flat),
    }
    text + "\n"
}

fn lay_out(value: &Expr<'_>, flat: &str, depth: usize, spread: bool, out: &mut String) {
    let own = &flat[span_of(value)];
    let Some(inside) = parts(value).filter(|inside| !inside.is_empty()) else {
        let is_number = matches!(value, Expr::Number(_));
        return out.push_str(if is_number { own.strip_suffix(".0").unwrap_or(own) } else { own });
    };
    let column = out.len() - out.rfind('\n').map_or(0, |at| at + 1);
    let spread = spread || column + own.len() > WIDTH;
    out.push_str(flat[span_of(value).start..inside[0].span.start].trim_end());
    for (index, part) in inside.iter().enumerate() {
        if spread {
            out.push_str(&format!("\n{}", "    ".repeat(depth + 1)));
        } else if index > 0 {
            out.push_str(", ");
        }
        out.push_str(&flat[part.span.start..span_of(part.value).start]);
        let a_row_each = matches!(part.key.as_deref(), Some("map" | "params" | "states" | "chasers"));
        lay_out(part.value, flat, depth + 1, spread && a_row_each, out);
        if spread {
            out.push(',');
        }
    }
    if spread {
        out.push_str(&format!("\n{}", "    ".repeat(depth)));
    }
    out.push_str(&own[own.len() - 1..]);
}
