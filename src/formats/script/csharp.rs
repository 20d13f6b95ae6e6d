//! Lowers C# to the small form.

use super::syntax::{
    self, Class, Enum, Expression, Field, Kind, Method, Source, Statement, assignment, binary, chain, name, part, parts,
};
use crate::support::error::Result;
use crate::support::words::shorten;
use tree_sitter::Node;

pub fn lower(text: &str, file: usize) -> Result<Vec<Class>> {
    let tree = syntax::parse(text, tree_sitter_c_sharp::LANGUAGE.into())?;
    let (lowering, mut waiting) = (Lowering(Source { text, file }), vec![tree.root_node()]);
    let (mut classes, mut enums) = (Vec::new(), Vec::new());
    while let Some(node) = waiting.pop() {
        match node.kind() {
            "class_declaration" | "struct_declaration" => classes.push(lowering.class(node)),
            "enum_declaration" => {
                let members = node.child_by_field_name("body").map(parts).unwrap_or_default();
                let written = |member: Node<'_>| (lowering.0.field(member, "name"), lowering.after_equals(member, ""));
                enums.push(Enum::new(lowering.0.field(node, "name"), members.into_iter().map(written).collect()));
            }
            "method_declaration" => continue,
            _ => {}
        }
        waiting.extend(parts(node).into_iter().rev());
    }
    classes.push(Class { file, enums, ..Class::default() });
    Ok(classes)
}

/// The expression of the first of some statements.
pub fn snippet(code: &str) -> Option<Expression> {
    let classes = lower(&format!("class Own {{ void Own() {{ {code} }} }}"), 0).ok()?;
    match &classes.first()?.methods.first()?.body.first()?.kind {
        Kind::Do(expression) | Kind::Return(expression) => Some(expression.clone()),
        _ => None,
    }
}

struct Lowering<'a>(Source<'a>);

impl Lowering<'_> {
    fn class(&self, node: Node<'_>) -> Class {
        let base = part(node, "base_list")
            .and_then(|list| parts(list).first().map(|base| self.0.of(*base)))
            .unwrap_or_default();
        let (file, line) = self.0.line(node.child_by_field_name("name").unwrap_or(node));
        let mut class = Class { name: self.0.field(node, "name"), base, file, line, ..Class::default() };
        for member in node.child_by_field_name("body").map(parts).unwrap_or_default() {
            let has = |word: &str| parts(member).iter().any(|own| own.kind() == "modifier" && self.0.of(*own) == word);
            let (own_name, line) =
                (self.0.field(member, "name"), self.0.line(member.child_by_field_name("name").unwrap_or(member)));
            let method =
                |name: String, parameters, body| Method { name, parameters, body, is_public: has("public"), line };
            match member.kind() {
                "field_declaration" => {
                    let Some(declaration) = part(member, "variable_declaration") else { continue };
                    let mut field = Field {
                        type_name: self.0.field(declaration, "type"),
                        is_shown: has("public") && !has("static") && !has("readonly") && !has("const"),
                        is_constant: has("const"),
                        ..Field::default()
                    };
                    self.annotate(&mut field, member);
                    for (own, name, initial) in self.declared(declaration) {
                        class.fields.push(Field { name, initial, line: self.0.line(own), ..field.clone() });
                    }
                }
                "method_declaration" => {
                    let parameter = |own: Node<'_>| (self.0.field(own, "name"), self.after_equals(own, ""));
                    let parameters = member.child_by_field_name("parameters").map(parts).unwrap_or_default();
                    class.methods.push(method(
                        own_name,
                        parameters.into_iter().map(parameter).collect(),
                        self.body(member.child_by_field_name("body")),
                    ));
                }
                "property_declaration" => {
                    let accessors = member.child_by_field_name("accessors").map(parts).unwrap_or_default();
                    let bodies: Vec<_> = accessors
                        .iter()
                        .filter_map(|own| Some((self.0.field(*own, "name"), own.child_by_field_name("body")?)))
                        .collect();
                    let arrow = part(member, "arrow_expression_clause").map(|arrow| ("get".to_owned(), arrow));
                    if bodies.is_empty() && arrow.is_none() {
                        let (type_name, initial) = (
                            self.0.field(member, "type"),
                            member.child_by_field_name("value").map(|own| self.expression(own)),
                        );
                        let mut field = Field { name: own_name.clone(), type_name, initial, line, ..Field::default() };
                        field.saved_as.push(format!("<{own_name}>k__BackingField"));
                        self.annotate(&mut field, member);
                        class.fields.push(field);
                    }
                    for (verb, body) in bodies.into_iter().chain(arrow) {
                        let parameters = (verb == "set").then(|| ("value".to_owned(), None)).into_iter().collect();
                        class.methods.push(Method {
                            is_public: false,
                            ..method(format!("{verb}_{own_name}"), parameters, self.body(Some(body)))
                        });
                    }
                }
                _ => {}
            }
        }
        class
    }

    fn annotate(&self, field: &mut Field, member: Node<'_>) {
        for attribute in parts(member).into_iter().filter(|own| own.kind() == "attribute_list").flat_map(parts) {
            let arguments = part(attribute, "attribute_argument_list").map(parts).unwrap_or_default();
            let arguments: Vec<Expression> =
                arguments.into_iter().flat_map(parts).map(|own| self.expression(own)).collect();
            let name = self.0.field(attribute, "name");
            match (name.rsplit('.').next().unwrap_or_default().trim_end_matches("Attribute"), &arguments[..]) {
                ("SerializeField" | "Export", _) => field.is_shown = true,
                ("NonSerialized", _) => field.is_shown = false,
                ("FormerlySerializedAs", [Expression::Text(former)]) => field.saved_as.push(former.clone()),
                ("Range", [Expression::Number(low), Expression::Number(high)]) => field.range = Some((*low, *high)),
                ("Tooltip", [Expression::Text(text)]) => text.clone_into(&mut field.tooltip),
                _ => {}
            }
        }
    }

    fn after_equals(&self, node: Node<'_>, type_name: &str) -> Option<Expression> {
        let value = parts(node).pop().filter(|_| node.children(&mut node.walk()).any(|child| child.kind() == "="))?;
        Some(match value.kind() {
            "implicit_object_creation_expression" if !type_name.starts_with("Vector") => Expression::Null,
            "implicit_object_creation_expression" => {
                syntax::call(type_name, self.arguments(part(value, "argument_list")))
            }
            _ => self.expression(value),
        })
    }

    fn declared<'t>(&self, declaration: Node<'t>) -> Vec<(Node<'t>, String, Option<Expression>)> {
        let type_name = self.0.field(declaration, "type");
        let declarators = parts(declaration).into_iter().filter(|own| own.kind() == "variable_declarator");
        declarators.map(|own| (own, self.0.field(own, "name"), self.after_equals(own, &type_name))).collect()
    }

    fn body(&self, node: Option<Node<'_>>) -> Vec<Statement> {
        match node {
            Some(arrow) if arrow.kind() == "arrow_expression_clause" => {
                vec![self.0.statement(arrow, None, Kind::Return(self.first(arrow)))]
            }
            Some(node) => self.statements(node),
            None => Vec::new(),
        }
    }

    fn first(&self, node: Node<'_>) -> Expression {
        parts(node).first().map_or(Expression::Null, |first| self.expression(*first))
    }

    fn at(&self, node: Node<'_>, field: &str) -> Expression {
        node.child_by_field_name(field).map_or(Expression::Null, |child| self.expression(child))
    }

    fn statements(&self, node: Node<'_>) -> Vec<Statement> {
        let inner = |field: &str| self.body(node.child_by_field_name(field));
        let condition = node.child_by_field_name("condition");
        let kind = match node.kind() {
            "block" | "checked_statement" | "local_declaration_statement" => {
                return parts(node).into_iter().flat_map(|own| self.statements(own)).collect();
            }
            "try_statement" | "using_statement" => return inner("body"),
            "variable_declaration" => {
                let declare = |(_, name, value): (Node<'_>, String, Option<Expression>)| {
                    self.0.statement(node, None, Kind::Declare(name, value.unwrap_or(Expression::Null)))
                };
                return self.declared(node).into_iter().map(declare).collect();
            }
            "expression_statement" => Kind::Do(self.first(node)),
            "if_statement" => Kind::If(self.at(node, "condition"), inner("consequence"), inner("alternative")),
            "while_statement" => Kind::While(self.at(node, "condition"), inner("body")),
            "do_statement" => {
                return [
                    inner("body"),
                    vec![self.0.statement(
                        node,
                        Some(node.child(0).unwrap_or(node)),
                        Kind::While(self.at(node, "condition"), inner("body")),
                    )],
                ]
                .concat();
            }
            "for_statement" => {
                let update = self.0.statement(node, condition, Kind::Do(self.at(node, "update")));
                let test = condition.map_or(Expression::Truth(true), |own| self.expression(own));
                let repeat = self.0.statement(
                    node,
                    condition.or(node.child(0)),
                    Kind::While(test, [inner("body"), vec![update]].concat()),
                );
                return [inner("initializer"), vec![repeat]].concat();
            }
            "foreach_statement" => Kind::Each(self.0.field(node, "left"), self.at(node, "right"), inner("body")),
            "switch_statement" => Kind::Block(self.switch(node)),
            "return_statement" => Kind::Return(self.first(node)),
            "yield_statement" if parts(node).is_empty() => Kind::Return(Expression::Null),
            "yield_statement" => self.wait(node),
            "break_statement" => Kind::Break,
            "continue_statement" => Kind::Continue,
            "preproc_if" if self.0.field(node, "condition") != "UNITY_EDITOR" => {
                Kind::Do(Expression::Unread(format!("What stands under #if {}", self.0.field(node, "condition"))))
            }
            kind if kind.starts_with("preproc") || matches!(kind, "empty_statement" | "modifier") => return Vec::new(),
            _ => Kind::Do(self.expression(node)),
        };
        vec![self.0.statement(
            node,
            condition.or(node.child_by_field_name("right")).or(node.child_by_field_name("value")),
            kind,
        )]
    }

    /// Waiting for a test is a loop that waits a frame at a time.
    fn wait(&self, node: Node<'_>) -> Kind {
        let what = self.first(node);
        if let Expression::Call(function, arguments) = &what
            && let [Expression::Lambda(body)] = &arguments[..]
            && let [Statement { kind: Kind::Return(test), .. }] = &body[..]
        {
            let frame = vec![self.0.statement(node, None, Kind::Do(Expression::Wait(Box::new(Expression::Null))))];
            match function.words().as_str() {
                "WaitWhile" => return Kind::While(test.clone(), frame),
                "WaitUntil" => return Kind::While(Expression::Not(Box::new(test.clone())), frame),
                _ => {}
            }
        }
        Kind::Do(Expression::Wait(Box::new(what)))
    }

    /// `None` for a pattern that anything fits.
    fn fits(&self, value: &Expression, pattern: Node<'_>) -> Option<Expression> {
        Some(match pattern.kind() {
            "discard" => return None,
            "constant_pattern" => binary(value.repeated(), "==", self.first(pattern)),
            "negated_pattern" => Expression::Not(Box::new(self.fits(value, *parts(pattern).first()?)?)),
            "or_pattern" => {
                parts(pattern).into_iter().filter_map(|own| self.fits(value, own)).reduce(|a, b| binary(a, "||", b))?
            }
            "declaration_pattern" | "type_pattern" => {
                binary(value.repeated(), "is", name(&self.0.field(pattern, "type")))
            }
            _ => Expression::Unread(format!("{} is {}", value.repeated().words(), self.0.of(pattern))),
        })
    }

    fn switch(&self, node: Node<'_>) -> Vec<Statement> {
        let (value, mut arms, mut tests) = (self.at(node, "value"), Vec::new(), Vec::new());
        for section in node.child_by_field_name("body").map(parts).unwrap_or_default() {
            let (patterns, body): (Vec<_>, Vec<_>) = parts(section)
                .into_iter()
                .partition(|own| own.kind().ends_with("pattern") || own.kind() == "when_clause");
            let mut test = patterns.first().and_then(|pattern| self.fits(&value, *pattern));
            if let Some(guard) = patterns.get(1) {
                test = test.map(|test| binary(test, "&&", self.first(*guard)));
            }
            tests.push(test);
            // A section with no statements shares those of the next.
            if !body.is_empty() {
                let all: Option<Vec<Expression>> = std::mem::take(&mut tests).into_iter().collect();
                let test = all.and_then(|all| all.into_iter().reduce(|a, b| binary(a, "||", b)));
                arms.push((
                    self.0.line(section),
                    test,
                    body.into_iter().flat_map(|own| self.statements(own)).collect(),
                ));
            }
        }
        chain(arms)
    }

    fn arguments(&self, list: Option<Node<'_>>) -> Vec<Expression> {
        let argument = |own: Node<'_>| match parts(own).pop() {
            Some(value) if self.0.of(own).starts_with("out ") => {
                Expression::Out(self.0.of(value.child_by_field_name("name").unwrap_or(value)))
            }
            value => value.map_or(Expression::Null, |value| self.expression(value)),
        };
        list.map(parts).unwrap_or_default().into_iter().map(argument).collect()
    }

    fn expression(&self, node: Node<'_>) -> Expression {
        self.bound(node, &Expression::Null)
    }

    /// `owner` is what stands before a `?.`.
    fn bound(&self, node: Node<'_>, owner: &Expression) -> Expression {
        let at =
            |field: &str| node.child_by_field_name(field).map_or(Expression::Null, |child| self.bound(child, owner));
        let plain = |node: Node<'_>| {
            self.0.of(part(node, "identifier").filter(|_| node.kind() == "generic_name").unwrap_or(node))
        };
        let member = |owner: Expression| {
            Expression::Member(Box::new(owner), node.child_by_field_name("name").map(plain).unwrap_or_default())
        };
        let text = || self.0.of(node);
        match node.kind() {
            "identifier" | "generic_name" | "predefined_type" => name(&plain(node)),
            "this" => name("self"),
            "base" => name("super"),
            "integer_literal" | "real_literal" => self.0.number(node),
            "string_literal" | "verbatim_string_literal" | "interpolated_string_expression" | "character_literal" => {
                Expression::Text(self.0.quoted(node))
            }
            "boolean_literal" => Expression::Truth(text() == "true"),
            "null_literal" => Expression::Null,
            "parenthesized_expression" => self.first(node),
            "cast_expression" => at("value"),
            "as_expression" => at("left"),
            "typeof_expression" => Expression::Text(self.0.field(node, "type")),
            "member_access_expression" => member(at("expression")),
            "member_binding_expression" => member(owner.clone()),
            "conditional_access_expression" => {
                parts(node).pop().map_or(Expression::Null, |rest| self.bound(rest, &at("condition")))
            }
            "element_access_expression" => {
                let index = self.arguments(node.child_by_field_name("subscript")).pop().unwrap_or(Expression::Null);
                Expression::Index(Box::new(at("expression")), Box::new(index))
            }
            "invocation_expression" => {
                let (function, mut arguments) =
                    (node.child_by_field_name("function"), self.arguments(node.child_by_field_name("arguments")));
                let generic = function
                    .map(|own| own.child_by_field_name("name").unwrap_or(own))
                    .and_then(|own| part(own, "type_argument_list"));
                arguments.splice(
                    0..0,
                    generic.map(|list| Expression::Text(self.0.of(list).trim_matches(['<', '>']).to_owned())),
                );
                match (at("function"), &arguments[..]) {
                    (function, [named]) if function == name("nameof") => Expression::Text(named.words()),
                    (function, _) => Expression::Call(Box::new(function), arguments),
                }
            }
            "object_creation_expression" if self.0.field(node, "type").contains('<') => Expression::Null,
            "object_creation_expression" => {
                syntax::call(&self.0.field(node, "type"), self.arguments(node.child_by_field_name("arguments")))
            }
            "binary_expression" => binary(at("left"), &self.0.field(node, "operator"), at("right")),
            "assignment_expression" => assignment(at("left"), &self.0.field(node, "operator"), at("right")),
            "conditional_expression" => {
                Expression::Choice(Box::new(["condition", "consequence", "alternative"].map(at)))
            }
            "is_pattern_expression" => node
                .child_by_field_name("pattern")
                .and_then(|pattern| self.fits(&at("expression"), pattern))
                .unwrap_or(Expression::Truth(true)),
            "switch_expression" => {
                let value = self.first(node);
                parts(node).into_iter().skip(1).rev().fold(Expression::Null, |otherwise, arm| {
                    let result = parts(arm).pop().map_or(Expression::Null, |own| self.expression(own));
                    match parts(arm).first().and_then(|pattern| self.fits(&value, *pattern)) {
                        Some(test) => Expression::Choice(Box::new([test, result, otherwise])),
                        None => result,
                    }
                })
            }
            "prefix_unary_expression" | "postfix_unary_expression" => {
                let operator =
                    node.children(&mut node.walk()).find(|child| !child.is_named()).map_or("", |child| child.kind());
                match (operator, self.first(node)) {
                    ("++" | "--", target) => assignment(target, &operator[1..], Expression::Number(1.0)),
                    ("!", inner) if node.kind().starts_with("prefix") => Expression::Not(Box::new(inner)),
                    ("-", Expression::Number(value)) => Expression::Number(-value),
                    ("-", inner) => binary(Expression::Number(-1.0), "*", inner),
                    ("~", _) => Expression::Unread("mask".to_owned()),
                    (_, inner) => inner,
                }
            }
            "await_expression" => Expression::Wait(Box::new(self.first(node))),
            "lambda_expression" => Expression::Lambda(match node.child_by_field_name("body") {
                Some(body) if body.kind() == "block" => self.statements(body),
                _ => vec![self.0.statement(node, None, Kind::Return(at("body")))],
            }),
            _ => Expression::Unread(shorten(&text())),
        }
    }
}
