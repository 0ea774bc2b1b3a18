import Mexcheck.Tactics.Trust
import Mexcheck.Theory.Solver
/-! The tactic `compute`, which runs a finite statement with the solver in place of the definitions. -/
namespace Mexcheck.Tactics
open Lean Meta Elab Tactic

partial def mentionsLabel (env : Environment) (name : Name) : Bool :=
  name == ``label || (name.getRoot == `Certificate || name.getRoot == `Mexcheck) && name != ``Ends &&
    match env.find? name with
    | some (.defnInfo definition) => definition.value.getUsedConstants.any (mentionsLabel env)
    | _ => false

/-- Unfolds definitions until every game is asked about through `label`. -/
def exposeLabels (p : Expr) : MetaM Expr := do
  let env ← getEnv
  zetaReduce (← deltaExpand p fun name => name != ``label && mentionsLabel env name)

/-- A statement in which `Ends` is decided by the solver, with the positions of which that is asked. -/
structure Runnable where
  statement : Expr
  /-- From `statement` to the one that it stands for. -/
  proof : Expr
  positions : Expr

theorem and_swapped {a b c d : Prop} (first : a → c) (second : b → d) (both : a ∧ b) : d ∧ c :=
  (both.imp first second).symm

/-- An export has `Ends` only in a conclusion, so it is enough that the solver says yes. -/
partial def runnable (position solver solved p : Expr) : MetaM Runnable := do
  let none_ ← mkListLit position []
  if (p.find? (·.isConstOf ``Ends)).isNone then
    return { statement := p, proof := .lam `holds p (.bvar 0) .default, positions := none_ }
  if let some (left, right) := p.and? then
    let isClaim := (left.find? (·.isConstOf ``Ends)).isNone
    let left ← runnable position solver solved left
    let right ← runnable position solver solved right
    -- `Ends` goes first, since the value of a position that does not end may be sought for ever.
    let (first, second, rule) := if isClaim then (right, left, ``and_swapped) else (left, right, ``And.imp)
    return {
      statement := mkAnd first.statement second.statement
      proof := ← mkAppM rule #[first.proof, second.proof]
      positions := ← mkAppM ``List.append #[left.positions, right.positions] }
  if let .forallE _ type _ _ := p then
    let isPremise ← isProp type
    return ← forallBoundedTelescope p (some (if isPremise then 1 else 2)) fun binders body => do
      let inner ← runnable position solver solved body
      let statement ← mkForallFVars binders inner.statement
      let proof ← withLocalDeclD `always statement fun always =>
        mkLambdaFVars (#[always] ++ binders) (inner.proof.app (mkAppN always binders))
      let positions ← if isPremise then mkAppM ``ite #[type, inner.positions, none_] else
        let list := (← inferType binders[1]!).appFn!.appArg!
        mkAppM ``List.flatMap #[← mkLambdaFVars #[binders[0]!] inner.positions, list]
      return { statement, proof, positions }
  let proof ← mkAppM ``Solver.ends_of #[solver, solved, p.appArg!]
  return { statement := (← inferType proof).bindingDomain!, proof, positions := ← mkListLit position [p.appArg!] }

/-- Rewrites by `same`, an equation between functions. It gives the new statement, and a proof of the old from it. -/
def rewriteBy (state : Expr × Expr) (same : Expr) : MetaM (Expr × Expr) := do
  let (p, proof) := state
  let some (type, old, new) := (← inferType same).eq? | throwError "not an equation: {same}"
  let motive := Expr.lam `f type (← kabstract p old) .default
  let back ← mkAppM ``Eq.mpr #[← mkCongrArg motive same]
  let rewritten := motive.beta #[new]
  return (rewritten, .lam `holds rewritten (proof.app (back.app (.bvar 0))) .default)

/-- The kernel's work is counted, not timed, so the choice is the same on every machine. This is a few seconds. -/
def kernelHeartbeats : Nat := 1000

def runTest (test : Expr) : TacticM Expr := do
  if ← isKernelOnly then byKernel test
  else tryCatchRuntimeEx (byKernel test kernelHeartbeats) fun _ => byCompiler test

def proveByRunning (p : Expr) : TacticM Expr := do
  let p ← exposeLabels p
  let some asked := p.find? fun part => part.isAppOfArity ``Ends 3 || part.isAppOfArity ``label 5
    | return ← mkAppM ``of_decide_eq_true #[← runTest (← mkDecide p)]
  let name ← Term.exprToSyntax asked.getAppArgs[0]!
  let elaborate (term : TacticM Term) : TacticM Expr := do instantiateMVars (← elabTerm (← term) none)
  let solver ← elaborate `(valueSolver (Name := $name) longestPlay)
  let nothingSolved ← elaborate `((∅ : Solved (normalRule (Name := $name))))
  withLocalDeclD `solved (← inferType nothingSolved) fun solved => do
    let shortcuts := [
      ← mkAppM ``Solver.label_eq #[solver, solved],
      ← elaborate `(Solver.label_eq (plainSolver (misereRule (Name := $name)) longestPlay) ∅),
      ← elaborate `(Solver.label_eq (plainSolver (endingRule (Name := $name)) longestPlay) ∅)]
    let (p', back) ← shortcuts.foldlM (rewriteBy · ·) (p, .lam `holds p (.bvar 0) .default)
    let run ← runnable (← elaborate `(Position $name)) solver solved p'
    let table ← mkAppM ``Solver.table #[solver, run.positions.replaceFVar solved nothingSolved]
    let test ← mkDecide run.statement
    let passes ← runTest (.app (← mkLambdaFVars #[solved] test) table)
    let holds := mkApp3 (.const ``of_decide_eq_true []) run.statement test.appArg! passes
    return (back.app (run.proof.app holds)).replaceFVar solved table

/-- Proves a statement whose quantifiers are all over lists. -/
elab "compute" : tactic =>
  closeMainGoalUsing `compute fun goal _ => do proveByRunning (← instantiateMVars goal)

/-- Decides a file's `IsLegal`, game by game. -/
macro "decide_legality " isLegal:ident : tactic =>
  `(tactic| exact ⟨fun game => by cases game <;> dsimp only [Rules.IsLegal, $isLegal:ident] <;> infer_instance⟩)

end Mexcheck.Tactics
