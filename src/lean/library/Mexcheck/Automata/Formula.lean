import Mexcheck.Automata.Atoms
import Mexcheck.Automata.Projection
/-! Formulas of Büchi arithmetic, and the theorem that a formula is true if its evidence passes the check. -/
namespace Mexcheck.Automata

/-- An integer that is linear in the variables. -/
inductive Linear
  | var (i : Nat)
  | const (c : Int)
  | add (s t : Linear)
  | sub (s t : Linear)
  | neg (t : Linear)
  | mul (c : Int) (t : Linear)
  | times (t : Linear) (c : Int)

def addWeights : List Int → List Int → List Int
  | a :: as, b :: bs => (a + b) :: addWeights as bs
  | [], weights | weights, [] => weights

theorem weighted_add (as bs : List Int) (xs : Tuple) :
    weighted (addWeights as bs) xs = weighted as xs + weighted bs xs := by
  fun_induction addWeights as bs generalizing xs <;> grind [weighted]

theorem weighted_mul (c : Int) (weights : List Int) (xs : Tuple) :
    weighted (weights.map (c * ·)) xs = c * weighted weights xs := by
  induction weights generalizing xs <;> grind [weighted]

theorem weighted_single (i : Nat) (xs : Tuple) : weighted (List.replicate i 0 ++ [1]) xs = xs i := by
  induction i generalizing xs <;> simp [List.replicate_succ, Tuple.tail, *]

namespace Linear

def eval (xs : Tuple) : Linear → Int
  | var i => xs i
  | const c => c
  | add s t => s.eval xs + t.eval xs
  | sub s t => s.eval xs - t.eval xs
  | neg t => -t.eval xs
  | mul c t => c * t.eval xs
  | times t c => t.eval xs * c

def weights : Linear → List Int
  | var i => List.replicate i 0 ++ [1]
  | const _ => []
  | add s t => addWeights s.weights t.weights
  | sub s t => addWeights s.weights (t.weights.map (-1 * ·))
  | neg t => t.weights.map (-1 * ·)
  | mul c t | times t c => t.weights.map (c * ·)

theorem weighted_weights (t : Linear) (xs : Tuple) : weighted t.weights xs = t.eval xs - t.eval .zero := by
  induction t <;> simp only [weights, eval, weighted_add, weighted_mul, weighted_single, *] <;>
    grind [weighted, Tuple.zero]

end Linear

inductive Formula
  | le (s t : Linear)
  | eq (s t : Linear)
  | bitwise (op : Bitwise) (left right result : Nat)
  | not (p : Formula)
  | implies (p q : Formula)
  | all (p : Formula)

def Formula.Holds : Formula → Tuple → Prop
  | le s t, xs => s.eval xs ≤ t.eval xs
  | eq s t, xs => s.eval xs = t.eval xs
  | bitwise op left right result, xs => op.apply (xs left) (xs right) = xs result
  | not p, xs => ¬ p.Holds xs
  | implies p q, xs => p.Holds xs → q.Holds xs
  | all p, xs => ∀ x, p.Holds (.cons x xs)

def Linear.machineOfLe (s t : Linear) : Machine Int :=
  atMost (s.sub t).weights (t.eval .zero - s.eval .zero)

def Linear.machineOfEq (s t : Linear) : Machine (Option Int) :=
  exactly (s.sub t).weights (t.eval .zero - s.eval .zero)

/-- A table for each part of a formula. -/
inductive Evidence
  | le (table : Table) (classes : Table.Classes Int)
  | eq (table : Table) (classes : Table.Classes (Option Int))
  | bitwise (table : Table) (classes : Table.Classes Bool)
  | not (inner : Evidence)
  | implies (table : Table) (classes : Table.Classes (Nat × Nat)) (premise conclusion : Evidence)
  | all (table : Table) (classes : Table.Classes (List Nat)) (padded : List Nat) (body : Evidence)

namespace Evidence

def table : Evidence → Table
  | le table .. | eq table .. | bitwise table .. | implies table .. | all table .. => table
  | not inner => inner.table.not

def check : Evidence → Formula → Bool
  | le table classes, .le s t => table.simulates classes (s.machineOfLe t)
  | eq table classes, .eq s t => table.simulates classes (s.machineOfEq t)
  | bitwise table classes, .bitwise op left right result => table.simulates classes (digitwise op left right result)
  | not inner, .not p => inner.check p
  | implies table classes premise conclusion, .implies p q =>
    premise.check p && conclusion.check q &&
      table.simulates classes (premise.table.machine.implies conclusion.table.machine)
  | all table classes padded body, .all p =>
    body.check p && body.table.not.isPaddedBy padded &&
      table.simulates classes (body.table.not.project padded).not
  | _, _ => false

theorem decides_of_check {evidence : Evidence} {p : Formula} (passes : evidence.check p) :
    evidence.table.machine.Decides p.Holds := by
  induction evidence generalizing p <;> cases p <;>
    simp only [check, Bool.and_eq_true, Bool.false_eq_true] at passes
  case le.le =>
    refine Table.decides_of_simulates passes fun n xs fits => (atMost_decides n xs fits).trans ?_
    simp only [Linear.weighted_weights, Linear.eval, Formula.Holds]
    omega
  case eq.eq =>
    refine Table.decides_of_simulates passes fun n xs fits => (exactly_decides n xs fits).trans ?_
    simp only [Linear.weighted_weights, Linear.eval, Formula.Holds]
    omega
  case bitwise.bitwise => exact Table.decides_of_simulates passes digitwise_decides
  case not.not inner _ => exact Table.machine_not _ ▸ (inner passes).not
  case implies.implies premise conclusion _ _ =>
    exact Table.decides_of_simulates passes.2 ((premise passes.1.1).implies (conclusion passes.1.2))
  case all.all body _ =>
    have failures := Table.machine_not _ ▸ (body passes.1.1).not
    have no_failure := (Table.project_decides passes.1.2 failures).not
    exact Table.decides_of_simulates passes.2 (by simpa [Formula.Holds] using no_failure)

def proves (evidence : Evidence) (p : Formula) : Bool :=
  evidence.check p && evidence.table.machine.accepts 0

theorem holds_of_proves (evidence : Evidence) (p : Formula) (passes : evidence.proves p) : p.Holds .zero := by
  simp only [proves, Bool.and_eq_true] at passes
  exact (decides_of_check passes.1 0 .zero fun _ => Nat.one_pos).1 passes.2

end Evidence
end Mexcheck.Automata
