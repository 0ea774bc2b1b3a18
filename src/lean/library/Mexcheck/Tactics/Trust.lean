import Mexcheck.Tactics.Settings
/-! The choice between the kernel and `native_decide`, and the check of what each theorem rests on. -/
namespace Mexcheck.Tactics
open Lean Meta Elab Tactic

/-- The kernel's work is counted, not timed, so the choice is the same on every machine. This is a few seconds. -/
def kernelHeartbeats : Nat := 400

def byKernel (test : Expr) : MetaM Expr := do
  let statement ← mkEq test (toExpr true)
  let budget := if mexcheck.kernelOnly.get (← getOptions) then 0 else kernelHeartbeats
  withOptions (fun options => maxHeartbeats.set (Elab.async.set options false) budget) do
    return .const (← mkAuxLemma [] statement (← mkEqRefl (toExpr true))) []

def byCompiler (test : Expr) : TacticM Expr := do
  let proof ← mkFreshExprSyntheticOpaqueMVar (← mkEq test (toExpr true))
  discard (evalTacticAt (← `(tactic| native_decide)) proof.mvarId!)
  instantiateMVars proof

/-- The kernel's proof, if there is hope and it finishes in its budget. Otherwise the compiler's. -/
def preferringKernel (hasHope : Bool) (ofKernel ofCompiler : TacticM Expr) : TacticM Expr := do
  if mexcheck.kernelOnly.get (← getOptions) then ofKernel
  else if hasHope then tryCatchRuntimeEx ofKernel fun _ => ofCompiler
  else ofCompiler

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- Each use of `native_decide` adds an axiom of its own, that one test gives `true`. -/
def isOfNativeDecide (name : Name) : Bool :=
  name.getPrefix.getPrefix.isStr && name.getPrefix.getPrefix.getString! == "_native" &&
    name.getPrefix.getString! == "native_decide"

/-- Fails if the theorem rests on `sorry` or on any other axiom, and otherwise says whether it trusts the compiler. -/
elab "#assert_axioms " theorem_:ident : command => do
  let name ← Command.liftCoreM (realizeGlobalConstNoOverloadWithInfo theorem_)
  let further := (← collectAxioms name).filter (!standardAxioms.contains ·)
  if let some other := further.find? (!isOfNativeDecide ·) then
    throwError "{name} is not proved: it rests on the axiom {other}"
  logInfo m!"{name}: checked by {if further.isEmpty then "the kernel alone" else "the kernel and native_decide"}"

end Mexcheck.Tactics
