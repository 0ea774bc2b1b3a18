import Mexcheck.Tactics.Settings
import Mexcheck.Theory.Descent
import Mexcheck.Theory.Nim
import Mexcheck.Theory.Periods
/-! Equations that spell a statement out with `¬`, `→`, `∀`, `≤` and `=` alone, and with no list left in it. -/
namespace Mexcheck

variable {α β Name : Type} {p q : Prop} {P : α → Prop} {x : α} {xs ys : List α} {a b : Int}

/-! ### Logic -/

@[spelling] theorem spell_and : p ∧ q ↔ ¬ (p → ¬ q) := by grind
@[spelling] theorem spell_or : p ∨ q ↔ (¬ p → q) := by grind
@[spelling] theorem spell_iff : (p ↔ q) ↔ (p → q) ∧ (q → p) := by grind
@[spelling] theorem spell_exists : (∃ x, P x) ↔ ¬ ∀ x, ¬ P x := by simp
@[spelling ↓] theorem spell_ite {_ : Decidable p} {r : Prop} : (if p then q else r) ↔ (p → q) ∧ (¬ p → r) := by grind
@[spelling] theorem spell_lt : a < b ↔ ¬ b ≤ a := by omega

attribute [spelling] Classical.not_not ne_eq ge_iff_le gt_iff_lt not_true_eq_false not_false_eq_true true_implies
  false_implies implies_true eq_self

@[spelling] theorem spell_decide {_ : Decidable p} : decide p = true ↔ p := decide_eq_true_iff

/-! ### Lists -/

def All (xs : List α) (P : α → Prop) : Prop := ∀ x ∈ xs, P x

/-- What is said of one item. Its unknowns are not shared with the other items, which keeps the automata small. -/
def Apart (p : Prop) : Prop := p

@[spelling ↓] theorem spell_forall_mem : (∀ x ∈ xs, P x) ↔ All xs P := .rfl
@[spelling ↓] theorem spell_exists_mem : (∃ x ∈ xs, P x) ↔ ¬ All xs (¬ P ·) := by simp [All]
@[spelling] theorem spell_mem : x ∈ xs ↔ ¬ All xs (x ≠ ·) := by simp [All]
@[spelling] theorem spell_subset : xs ⊆ ys ↔ All xs (· ∈ ys) := .rfl
@[spelling] theorem spell_is_empty : xs = [] ↔ All xs fun _ => False := List.eq_nil_iff_forall_not_mem

@[spelling] theorem all_nil : All [] P ↔ True := by simp [All]
@[spelling] theorem all_cons : All (x :: xs) P ↔ Apart (P x) ∧ All xs P := by simp [All, Apart]
/-- The same, before `P` is spelled, so that the ranges inside it know the item. -/
@[spelling ↓] theorem all_cons_early : All (x :: xs) P ↔ Apart (P x) ∧ All xs P := all_cons
@[spelling] theorem all_append : All (xs ++ ys) P ↔ All xs P ∧ All ys P := List.forall_mem_append
@[spelling] theorem all_map {f : β → α} {xs : List β} : All (xs.map f) P ↔ All xs fun x => P (f x) :=
  List.forall_mem_map
@[spelling] theorem all_flatMap {f : β → List α} {xs : List β} : All (xs.flatMap f) P ↔ All xs fun x => All (f x) P :=
  List.forall_mem_flatMap
@[spelling] theorem all_ite {_ : Decidable p} : All (if p then xs else ys) P ↔ (p → All xs P) ∧ (¬ p → All ys P) := by
  grind
@[spelling] theorem all_range {P : Int → Prop} : All (a ..= b) P ↔ ∀ n, a ≤ n → n ≤ b → P n := by simp [All]
@[spelling] theorem all_eraseDups [DecidableEq α] : All xs.eraseDups P ↔ All xs P := by simp [All]
@[spelling] theorem all_sorted [LT α] [DecidableLT α] : All (sorted xs) P ↔ All xs P := by
  have same_members x : x ∈ sorted xs ↔ x ∈ xs := by induction xs <;> grind [sorted]
  simp only [All, same_members]

@[spelling] theorem len_nil : len ([] : List α) = 0 := rfl
@[spelling] theorem len_cons : len (x :: xs) = len xs + 1 := rfl
@[spelling] theorem xor_of_nil : xor_of [] = 0 := rfl
@[spelling] theorem xor_of_cons {rest : List Int} : xor_of (a :: rest) = a ^^^ xor_of rest := rfl

attribute [spelling] Int.fdiv_eq_ediv_of_nonneg Int.fmod_eq_emod_of_nonneg power set_of indices low_bit AreNatural
  lowerings List.cons.injEq List.sum_nil List.sum_cons List.flatMap_nil List.flatMap_cons List.nil_append
  List.cons_append List.append_nil List.map_nil List.map_cons

/-! ### Outcomes, as numbers -/

def Outcome.code : Outcome → Int
  | .P => 0
  | .N => 1
  | .D => 2

@[spelling] theorem spell_outcome_eq {one other : Outcome} : one = other ↔ one.code = other.code := by
  cases one <;> cases other <;> decide
@[spelling] theorem code_p : Outcome.P.code = 0 := rfl
@[spelling] theorem code_n : Outcome.N.code = 1 := rfl
@[spelling] theorem code_d : Outcome.D.code = 2 := rfl
@[spelling] theorem code_ite {_ : Decidable p} {one other : Outcome} :
    (if p then one else other).code = if p then one.code else other.code := apply_ite ..
@[spelling] theorem code_item {outcomes : List Outcome} : (item outcomes a).code = item (outcomes.map (·.code)) a := by
  simp only [item, len, List.length_map, List.getD_eq_getElem?_getD, List.getElem?_map]
  exact (Option.getD_map ..).symm

/-! ### Positions -/

@[spelling] theorem spell_sum {G H : Position Name} : G + H = .sum G H := rfl

variable [Rules Name] {G H : Position Name} {name : Name}

@[spelling] theorem options_named : options (.named name) = Rules.moves name := rfl
@[spelling] theorem options_sum : options (.sum G H) = (options G).map (· + H) ++ (options H).map (G + ·) := rfl
@[spelling] theorem legal_named : Legal (.named name) = Rules.IsLegal name := rfl
@[spelling] theorem legal_sum : Legal (.sum G H) ↔ Legal G ∧ Legal H := .rfl
@[spelling] theorem ending_named : endingRule (.named name) [] = Rules.ending name := rfl

/-! The usual questions need no unknown for the outcome. -/

@[spelling ↓] theorem outcome_eq_p : outcome G = .P ↔ grundy G = 0 := by grind [outcome]
@[spelling ↓] theorem outcome_eq_n : outcome G = .N ↔ grundy G ≠ 0 := by grind [outcome]
@[spelling ↓] theorem misere_outcome_eq_p : misere_outcome G = .P ↔ misere_grundy G = 0 := by grind [misere_outcome]
@[spelling ↓] theorem misere_outcome_eq_n : misere_outcome G = .N ↔ misere_grundy G ≠ 0 := by grind [misere_outcome]

section
variable {_ : Decidable p}
omit [Rules Name] in
@[spelling] theorem ite_eq {K : Position Name} : (if p then G else H) = K ↔ if p then G = K else H = K := by grind
omit [Rules Name] in
@[spelling] theorem eq_ite {K : Position Name} : K = (if p then G else H) ↔ if p then K = G else K = H := by grind
@[spelling] theorem ends_ite : Ends (if p then G else H) ↔ if p then Ends G else Ends H := by grind
@[spelling] theorem options_ite : options (if p then G else H) = if p then options G else options H := apply_ite ..
@[spelling] theorem legal_ite : Legal (if p then G else H) = if p then Legal G else Legal H := apply_ite ..
@[spelling] theorem grundy_ite : grundy (if p then G else H) = if p then grundy G else grundy H := apply_ite ..
@[spelling] theorem misere_grundy_ite :
    misere_grundy (if p then G else H) = if p then misere_grundy G else misere_grundy H := apply_ite ..
@[spelling] theorem outcome_with_endings_ite :
    outcome_with_endings (if p then G else H) = if p then outcome_with_endings G else outcome_with_endings H := apply_ite ..
end

attribute [spelling] outcome misere_outcome Rules.moves Rules.IsLegal Rules.ending Position.named.injEq
  Precedes List.length_nil List.length_cons OptionsMatch Match Shifted inFirstPeriod

end Mexcheck
