//! Lowers GDScript to the small form.
//!
//! The grammar can hang `.name` on a whole sum, as in `(a and b).c` for `a and b.c`. So an expression is laid out flat in
//! the order of its text, and grouped again by GDScript's own precedence.

use super::syntax::{
    self, Class, Enum, Expression, Field, Kind, Method, Source, Statement, assignment, binary, chain, name, part, parts,
};
use crate::support::error::Result;
use crate::support::words::shorten;
use std::collections::VecDeque;
use tree_sitter::Node;

/// From the loosest to the tightest.
const RANKS: [&[&str]; 11] = [
    &["as"],
    &["if"],
    &["or", "||"],
    &["and", "&&"],
    &["not", "!"],
    &["in", "not in"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["|", "^", "&", "<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**", "is", "is not"],
];

enum Piece {
    Operand(Expression),
    Operator(String),
}

/// `class_name` is what to call it if it gives no name.
pub fn lower(text: &str, file: usize, class_name: &str) -> Result<Vec<Class>> {
    let tree = syntax::parse(text, tree_sitter_gdscript::LANGUAGE.into())?;
    let lowering = Lowering(Source { text, file });
    let mut class = Class { name: class_name.to_owned(), file, ..Class::default() };
    let (source, mut annotations) = (&lowering.0, Vec::new());
    for member in parts(tree.root_node()) {
        let own_name = source.field(member, "name");
        if let Some(base) =
            Some(member).filter(|own| own.kind() == "extends_statement").or(member.child_by_field_name("extends"))
        {
            class.base = parts(base).first().map(|base| source.quoted(*base)).unwrap_or_default();
            class.line = source.line(base).1;
        }
        match member.kind() {
            "class_name_statement" => class.name = own_name,
            "annotation" => annotations.push(member),
            "enum_definition" => {
                let members = member.child_by_field_name("body").map(parts).unwrap_or_default();
                let written = |member: Node<'_>| {
                    let value = member.child_by_field_name("right").map(|value| lowering.expression(value));
                    (source.field(member, "left"), value)
                };
                class.enums.push(Enum::new(own_name, members.into_iter().map(written).collect()));
            }
            "function_definition" => {
                let parameter = |own: Node<'_>| {
                    (
                        source.of(part(own, "identifier").unwrap_or(own)),
                        own.child_by_field_name("value").map(|value| lowering.expression(value)),
                    )
                };
                let parameters = member
                    .child_by_field_name("parameters")
                    .map(parts)
                    .unwrap_or_default()
                    .into_iter()
                    .map(parameter)
                    .collect();
                class.methods.push(Method {
                    name: own_name,
                    parameters,
                    body: lowering.body(member),
                    is_public: true,
                    line: source.line(member),
                });
            }
            kind if kind.ends_with("variable_statement") || kind == "const_statement" => {
                annotations.extend(part(member, "annotations").map(parts).unwrap_or_default());
                lowering.field(member, &std::mem::take(&mut annotations), &mut class);
            }
            _ => {}
        }
    }
    Ok(vec![class])
}

struct Lowering<'a>(Source<'a>);

impl Lowering<'_> {
    fn field(&self, member: Node<'_>, annotations: &[Node<'_>], class: &mut Class) {
        let source = &self.0;
        let mut field = Field {
            name: source.field(member, "name"),
            type_name: source.field(member, "type").replace(":=", ""),
            initial: member.child_by_field_name("value").map(|value| self.expression(value)),
            is_shown: member.kind().starts_with("export"),
            is_constant: member.kind() == "const_statement",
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
            if let ("export_range", [Expression::Number(low), Expression::Number(high), ..]) =
                (word.as_str(), &self.arguments(*annotation)[..])
            {
                field.range = Some((*low, *high));
            }
        }
        for accessor in part(member, "setget").map(parts).unwrap_or_default() {
            let parameters = part(accessor, "parameters")
                .map(parts)
                .unwrap_or_default()
                .into_iter()
                .map(|own| (source.of(part(own, "identifier").unwrap_or(own)), None));
            let name = format!("{}_{}", &accessor.kind()[..3], field.name);
            if accessor.kind().ends_with("_body") {
                class.methods.push(Method {
                    name,
                    parameters: parameters.collect(),
                    body: self.body(accessor),
                    is_public: false,
                    line: source.line(accessor),
                });
            }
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
                Kind::Declare(self.0.field(node, "name"), self.at(node, "value"))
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
                let value = self.at(node, "value");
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
                Kind::If(Expression::Truth(true), chain(sections.into_iter().map(arm).collect()), Vec::new())
            }
            "while_statement" => Kind::While(self.at(node, "condition"), self.body(node)),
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
            "assignment" => assignment(self.at(node, "left"), "=", self.at(node, "right")),
            "augmented_assignment" => {
                assignment(self.at(node, "left"), &self.0.field(node, "op"), self.at(node, "right"))
            }
            "lambda" => Expression::Lambda(self.body(node)),
            "array" if parts(node).is_empty() => Expression::Null,
            "array" => syntax::call("Array", parts(node).into_iter().map(|own| self.expression(own)).collect()),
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
                ("-", Expression::Number(value)) => Expression::Number(-value),
                ("-", inner) => binary(Expression::Number(-1.0), "*", inner),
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
