//! Lowers GDScript to the small form.
//!
//! The grammar can hang `.name` on a whole sum, as in `(a and b).c` for `a and b.c`. So an expression is laid out flat in
//! the order of its text, and grouped again by GDScript's own precedence.

use super::syntax::{self, CONSTRUCTOR, Class, Enum, Expression, Field, Kind, Method, Parameter, Statement};
use super::syntax::{assignment, binary, chain, member, name};
use super::tree::{Source, parse, part, parts};
use crate::support::error::Result;
use crate::support::words::shorten;
use std::collections::VecDeque;
use std::sync::Arc;
use tree_sitter::Node;

/// From the loosest to the tightest.
const RANKS: [&[&str]; 14] = [
    &["as"],
    &["if"],
    &["or", "||"],
    &["and", "&&"],
    &["not", "!"],
    &["in", "not in"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**", "is", "is not"],
];

enum Piece {
    Operand(Expression),
    Operator(String),
}

/// The file's own class comes first. `class_name` is what to call it if it gives no name.
pub fn lower(text: &str, file: usize, class_name: &str) -> Result<Vec<Class>> {
    // Godot lets a comment be indented in any way, and the grammar does not. `##` says what a field is for.
    let is_comment = |line: &str| line.trim_start().starts_with('#') && !line.trim_start().starts_with("##");
    let text = &text
        .lines()
        .map(|line| if is_comment(line) { "\n".to_owned() } else { format!("{line}\n") })
        .collect::<String>();
    let tree = parse(text, tree_sitter_gdscript::LANGUAGE.into())?;
    let mut classes = Vec::new();
    Lowering(Source { text, file }).class(class_name.to_owned(), parts(tree.root_node()), &mut classes);
    Ok(classes)
}

struct Lowering<'a>(Source<'a>);

impl Lowering<'_> {
    /// Adds it to `classes`, and then those inside it.
    fn class(&self, name: String, members: Vec<Node<'_>>, classes: &mut Vec<Class>) {
        let (source, position, mut annotations) = (&self.0, classes.len(), Vec::new());
        let mut class = Class { name, file: source.file, ..Class::default() };
        for member in members {
            let (name, line) = (source.field(member, "name"), source.line(member));
            let inside = || member.child_by_field_name("body").map(parts).unwrap_or_default();
            match member.kind() {
                "class_name_statement" | "extends_statement" => {
                    class.name = if name.is_empty() { class.name } else { name };
                    let extends = member.child_by_field_name("extends").unwrap_or(member);
                    if let Some(base) = parts(extends).first().filter(|_| extends.kind() == "extends_statement") {
                        (class.base, class.line) = (source.quoted(*base), line.1);
                    }
                }
                "class_definition" => self.class(
                    name,
                    member.child_by_field_name("extends").into_iter().chain(inside()).collect(),
                    classes,
                ),
                "annotation" => annotations.push(member),
                "enum_definition" => {
                    let written = |member: Node<'_>| {
                        (
                            source.field(member, "left"),
                            member.child_by_field_name("right").map(|value| self.expression(value)),
                        )
                    };
                    class.enums.push(Enum { name, members: inside().into_iter().map(written).collect() });
                }
                "signal_statement" => {
                    class.fields.push(Field { name, type_name: "Signal".to_owned(), line, ..Field::default() })
                }
                "function_definition" => class.methods.push(Arc::new(self.method(member, name))),
                "constructor_definition" => class.methods.push(Arc::new(self.method(member, CONSTRUCTOR.to_owned()))),
                kind if kind.ends_with("variable_statement") || kind == "const_statement" => {
                    annotations.extend(part(member, "annotations").map(parts).unwrap_or_default());
                    self.field(member, &std::mem::take(&mut annotations), &mut class);
                }
                _ => {}
            }
        }
        classes.insert(position, class);
    }

    /// Of a function, an accessor or a lambda.
    fn method(&self, node: Node<'_>, name: String) -> Method {
        let mut parameters = Vec::new();
        for written in part(node, "parameters").map(parts).unwrap_or_default() {
            parameters.push(Parameter {
                name: self.0.of(part(written, "identifier").unwrap_or(written)),
                type_name: self.0.field(written, "type").replace(":=", ""),
                usual: written.child_by_field_name("value").map(|value| self.expression(value)),
                is_rest: written.kind() == "variadic_parameter",
            });
        }
        Method {
            is_public: !name.contains(' '),
            name,
            parameters,
            gives: self.0.field(node, "return_type"),
            body: self.body(node),
            is_static: part(node, "static_keyword").is_some(),
            line: self.0.line(node),
            ..Method::default()
        }
    }

    fn field(&self, member: Node<'_>, annotations: &[Node<'_>], class: &mut Class) {
        let source = &self.0;
        let mut field = Field {
            name: source.field(member, "name"),
            type_name: source.field(member, "type").replace(":=", ""),
            initial: member.child_by_field_name("value").map(|value| self.expression(value)),
            is_shown: member.kind().starts_with("export"),
            is_constant: member.kind() == "const_statement",
            is_static: member.kind() == "const_statement" || member.child_by_field_name("static").is_some(),
            is_late: member.kind().starts_with("onready"),
            line: source.line(member),
            ..Field::default()
        };
        if field.type_name.is_empty() && member.child_by_field_name("value").is_some_and(|own| own.kind() == "array") {
            "Array".clone_into(&mut field.type_name);
        }
        let remark = member.prev_named_sibling().filter(|own| own.kind() == "comment").map(|own| source.of(own));
        field.tooltip = remark.and_then(|text| Some(text.strip_prefix("##")?.trim().to_owned())).unwrap_or_default();
        for annotation in annotations {
            let word = part(*annotation, "identifier").map(|own| source.of(own)).unwrap_or_default();
            field.is_shown |= word.starts_with("export") && !word.ends_with("group") && !word.ends_with("category");
            field.is_late |= word == "onready";
            if let ("export_range", [low, high, ..]) = (word.as_str(), &self.arguments(*annotation)[..]) {
                field.range = low.literal_number().zip(high.literal_number());
            }
        }
        for accessor in part(member, "setget").map(parts).unwrap_or_default() {
            let mut method = self.method(accessor, format!("{} {}", &accessor.kind()[..3], field.name));
            // `set = f` names a function that does the work.
            if !accessor.kind().ends_with("_body") {
                let is_setter = accessor.kind() == "setter";
                let value = Parameter { name: "value".to_owned(), ..Parameter::default() };
                method.parameters.extend(is_setter.then_some(value));
                let call = syntax::call(&source.of(accessor), Vec::from_iter(is_setter.then(|| name("value"))));
                method.body = vec![source.statement(accessor, None, Kind::Return(call))];
            }
            class.methods.push(Arc::new(method));
        }
        class.fields.push(field);
    }

    fn body(&self, node: Node<'_>) -> Vec<Statement> {
        node.child_by_field_name("body")
            .map(parts)
            .unwrap_or_default()
            .into_iter()
            .flat_map(|own| self.statements(own))
            .collect()
    }

    fn at(&self, node: Node<'_>, field: &str) -> Expression {
        node.child_by_field_name(field).map_or(Expression::Null, |child| self.expression(child))
    }

    fn first(&self, node: Node<'_>) -> Expression {
        parts(node).first().map_or(Expression::Null, |first| self.expression(*first))
    }

    fn statements(&self, node: Node<'_>) -> Vec<Statement> {
        let kind = match node.kind() {
            "pass_statement" | "annotation" | "region_start" | "region_end" | "breakpoint_statement" => {
                return Vec::new();
            }
            "expression_statement" => Kind::Do(self.first(node)),
            "variable_statement" | "const_statement" => {
                let (value, type_name) = (self.at(node, "value"), self.0.field(node, "type"));
                let is_cast = ["float", "int"].contains(&type_name.as_str()) || value == Expression::Null;
                Kind::Declare(
                    self.0.field(node, "name"),
                    if is_cast { Expression::Cast(type_name, Box::new(value)) } else { value },
                )
            }
            "if_statement" => {
                let clauses =
                    [node].into_iter().chain(parts(node).into_iter().filter(|own| own.kind().ends_with("_clause")));
                let arm = |own: Node<'_>| {
                    (
                        self.0.line(own),
                        own.child_by_field_name("condition").map(|test| self.expression(test)),
                        self.body(own),
                    )
                };
                return chain(clauses.map(arm).collect());
            }
            "match_statement" => {
                let (value, first) = self.at(node, "value").subject(self.0.line(node));
                let arm = |section: Node<'_>| {
                    let (guards, patterns): (Vec<_>, Vec<_>) = parts(section)
                        .into_iter()
                        .filter(|own| own.kind() != "body")
                        .partition(|own| own.kind() == "pattern_guard");
                    let tests = patterns
                        .iter()
                        .filter(|own| self.0.of(**own) != "_")
                        .map(|own| binary(value.repeated(), "==", self.expression(*own)));
                    let test = tests
                        .reduce(|a, b| binary(a, "||", b))
                        .into_iter()
                        .chain(guards.into_iter().map(|own| self.first(own)));
                    (self.0.line(section), test.reduce(|a, b| binary(a, "&&", b)), self.body(section))
                };
                let sections = node.child_by_field_name("body").map(parts).unwrap_or_default();
                let arms = chain(sections.into_iter().map(arm).collect());
                Kind::If(Expression::Truth(true), first.into_iter().chain(arms).collect(), Vec::new())
            }
            "while_statement" => Kind::While(self.at(node, "condition"), self.body(node), Vec::new()),
            "for_statement" => Kind::Each(self.0.field(node, "left"), self.at(node, "right"), self.body(node)),
            "return_statement" => Kind::Return(self.first(node)),
            "break_statement" => Kind::Break,
            "continue_statement" => Kind::Continue,
            _ => Kind::Do(self.expression(node)),
        };
        vec![self.0.statement(node, node.child_by_field_name("body").and(node.child(0)), kind)]
    }

    fn arguments(&self, node: Node<'_>) -> Vec<Expression> {
        node.child_by_field_name("arguments")
            .map(parts)
            .unwrap_or_default()
            .into_iter()
            .map(|own| self.expression(own))
            .collect()
    }

    fn expression(&self, node: Node<'_>) -> Expression {
        let mut pieces = VecDeque::new();
        self.lay_out(node, &mut pieces);
        grouped(&mut pieces, 0)
    }

    fn lay_out(&self, node: Node<'_>, pieces: &mut VecDeque<Piece>) {
        let index = |owner: Expression| {
            Expression::Index(Box::new(owner), Box::new(self.arguments(node).pop().unwrap_or(Expression::Null)))
        };
        let operand = match node.kind() {
            "binary_operator" | "unary_operator" | "conditional_expression" | "await_expression" => {
                for child in node.children(&mut node.walk()).filter(|child| !child.is_extra()) {
                    match (child.is_named(), pieces.back_mut()) {
                        (true, _) => self.lay_out(child, pieces),
                        (false, Some(Piece::Operator(last)))
                            if ["not in", "is not"].contains(&format!("{last} {}", child.kind()).as_str()) =>
                        {
                            *last += &format!(" {}", child.kind())
                        }
                        (false, _) => pieces.push_back(Piece::Operator(child.kind().to_owned())),
                    }
                }
                return;
            }
            "attribute" | "subscript" | "call" => {
                let all = parts(node);
                all.first().into_iter().for_each(|first| self.lay_out(*first, pieces));
                let Some(Piece::Operand(mut owner)) = pieces.pop_back() else { return };
                for own in all.into_iter().skip(1).filter(|_| node.kind() == "attribute") {
                    let member = Expression::Member(Box::new(owner), self.0.of(part(own, "identifier").unwrap_or(own)));
                    owner = match own.kind() {
                        "attribute_call" => Expression::Call(Box::new(member), self.arguments(own)),
                        "attribute_subscript" => Expression::Index(
                            Box::new(member),
                            Box::new(self.arguments(own).pop().unwrap_or(Expression::Null)),
                        ),
                        _ => member,
                    };
                }
                match node.kind() {
                    "subscript" => index(owner),
                    "call" => Expression::Call(Box::new(owner), self.arguments(node)),
                    _ => owner,
                }
            }
            "identifier" | "type" => name(&self.0.of(node)),
            "integer" | "float" => self.0.number(node),
            "string" | "string_name" | "node_path" => Expression::Text(self.0.quoted(node)),
            "true" | "false" => Expression::Truth(node.kind() == "true"),
            "null" => Expression::Null,
            "get_node" => syntax::call("get_node", vec![Expression::Text(self.0.quoted(node))]),
            "parenthesized_expression" => self.first(node),
            "base_call" => {
                let called = part(node, "identifier").map(|called| self.0.of(called)).unwrap_or_default();
                Expression::Call(Box::new(member(name("super"), &called)), self.arguments(node))
            }
            "assignment" => assignment(self.at(node, "left"), "=", self.at(node, "right")),
            "augmented_assignment" => {
                assignment(self.at(node, "left"), &self.0.field(node, "op"), self.at(node, "right"))
            }
            "lambda" => Expression::Lambda(Arc::new(self.method(node, String::new()))),
            "array" => Expression::List(parts(node).into_iter().map(|item| self.expression(item)).collect()),
            "dictionary" => {
                let mut entries = Vec::new();
                for pair in parts(node) {
                    // In `{speed = 3}` the key is a word, and in `{speed: 3}` a variable.
                    let is_word = pair.children(&mut pair.walk()).any(|child| child.kind() == "=");
                    let key =
                        if is_word { Expression::Text(self.0.field(pair, "left")) } else { self.at(pair, "left") };
                    entries.extend([key, self.at(pair, "value")]);
                }
                Expression::Dictionary(entries)
            }
            _ => Expression::Unread(shorten(&self.0.of(node))),
        };
        pieces.push_back(Piece::Operand(operand));
    }
}

fn rank(operator: &str) -> Option<usize> {
    RANKS.iter().position(|own| own.contains(&operator))
}

/// Takes pieces for as long as their operators are of rank `least` or tighter.
fn grouped(pieces: &mut VecDeque<Piece>, least: usize) -> Expression {
    let mut left = match pieces.pop_front() {
        Some(Piece::Operand(operand)) => operand,
        Some(Piece::Operator(operator)) => {
            match (operator.as_str(), grouped(pieces, if rank(&operator) == rank("!") { 5 } else { RANKS.len() })) {
                ("not" | "!", inner) => Expression::Not(Box::new(inner)),
                ("await", inner) => Expression::Wait(Box::new(inner)),
                ("-", inner) => syntax::negated(inner),
                ("~", inner) => syntax::complement(inner),
                (_, inner) => inner,
            }
        }
        None => Expression::Null,
    };
    while let Some(Piece::Operator(operator)) = pieces.front()
        && let Some(own) = rank(operator).filter(|own| *own >= least)
    {
        let operator = operator.clone();
        pieces.pop_front();
        let right = grouped(pieces, own + 1);
        left = match operator.as_str() {
            "as" if ["float", "int"].contains(&right.words().as_str()) => {
                Expression::Cast(right.words(), Box::new(left))
            }
            "as" => left,
            "if" => {
                pieces.pop_front();
                Expression::Choice(Box::new([right, left, grouped(pieces, own)]))
            }
            "not in" | "is not" => Expression::Not(Box::new(binary(left, operator.replace("not", "").trim(), right))),
            "**" => syntax::call("pow", vec![left, right]),
            _ => binary(left, &operator, right),
        };
    }
    left
}
