import Mexcheck.Tactics.Settings
/-! The choice between the kernel and `native_decide`, and the check of what each theorem rests on. -/
namespace Mexcheck.Tactics
open Lean Meta Elab Tactic

def isKernelOnly : MetaM Bool := return mexcheck.kernelOnly.get (← getOptions)

/-- A proof of `test = true`. It gives up after so many heartbeats, unless that is 0. -/
def byKernel (test : Expr) (heartbeats := 0) : MetaM Expr := do
  let statement ← mkEq test (toExpr true)
  withOptions (fun options => maxHeartbeats.set (Elab.async.set options false) heartbeats) do
    return .const (← mkAuxLemma [] statement (← mkEqRefl (toExpr true))) []

def byCompiler (test : Expr) : TacticM Expr := do
  let proof ← mkFreshExprSyntheticOpaqueMVar (← mkEq test (toExpr true))
  discard (evalTacticAt (← `(tactic| native_decide)) proof.mvarId!)
  instantiateMVars proof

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
