import Mexcheck.Automata.Atoms
import Mexcheck.Tactics.Spelling
/-! The laws by which `arithmetic` trades each term that is not linear for an unknown. -/
namespace Mexcheck.Laws
open Automata

/-! ### What pins each operator down -/

def clamp (a : Int) : Int := a.toNat

def Digitwise (op : Bitwise) (a b result : Int) : Prop := op.apply a.toNat b.toNat = result.toNat

theorem of_clamp (a : Int) : (0 ≤ a → clamp a = a) ∧ (a < 0 → clamp a = 0) := by grind [clamp]

theorem of_div (a c : Int) (positive : 0 < c) : c * (a / c) ≤ a ∧ a < c * (a / c) + c :=
  ⟨Int.mul_ediv_self_le (by omega), Int.lt_mul_ediv_self_add positive⟩

theorem of_min (a b : Int) : (a ≤ b → min a b = a) ∧ (b < a → min a b = b) := by omega

theorem of_max (a b : Int) : (a ≤ b → max a b = b) ∧ (b < a → max a b = a) := by omega

theorem of_abs (a : Int) : (0 ≤ a → abs a = a) ∧ (a < 0 → abs a = -a) := by grind [abs]

theorem of_ite (c : Prop) (_ : Decidable c) (a b : Int) : (c → ite c a b = a) ∧ (¬ c → ite c a b = b) := by grind

theorem of_top_bit (a : Int) :
    (a ≤ 0 → top_bit a = 0) ∧ (0 < a → top_bit a ≤ a ∧ a < 2 * top_bit a ∧ top_bit a &&& top_bit a - 1 = 0) := by
  refine ⟨fun _ => if_pos ‹_›, fun positive => ?_⟩
  have is_power : top_bit a = ↑(2 ^ a.toNat.log2 : Nat) := by simp [top_bit, Int.not_le.2 positive]
  have := Nat.log2_self_le (n := a.toNat) (by omega)
  have := Nat.lt_log2_self (n := a.toNat)
  refine ⟨by omega, by omega, Int.natCast_eq_zero.2 ?_⟩
  rw [is_power, Int.toNat_natCast, Int.pred_toNat, Int.toNat_natCast, Nat.and_two_pow_sub_one_eq_mod, Nat.mod_self]

/-- Only whether it is 0, 1 or more, and its parity. -/
theorem of_popcount (a : Int) : 0 ≤ a →
    0 ≤ popcount a ∧ (popcount a = 0 ↔ a = 0) ∧ (popcount a = 1 ↔ a ≠ 0 ∧ a &&& a - 1 = 0) ∧
      ∃ p, 0 ≤ p ∧ p ^^^ p / 2 = a ∧ popcount a % 2 = p % 2 := by
  intro natural
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  have ⟨nonneg, is_zero, is_one⟩ := popcount_small n
  have ⟨p, is_code, has_parity⟩ := exists_parities n
  refine ⟨nonneg, by omega, ?_, p, by omega, congrArg Nat.cast is_code, has_parity⟩
  have cleared : (n : Int) &&& n - 1 = ↑(n &&& (n - 1)) := congrArg (fun m => Int.ofNat (n &&& m)) (Int.pred_toNat n)
  rw [is_one, cleared, ← Nat.ne_zero_and_sub_one_eq_zero_iff_isPowerOfTwo]
  omega

theorem of_mex (values : List Int) : mex values ∉ values ∧ ∀ v, 0 ≤ v → v < mex values → v ∈ values :=
  ⟨mex_not_mem values, fun _ => mem_of_lt_mex⟩

theorem of_min_of (xs : List Int) : xs ≠ [] → min_of xs ∈ xs ∧ ∀ x ∈ xs, min_of xs ≤ x := by
  cases found : xs.min? <;> simp only [min_of, found]
  · exact absurd (List.min?_eq_none_iff.1 found)
  · exact fun _ => List.min?_eq_some_iff.1 found

theorem of_max_of (xs : List Int) : xs ≠ [] → max_of xs ∈ xs ∧ ∀ x ∈ xs, x ≤ max_of xs := by
  cases found : xs.max? <;> simp only [max_of, found]
  · exact absurd (List.max?_eq_none_iff.1 found)
  · exact fun _ => List.max?_eq_some_iff.1 found

/-- If `place` is among the places of the list, counted from `first`, then `found` stands there. -/
@[spelling] def Lookup (place found : Int) : (first : Int) → List Int → Prop
  | _, [] => True
  | first, x :: rest => (place = first → found = x) ∧ Lookup place found (first + 1) rest

theorem lookup_getD (xs : List Int) (place first : Int) (found : Int)
    (is_there : first ≤ place → found = xs.getD (place - first).toNat 0) : Lookup place found first xs := by
  induction xs generalizing first with
  | nil => trivial
  | cons x rest ih =>
    refine ⟨by grind, ih _ fun later => ?_⟩
    have : (place - first).toNat = (place - (first + 1)).toNat + 1 := by omega
    simpa [this] using is_there (by omega)

theorem of_item (xs : List Int) (i : Int) : ∀ place, 0 ≤ place → place = i % len xs → Lookup place (item xs i) 0 xs :=
  fun _ _ is_place => lookup_getD _ _ _ _ fun _ => by simp [item, is_place]

theorem of_code (result : Outcome) : result.code ≤ 2 := by cases result <;> decide

/-! ### What is evidently natural, and so needs one track of an automaton and not two -/

variable {a b : Int}

theorem numeral_nonneg (n : Nat) : 0 ≤ (OfNat.ofNat n : Int) := Int.natCast_nonneg n
theorem clamp_nonneg : 0 ≤ clamp a := Int.natCast_nonneg _
theorem and_nonneg : 0 ≤ a &&& b := Int.natCast_nonneg _
theorem or_nonneg : 0 ≤ a ||| b := Int.natCast_nonneg _
theorem len_nonneg {α : Type} {xs : List α} : 0 ≤ len xs := Int.natCast_nonneg _
theorem abs_nonneg : 0 ≤ abs a := by grind [abs]
theorem mod_nonneg {n : Nat} (positive : n.blt 1 = false) : 0 ≤ a % OfNat.ofNat n :=
  Int.emod_nonneg _ (Int.natCast_ne_zero.2 (by rintro rfl; cases positive))
theorem top_bit_nonneg : 0 ≤ top_bit a := by grind [of_top_bit a]
theorem code_nonneg {result : Outcome} : 0 ≤ result.code := by cases result <;> decide
theorem ite_nonneg {c : Prop} {_ : Decidable c} (_ : 0 ≤ a) (_ : 0 ≤ b) : 0 ≤ ite c a b := by grind
theorem min_nonneg (_ : 0 ≤ a) (_ : 0 ≤ b) : 0 ≤ min a b := by omega
theorem max_nonneg_left (_ : 0 ≤ a) : 0 ≤ max a b := by omega
theorem max_nonneg_right (_ : 0 ≤ b) : 0 ≤ max a b := by omega

/-! ### Unknowns and variables, as natural numbers -/

theorem at_natural (Q : Int → Prop) (t : Int) (natural : 0 ≤ t) (always : ∀ n : Nat, Q n) : Q t :=
  Int.toNat_of_nonneg natural ▸ always t.toNat

theorem at_integer (Q : Int → Prop) (t : Int) (always : ∀ m n : Nat, Q (m - n)) : Q t :=
  Int.toNat_sub_toNat_neg t ▸ always t.toNat (-t).toNat

theorem at_truth (Q : Prop → Prop) (p : Prop) (always : ∀ n : Nat, Q ((n : Int) = 0)) : Q p := by
  by_cases holds : p
  · simpa [holds] using always 0
  · simpa [holds] using always 1

theorem forall_natural (Q : Int → Prop) (low : Int) (natural : 0 ≤ low) :
    (∀ x, low ≤ x → Q x) ↔ ∀ n : Nat, low ≤ n → Q n :=
  ⟨fun always n => always n, fun always x above => at_natural (fun x => low ≤ x → Q x) x (by omega) always above⟩

theorem forall_integer (Q : Int → Prop) : (∀ x, Q x) ↔ ∀ m n : Nat, Q (m - n) :=
  ⟨fun always _ _ => always _, fun always x => at_integer Q x always⟩

theorem true_iff : True ↔ (0 : Int) ≤ 0 := by decide
theorem false_iff : False ↔ (1 : Int) ≤ 0 := by decide

/-! ### Options that cannot be listed: all that is known is which values they have -/

variable {Name : Type} [Rules Name]

theorem all_options_of (G : Position Name) (P : Position Name → Prop)
    (of_others : ∀ option, (Ends G → Ends option ∧ grundy option ≠ grundy G) → P option) : All (options G) P :=
  fun option is_option => of_others option fun ends => ⟨ends.option is_option, (mex_rule G ends).1 option is_option⟩

theorem of_all_options (G : Position Name) (P : Position Name → Prop) (all : All (options G) P) :
    Ends G → ∀ v, 0 ≤ v → v < grundy G → ∃ option, Ends option ∧ grundy option = v ∧ P option := by
  intro ends v nonneg below
  have ⟨option, is_option, has_value⟩ := (mex_rule G ends).2 v nonneg below
  exact ⟨option, ends.option is_option, has_value, all option is_option⟩

theorem all_lowerings_of (heaps : List Int) (P : List Int → Prop)
    (of_others : ∀ left, (AreNatural heaps → AreNatural left) → xor_of left ≠ xor_of heaps → P left) :
    All (lowerings heaps) P :=
  fun left moved => of_others left (fun natural => (lowering_is_smaller natural moved).1) (own_sum_is_not_reached moved)

theorem of_all_lowerings (heaps : List Int) (P : List Int → Prop) (all : All (lowerings heaps) P) :
    ∀ v, 0 ≤ v → v < xor_of heaps → ∃ left, (AreNatural heaps → AreNatural left) ∧ xor_of left = v ∧ P left := by
  intro v nonneg below
  have ⟨left, moved, has_sum⟩ := smaller_sums_are_reached nonneg below
  exact ⟨left, fun natural => (lowering_is_smaller natural moved).1, has_sum, all left moved⟩

end Mexcheck.Laws
