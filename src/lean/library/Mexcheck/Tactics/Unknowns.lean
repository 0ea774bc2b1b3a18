import Mexcheck.Tactics.Laws
import Mexcheck.Tactics.Literals
/-! An *unknown* is a term that automata cannot read, such as `n / 2` or `grundy G`. This finds them, and their laws. -/
namespace Mexcheck.Tactics
open Lean Meta Laws

/-- An unknown about a game or a list. Its laws may leave it open, so all its occurrences should share one variable. -/
def isReading (term : Expr) : Bool :=
  match_expr term with
  | Ends _ _ _ => true
  | grundy _ _ _ => true
  | misere_grundy _ _ _ => true
  | Outcome.code _ => true
  | xor_of _ => true
  | len _ _ => true
  | All _ list _ => list.isFVar
  | _ => false

def isUnknown (term : Expr) : Bool :=
  isReading term || match term.getAppFn.constName? with
    | some head => [``HDiv.hDiv, ``HMod.hMod, ``HXor.hXor, ``HAnd.hAnd, ``HOr.hOr, ``min, ``max, ``abs, ``ite,
        ``top_bit, ``popcount, ``clamp, ``mex, ``min_of, ``max_of, ``item].contains head
    | none => false

/-- The outermost subterms that are wanted and have no bound variable. It stays out of those that are `closed`. -/
partial def subterms (isWanted isClosed : Expr → Bool) (term : Expr) (found : Array Expr := #[]) : Array Expr :=
  if isWanted term then
    if term.hasLooseBVars || found.contains term then found else found.push term
  else if isClosed term then found
  else match term with
    | .app .. => term.getAppArgs.foldl (fun found argument => subterms isWanted isClosed argument found) found
    | .forallE _ premise body _ => subterms isWanted isClosed body (subterms isWanted isClosed premise found)
    | _ => found

def unknownsOf (term : Expr) : Array Expr := subterms isUnknown (fun _ => false) term

/-- The readings that `p` may share with what stands beside it. -/
def readingsOf (p : Expr) : Array Expr :=
  subterms isReading (fun part => [``Apart, ``Knowing, ``mex, ``min_of, ``max_of].any part.isAppOf) p

def naturalRules : List Name :=
  [``numeral_nonneg, ``Int.natCast_nonneg, ``grundy_nonneg, ``misere_grundy_nonneg, ``mex_nonneg, ``xor_nonneg,
    ``and_nonneg, ``or_nonneg, ``xor_of_nonneg, ``clamp_nonneg, ``len_nonneg, ``abs_nonneg, ``top_bit_nonneg,
    ``code_nonneg, ``mod_nonneg, ``Int.add_nonneg, ``Int.mul_nonneg, ``Int.ediv_nonneg, ``ite_nonneg, ``min_nonneg,
    ``max_nonneg_left, ``max_nonneg_right]

partial def showNatural (goal : MVarId) : MetaM Unit := do
  if (← goal.getType).isEq then return ← withDefault goal.refl
  naturalRules.firstM fun rule => commitIfNoEx do
    (← withReducible (goal.applyConst rule)).forM showNatural

/-- A proof of `0 ≤ term`, if its form shows that. -/
def natural? (term : Expr) : MetaM (Option Expr) := observing? do
  let proof ← mkFreshExprMVar (mkIntLE (toExpr (0 : Int)) term)
  showNatural proof.mvarId!
  instantiateMVars proof

/-- The operands of `Digitwise` must be variables. -/
def asVariable (term : Expr) : MetaM Expr := do
  let isVariable ← pure (term.isAppOf ``Nat.cast) <||> (pure (isUnknown term) <&&> (Option.isSome <$> natural? term))
  return if isVariable then term else .app (.const ``clamp []) term

/-- A proved statement, and the unknowns that it mentions more than once, which should be named before it is read. -/
structure Law where
  proof : Expr
  operands : Array Expr := #[]

def digitwiseLaw (op : Name) (a b result : Expr) : MetaM Law := do
  let law := mkApp4 (.const ``Digitwise []) (.const op []) (← asVariable a) (← asVariable b) result
  return { proof := ← mkExpectedTypeHint (← mkEqRefl (.app (.const ``Int.toNat []) result)) law }

/-- What the library knows of an unknown. -/
def builtInLaw? (term : Expr) : MetaM (Option Law) := do
  let lawOf (name : Name) (operands : Array Expr) : MetaM Law :=
    return { proof := mkAppN (.const name []) operands, operands := operands.flatMap unknownsOf }
  let ofList (name : Name) (arguments : Array Expr) : Law := { proof := mkAppN (.const name []) arguments }
  match_expr term with
  | HDiv.hDiv _ _ _ _ a c =>
    let law ← lawOf ``of_div #[a, c]
    return some { law with proof := law.proof.app (← mkDecideProof (mkIntLT (toExpr (0 : Int)) c)) }
  | HMod.hMod _ _ _ _ a c => lawOf ``Int.emod_def #[a, c]
  | HXor.hXor _ _ _ _ a b => digitwiseLaw ``Automata.Bitwise.xor a b term
  | HAnd.hAnd _ _ _ _ a b => digitwiseLaw ``Automata.Bitwise.and a b term
  | HOr.hOr _ _ _ _ a b => digitwiseLaw ``Automata.Bitwise.or a b term
  | min _ _ a b => lawOf ``of_min #[a, b]
  | max _ _ a b => lawOf ``of_max #[a, b]
  | abs a => lawOf ``of_abs #[a]
  | clamp a => lawOf ``of_clamp #[a]
  | top_bit a => lawOf ``of_top_bit #[a]
  | popcount a => lawOf ``of_popcount #[a]
  | ite _ c decision a b => return ofList ``of_ite #[c, decision, a, b]
  | mex values => return ofList ``of_mex #[values]
  | min_of items => return ofList ``of_min_of #[items]
  | max_of items => return ofList ``of_max_of #[items]
  | item _ _ items index => return ofList ``of_item #[items, index]
  | Outcome.code result => return ofList ``of_code #[result]
  | grundy name rules position =>
    let_expr Position.sum _ G H := position | return none
    return ofList ``grundy_sum #[name, rules, G, H]
  | Ends name rules position =>
    let_expr Position.sum _ G H := position | return none
    return ofList ``ends_sum #[name, rules, G, H]
  | _ => return none

/-- A theorem about a family of positions. Both parts are functions of the family's variables. -/
structure Fact where
  reading : Expr
  proof : Expr

/-- A theorem `∀ …, … → …` is a fact about each reading that mentions all its variables. -/
partial def factsOf (proof : Expr) : MetaM (Array Fact) := do
  let statement ← instantiateMVars (← inferType proof)
  if statement.isAppOf ``And then
    return (← factsOf (.proj ``And 0 proof)) ++ (← factsOf (.proj ``And 1 proof))
  forallTelescope statement fun binders conclusion => do
    let premises ← binders.filterM isProof
    let variables := binders.filter (!premises.contains ·)
    let proof ← mkLambdaFVars (variables ++ premises) (mkAppN proof binders)
    let spelled ← spell (← mkForallFVars premises conclusion)
    let isAboutGames (reading : Expr) := !reading.isAppOf ``All && !reading.isAppOf ``xor_of
    let mentionsAll (reading : Expr) := variables.all fun one => reading.containsFVar one.fvarId!
    let readings := (subterms isReading (fun _ => false) spelled.expr).filter isAboutGames
    (readings.filter mentionsAll).mapM fun reading => return { reading := ← mkLambdaFVars variables reading, proof }

def Fact.at? (fact : Fact) (term : Expr) : MetaM (Option Law) := withNewMCtxDepth do
  let (arguments, _, reading) ← lambdaMetaTelescope fact.reading
  unless ← withReducible (isDefEq reading term) do return none
  return some { proof := ← instantiateMVars (fact.proof.beta arguments) }

end Mexcheck.Tactics
