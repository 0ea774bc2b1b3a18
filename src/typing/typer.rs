//! The state of typing, and the instances of definitions and games.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::*;
use crate::base::words::joined;
use crate::base::{Diagnostic, Span, limits};
use crate::file::{Binding, Body, Declaration, Module};
use crate::syntax::{Node, Tree};
use crate::value::{GameId, HeapMoves, Method, Native, Signature, Type};

const MOST_PASSES: usize = 100;

/// The address of a declaration or an abbreviation.
type Identity = usize;

fn identity<T>(item: &T) -> Identity {
    std::ptr::from_ref(item) as usize
}

fn types_of(arguments: &[Expr]) -> Vec<Type> {
    arguments.iter().map(|each| each.ty.clone()).collect()
}

/// The names that one body sees.
pub(super) struct Namespace<'a> {
    pub module: Arc<Module>,
    pub locals: Vec<Target>,
    pub slots: usize,
    /// The lemma's variables that are bound here, shadowed or not.
    pub case_variables: Vec<Target>,
    pub scope: Option<&'a crate::file::Scope>,
}

pub(super) struct Typer<'a> {
    pub library: &'a Arc<Module>,
    pub frame: Namespace<'a>,
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    functions: FxHashMap<(Identity, Vec<Type>), (FunctionId, bool)>,
    game_ids: FxHashMap<Identity, GameId>,
    game_declarations: Vec<(Arc<Declaration>, Arc<Module>)>,
    /// The variables of `for` that each abbreviation needs.
    mentioned: FxHashMap<Identity, Vec<&'a str>>,
    /// What earlier passes learnt.
    result_types: FxHashMap<(Identity, Vec<Type>), Type>,
    parameter_types: FxHashMap<Identity, Vec<Type>>,
    has_grown: bool,
}

impl Namespace<'_> {
    pub fn new(module: &Arc<Module>) -> Self {
        Namespace {
            module: module.clone(),
            locals: Vec::new(),
            slots: 0,
            case_variables: Vec::new(),
            scope: None,
        }
    }

    pub fn fresh_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn bind(&mut self, name: &str, ty: Type) -> Target {
        let target = Target {
            name: name.to_owned(),
            slot: self.fresh_slot(),
            ty,
        };
        self.locals.push(target.clone());
        target
    }

    fn with_parameters(module: &Arc<Module>, declaration: &Declaration, types: &[Type]) -> Self {
        let mut frame = Namespace::new(module);
        for (name, ty) in declaration.header.parameters.iter().zip(types) {
            frame.bind(&name.text, ty.clone());
        }
        frame
    }
}

fn native(declaration: &Declaration) -> Option<Native> {
    if !declaration.span().is_in_library() || matches!(declaration.body, Body::Foreign(_)) {
        return None;
    }
    Native::of_name(declaration.name())
}

impl<'a> Typer<'a> {
    /// Runs `root` until its types settle. Only the last pass's errors are real.
    pub fn settle<T>(
        module: &Arc<Module>,
        library: &'a Arc<Module>,
        root: impl Fn(&mut Typer<'a>) -> T,
    ) -> Result<(T, Program), Vec<Diagnostic>> {
        let (mut result_types, mut parameter_types) = Default::default();
        for _ in 0..MOST_PASSES {
            let mut typer = Typer {
                library,
                frame: Namespace::new(module),
                program: Program::default(),
                errors: Vec::new(),
                functions: FxHashMap::default(),
                game_ids: FxHashMap::default(),
                game_declarations: Vec::new(),
                mentioned: FxHashMap::default(),
                result_types,
                parameter_types,
                has_grown: false,
            };
            let typed = root(&mut typer);
            while typer.program.games.len() < typer.game_declarations.len() {
                typer.type_next_game();
            }
            if !typer.has_grown {
                return if typer.errors.is_empty() {
                    Ok((typed, typer.program))
                } else {
                    Err(typer.errors)
                };
            }
            (result_types, parameter_types) = (typer.result_types, typer.parameter_types);
        }
        let error = Diagnostic::new(format!(
            "types did not settle within the limit of {MOST_PASSES} passes"
        ));
        Err(vec![error.help("give each game an `example`")])
    }

    pub fn refuse(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Expr {
        self.report(Diagnostic::at(span, message).help(help), span)
    }

    pub fn report(&mut self, error: Diagnostic, span: &Span) -> Expr {
        self.errors.push(error);
        Expr::new(Kind::Constant(0), Type::Never, span)
    }

    fn in_frame<T>(
        &mut self,
        frame: Namespace<'a>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (T, usize) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let typed = body(self);
        (typed, std::mem::replace(&mut self.frame, outer).slots)
    }

    fn note_use(&mut self, declaration: &Arc<Declaration>) {
        if !declaration.span().is_in_library() {
            self.program.declarations.push(declaration.clone());
        }
    }

    /// Calls the instance of a function for these arguments, typing its body if it is new.
    fn call_instance(
        &mut self,
        (name, identity): (&str, Identity),
        frame: Namespace<'a>,
        body: impl FnOnce(&mut Self) -> Expr,
        arguments: Vec<Expr>,
        span: &Span,
    ) -> Expr {
        let key = (identity, types_of(&arguments));
        let known = self.result_types.get(&key).cloned().unwrap_or(Type::Never);
        if let Some(&(id, is_finished)) = self.functions.get(&key) {
            self.program.functions[id.0].is_recursive |= !is_finished;
            return Expr::new(Kind::Call(id, arguments), known, span);
        }
        if self.functions.len() >= limits::INSTANCES {
            let message = format!(
                "this passes the limit of {} typed definitions",
                limits::INSTANCES
            );
            return self.refuse(
                span,
                message,
                "call each definition with fewer kinds of argument",
            );
        }
        let id = FunctionId(self.program.functions.len());
        self.functions.insert(key.clone(), (id, false));
        let is_private = name.starts_with('_') && span.is_in_library();
        let name = name.to_owned();
        let parameters = key.1.clone();
        self.program.functions.push(Function {
            name,
            parameter_names: frame
                .locals
                .iter()
                .map(|local| local.name.clone())
                .collect(),
            parameters,
            frame: 0,
            body: Expr::number(0, span),
            is_recursive: false,
            is_hidden: is_private || frame.scope.is_some(),
        });
        let (mut body, slots) = self.in_frame(frame, body);
        let is_recursive = self.program.functions[id.0].is_recursive;
        if known == Type::Fraction && body.ty == Type::Number {
            body = self.fraction(body);
        }
        body.ty = known.join(&body.ty).unwrap_or(body.ty);
        self.has_grown |= is_recursive && body.ty != known;
        self.result_types.insert(key.clone(), body.ty.clone());
        self.functions.insert(key, (id, true));
        let call = Expr::new(Kind::Call(id, arguments), body.ty.clone(), span);
        self.program.functions[id.0].frame = slots;
        self.program.functions[id.0].body = body;
        call
    }

    /// A `where` is a function of the variables that it mentions.
    pub fn abbreviation(&mut self, binding: &'a Binding, span: &Span) -> Expr {
        let scope = self.frame.scope;
        let mentioned = self.mentioned.entry(identity(binding)).or_insert_with(|| {
            scope.map_or_else(Vec::new, |scope| scope.variables_behind(&binding.name.text))
        });
        let used: Vec<Target> = self
            .frame
            .case_variables
            .iter()
            .filter(|each| mentioned.contains(&each.name.as_str()))
            .cloned()
            .collect();
        let mut frame = Namespace {
            scope: self.frame.scope,
            ..Namespace::new(&self.frame.module)
        };
        frame.case_variables = used
            .iter()
            .map(|variable| frame.bind(&variable.name, variable.ty.clone()))
            .collect();
        let arguments = used
            .into_iter()
            .map(|variable| Expr::new(Kind::Slot(variable.slot), variable.ty, span))
            .collect();
        self.call_instance(
            (&binding.name.text, identity(binding)),
            frame,
            |typer| typer.value(&binding.value),
            arguments,
            span,
        )
    }

    /// Whether a call may spread out the items of its one list.
    pub fn takes_spread_list(declaration: &Declaration) -> bool {
        native(declaration).is_some_and(Native::is_spread)
            || matches!(declaration.body, Body::Foreign(_))
    }

    pub fn apply(
        &mut self,
        (declaration, module): &(Arc<Declaration>, Arc<Module>),
        mut arguments: Vec<Expr>,
        span: &Span,
    ) -> Expr {
        let is_builtin = declaration.span().is_in_library();
        if is_builtin && let Some(types) = self.declared_types(declaration, module) {
            arguments = arguments
                .into_iter()
                .zip(&types)
                .map(|(argument, ty)| self.convert(argument, ty))
                .collect();
        }
        let method = native(declaration).map(Native::method);
        if method == Some(Method::Heap(HeapMoves::GivenCode)) && !span.is_in_library() {
            let code = arguments.remove(0);
            let code_span = code.span.clone();
            let standard = Op::Collection(CollectionOp::StandardCode);
            arguments.insert(0, Expr::op(standard, [code], Type::Text, &code_span));
        }
        self.note_use(declaration);
        let tree = match &declaration.body {
            Body::Broken => return Expr::new(Kind::Constant(0), Type::Never, span),
            Body::Moves(_) | Body::Graph(_) | Body::Foreign(_) => {
                return self.make(declaration, module, arguments, span);
            }
            Body::Definition(tree) | Body::Start(tree) => tree,
        };
        let types = types_of(&arguments);
        let frame = Namespace::with_parameters(module, declaration, &types);
        let body = |typer: &mut Self| {
            let value = if matches!(declaration.body, Body::Start(_)) {
                typer.expect(tree, &Type::Position)
            } else {
                typer.value(tree)
            };
            let Some(requires) = &declaration.requires else {
                return value;
            };
            let message = format!(
                "`{}` requires `{}`",
                declaration.heading(),
                requires.span.text()
            );
            let failure = Kind::Fail(message, "these arguments make no position");
            let is_allowed = typer.expect(requires, &Type::Truth);
            Expr::choice(
                is_allowed,
                value,
                Expr::new(failure, Type::Never, span),
                span,
            )
        };
        let errors_before = self.errors.len();
        let call = self.call_instance(
            (declaration.name(), identity(&**declaration)),
            frame,
            body,
            arguments,
            span,
        );
        if is_builtin && self.errors.len() > errors_before {
            self.errors.truncate(errors_before);
            let message = format!(
                "`{}` cannot take {}",
                declaration.name(),
                joined(&types, " and ")
            );
            return self.refuse(span, message, format!("write `{}`", declaration.heading()));
        }
        call
    }

    /// The parameter types that a declaration fixes by itself.
    fn declared_types(
        &mut self,
        declaration: &Declaration,
        module: &Arc<Module>,
    ) -> Option<Vec<Type>> {
        match &declaration.body {
            Body::Graph(graph) => {
                return Some(vec![if graph.numbers.is_some() {
                    Type::Number
                } else {
                    Type::Text
                }]);
            }
            Body::Foreign(_) => return Some(vec![Type::list(Type::Number)]),
            _ if Self::takes_spread_list(declaration) => {
                return Some(vec![Type::list(Type::Number)]);
            }
            _ => {}
        }
        let example = declaration.example.as_ref()?;
        let mut names = Vec::new();
        example.collect_names(&mut names);
        match &example.node {
            Node::Call(name, arguments)
                if name.text == declaration.name()
                    && arguments.len() == declaration.header.parameters.len()
                    && !names[1..].iter().any(|name| module.find(name).is_some()) =>
            {
                let types = |typer: &mut Self| {
                    arguments
                        .iter()
                        .map(|tree: &Tree| typer.whole(tree).ty)
                        .collect()
                };
                Some(self.in_frame(Namespace::new(module), types).0)
            }
            _ => {
                let help = format!(
                    "write `{}` with plain values for its parameters",
                    declaration.heading()
                );
                self.refuse(
                    &example.span,
                    "an `example` is one position of this game",
                    help,
                );
                None
            }
        }
    }

    fn make(
        &mut self,
        declaration: &Arc<Declaration>,
        module: &Arc<Module>,
        arguments: Vec<Expr>,
        span: &Span,
    ) -> Expr {
        let key = identity(&**declaration);
        if !self.game_ids.contains_key(&key) {
            let declared = self.declared_types(declaration, module);
            let parameters = self
                .parameter_types
                .get(&key)
                .cloned()
                .or(declared)
                .unwrap_or(vec![Type::Never; arguments.len()]);
            self.game_ids
                .insert(key, GameId(self.game_declarations.len() as u32));
            self.game_declarations
                .push((declaration.clone(), module.clone()));
            self.program.signatures.push(Signature {
                name: declaration.name().to_owned(),
                parameters,
                native: native(declaration),
            });
        }
        let id = self.game_ids[&key];
        let mut parameters = self.program.signatures[id.0 as usize].parameters.clone();
        for (parameter, argument) in parameters.iter_mut().zip(&arguments) {
            match parameter.join(&argument.ty) {
                _ if matches!(argument.ty.innermost(), Type::Position | Type::Outcome) => {
                    let help = "a game's arguments are numbers, truths, strings, and lists or sets of them";
                    self.refuse(
                        &argument.span,
                        format!("a position cannot hold {}", argument.ty),
                        help,
                    );
                }
                Some(joined) => *parameter = joined,
                None => {
                    let message = format!(
                        "`{}` takes {parameter} here, but this is {}",
                        declaration.name(),
                        argument.ty
                    );
                    self.refuse(
                        &argument.span,
                        message,
                        format!("pass {parameter}, as its other positions do"),
                    );
                }
            }
        }
        let signature = &mut self.program.signatures[id.0 as usize];
        self.has_grown |=
            signature.parameters != parameters && (id.0 as usize) < self.program.games.len();
        signature.parameters.clone_from(&parameters);
        self.parameter_types.insert(key, parameters);
        Expr::new(Kind::Make(id, arguments), Type::Position, span)
    }

    fn type_next_game(&mut self) {
        let index = self.program.games.len();
        let (declaration, module) = self.game_declarations[index].clone();
        self.program.games.push(TypedGame::default());
        let frame = Namespace::with_parameters(
            &module,
            &declaration,
            &self.program.signatures[index].parameters,
        );
        let (game, slots) = self.in_frame(frame, |typer| typer.game(&declaration));
        self.program.games[index] = TypedGame {
            frame: slots.max(1),
            ..game
        };
    }

    /// A position of the library's nim, whatever the file calls `nim`.
    pub fn nim(&mut self, heaps: Expr, span: &Span) -> Expr {
        let mut library = self.library;
        while let Some(inner) = library.imports.first() {
            library = inner;
        }
        let nim = library.find("nim").expect("the library has nim");
        self.apply(&nim, vec![heaps], span)
    }
}
