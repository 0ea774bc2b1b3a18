import Mexcheck.Tactics.Spelling
/-! The part of spelling that computes, on lists that are written out or have no variable. The kernel checks each step. -/
namespace Mexcheck.Tactics
open Lean Meta

/-- A range of more numbers than this stays a quantifier. `src/lean/fragment.rs` has the same bound. -/
def longestUnrolledRange : Int := 8

def reduced (term : Expr) : MetaM Expr := do
  ofExceptKernelException (Kernel.whnf (← getEnv) {} term)

def evalInt (term : Expr) : MetaM Int := do
  let number (digits : Expr) : MetaM Nat := do (← evalNat (← reduced digits)).getDM failure
  match_expr ← reduced term with
  | Int.ofNat n => return ← number n
  | Int.negSucc n => return .negSucc (← number n)
  | _ => failure

partial def evalList (list : Expr) : MetaM (List Int) := do
  match_expr ← reduced list with
  | List.nil _ => return []
  | List.cons _ first rest => return (← evalInt first) :: (← evalList rest)
  | _ => failure

/-- A list of numbers that has no variable, written out. -/
def writtenOut? (list : Expr) : MetaM (Option Expr) := do
  if list.hasFVar || list.hasLooseBVars || list.hasMVar || list.listLit?.isSome then return none
  unless ← isDefEq (← inferType list) (toTypeExpr (List Int)) do return none
  observing? (toExpr <$> evalList list)

def isLongRange (list : Expr) : MetaM Bool := do
  let_expr range low high := list | return false
  if list.hasFVar then return true
  return (← evalInt high) - (← evalInt low) ≥ longestUnrolledRange

dsimproc_decl unroll (All _ _) := fun claim => do
  let_expr All α list P := claim | return .continue
  if ← isLongRange list then return .continue
  let some items ← writtenOut? list | return .continue
  return .visit (mkApp3 (.const ``All []) α items P)

/- So that `subtraction (1 ..= 3) n` and `subtraction [1, 2, 3] n` are one position. -/
dsimproc_decl writeOutArguments (Position.named _) := fun position => do
  let name := position.appArg!
  let arguments ← name.getAppArgs.mapM fun argument => return (← writtenOut? argument).getD argument
  return .done (position.appFn!.app (mkAppN name.getAppFn arguments))

def placeOf? (list index : Expr) : Option (List Expr × Nat) := do
  let (_, items) ← list.listLit?
  return (items, ((← index.int?) % items.length).toNat)

dsimproc_decl readItem (item _ _) := fun term => do
  let_expr item _ _ list index := term | return .continue
  let some (items, place) := placeOf? list index | return .continue
  return items[place]?.elim .continue .done

dsimproc_decl replaceItem (replace _ _ _) := fun term => do
  let_expr replace α list index new := term | return .continue
  let some (items, place) := placeOf? list index | return .continue
  return .done (← mkListLit α (items.set place new))

def slice? (term : Expr) : Option Expr := do
  let (list, start, stop) ← match term.getAppFn.constName?, term.getAppArgs with
    | ``before, #[_, list, stop] => some (list, none, some stop)
    | ``onwards, #[_, list, start] => some (list, some start, none)
    | ``between, #[_, list, start, stop] => some (list, some start, some stop)
    | _, _ => none
  let (α, items) ← list.listLit?
  let place (index : Expr) := index.int?.map fun i : Int => (if i < 0 then i + items.length else i).toNat
  let kept := (items.take (← stop.elim (some items.length) place)).drop (← start.elim (some 0) place)
  return kept.foldr (mkApp3 (.const ``List.cons [0]) α) (.app (.const ``List.nil [0]) α)

/- Two positions of one game are equal if their arguments are. -/
simproc_decl compareArguments (_ = _) := fun equation => do
  let_expr Eq _ left _ := equation | return .continue
  let some constructor ← isConstructorApp? left | return .continue
  let injectivity := mkInjectiveEqTheoremNameFor constructor.name
  unless constructor.induct.getRoot == `Certificate && (← getEnv).contains injectivity do return .continue
  let result ← Simp.tryTheorem? equation (← mkSimpTheoremFromConst injectivity)[0]!
  return result.elim .continue .visit

/-- Spells only the last arguments of a term. -/
def spellLast (count : Nat) (term : Expr) : SimpM Simp.Step := do
  let spellNext (head : Simp.Result) (argument : Expr) := do Simp.mkCongr head (← Simp.simp argument)
  .done <$> (term.getBoundedAppArgs count).foldlM spellNext { expr := term.getBoundedAppFn count }

/--
Rewrites by the equations of `spelling`. The `frozen` terms stay as they are. A fact, and the condition of an `if`, are
left until they are used.
-/
def spell (term : Expr) (frozen : Array Expr := #[]) : MetaM Simp.Result := do
  let some equations ← getSimpExtension? `spelling | throwError "there is no attribute `spelling`"
  let context ← Simp.mkContext { maxSteps := 10000000 } #[← equations.getTheorems]
  let mut computations ← (← Simp.getSimprocs).add ``unroll (post := false)
  for name in [``unroll, ``writeOutArguments, ``readItem, ``replaceItem, ``compareArguments] do
    computations ← computations.add name (post := true)
  let methods := Simp.mkDefaultMethodsCore #[computations]
  let pre (part : Expr) :=
    if frozen.contains part then spellLast 0 part
    else if part.isAppOfArity ``Knowing 2 then spellLast 1 part
    else if part.isAppOfArity ``ite 5 && !part.getAppArgs[0]!.isProp then spellLast 2 part
    else methods.pre part
  let post (part : Expr) := (slice? part).elim (methods.post part) fun items => return .done { expr := items }
  let (spelled, _) ← Simp.main term context (methods := { methods with pre, post })
  -- Without annotations and redexes, even in instances, so that an unknown keeps one form from here on.
  return { spelled with expr := ← Core.transform spelled.expr (pre := fun part => return .continue part.consumeMData.headBeta) }

end Mexcheck.Tactics
