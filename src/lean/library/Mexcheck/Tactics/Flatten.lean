import Mexcheck.Tactics.Unknowns
/-!
Turns a statement that is spelled out into a formula of Büchi arithmetic, with the proof that the formula is enough.

Each unknown becomes a variable, of which only its laws are assumed. That is done as far inside as may be, so that
the variable is gone again before its automaton meets the others.
-/
namespace Mexcheck.Tactics
open Lean Meta Laws

/-- Whether a statement is to be shown, or may be used. -/
inductive Role
  | goal
  | hypothesis

def Role.opposite : Role → Role
  | .goal => .hypothesis
  | .hypothesis => .goal

/-- For a goal the proof leads from the formula to the statement, and for a hypothesis the other way. -/
structure Flat where
  formula : Expr
  proof : Expr

structure Scope where
  facts : Array Fact
  /-- The unknowns that an enclosing step will turn into variables. -/
  named : Array Expr := #[]

abbrev FlattenM := ReaderT Scope MetaM

theorem chain (p q r : Prop) (first : p → q) (second : q → r) : p → r := second ∘ first

theorem imp_mono (p q p' q' : Prop) (premise : p' → p) (conclusion : q → q') : (p → q) → p' → q' :=
  fun step => conclusion ∘ step ∘ premise

theorem imp_not_swap (p q : Prop) (step : p → ¬ q) : q → ¬ p := imp_not_comm.1 step

theorem forwards (p q : Prop) (same : p = q) : p → q := same.mp

theorem backwards (p q : Prop) (same : p = q) : q → p := same.mpr

/-- `flat` is for `other`, and `link` leads between `other` and `p` in the direction of the role. -/
def Flat.through (flat : Flat) (role : Role) (p other link : Expr) : Flat :=
  match role with
  | .goal => { flat with proof := mkApp5 (.const ``chain []) flat.formula other p flat.proof link }
  | .hypothesis => { flat with proof := mkApp5 (.const ``chain []) p other flat.formula link flat.proof }

/-- The two sides of a step, in the order of its implication. -/
def Role.ends (role : Role) (formula p : Expr) : Expr × Expr :=
  match role with
  | .goal => (formula, p)
  | .hypothesis => (p, formula)

/-- The reading of a variable that is a game or a list is named by that variable's binder. -/
def isOfVariable (term : Expr) : Bool :=
  isReading term && (term.isAppOf ``All || term.appArg!.isFVar)

def isNamed (term : Expr) : FlattenM Bool := return isOfVariable term || (← read).named.contains term

/-- Makes the formula of a goal speak of every value that the unknown might have. -/
def Flat.generalize (flat : Flat) (p unknown : Expr) : MetaM Flat := do
  let motive ← withLocalDeclD `value (← inferType unknown) fun value => mkLambdaFVars #[value] <|
    flat.formula.replace fun part => if part == unknown then value else if isUnknown part then part else none
  let instantiation ←
    if ← isProp unknown then pure (mkApp2 (.const ``at_truth []) motive unknown)
    else match ← natural? unknown with
      | some natural => pure (mkApp3 (.const ``at_natural []) motive unknown natural)
      | none => pure (mkApp2 (.const ``at_integer []) motive unknown)
  let formula ← Core.betaReduce (← inferType instantiation).bindingDomain!
  return { formula, proof := mkApp5 (.const ``chain []) formula flat.formula p instantiation flat.proof }

mutual

partial def flatten (role : Role) (p : Expr) : FlattenM Flat := do
  if let .forallE _ type body _ := p then
    return ← if ← isProp type then flattenImplication role type body else flattenForall role p
  match_expr p with
  | Not q =>
    let inner ← flatten role.opposite q
    let (source, target) := role.opposite.ends inner.formula q
    return { formula := mkNot inner.formula, proof := mkApp3 (.const ``mt []) source target inner.proof }
  | Apart q => flatten role q
  | Knowing fact q => flattenKnowing fact q
  | True => byEquivalence role (.const ``Laws.true_iff [])
  | False => byEquivalence role (.const ``Laws.false_iff [])
  | All _ list P => if list.isFVar then flattenAtom role p else flattenOptions role p list P
  | _ => flattenAtom role p

/-- Flattens what `p` is spelled as. -/
partial def flattenSpelled (role : Role) (p : Expr) : FlattenM Flat := do
  let spelled ← spell p (← read).named
  let same ← spelled.getProof' p
  let direction := if role matches .goal then ``backwards else ``forwards
  return (← flatten role spelled.expr).through role p spelled.expr (mkApp3 (.const direction []) p spelled.expr same)

/-- Flattens the right side of `same`, for its left side. -/
partial def byEquivalence (role : Role) (same : Expr) (isSpelled := true) : FlattenM Flat := do
  let some (p, other) := (← Core.betaReduce (← inferType same)).iff? | throwError "not an equivalence: {same}"
  let direction := if role matches .goal then ``Iff.mpr else ``Iff.mp
  let flat ← if isSpelled then flatten role other else flattenSpelled role other
  return flat.through role p other (mkApp3 (.const direction []) p other same)

/-- Names the unknowns, and then flattens `p` under their laws. -/
partial def naming (role : Role) (unknowns : List Expr) (p : Expr) : FlattenM Flat := do
  let unknown :: others := unknowns | flatten role p
  if ← isNamed unknown then return ← naming role others p
  if role matches .hypothesis then
    let negated ← naming .goal unknowns (mkNot p)
    let swap := mkApp3 (.const ``imp_not_swap []) negated.formula p negated.proof
    return { formula := mkNot negated.formula, proof := swap }
  withReader (fun scope => { scope with named := scope.named.push unknown }) do
    let laws := (← builtInLaw? unknown).toArray ++ (← (← read).facts.filterMapM (·.at? unknown))
    let flat ← laws.foldlM assuming (← naming .goal others p)
    flat.generalize p unknown

/-- Puts a law before the formula of a goal. -/
partial def assuming (flat : Flat) (law : Law) : FlattenM Flat := do
  let statement ← Core.betaReduce (← inferType law.proof)
  let spelled ← spell statement (← read).named
  let flatLaw ← naming .hypothesis law.operands.toList spelled.expr
  let holds := flatLaw.proof.app (← mkEqMP (← spelled.getProof' statement) law.proof)
  let formula ← mkArrow flatLaw.formula flat.formula
  return { formula, proof := .lam `under_law formula (flat.proof.app (.app (.bvar 0) holds)) .default }

partial def unnamed (unknowns : Array Expr) : FlattenM (List Expr) :=
  unknowns.toList.filterM (not <$> isNamed ·)

partial def flattenAtom (role : Role) (p : Expr) : FlattenM Flat := do
  match ← unnamed (unknownsOf p) with
  | [] => return { formula := p, proof := .lam `holds p (.bvar 0) .default }
  | unknowns => naming role unknowns p

/-- Only in a goal does an implication leave a choice, and so gain from the sharing of a reading. -/
partial def flattenImplication (role : Role) (p q : Expr) : FlattenM Flat := do
  if role matches .goal then
    let shared ← unnamed ((readingsOf p).filter (readingsOf q).contains)
    unless shared.isEmpty do return ← naming role shared (← mkArrow p q)
  let premise ← flatten role.opposite p
  let conclusion ← flatten role q
  let (p₁, p₂) := role.ends premise.formula p
  let (q₁, q₂) := role.ends conclusion.formula q
  let proof := mkApp6 (.const ``imp_mono []) p₁ q₁ p₂ q₂ premise.proof conclusion.proof
  return { formula := ← mkArrow premise.formula conclusion.formula, proof }

partial def flattenKnowing (fact p : Expr) : FlattenM Flat :=
  withLocalDeclD `known fact fun known => do
    let facts ← factsOf known
    let flat ← withReader (fun scope => { scope with facts := scope.facts ++ facts }) (flatten .goal p)
    withLocalDeclD `enough flat.formula fun enough =>
      return { flat with proof := ← mkLambdaFVars #[enough, known] (flat.proof.app enough) }

partial def flattenForall (role : Role) (p : Expr) : FlattenM Flat := do
  let predicate := Expr.lam p.bindingName! p.bindingDomain! p.bindingBody! .default
  match_expr p.bindingDomain! with
  | Nat => flattenForallNat role p
  | Int => byEquivalence role (← overNaturals predicate)
  | Bool => byEquivalence role (.app (.const ``Bool.forall_bool []) predicate) (isSpelled := false)
  | _ => if role matches .goal then flattenForallOther p else throwError "this needs a witness: {p}"

/-- A variable with an evidently natural lower bound is one natural number, and any other is a difference. -/
partial def overNaturals (predicate : Expr) : MetaM Expr := do
  if let .lam name type (.forallE _ guard body _) _ := predicate then
    if let some (_, _, low, .bvar 0) := guard.app4? ``LE.le then
      if let some natural ← if low.hasLooseBVars then pure none else natural? low then
        return mkApp3 (.const ``forall_natural []) (.lam name type (body.lowerLooseBVars 1 1) .default) low natural
  return .app (.const ``forall_integer []) predicate

partial def flattenForallNat (role : Role) (p : Expr) : FlattenM Flat := do
  if role matches .hypothesis then
    let shared ← unnamed (readingsOf p)
    unless shared.isEmpty do return ← naming role shared p
  withLocalDeclD p.bindingName! p.bindingDomain! fun n => do
    let inner ← flatten role (p.bindingBody!.instantiate1 n)
    let formula ← mkForallFVars #[n] inner.formula
    withLocalDeclD `always (role.ends formula p).1 fun always =>
      return { formula, proof := ← mkLambdaFVars #[always, n] (inner.proof.app (always.app n)) }

/-- A game or a list is known only by its readings. -/
partial def flattenForallOther (p : Expr) : FlattenM Flat :=
  withLocalDeclD p.bindingName! p.bindingDomain! fun x => do
    let body := p.bindingBody!.instantiate1 x
    let inner ← flatten .goal body
    let readings := (unknownsOf inner.formula).filter (·.containsFVar x.fvarId!)
    let flat ← readings.foldlM (·.generalize body ·) inner
    withLocalDeclD `enough flat.formula fun enough =>
      return { flat with proof := ← mkLambdaFVars #[enough, x] (flat.proof.app enough) }

partial def flattenOptions (role : Role) (p list P : Expr) : FlattenM Flat := do
  let rule ← match list.getAppFn.constName?, role with
    | ``options, .goal => pure ``all_options_of
    | ``options, .hypothesis => pure ``of_all_options
    | ``lowerings, .goal => pure ``all_lowerings_of
    | ``lowerings, .hypothesis => pure ``of_all_lowerings
    | _, _ => throwError "the items of this list cannot be spelled out: {list}"
  let link ← mkAppM rule #[list.appArg!, P]
  let step ← Core.betaReduce (← inferType link)
  let other := if role matches .goal then step.bindingDomain! else step.bindingBody!
  return (← flattenSpelled role other).through role p other link

end
end Mexcheck.Tactics
