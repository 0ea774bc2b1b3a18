import Mexcheck.Automata.Search
import Mexcheck.Tactics.Flatten
import Mexcheck.Tactics.Trust
/-! The tactics `arithmetic` and `induction_on_play`. -/
namespace Mexcheck.Tactics
open Lean Meta Elab Tactic Automata

def searchTreeToExpr {α : Type} [ToExpr α] : RArray α → Expr
  | .leaf item => mkApp2 (.const ``RArray.leaf [0]) (toTypeExpr α) (toExpr item)
  | .branch pivot lower higher =>
    mkApp4 (.const ``RArray.branch [0]) (toTypeExpr α) (mkRawNatLit pivot) (searchTreeToExpr lower) (searchTreeToExpr higher)

instance {α : Type} [ToExpr α] : ToExpr (RArray α) := ⟨searchTreeToExpr, .app (.const ``RArray [0]) (toTypeExpr α)⟩

deriving instance ToExpr for Automata.Tree
deriving instance ToExpr for Bitwise
deriving instance ToExpr for Linear
deriving instance ToExpr for Formula
deriving instance ToExpr for Table
deriving instance ToExpr for Evidence

def readVariable (term : Expr) : MetaM Nat := do
  let some (_, _, .bvar index) := term.app3? ``Nat.cast | throwError "this is beyond the automata: {term}"
  return index

partial def readLinear (term : Expr) : MetaM Linear := do
  if let some c := term.int? then return .const c
  match_expr term with
  | HAdd.hAdd _ _ _ _ s t => return .add (← readLinear s) (← readLinear t)
  | HSub.hSub _ _ _ _ s t => return .sub (← readLinear s) (← readLinear t)
  | Neg.neg _ _ t => return .neg (← readLinear t)
  | HMul.hMul _ _ _ _ s t =>
    match s.int?, t.int? with
    | some c, _ => return .mul c (← readLinear t)
    | _, some c => return .times (← readLinear s) c
    | _, _ => throwError "this product is beyond the automata: {term}"
  | _ => return .var (← readVariable term)

partial def readFormula (p : Expr) : MetaM Formula := do
  if let .forallE _ type body _ := p then
    if type.isConstOf ``Nat then return .all (← readFormula body)
    return .implies (← readFormula type) (← readFormula (body.lowerLooseBVars 1 1))
  match_expr p with
  | Not q => return .not (← readFormula q)
  | LE.le _ _ s t => return .le (← readLinear s) (← readLinear t)
  | Eq _ s t => return .eq (← readLinear s) (← readLinear t)
  | Laws.Digitwise op a b result =>
    let op := if op.isConstOf ``Bitwise.xor then .xor else if op.isConstOf ``Bitwise.and then .and else .or
    return .bitwise op (← readVariable a) (← readVariable b) (← readVariable result)
  | _ => throwError "this is beyond the automata: {p}"

/-- The kernel takes about 2 ms for each branch, so evidence that has more than this goes to the compiler. -/
def mostKernelWork : Nat := 1500

def proveByAutomata (p : Expr) : TacticM Expr := do
  let formula ← readFormula p
  let evidence := formula.search
  unless evidence.table.machine.accepts 0 do
    throwError "the automata found that this is false, or does not follow from the laws that were given"
  let proveWith (evidence : Expr) (run : Expr → TacticM Expr) := do
    let passes ← run (mkApp2 (.const ``Evidence.proves []) evidence (toExpr formula))
    return mkApp3 (.const ``Evidence.holds_of_proves []) evidence (toExpr formula) passes
  if (← isKernelOnly) || evidence.work ≤ mostKernelWork then proveWith (toExpr evidence) (byKernel ·)
  else proveWith (.app (.const ``Formula.search []) (toExpr formula)) byCompiler

def proveArithmetic (p : Expr) (theorems : Array Term) : TacticM Expr := do
  let facts ← theorems.flatMapM fun known => do factsOf (← elabTerm known none)
  let flat ← (flattenSpelled .goal p).run { facts }
  return flat.proof.app (← proveByAutomata (← instantiateMVars flat.formula))

/-- Decides a statement of Büchi arithmetic. Of the games in it, it knows the sum theorem and the given theorems. -/
elab "arithmetic " "[" theorems:term,* "]" : tactic =>
  closeMainGoalUsing `arithmetic fun goal _ => do proveArithmetic (← instantiateMVars goal) theorems

/-- Reads `∀ …, … → claim`. Once `descent` has its variables, it gives the position and the measure. -/
partial def readClaim (rule : Term) (p descent : Expr) (followsNumber := false) : TacticM Expr := do
  if let .forallE name type body _ := p then
    -- The bound of a variable stays beside it, where `flatten` looks for it.
    if followsNumber then return mkApp2 (.const ``Claims.given []) type (← readClaim rule body descent)
    if descent.isLambda then
      return ← withLocalDeclD name type fun x => do
        let claims ← readClaim rule (body.instantiate1 x) (descent.beta #[x]) (type.isConstOf ``Int)
        return mkApp2 (.const ``Claims.all []) type (← mkLambdaFVars #[x] claims)
  let some (_, _, position, measure) := descent.app4? ``Prod.mk | throwError "expected a position and a measure"
  let step ← elabTerm (← `($rule $(← Term.exprToSyntax position))) none
  return mkApp4 (.const ``Claims.one []) measure (← inferType step) step p

partial def readClaims (rule : Term) (p : Expr) : List Expr → TacticM Expr
  | [descent] => readClaim rule p descent
  | descent :: others => do
    let some (first, rest) := p.and? | throwError "there are more measures than claims"
    return mkApp2 (.const ``Claims.both []) (← readClaim rule first descent) (← readClaims rule rest others)
  | [] => throwError "an induction needs a measure"

/--
Proves claims about families of positions, joined by `∧`. For each there is a function from its variables to its
position and its measure. The step is arithmetic, from the rule at that position and the claims at lower measures.
-/
elab "induction_on_play " rule:ident " [" descents:term,* "]" " using " "[" theorems:term,* "]" : tactic =>
  closeMainGoalUsing `induction_on_play fun goal _ => do
    let descents ← descents.getElems.mapM (elabTerm · none)
    let claims ← instantiateMVars (← readClaims rule (← instantiateMVars goal) descents.toList)
    let equations ← [``Claims.FollowFrom, ``Claims.HoldBelow].foldlM (·.addDeclToUnfold ·) ({} : SimpTheorems)
    let unfolding ← Simp.mkContext (simpTheorems := #[equations])
    let (steps, _) ← dsimp (mkApp2 (.const ``Claims.FollowFrom []) claims claims) unfolding
    return mkApp2 (.const ``Claims.hold_of_steps []) claims (← proveArithmetic steps theorems)

end Mexcheck.Tactics
