//! The one small form that both languages are lowered to.

pub use crate::rules::source::Line;
use crate::support::error::{Error, Result};
use crate::support::words::shorten;
use tree_sitter::{Language, Node, Parser, Tree};

/// Of the parser's own tree. Each level of an `else if` chain counts, so it is well above the limit on steps.
const MOST_DEPTH: usize = 160;
const MOST_REPEATED_PARTS: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f32),
    Text(String),
    Truth(bool),
    Null,
    Name(String),
    Member(Box<Expression>, String),
    /// A type argument comes first, as text.
    Call(Box<Expression>, Vec<Expression>),
    Index(Box<Expression>, Box<Expression>),
    Not(Box<Expression>),
    /// With C#'s spelling of the operator.
    Binary(Box<Expression>, &'static str, Box<Expression>),
    Choice(Box<[Expression; 3]>),
    Assign(Box<Expression>, Box<Expression>),
    /// An argument that the call fills in.
    Out(String),
    Lambda(Vec<Statement>),
    Wait(Box<Expression>),
    Unread(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub line: Line,
    pub last_line: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Do(Expression),
    Declare(String, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// What `break` leaves.
    Block(Vec<Statement>),
    While(Expression, Vec<Statement>),
    Each(String, Expression, Vec<Statement>),
    Return(Expression),
    Break,
    Continue,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    pub base: String,
    pub file: usize,
    /// Where it names its base.
    pub line: usize,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub enums: Vec<Enum>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    /// Each with its number, which is what an engine saves. One that is worked out from others has none.
    pub members: Vec<(String, Option<f32>)>,
}

impl Enum {
    /// Each member comes with what is written after it.
    pub fn new(name: String, written: Vec<(String, Option<Expression>)>) -> Self {
        let (mut members, mut next) = (Vec::new(), Some(0.0));
        for (member, value) in written {
            let number = match value {
                Some(Expression::Number(number)) => Some(number),
                Some(_) => None,
                None => next,
            };
            next = number.map(|number| number + 1.0);
            members.push((member, number));
        }
        Self { name, members }
    }

    pub fn has(&self, member: &str) -> bool {
        self.members.iter().any(|(name, _)| name == member)
    }

    pub fn member(&self, number: f32) -> Option<&str> {
        self.members.iter().find(|member| member.1 == Some(number)).map(|(name, _)| name.as_str())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: String,
    pub type_name: String,
    pub initial: Option<Expression>,
    /// Whether the engine's editor shows it.
    pub is_shown: bool,
    pub is_constant: bool,
    /// Other names that its value may be saved under: a property's backing field, and former names.
    pub saved_as: Vec<String>,
    pub range: Option<(f32, f32)>,
    pub tooltip: String,
    pub line: Line,
}

/// A property's getter is `get_NAME`, and its setter `set_NAME`.
#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub parameters: Vec<(String, Option<Expression>)>,
    pub body: Vec<Statement>,
    pub is_public: bool,
    pub line: Line,
}

pub fn name(name: &str) -> Expression {
    Expression::Name(name.to_owned())
}

pub fn call(function: &str, arguments: Vec<Expression>) -> Expression {
    Expression::Call(Box::new(name(function)), arguments)
}

/// An operator that is not known makes the whole unread.
pub fn binary(left: Expression, operator: &str, right: Expression) -> Expression {
    let operator = match operator {
        "and" | "&" => "&&",
        "or" => "||",
        other => other,
    };
    let known = ["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "??", "is", "in"];
    match known.into_iter().find(|known| *known == operator) {
        Some(operator) => Expression::Binary(Box::new(left), operator, Box::new(right)),
        None => Expression::Unread(format!("{} {operator} {}", left.words(), right.words())),
    }
}

/// `operator` is `=`, or one such as `+=`.
pub fn assignment(target: Expression, operator: &str, value: Expression) -> Expression {
    let value = match operator.trim_end_matches('=') {
        "" => value,
        operator => binary(target.repeated(), operator.replace('|', "||").as_str(), value),
    };
    Expression::Assign(Box::new(target), Box::new(value))
}

/// Arms from the first to the last, each with its line and its test. One with no test takes all that is left.
pub fn chain(arms: Vec<(Line, Option<Expression>, Vec<Statement>)>) -> Vec<Statement> {
    let (tested, rest): (Vec<_>, Vec<_>) = arms.into_iter().partition(|arm| arm.1.is_some());
    let mut otherwise = rest.into_iter().next().map(|arm| arm.2).unwrap_or_default();
    for (line, test, body) in tested.into_iter().rev() {
        otherwise = vec![Statement {
            line,
            last_line: line.1,
            kind: Kind::If(test.unwrap_or(Expression::Null), body, otherwise),
        }];
    }
    otherwise
}

impl Expression {
    /// Enough of it to know it by.
    pub fn words(&self) -> String {
        match self {
            Self::Number(value) => value.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Name(text) | Self::Text(text) | Self::Out(text) | Self::Unread(text) => text.clone(),
            Self::Member(owner, name) => format!("{}.{name}", owner.words()),
            Self::Call(function, arguments) => {
                format!("{}({})", function.words(), arguments.iter().map(Self::words).collect::<Vec<_>>().join(", "))
            }
            Self::Index(list, index) => format!("{}[{}]", list.words(), index.words()),
            Self::Binary(left, operator, right) => format!("{} {operator} {}", left.words(), right.words()),
            Self::Not(inner) => format!("!{}", inner.words()),
            _ => "…".to_owned(),
        }
    }

    /// For an operand that the small form says twice. A large one is left unread, or nesting would double it each time.
    pub fn repeated(&self) -> Self {
        let parts = self.parts();
        let is_small = parts.len() <= MOST_REPEATED_PARTS && !parts.iter().any(|own| matches!(own, Self::Lambda(_)));
        if is_small { self.clone() } else { Self::Unread(shorten(&self.words())) }
    }

    /// What stands directly inside it. A lambda's statements do not.
    pub fn inner(&self) -> Vec<&Self> {
        match self {
            Self::Member(own, _) | Self::Not(own) | Self::Wait(own) => vec![own],
            Self::Call(function, arguments) => [&**function].into_iter().chain(arguments).collect(),
            Self::Index(left, right) | Self::Binary(left, _, right) | Self::Assign(left, right) => vec![left, right],
            Self::Choice(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// It and all that is inside it, from left to right.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.inner().into_iter().flat_map(Self::parts)).collect()
    }
}

/// Whether any statement, however deep, passes a test.
pub fn any_statement(statements: &[Statement], test: &dyn Fn(&Kind) -> bool) -> bool {
    all_statements(statements).iter().any(|statement| test(&statement.kind))
}

/// Every statement, each before those inside it.
pub fn all_statements(statements: &[Statement]) -> Vec<&Statement> {
    let mut all = Vec::new();
    for statement in statements {
        all.push(statement);
        match &statement.kind {
            Kind::If(_, then, otherwise) => {
                all.extend(all_statements(then).into_iter().chain(all_statements(otherwise)))
            }
            Kind::Block(body) | Kind::While(_, body) | Kind::Each(.., body) => all.extend(all_statements(body)),
            _ => {}
        }
    }
    all
}

pub fn all_expressions(statements: &[Statement]) -> impl Iterator<Item = &Expression> {
    all_statements(statements).into_iter().flat_map(|statement| match &statement.kind {
        Kind::Do(own) | Kind::Declare(_, own) | Kind::Return(own) => own.parts(),
        Kind::If(own, ..) | Kind::While(own, _) | Kind::Each(_, own, _) => own.parts(),
        _ => Vec::new(),
    })
}

/// A parsed file, and what both lowerings need of it.
pub struct Source<'a> {
    pub text: &'a str,
    pub file: usize,
}

pub fn parse(text: &str, language: Language) -> Result<Tree> {
    let mut parser = Parser::new();
    let tree = parser.set_language(&language).ok().and_then(|()| parser.parse(text, None));
    let tree = tree.ok_or_else(|| Error::new("This script could not be parsed"))?;
    let (mut cursor, mut depth) = (tree.walk(), 0);
    'walk: loop {
        let (node, line) = (cursor.node(), cursor.node().start_position().row + 1);
        if node.is_missing() || node.is_error() && !node.children(&mut node.walk()).any(|child| child.has_error()) {
            return Err(Error::new("The script does not parse here")
                .cure("Mend it in your engine first")
                .on_line(line));
        } else if depth > MOST_DEPTH {
            return Err(Error::new("The script is nested too deeply to read")
                .cure("Split it into methods")
                .on_line(line));
        } else if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'walk;
            }
            depth -= 1;
        }
    }
    drop(cursor);
    Ok(tree)
}

/// Without comments.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.kind().ends_with("comment") && child.kind() != "line_continuation")
        .collect()
}

pub fn part<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    parts(node).into_iter().find(|child| child.kind() == kind)
}

impl Source<'_> {
    pub fn of(&self, node: Node<'_>) -> String {
        self.text[node.byte_range()].to_owned()
    }

    pub fn field(&self, node: Node<'_>, field: &str) -> String {
        node.child_by_field_name(field).map(|child| self.of(child)).unwrap_or_default()
    }

    pub fn line(&self, node: Node<'_>) -> Line {
        (self.file, node.start_position().row + 1)
    }

    /// `span` is the part of it that is its own, apart from the statements inside it.
    pub fn statement(&self, node: Node<'_>, span: Option<Node<'_>>, kind: Kind) -> Statement {
        Statement { line: self.line(node), last_line: span.unwrap_or(node).end_position().row + 1, kind }
    }

    pub fn number(&self, node: Node<'_>) -> Expression {
        let text = self.of(node).replace('_', "");
        let value = text.trim_end_matches(['f', 'F', 'd', 'D', 'm', 'M', 'L']).parse::<f32>().ok();
        value.filter(|value| value.is_finite()).map_or(Expression::Unread(text), Expression::Number)
    }

    pub fn quoted(&self, node: Node<'_>) -> String {
        self.of(node).trim_start_matches(['&', '^', '@', '$', '%']).trim_matches(['"', '\'']).to_owned()
    }
}
