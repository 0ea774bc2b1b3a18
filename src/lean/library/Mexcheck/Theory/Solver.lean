import Std.Data.TreeMap.Basic
import Mexcheck.Theory.Nim
import Mexcheck.Theory.Sums
/-! A solver that remembers positions. Each label that it finds carries the proof that it is right. -/
namespace Mexcheck

variable {Name Label : Type}

mutual
def Position.decEq [DecidableEq Name] : (G H : Position Name) → Decidable (G = H)
  | .named a, .named b => decidable_of_iff (a = b) (by simp)
  | .game Gs, .game Hs => @decidable_of_iff _ (Gs = Hs) (by simp) (Position.listDecEq Gs Hs)
  | .sum G G', .sum H H' =>
    @decidable_of_iff _ (G = H ∧ G' = H') (by simp) (@instDecidableAnd _ _ (G.decEq H) (G'.decEq H'))
  | .named _, .game _ | .named _, .sum .. | .game _, .named _ | .game _, .sum ..
  | .sum .., .named _ | .sum .., .game _ => isFalse nofun

def Position.listDecEq [DecidableEq Name] : (Gs Hs : List (Position Name)) → Decidable (Gs = Hs)
  | [], [] => isTrue rfl
  | G :: Gs, H :: Hs =>
    @decidable_of_iff _ (G = H ∧ Gs = Hs) (by simp) (@instDecidableAnd _ _ (G.decEq H) (Position.listDecEq Gs Hs))
  | [], _ :: _ | _ :: _, [] => isFalse nofun
end

instance [DecidableEq Name] : DecidableEq (Position Name) := Position.decEq
instance : Inhabited (Position Name) := ⟨.game []⟩

def Position.names : Position Name → List Name
  | .named name => [name]
  | .game _ => []
  | .sum G H => G.names ++ H.names

variable [Rules Name]

class DecidableRules (Name : Type) [Rules Name] where
  isLegal : (name : Name) → Decidable (Rules.IsLegal name)

instance Position.decLegal [DecidableRules Name] : (G : Position Name) → Decidable (Legal G)
  | .named name => DecidableRules.isLegal name
  | .game _ => isTrue trivial
  | .sum G H => @instDecidableAnd _ _ G.decLegal H.decLegal

/-- The label of a position from which play ends. -/
abbrev Labelled (rule : Position Name → List Label → Label) (G : Position Name) :=
  { found : Label // Ends G ∧ label rule G = some found }

/-- Values that a theorem gives. -/
class Theorems (Name : Type) [Rules Name] where
  value : (name : Name) → Option (Labelled normalRule (.named name))

instance (priority := low) : Theorems Name := ⟨fun _ => none⟩

theorem Ends.label_grundy {G : Position Name} (ends : Ends G) : label normalRule G = some (grundy G) := by
  rw [grundy, ends.label_eq normalRule 0]
  rfl

def IsNim.value {nim : List Int → Name} (is_nim : IsNim nim) (heaps : List Int) :
    Option (Labelled normalRule (.named (nim heaps))) :=
  if natural : ∀ heap ∈ heaps, 0 ≤ heap then
    have ends := (is_nim.ends heaps).2 natural
    some ⟨xor_of heaps, ends, is_nim.grundy heaps natural ▸ ends.label_grundy⟩
  else none

def Labelled.sum {G H : Position Name} (left : Labelled normalRule G) (right : Labelled normalRule H) :
    Labelled normalRule (G + H) :=
  have ends := left.2.1.sum right.2.1
  ⟨left.1 ^^^ right.1, ends, by
    rw [ends.label_grundy, grundy_sum G H left.2.1 right.2.1]
    simp only [grundy, left.2.2, right.2.2, Option.getD_some]⟩

variable [Ord Name]

/-- Nothing is assumed of the order, since each entry names its own position. -/
abbrev Solved (rule : Position Name → List Label → Label) := Std.TreeMap (List Name) (Σ G, Labelled rule G)

/-- It fails at an illegal position, and where play is too long. -/
abbrev Solver (rule : Position Name → List Label → Label) := (G : Position Name) → StateT (Solved rule) Option (Labelled rule G)

variable {rule : Position Name → List Label → Label}

def Solver.each (solve : Solver rule) : (Gs : List (Position Name)) →
    StateT (Solved rule) Option { found // (∀ G ∈ Gs, Ends G) ∧ Gs.mapM (label rule) = some found }
  | [] => return ⟨[], nofun, rfl⟩
  | G :: Gs => do
    let ⟨first, is_first⟩ ← solve G
    let ⟨rest, is_rest⟩ ← solve.each Gs
    return ⟨first :: rest, by simpa [is_first] using is_rest.1, by simp [is_first, is_rest]⟩

section
variable [DecidableEq Name] [DecidableRules Name]

/-- Solves a position by the rule, if `solve` solves its options. -/
def Solver.byOptions (solve : Solver rule) : Solver rule := fun G => do
  if let some ⟨stored, found⟩ := (← get).get? G.names then
    if same : stored = G then return same ▸ found
  if legal : Legal G then
    let ⟨labels, all_end, are_labels⟩ ← solve.each (options G)
    let found := ⟨rule G labels, .of_options legal all_end, by rw [label, are_labels]; rfl⟩
    modify (·.insert G.names ⟨G, found⟩)
    return found
  else failure

def plainSolver (rule : Position Name → List Label → Label) : (depth : Nat) → Solver rule
  | 0, _ => failure
  | depth + 1, G => Solver.byOptions (plainSolver rule depth) G

def valueSolver [Theorems Name] : (depth : Nat) → Solver (normalRule (Name := Name))
  | 0, _ => failure
  | depth + 1, .sum G H => return (← valueSolver depth G).sum (← valueSolver depth H)
  | depth + 1, .named name =>
    match Theorems.value name with
    | some found => return found
    | none => Solver.byOptions (valueSolver depth) (.named name)
  | depth + 1, G => Solver.byOptions (valueSolver depth) G

end

def longestPlay : Nat := 100000

/-- All that is learnt in solving these positions. -/
def Solver.table (solve : Solver rule) (Gs : List (Position Name)) : Solved rule :=
  Gs.foldl (fun solved G => ((solve G).run solved).elim solved (·.2)) ∅

/-- `label rule`, but sooner. -/
def Solver.label (solve : Solver rule) (solved : Solved rule) (G : Position Name) : Option Label :=
  match (solve G).run solved with
  | some (found, _) => some found.1
  | none => Mexcheck.label rule G

theorem Solver.label_eq (solve : Solver rule) (solved : Solved rule) : Mexcheck.label rule = solve.label solved := by
  funext G
  unfold Solver.label
  split
  next found _ _ => exact found.2.2
  next => rfl

/-- It answers only where the solver does. -/
def Solver.ends (solve : Solver rule) (solved : Solved rule) (G : Position Name) : Bool :=
  ((solve G).run solved).isSome

theorem Solver.ends_of (solve : Solver rule) (solved : Solved rule) (G : Position Name)
    (is_solved : solve.ends solved G) : Ends G :=
  (((solve G).run solved).get is_solved).1.2.1

end Mexcheck
