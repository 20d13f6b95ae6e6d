//! Lowers C# to the small form.

use super::directives;
use super::syntax::{self, CONSTRUCTOR, Class, Enum, Expression, Field, Kind, Method, Parameter, Statement};
use super::syntax::{assignment, binary, chain, member, name};
use super::tree::{Source, parse, part, parts};
use crate::support::error::Result;
use crate::support::words::shorten;
use std::sync::Arc;
use tree_sitter::Node;

/// Godot's classes of names, in which `SignalName.Died` is "Died".
const GENERATED_NAMES: [&str; 3] = ["SignalName", "MethodName", "PropertyName"];

/// The last class has no name, and holds the file's enums.
pub fn lower(text: &str, file: usize) -> Result<Vec<Class>> {
    let compiled = directives::compile(text, &|test| snippet(&format!("return {};", test.replace('#', ""))));
    let tree = parse(&compiled.text, tree_sitter_c_sharp::LANGUAGE.into())?;
    let (lowering, mut waiting) = (Lowering(Source { text: &compiled.text, file }), vec![tree.root_node()]);
    let (mut classes, mut enums) = (Vec::new(), Vec::new());
    while let Some(node) = waiting.pop() {
        match node.kind() {
            "class_declaration" | "struct_declaration" | "interface_declaration" => classes.push(lowering.class(node)),
            "enum_declaration" => {
                let members = node.child_by_field_name("body").map(parts).unwrap_or_default();
                let written = |member: Node<'_>| (lowering.0.field(member, "name"), lowering.after_equals(member, ""));
                let members = members.into_iter().map(written).collect();
                enums.push(Enum { name: lowering.0.field(node, "name"), members });
            }
            "method_declaration" => continue,
            _ => {}
        }
        waiting.extend(parts(node).into_iter().rev());
    }
    classes.push(Class { file, enums, unsure: compiled.unsure, ..Class::default() });
    Ok(classes)
}

/// The expression of the first of some statements.
pub fn snippet(code: &str) -> Option<Expression> {
    let classes = lower(&format!("class Own {{ void Only() {{ {code} }} }}"), 0).ok()?;
    match &classes.first()?.methods.first()?.body.first()?.kind {
        Kind::Do(expression) | Kind::Return(expression) => Some(expression.clone()),
        _ => None,
    }
}

struct Lowering<'a>(Source<'a>);

impl Lowering<'_> {
    fn class(&self, node: Node<'_>) -> Class {
        let bases = part(node, "base_list").map(parts).unwrap_or_default();
        let mut bases = bases.into_iter().map(|base| self.0.of(base));
        let (base, interfaces) = (bases.next().unwrap_or_default(), bases.collect());
        let (file, line) = self.0.line(node.child_by_field_name("name").unwrap_or(node));
        let (name, is_struct) = (self.0.field(node, "name"), node.kind() == "struct_declaration");
        let mut class = Class { name, base, interfaces, is_struct, file, line, ..Class::default() };
        for member in node.child_by_field_name("body").map(parts).unwrap_or_default() {
            match member.kind() {
                "field_declaration" | "event_field_declaration" => self.fields(member, &mut class),
                "method_declaration" => class.methods.push(Arc::new(self.method(member))),
                "constructor_declaration" => class.methods.push(Arc::new(self.constructor(member))),
                // Godot makes a signal of each delegate that is marked so.
                "delegate_declaration" if self.0.of(member).contains("[Signal]") => {
                    let name = self.0.field(member, "name").trim_end_matches("EventHandler").to_owned();
                    let (type_name, line) = ("Signal".to_owned(), self.0.line(member));
                    class.fields.push(Field { name, type_name, line, ..Field::default() });
                }
                "property_declaration" => self.property(member, &mut class),
                _ => {}
            }
        }
        class
    }

    fn has(&self, member: Node<'_>, word: &str) -> bool {
        parts(member).iter().any(|child| child.kind() == "modifier" && self.0.of(*child) == word)
    }

    fn fields(&self, member: Node<'_>, class: &mut Class) {
        let Some(declaration) = part(member, "variable_declaration") else { return };
        let (is_constant, is_event) = (self.has(member, "const"), member.kind() == "event_field_declaration");
        let is_static = is_constant || self.has(member, "static");
        let mut field = Field {
            type_name: if is_event { "Action".to_owned() } else { self.0.field(declaration, "type") },
            is_shown: self.has(member, "public") && !is_static && !is_event && !self.has(member, "readonly"),
            is_constant,
            is_static,
            ..Field::default()
        };
        self.annotate(&mut field, member);
        for (declarator, name, initial) in self.declared(declaration) {
            class.fields.push(Field { name, initial, line: self.0.line(declarator), ..field.clone() });
        }
    }

    /// Of a method, a local function or a lambda.
    fn method(&self, node: Node<'_>) -> Method {
        let mut parameters = Vec::new();
        if let Some(list) = node.child_by_field_name("parameters") {
            let parameter = |node: Node<'_>| Parameter {
                name: self.0.field(node, "name"),
                type_name: self.0.field(node, "type"),
                usual: self.after_equals(node, ""),
                is_rest: node == list,
            };
            // The grammar hangs a `params` array on the list itself.
            let rest = Some(list).filter(|list| list.child_by_field_name("name").is_some());
            parameters
                .extend(parts(list).into_iter().filter(|child| child.kind() == "parameter").chain(rest).map(parameter));
            if list.kind() == "implicit_parameter" {
                parameters.push(Parameter { name: self.0.of(list), ..Parameter::default() });
            }
        }
        let type_parameters = node.child_by_field_name("type_parameters").map(parts).unwrap_or_default();
        let body = match node.child_by_field_name("body").or(part(node, "block")) {
            Some(result) if !["block", "arrow_expression_clause"].contains(&result.kind()) => {
                vec![self.0.statement(node, None, Kind::Return(self.expression(result)))]
            }
            body => self.body(body),
        };
        Method {
            name: self.0.field(node, "name"),
            type_parameters: type_parameters.into_iter().map(|parameter| self.0.of(parameter)).collect(),
            parameters,
            gives: self.0.field(node, "returns"),
            body,
            is_public: self.has(node, "public"),
            is_static: self.has(node, "static"),
            line: self.0.line(node.child_by_field_name("name").unwrap_or(node)),
        }
    }

    /// It begins by calling its base's constructor, or another of its own.
    fn constructor(&self, node: Node<'_>) -> Method {
        let (mut method, first) = (self.method(node), part(node, "constructor_initializer"));
        let is_own = first.is_some_and(|first| self.0.of(first).trim_start_matches([':', ' ']).starts_with("this"));
        let function = member(name(if is_own { "self" } else { "super" }), CONSTRUCTOR);
        let call =
            Expression::Call(Box::new(function), self.arguments(first.and_then(|first| part(first, "argument_list"))));
        method.body.insert(0, Statement { line: method.line, last_line: method.line.1, kind: Kind::Do(call) });
        Method { name: CONSTRUCTOR.to_owned(), is_public: false, ..method }
    }

    fn property(&self, member: Node<'_>, class: &mut Class) {
        let (name, type_name) = (self.0.field(member, "name"), self.0.field(member, "type"));
        let line = self.0.line(member.child_by_field_name("name").unwrap_or(member));
        let is_static = self.has(member, "static");
        let mut bodies = Vec::from_iter(part(member, "arrow_expression_clause").map(|arrow| ("get".to_owned(), arrow)));
        for accessor in member.child_by_field_name("accessors").map(parts).unwrap_or_default() {
            bodies.extend(accessor.child_by_field_name("body").map(|body| (self.0.field(accessor, "name"), body)));
        }
        if bodies.is_empty() && !self.has(member, "abstract") {
            let initial = self
                .after_equals(member, &type_name)
                .or_else(|| member.child_by_field_name("value").map(|value| self.typed(value, &type_name)));
            let saved_as = vec![format!("<{name}>k__BackingField")];
            let mut field = Field { name, type_name, initial, is_static, saved_as, line, ..Field::default() };
            self.annotate(&mut field, member);
            return class.fields.push(field);
        }
        for (verb, body) in bodies {
            let value = Parameter { name: "value".to_owned(), type_name: type_name.clone(), ..Parameter::default() };
            class.methods.push(Arc::new(Method {
                name: format!("{verb} {name}"),
                parameters: Vec::from_iter((verb == "set").then_some(value)),
                gives: type_name.clone(),
                body: self.body(Some(body)),
                is_static,
                line,
                ..Method::default()
            }));
        }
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
                ("Range", [low, high]) => field.range = low.literal_number().zip(high.literal_number()),
                ("Tooltip", [Expression::Text(text)]) => text.clone_into(&mut field.tooltip),
                _ => {}
            }
        }
    }

    fn after_equals(&self, node: Node<'_>, type_name: &str) -> Option<Expression> {
        let value = parts(node).pop().filter(|_| node.children(&mut node.walk()).any(|child| child.kind() == "="))?;
        Some(self.typed(value, type_name))
    }

    /// What is given to something of that type.
    fn typed(&self, value: Node<'_>, type_name: &str) -> Expression {
        match self.expression(value) {
            Expression::New(unsaid, arguments, contents) if unsaid.is_empty() => {
                Expression::New(type_name.to_owned(), arguments, contents)
            }
            Expression::List(items) if items.is_empty() && type_name.contains("Dictionary") => {
                Expression::New(type_name.to_owned(), Vec::new(), Vec::new())
            }
            value if ["float", "double"].contains(&type_name) && !matches!(value, Expression::Number(_)) => {
                Expression::Cast(type_name.to_owned(), Box::new(value))
            }
            value => value,
        }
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
            "lock_statement" => return self.body(part(node, "block")),
            "local_function_statement" => {
                Kind::Declare(self.0.field(node, "name"), Expression::Lambda(Arc::new(self.method(node))))
            }
            "throw_statement" => Kind::Return(Expression::Null),
            "variable_declaration" => {
                let unset = || Expression::Cast(self.0.field(node, "type"), Box::new(Expression::Null));
                let declare = |(_, name, value): (Node<'_>, String, Option<Expression>)| {
                    self.0.statement(node, None, Kind::Declare(name, value.unwrap_or_else(unset)))
                };
                return self.declared(node).into_iter().map(declare).collect();
            }
            "expression_statement" => Kind::Do(self.first(node)),
            "if_statement" => Kind::If(self.at(node, "condition"), inner("consequence"), inner("alternative")),
            "while_statement" => Kind::While(self.at(node, "condition"), inner("body"), Vec::new()),
            "do_statement" => {
                let at_test = |kind: Kind| vec![self.0.statement(condition.unwrap_or(node), None, kind)];
                let test = at_test(Kind::If(self.at(node, "condition"), Vec::new(), at_test(Kind::Break)));
                let repeat = Kind::While(Expression::Truth(true), inner("body"), test);
                return vec![self.0.statement(node, node.child(0), repeat)];
            }
            "for_statement" => {
                let all = |field: &str| {
                    let children: Vec<Node<'_>> = node.children_by_field_name(field, &mut node.walk()).collect();
                    children
                        .into_iter()
                        .filter(Node::is_named)
                        .flat_map(|child| self.statements(child))
                        .collect::<Vec<_>>()
                };
                let test = condition.map_or(Expression::Truth(true), |test| self.expression(test));
                let repeat = Kind::While(test, inner("body"), all("update"));
                return [all("initializer"), vec![self.0.statement(node, condition.or(node.child(0)), repeat)]]
                    .concat();
            }
            "foreach_statement" => Kind::Each(self.0.field(node, "left"), self.at(node, "right"), inner("body")),
            "switch_statement" => Kind::Block(self.switch(node)),
            "return_statement" => Kind::Return(self.first(node)),
            "yield_statement" if parts(node).is_empty() => Kind::Return(Expression::Null),
            "yield_statement" => self.wait(node),
            "break_statement" => Kind::Break,
            "continue_statement" => Kind::Continue,
            "empty_statement" | "modifier" => return Vec::new(),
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
        if let Expression::New(kind, arguments, _) = &what
            && let [function] = &arguments[..]
        {
            let test = Expression::Call(Box::new(function.clone()), Vec::new());
            let frame = vec![self.0.statement(node, None, Kind::Do(Expression::Wait(Box::new(Expression::Null))))];
            match kind.as_str() {
                "WaitWhile" => return Kind::While(test, frame, Vec::new()),
                "WaitUntil" => return Kind::While(Expression::Not(Box::new(test)), frame, Vec::new()),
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
            "and_pattern" => parts(pattern)
                .into_iter()
                .filter_map(|side| self.fits(value, side))
                .reduce(|a, b| binary(a, "&&", b))?,
            "parenthesized_pattern" => self.fits(value, *parts(pattern).first()?)?,
            "relational_pattern" => binary(value.repeated(), pattern.child(0)?.kind(), self.first(pattern)),
            "declaration_pattern" | "type_pattern" => {
                let named = |name: Node<'_>| assignment(Expression::Out(self.0.of(name)), "=", value.repeated());
                let tested = pattern.child_by_field_name("name").map_or_else(|| value.repeated(), named);
                binary(tested, "is", Expression::Type(self.0.field(pattern, "type")))
            }
            _ => Expression::Unread(format!("{} is {}", value.repeated().words(), self.0.of(pattern))),
        })
    }

    fn switch(&self, node: Node<'_>) -> Vec<Statement> {
        let (value, first) = self.at(node, "value").subject(self.0.line(node));
        let (mut arms, mut tests) = (Vec::new(), Vec::new());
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
        first.into_iter().chain(chain(arms)).collect()
    }

    fn arguments(&self, list: Option<Node<'_>>) -> Vec<Expression> {
        let mut arguments = Vec::new();
        for argument in list.map(parts).unwrap_or_default() {
            let Some(value) = parts(argument).pop() else { continue };
            let is_filled = argument.children(&mut argument.walk()).any(|word| ["out", "ref"].contains(&word.kind()));
            let value = match is_filled {
                true => Expression::Out(self.0.of(value.child_by_field_name("name").unwrap_or(value))),
                false => self.expression(value),
            };
            arguments.push(match argument.child_by_field_name("name") {
                Some(name) => Expression::Named(self.0.of(name), Box::new(value)),
                None => value,
            });
        }
        arguments
    }

    /// What the braces or brackets of a new object hold.
    fn contents(&self, braces: Option<Node<'_>>) -> Vec<Expression> {
        braces.map(parts).unwrap_or_default().into_iter().map(|item| self.expression(item)).collect()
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
            "cast_expression" => Expression::Cast(self.0.field(node, "type"), Box::new(at("value"))),
            "default_expression" => Expression::Cast(self.0.field(node, "type"), Box::new(Expression::Null)),
            "as_expression" => at("left"),
            "is_expression" => binary(at("left"), "is", Expression::Type(self.0.field(node, "right"))),
            "typeof_expression" => Expression::Type(self.0.field(node, "type")),
            "qualified_name" => member(at("qualifier")),
            "member_access_expression" if self.0.field(node, "name") == "HasValue" => {
                binary(at("expression"), "!=", Expression::Null)
            }
            "member_access_expression"
                if GENERATED_NAMES.iter().any(|end| self.0.field(node, "expression").ends_with(end)) =>
            {
                Expression::Text(self.0.field(node, "name"))
            }
            "member_access_expression" => member(at("expression")),
            "member_binding_expression" => member(owner.clone()),
            "conditional_access_expression" => {
                let owner = Expression::Optional(Box::new(at("condition")));
                parts(node).pop().map_or(Expression::Null, |rest| self.bound(rest, &owner))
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
                let types = generic.map(parts).unwrap_or_default();
                arguments.splice(0..0, types.into_iter().map(|kind| Expression::Type(self.0.of(kind))));
                match (at("function"), &arguments[..]) {
                    (function, [named]) if function == name("nameof") => {
                        Expression::Text(named.last_name().unwrap_or_default().to_owned())
                    }
                    (function, _) => Expression::Call(Box::new(function), arguments),
                }
            }
            "object_creation_expression" | "implicit_object_creation_expression" => {
                let contents = self.contents(part(node, "initializer_expression"));
                Expression::New(self.0.field(node, "type"), self.arguments(part(node, "argument_list")), contents)
            }
            "array_creation_expression" | "implicit_array_creation_expression" => {
                let rank = node.child_by_field_name("type").and_then(|kind| kind.child_by_field_name("rank"));
                match part(node, "initializer_expression") {
                    None => Expression::New("Array".to_owned(), self.contents(rank), Vec::new()),
                    braces => Expression::List(self.contents(braces)),
                }
            }
            "initializer_expression" | "collection_expression" => Expression::List(self.contents(Some(node))),
            "collection_element" | "expression_element" | "argument" => self.first(node),
            "element_binding_expression" => Expression::Index(Box::new(owner.clone()), Box::new(self.first(node))),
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
                    ("++" | "--", target) => {
                        let changed = assignment(target, &operator[1..], Expression::Integer(1));
                        let is_statement = node.parent().is_some_and(|above| above.kind().ends_with("statement"));
                        match is_statement || node.kind().starts_with("prefix") {
                            true => changed,
                            false => binary(changed, if operator == "++" { "-" } else { "+" }, Expression::Integer(1)),
                        }
                    }
                    ("!", inner) if node.kind().starts_with("prefix") => Expression::Not(Box::new(inner)),
                    ("-", inner) => syntax::negated(inner),
                    ("~", inner) => syntax::complement(inner),
                    (_, inner) => inner,
                }
            }
            "await_expression" => Expression::Wait(Box::new(self.first(node))),
            "lambda_expression" | "anonymous_method_expression" => Expression::Lambda(Arc::new(self.method(node))),
            _ => Expression::Unread(shorten(&text())),
        }
    }
}
