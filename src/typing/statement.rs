//! Types a whole lemma, table or command-line expression, with all that it uses.

use std::sync::Arc;

use super::typer::{Namespace, Typer};
use super::*;
use crate::base::{Diagnostic, Span, limits};
use crate::file::{Basis, Binding, Body, Lemma, Module, Scope, Table, UsedLemma};
use crate::syntax::{Binary, Node, Tree};
use crate::value::Type;

/// What is to be typed over the cases of a scope.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scope: &'a Scope,
    pub lemma: Option<&'a Lemma>,
    pub columns: &'a [(String, Tree)],
}

/// The variables take the first slots of one frame, which every expression here shares.
#[derive(Clone)]
pub struct Statement {
    pub program: Arc<Program>,
    pub frame: usize,
    pub basis: Basis,
    pub variables: Vec<Variable>,
    /// Each premise, with the number of variables that are bound before it is tried.
    pub premises: Vec<(usize, Expr)>,
    pub abbreviations: Vec<(String, Expr)>,
    pub claims: Vec<Claim>,
    pub columns: Vec<Expr>,
    /// The lemmas that it uses, in the same program, and in the order of `Lemma::all_used`.
    pub used: Vec<Statement>,
    /// For an expression: the lemmas that `used` holds, whose laws may answer its large positions.
    pub used_lemmas: Vec<Arc<UsedLemma>>,
}

impl Statement {
    /// That `claim` holds wherever `premise` does. Each variable comes with its domain, in the order of their slots.
    pub fn new(
        program: &Arc<Program>,
        variables: &[(Target, Expr)],
        premise: &Expr,
        claim: &Expr,
    ) -> Statement {
        let slots: Vec<Expr> = variables.iter().map(|(target, _)| target.read()).collect();
        let variable = |(target, domain): &(Target, Expr)| Variable {
            name: target.name.clone(),
            ty: target.ty.clone(),
            domain: domain.applied(&slots),
            span: domain.span.clone(),
            exhaustive: None,
            random: None,
            witness: None,
        };
        let conjuncts = premise.conjuncts().into_iter();
        let mut statement = Statement {
            program: program.clone(),
            frame: 0,
            basis: Basis::Definition,
            variables: variables.iter().map(variable).collect(),
            premises: conjuncts
                .map(|each| (slots.len(), each.applied(&slots)))
                .collect(),
            abbreviations: Vec::new(),
            claims: vec![Claim {
                premise: None,
                conclusion: claim.applied(&slots),
                span: claim.span.clone(),
            }],
            columns: Vec::new(),
            used: Vec::new(),
            used_lemmas: Vec::new(),
        };
        statement.frame = statement
            .own_exprs()
            .map(Expr::frame)
            .fold(slots.len(), usize::max);
        statement
    }

    /// Its variables, for reading and for printing.
    pub fn targets(&self) -> Vec<Target> {
        let target = |(slot, variable): (Slot, &Variable)| {
            Target::new(&variable.name, slot, variable.ty.clone())
        };
        self.variables.iter().enumerate().map(target).collect()
    }

    /// An expression in its variables, in the language.
    pub fn print(&self, expr: &Expr) -> String {
        self.program.print(expr, &self.targets())
    }

    /// Its claims, premises and domains.
    pub fn own_exprs(&self) -> impl Iterator<Item = &Expr> {
        let claims = self
            .claims
            .iter()
            .flat_map(|claim| claim.premise.iter().chain([&claim.conclusion]));
        claims
            .chain(self.premises.iter().map(|premise| &premise.1))
            .chain(self.variables.iter().map(|variable| &variable.domain))
    }
    /// Its own expressions, and those of its program's definitions and rules.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let rules = self
            .program
            .games
            .iter()
            .flat_map(|game| game.rules.exprs());
        self.own_exprs()
            .chain(self.program.functions.iter().map(|function| &function.body))
            .chain(rules)
    }
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub domain: Expr,
    /// The domain as it was typed.
    pub span: Span,
    pub exhaustive: Option<(Expr, Span)>,
    pub random: Option<(Expr, Span)>,
    pub witness: Option<Expr>,
}

#[derive(Clone)]
pub struct Claim {
    /// The left side of an outermost `implies`.
    pub premise: Option<Expr>,
    pub conclusion: Expr,
    pub span: Span,
}

impl Claim {
    pub fn whole(&self) -> Expr {
        match &self.premise {
            Some(premise) => premise.implies(&self.conclusion),
            None => self.conclusion.clone(),
        }
    }
}

impl<'a> Request<'a> {
    pub fn lemma(lemma: &'a Lemma) -> Request<'a> {
        Request {
            scope: &lemma.scope,
            lemma: Some(lemma),
            columns: &[],
        }
    }

    pub fn table(table: &'a Table) -> Request<'a> {
        Request {
            scope: &table.scope,
            lemma: None,
            columns: &table.columns,
        }
    }
}

pub fn type_statement(
    request: Request<'_>,
    module: &Arc<Module>,
    library: &Arc<Module>,
) -> Result<Statement, Vec<Diagnostic>> {
    let used = request.lemma.map(Lemma::all_used).unwrap_or_default();
    type_in_one_program(request, &used, module, library)
}

/// Types an expression in one program with some lemmas.
pub fn type_statement_with(
    request: Request<'_>,
    lemmas: &[Arc<UsedLemma>],
    module: &Arc<Module>,
    library: &Arc<Module>,
) -> Result<Statement, Vec<Diagnostic>> {
    let used: Vec<&UsedLemma> = lemmas.iter().map(Arc::as_ref).collect();
    Ok(Statement {
        used_lemmas: lemmas.to_vec(),
        ..type_in_one_program(request, &used, module, library)?
    })
}

fn type_in_one_program(
    request: Request<'_>,
    used: &[&UsedLemma],
    module: &Arc<Module>,
    library: &Arc<Module>,
) -> Result<Statement, Vec<Diagnostic>> {
    let (mut statement, mut program) = Typer::settle(module, library, |typer| {
        let statement = typer.statement(request);
        let used = used.iter().map(|used| {
            typer.frame = Namespace::new(&used.module);
            typer.statement(Request::lemma(&used.lemma))
        });
        Statement {
            used: used.collect(),
            ..statement
        }
    })?;
    let mut seen = rustc_hash::FxHashSet::default();
    program
        .declarations
        .retain(|declaration| seen.insert(Arc::as_ptr(declaration)));
    let program = Arc::new(program);
    for used in statement.used.iter_mut() {
        used.program = program.clone();
    }
    Ok(Statement {
        program,
        ..statement
    })
}

/// The errors that a module's games and definitions have whatever their arguments, so even if nothing uses them.
pub fn check_declarations(module: &Arc<Module>, library: &Arc<Module>) -> Vec<Diagnostic> {
    let apply_each = |typer: &mut Typer<'_>| {
        for declaration in &module.declarations {
            let count = if matches!(declaration.body, Body::Graph(_)) {
                1
            } else {
                declaration.header.parameters.len()
            };
            let anything = Expr::new(Kind::Constant(0), Type::Never, declaration.span());
            typer.apply(
                &(declaration.clone(), module.clone()),
                vec![anything; count],
                declaration.span(),
            );
        }
    };
    Typer::settle(module, library, apply_each)
        .err()
        .unwrap_or_default()
}

impl<'a> Typer<'a> {
    fn statement(
        &mut self,
        Request {
            scope,
            lemma,
            columns,
        }: Request<'a>,
    ) -> Statement {
        self.frame.scope = Some(scope);
        self.frame.slots = scope.variables.len();
        self.check_names(scope, lemma);
        let mut variables = Vec::new();
        let mut premises = Vec::new();
        for bound in 0..=scope.variables.len().min(limits::VARIABLES) {
            let due = scope.premises.iter().filter(|premise| premise.0 == bound);
            premises.extend(due.map(|(_, tree)| (bound, self.expect(tree, &Type::Truth))));
            variables.extend(
                scope
                    .variables
                    .get(bound)
                    .map(|binding| self.variable(binding, bound, lemma)),
            );
        }
        let abbreviations = scope.abbreviations.iter();
        Statement {
            abbreviations: abbreviations
                .map(|each| {
                    (
                        each.name.text.clone(),
                        self.abbreviation(each, &each.name.span),
                    )
                })
                .collect(),
            claims: lemma
                .iter()
                .flat_map(|lemma| &lemma.claims)
                .map(|tree| self.claim(tree))
                .collect(),
            columns: columns.iter().map(|(_, tree)| self.value(tree)).collect(),
            program: Arc::default(),
            used: Vec::new(),
            used_lemmas: Vec::new(),
            frame: self.frame.slots,
            basis: scope.basis,
            variables,
            premises,
        }
    }

    fn check_names(&mut self, scope: &Scope, lemma: Option<&Lemma>) {
        if let Some(extra) = scope.variables.get(limits::VARIABLES) {
            self.refuse(
                &extra.name.span,
                format!("this passes the limit of {} variables", limits::VARIABLES),
                "use a list",
            );
        }
        let names: Vec<&str> = scope
            .variables
            .iter()
            .map(|variable| variable.name.text.as_str())
            .collect();
        for (index, Binding { name, .. }) in scope
            .variables
            .iter()
            .chain(&scope.abbreviations)
            .enumerate()
        {
            if names[..index.min(names.len())].contains(&name.text.as_str()) {
                self.refuse(
                    &name.span,
                    format!("`{}` is a variable already", name.text),
                    "rename one of them",
                );
            }
        }
        let Some(lemma) = lemma else { return };
        for Binding { name, .. } in lemma
            .exhaustive
            .iter()
            .chain(&lemma.random)
            .chain(&lemma.counterexample)
        {
            if !names.contains(&name.text.as_str()) {
                let error = Diagnostic::at(
                    &name.span,
                    format!("`{}` is not a variable of `for`", name.text),
                );
                self.errors.push(error.suggest(
                    &name.text,
                    names.iter().copied(),
                    "add it to `for`, or remove it here",
                ));
            }
        }
        if let Some(first) = lemma.counterexample.first()
            && let Some(missing) = names.iter().find(|name| {
                !lemma
                    .counterexample
                    .iter()
                    .any(|given| given.name.text == **name)
            })
        {
            self.refuse(
                &first.name.span,
                format!("this case gives no value for `{missing}`"),
                "give every variable a value",
            );
        }
    }

    fn variable(&mut self, binding: &Binding, slot: Slot, lemma: Option<&Lemma>) -> Variable {
        let name = &binding.name.text;
        let (domain, mut ty) = self.collection(&binding.value);
        let find = |pick: fn(&Lemma) -> &Vec<Binding>| {
            Some(
                &pick(lemma?)
                    .iter()
                    .find(|each| each.name.text == *name)?
                    .value,
            )
        };
        let mut agree = |typer: &mut Self, found: &Type, span: &Span| match ty.join(found) {
            Some(joined) => ty = joined,
            None => drop(typer.refuse(
                span,
                format!("`{name}` is {ty} in `for`, but {found} here"),
                format!("give {ty}"),
            )),
        };
        let [exhaustive, random] = [find(|lemma| &lemma.exhaustive), find(|lemma| &lemma.random)]
            .map(|tree| {
                let (narrower, item) = self.collection(tree?);
                agree(self, &item, &tree?.span);
                Some((narrower, tree?.span.clone()))
            });
        let witness = find(|lemma| &lemma.counterexample).map(|tree| self.whole(tree));
        for witness in witness.iter() {
            agree(self, &witness.ty, &witness.span);
        }
        let target = Target {
            name: name.clone(),
            slot,
            ty: ty.clone(),
        };
        self.frame.locals.push(target.clone());
        self.frame.case_variables.push(target);
        Variable {
            name: name.clone(),
            ty,
            domain,
            span: binding.value.span.clone(),
            exhaustive,
            random,
            witness,
        }
    }

    fn claim(&mut self, tree: &Tree) -> Claim {
        let (premise, conclusion) = match &tree.ungrouped().node {
            Node::Binary(Binary::Implies, premise, conclusion) => (Some(&**premise), &**conclusion),
            _ => (None, tree),
        };
        Claim {
            premise: premise.map(|premise| self.expect(premise, &Type::Truth)),
            conclusion: self.expect(conclusion, &Type::Truth),
            span: tree.span.clone(),
        }
    }
}
