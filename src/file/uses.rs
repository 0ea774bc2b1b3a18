//! Finds the lemmas that `uses` names.

use std::sync::Arc;

use super::model::{Basis, Lemma, Module, UsedLemma};
use crate::base::{Diagnostic, limits};
use crate::syntax::Name;

/// A file's own earlier lemmas hide imported ones.
fn find(
    name: &Name,
    user: &Lemma,
    own: &[Arc<UsedLemma>],
    imported: &[Arc<UsedLemma>],
) -> Result<Arc<UsedLemma>, Diagnostic> {
    let refuse = |message: String, help: &str| Err(Diagnostic::at(&name.span, message).help(help));
    let is_named = |used: &&Arc<UsedLemma>| used.lemma.name == name.text;
    let mut from_imports = imported.iter().filter(is_named);
    let Some(used) = own.iter().find(is_named).or_else(|| from_imports.next()) else {
        let names = own
            .iter()
            .chain(imported)
            .map(|used| used.lemma.name.as_str());
        let unknown = Diagnostic::at(
            &name.span,
            format!("no earlier lemma is named `{}`", name.text),
        );
        return Err(unknown.suggest(
            &name.text,
            names,
            "put it above this lemma, or in a file that this one imports",
        ));
    };
    if !own.iter().any(|earlier| Arc::ptr_eq(earlier, used))
        && from_imports.any(|other| !Arc::ptr_eq(other, used))
    {
        return refuse(
            format!("two imported lemmas are named `{}`", name.text),
            "rename one of them",
        );
    }
    if (user.scope.basis, used.lemma.scope.basis) == (Basis::Definition, Basis::Theorems) {
        let message = format!(
            "this lemma is `from: definition`, but `{}` is not",
            name.text
        );
        return refuse(
            message,
            "add `from: definition` to that lemma, or remove it from this one",
        );
    }
    Ok(used.clone())
}

/// Fills in each lemma's `uses`, and returns the lemmas as later ones may use them.
pub fn resolve_uses(
    lemmas: &mut [Lemma],
    module: &Arc<Module>,
    imported: &[Arc<UsedLemma>],
    errors: &mut Vec<Diagnostic>,
) -> Vec<Arc<UsedLemma>> {
    let mut own = Vec::new();
    for lemma in lemmas {
        for name in std::mem::take(&mut lemma.used_names) {
            match find(&name, lemma, &own, imported) {
                Ok(used) => lemma.uses.push(used),
                Err(error) => errors.push(error),
            }
            if lemma.all_used().len() > limits::USED_LEMMAS {
                let message = format!(
                    "this lemma rests on more than the limit of {} others",
                    limits::USED_LEMMAS
                );
                errors.push(
                    Diagnostic::at(&name.span, message).help("use only those that its proof needs"),
                );
                lemma.uses.clear();
                break;
            }
        }
        own.push(Arc::new(UsedLemma {
            lemma: lemma.clone(),
            module: module.clone(),
        }));
    }
    own
}
