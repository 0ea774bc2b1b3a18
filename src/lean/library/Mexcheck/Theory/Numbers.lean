import Mexcheck.Operators
/-! What is needed of ranges, and of binary digits. -/
namespace Mexcheck

variable {a b c : Int}

@[simp] theorem mem_range {n : Int} : n ∈ (a ..= b) ↔ a ≤ n ∧ n ≤ b := by
  simp only [range, List.mem_map, List.mem_range]
  exact ⟨by omega, fun _ => ⟨(n - a).toNat, by omega⟩⟩

theorem xor_def : a ^^^ b = ↑(a.toNat ^^^ b.toNat) := rfl

theorem xor_nonneg (a b : Int) : 0 ≤ a ^^^ b := Int.natCast_nonneg _

theorem xor_comm (a b : Int) : a ^^^ b = b ^^^ a := by simp only [xor_def, Nat.xor_comm]

theorem xor_of_nonneg (xs : List Int) : 0 ≤ xor_of xs := by
  cases xs
  · decide
  · exact xor_nonneg ..

theorem xor_left_cancel (_ : 0 ≤ b) (_ : 0 ≤ c) (same : a ^^^ b = a ^^^ c) : b = c := by
  have := congrArg (a.toNat ^^^ ·) (Int.ofNat_inj.1 same)
  simp only [← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor] at this
  omega

theorem Nat.xor_by_digits (a b : Nat) : a ^^^ b = 2 * (a / 2 ^^^ b / 2) + (a + b) % 2 := by
  have := Nat.xor_div_two (a := a) (b := b)
  have := Nat.xor_mod_two_eq_one (a := a) (b := b)
  omega

/-- At the first digit where `v` and `a ^^^ b` differ, one of `a` and `b` has a 1, and can be lowered. -/
theorem Nat.lt_xor_cases {a b v : Nat} (below : v < a ^^^ b) : v ^^^ b < a ∨ a ^^^ v < b := by
  induction size : a ^^^ b using Nat.strongRecOn generalizing a b v with
  | ind _ ih =>
    have := Nat.xor_by_digits a b
    rw [Nat.xor_by_digits v b, Nat.xor_by_digits a v]
    by_cases differ_last : v / 2 = a / 2 ^^^ b / 2
    · have : v / 2 ^^^ b / 2 = a / 2 := by simp [differ_last, Nat.xor_assoc]
      have : a / 2 ^^^ v / 2 = b / 2 := by simp [differ_last, ← Nat.xor_assoc]
      omega
    · have := ih _ (by omega) (a := a / 2) (b := b / 2) (v := v / 2) (by omega) rfl
      omega

/-- Any smaller nim-sum is reached by lowering one of the two numbers. -/
theorem lower_xor {v : Int} (nonneg : 0 ≤ v) (below : v < a ^^^ b) :
    (∃ lower, 0 ≤ lower ∧ lower < a ∧ lower ^^^ b = v) ∨ ∃ lower, 0 ≤ lower ∧ lower < b ∧ a ^^^ lower = v := by
  obtain ⟨v, rfl⟩ := Int.eq_ofNat_of_zero_le nonneg
  refine (Nat.lt_xor_cases (Int.ofNat_lt.1 below)).imp (fun _ => ?_) (fun _ => ?_)
  · exact ⟨↑(v ^^^ b.toNat), by omega, by omega, by simp [xor_def, Nat.xor_assoc]⟩
  · exact ⟨↑(a.toNat ^^^ v), by omega, by omega, by simp [xor_def, ← Nat.xor_assoc]⟩

theorem popcount_natCast (n : Nat) : popcount n = if n = 0 then 0 else ↑(n % 2) + popcount ↑(n / 2) := by
  rw [popcount]
  simp

theorem popcount_small (n : Nat) :
    0 ≤ popcount n ∧ (popcount n = 0 ↔ n = 0) ∧ (popcount n = 1 ↔ n.isPowerOfTwo) := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    have by_halves : n.isPowerOfTwo ↔ n = 1 ∨ n % 2 = 0 ∧ (n / 2).isPowerOfTwo := by
      refine ⟨fun | ⟨0, _⟩ => by omega | ⟨k + 1, _⟩ => .inr ⟨by omega, k, by omega⟩, ?_⟩
      exact fun | .inl is_one => ⟨0, is_one⟩ | .inr ⟨_, k, _⟩ => ⟨k + 1, by omega⟩
    rw [popcount_natCast]
    split
    · simpa [*] using mt Nat.pos_of_isPowerOfTwo (Nat.lt_irrefl 0)
    · have := ih (n / 2) (by omega)
      grind

/-- Each digit of `p` is the parity of the ones of `n` from there on, so that `n` is its Gray code. -/
theorem exists_parities (n : Nat) : ∃ p : Nat, p ^^^ p / 2 = n ∧ popcount n % 2 = p % 2 := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    rw [popcount_natCast]
    split
    · exact ⟨0, by simp [*]⟩
    · obtain ⟨higher, is_code, has_parity⟩ := ih (n / 2) (by omega)
      refine ⟨2 * higher + (n + higher) % 2, ?_, by omega⟩
      have halved : (2 * higher + (n + higher) % 2) / 2 = higher := by omega
      rw [halved, Nat.xor_by_digits, halved, is_code]
      omega

end Mexcheck
