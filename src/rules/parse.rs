//! The grammar of conditions: text to a tree, before any name is looked up.

use super::condition::{Operator, Relation};
use super::syntax::{KEYWORDS, Syntax, is_name_letter};
use crate::support::error::{Error, Result};
use crate::support::text::narrow;
use crate::support::{limits, words};
use std::ops::Range;

/// Bounds the recursion over a long chain such as `1 + 1 + 1 + …`.
const MOST_TOKENS: usize = 600;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Number(f32),
    Name(String),
    Symbol(&'static str),
}

pub fn parse(text: &str) -> Result<Syntax> {
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0 };
    if parser.tokens.is_empty() {
        return Err(Error::new("This is empty").cure("Write a condition, such as \"distance <= 5\""));
    }
    let syntax = parser.any()?;
    if parser.next < parser.tokens.len() {
        return Err(parser.unexpected("Join conditions with \"and\" or \"or\", write numbers with no unit, and names with no spaces: time_in_state"));
    }
    Ok(syntax)
}

/// The names of values in a formula, or none if it does not parse.
pub fn names_in(text: &str) -> Vec<String> {
    parse(text).map_or(Vec::new(), |syntax| syntax.names())
}

/// Edits a formula's tree. Unless that changes, the text keeps its own spelling.
pub fn edit<T>(text: &mut String, change: impl FnOnce(&mut Syntax) -> T) -> Option<T> {
    let old = parse(text).ok()?;
    let mut new = old.clone();
    let result = change(&mut new);
    if new != old {
        *text = new.to_string();
    }
    Some(result)
}

/// Makes a condition ask for `more` as well.
pub fn require(text: &mut String, more: Syntax) {
    edit(text, |when| *when = when.clone().and(more));
}

fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if narrow(first).is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        if found.len() == MOST_TOKENS {
            let cause = format!("This condition is too long, or nested past the limit of {}", limits::CONDITION_DEPTH);
            return Err(Error::new(cause).cure("Move parts of it into terms"));
        }
        let (token, length) = token_at(&text[at..], narrow(first))?;
        found.push((token, at..at + length));
        at += length;
    }
    Ok(found)
}

fn token_at(rest: &str, first: char) -> Result<(Token, usize)> {
    let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(narrow(letter))).unwrap_or(rest.len());
    if first.is_ascii_digit() || first == '.' {
        let length = run(|letter| is_name_letter(letter) || letter == '.');
        let word: String = rest[..length].chars().map(narrow).collect();
        return match word.parse::<f32>() {
            Ok(value) if value.is_finite() => Ok((Token::Number(value), length)),
            _ => Err(Error::new(format!("\"{}\" is not a usable number", words::shorten(&word)))
                .cure("Write it with no unit, such as 2.5")),
        };
    }
    if is_name_letter(first) {
        let word = &rest[..run(is_name_letter)];
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        return Ok((keyword.map_or_else(|| Token::Name(word.to_owned()), Token::Symbol), word.len()));
    }
    if let Some(inside) = rest.strip_prefix('\'') {
        let mut length = 0;
        while let Some(quote) = inside[length..].find('\'') {
            length += quote;
            if !inside[length + 1..].starts_with('\'') {
                return Ok((Token::Name(inside[..length].replace("''", "'")), length + 2));
            }
            length += 2;
        }
        return Err(Error::new("A quoted name is never closed").cure("Add the closing '"));
    }
    let start: String = rest.chars().take(2).map(narrow).collect();
    let aliases = [("&&", "and"), ("||", "or"), ("!", "not"), ("≤", "<="), ("≥", ">="), ("≠", "!=")];
    let symbols = Relation::ALL.map(Relation::symbol).into_iter().chain(["+", "-", "*", "/", "(", ")", ","]);
    let Some((spelt, symbol)) =
        symbols.map(|symbol| (symbol, symbol)).chain(aliases).find(|(spelt, _)| start.starts_with(spelt))
    else {
        let cure = match first {
            '=' => "Compare with ==, <= or >=",
            _ => "Use names, numbers, brackets, and, or, not, + - * / and comparisons",
        };
        return Err(Error::new(format!("A condition cannot hold \"{first}\"")).cure(cure));
    };
    Ok((Token::Symbol(symbol), rest.chars().take(spelt.chars().count()).map(char::len_utf8).sum()))
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn take(&mut self, symbol: &'static str) -> bool {
        let is_there = self.tokens.get(self.next).is_some_and(|(token, _)| *token == Token::Symbol(symbol));
        self.next += usize::from(is_there);
        is_there
    }

    fn unexpected(&self, cure: &str) -> Error {
        let whole = words::shorten(self.text);
        let is_at_comma = self.tokens.get(self.next).is_some_and(|(token, _)| *token == Token::Symbol(","));
        let cure = if is_at_comma { "Write decimals with a point, such as 2.5" } else { cure };
        Error::new(match self.tokens.get(self.next) {
            Some((_, range)) => {
                format!("\"{}\" is out of place in \"{whole}\"", words::shorten(&self.text[range.clone()]))
            }
            None => format!("\"{whole}\" ends too early"),
        })
        .cure(cure)
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Result<Syntax>) -> Result<Syntax> {
        if self.depth == limits::CONDITION_DEPTH {
            let cause = format!("This condition is nested past the limit of {}", limits::CONDITION_DEPTH);
            return Err(Error::new(cause).cure("Move parts of it into terms"));
        }
        self.depth += 1;
        let syntax = inner(self);
        self.depth -= 1;
        syntax
    }

    fn joined(
        &mut self,
        word: &'static str,
        part: fn(&mut Self) -> Result<Syntax>,
        join: fn(Vec<Syntax>) -> Syntax,
    ) -> Result<Syntax> {
        let mut parts = vec![part(self)?];
        while self.take(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn any(&mut self) -> Result<Syntax> {
        self.joined("or", |parser| parser.joined("and", Self::negation, Syntax::All), Syntax::Any)
    }

    fn negation(&mut self) -> Result<Syntax> {
        if self.take("not") {
            return Ok(Syntax::Not(Box::new(self.nested(Self::negation)?)));
        }
        let left = self.sum()?;
        Ok(match Relation::ALL.into_iter().find(|relation| self.take(relation.symbol())) {
            Some(relation) => Syntax::Compare(Box::new(left), relation, Box::new(self.sum()?)),
            None => left,
        })
    }

    fn sum(&mut self) -> Result<Syntax> {
        self.chain([Operator::Add, Operator::Subtract], |parser| {
            parser.chain([Operator::Multiply, Operator::Divide], Self::value)
        })
    }

    fn chain(&mut self, operators: [Operator; 2], part: fn(&mut Self) -> Result<Syntax>) -> Result<Syntax> {
        let mut left = part(self)?;
        while let Some(operator) = operators.into_iter().find(|operator| self.take(operator.symbol())) {
            left = Syntax::Arithmetic(Box::new(left), operator, Box::new(part(self)?));
        }
        Ok(left)
    }

    fn value(&mut self) -> Result<Syntax> {
        if self.take("-") {
            return Ok(Syntax::Negative(Box::new(self.nested(Self::value)?)));
        }
        if self.take("(") {
            let inner = self.nested(Self::any)?;
            return if self.take(")") { Ok(inner) } else { Err(self.unexpected("Close the bracket with )")) };
        }
        let syntax = match self.tokens.get(self.next).map(|(token, _)| token) {
            Some(Token::Number(value)) => Syntax::Number(*value),
            Some(Token::Name(name)) => Syntax::Name(name.clone()),
            Some(Token::Symbol(word @ ("true" | "false"))) => Syntax::Truth(*word == "true"),
            _ => return Err(self.unexpected("A name or a number belongs there")),
        };
        self.next += 1;
        match syntax {
            Syntax::Name(name) if self.take("(") => Ok(Syntax::Call(name, self.arguments()?)),
            _ => Ok(syntax),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Syntax>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.unexpected("Put a comma between a function's values, and close its bracket with )"));
            }
            arguments.push(self.nested(Self::any)?);
        }
        Ok(arguments)
    }
}
