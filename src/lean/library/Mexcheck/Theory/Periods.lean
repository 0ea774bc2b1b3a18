import Mexcheck.Theory.Sums
/-!
The window theorem: a heap game whose values repeat over a long enough window repeats for ever.

Past the window, the options of heap `n + period` must match those of heap `n`, part by part. That covers subtraction
games, and it is Guy and Smith's argument for octal games.
-/
namespace Mexcheck

variable {Name : Type} [Rules Name]

/-- The two are sums of related parts, in an order that is the same up to swapping and regrouping. -/
def Match (Related : Name → Name → Prop) : Position Name → Position Name → Prop
  | .named a, .named x => Related a x
  | .sum (.named a) (.named b), .sum (.named x) (.named y) =>
    Related a x ∧ Related b y ∨ Related a y ∧ Related b x
  | .sum (.sum (.named a) (.named b)) (.named c), .sum (.sum (.named x) (.named y)) (.named z) =>
    Related c z ∧ (Related a x ∧ Related b y ∨ Related a y ∧ Related b x) ∨
    Related c y ∧ (Related a x ∧ Related b z ∨ Related a z ∧ Related b x) ∨
    Related c x ∧ (Related a y ∧ Related b z ∨ Related a z ∧ Related b y)
  | _, _ => False

theorem Match.grundy_eq {Related : Name → Name → Prop} {G H : Position Name} (matched : Match Related G H)
    (same_value : ∀ {a x}, Related a x → grundy (.named a) = grundy (.named x)) (one : Ends G) (other : Ends H) :
    grundy G = grundy H := by
  have ends_parts {G H : Position Name} : Ends (.sum G H) ↔ Ends G ∧ Ends H := ends_sum
  have by_parts {G H : Position Name} : Ends G → Ends H → grundy (.sum G H) = grundy G ^^^ grundy H := grundy_sum G H
  unfold Match at matched
  split at matched
  · exact same_value matched
  · simp only [ends_parts] at one other
    rcases matched with ⟨a, b⟩ | ⟨a, b⟩ <;> simp only [by_parts, one, other, same_value a, same_value b]
    exact xor_comm ..
  · simp only [ends_parts] at one other
    rcases matched with ⟨c, both⟩ | ⟨c, both⟩ | ⟨c, both⟩ <;> rcases both with ⟨a, b⟩ | ⟨a, b⟩ <;>
      simp only [by_parts, ends_parts, one, other, and_self, same_value a, same_value b, same_value c] <;>
      simp only [xor_def, Int.toNat_natCast] <;> ac_rfl
  · cases matched

/-- One heap, or two that are a period apart, of which the lower is from `start` on and below `n`. -/
def Shifted (heap : Int → Name) (start period n : Int) (higher lower : Name) : Prop :=
  higher = lower ∨ ∃ size, start ≤ size ∧ size < n ∧ lower = heap size ∧ higher = heap (size + period)

/-- Each option of heap `n + period` matches one of heap `n`, and the other way round. -/
def OptionsMatch (heap : Int → Name) (start period n : Int) : Prop :=
  (∀ G ∈ options (.named (heap (n + period))), ∃ H ∈ options (.named (heap n)), Match (Shifted heap start period n) G H) ∧
  (∀ H ∈ options (.named (heap n)), ∃ G ∈ options (.named (heap (n + period))), Match (Shifted heap start period n) G H)

theorem OptionsMatch.grundy_eq {heap : Int → Name} {start period n : Int} (matched : OptionsMatch heap start period n)
    (higher : Ends (.named (heap (n + period)))) (lower : Ends (.named (heap n)))
    (so_far : ∀ size, start ≤ size → size < n → grundy (.named (heap (size + period))) = grundy (.named (heap size))) :
    grundy (.named (heap (n + period))) = grundy (.named (heap n)) := by
  have same_value {a x} : Shifted heap start period n a x → grundy (.named a) = grundy (.named x) := by
    rintro (rfl | ⟨size, late, below, rfl, rfl⟩)
    · rfl
    · exact so_far size late below
  have ⟨avoids, reaches⟩ := mex_rule _ lower
  rw [higher.grundy_eq]
  apply mex_eq (grundy_nonneg _) <;> simp only [List.mem_map]
  · rintro ⟨G, is_option, same⟩
    have ⟨H, is_other, alike⟩ := matched.1 G is_option
    exact avoids H is_other (alike.grundy_eq same_value (higher.option is_option) (lower.option is_other) ▸ same)
  · intro v nonneg below
    obtain ⟨H, is_other, rfl⟩ := reaches v nonneg below
    have ⟨G, is_option, alike⟩ := matched.2 H is_other
    exact ⟨G, is_option, alike.grundy_eq same_value (higher.option is_option) (lower.option is_other)⟩

/-- In a subtraction game, options match once the largest move cannot lead below `start`. -/
theorem subtraction_matches {heap : Int → Name} {start period windowEnd : Int} (takes : List Int)
    (moves : ∀ n, Rules.moves (heap n) = [.named (heap (n - s)) | for s in takes, if s ≤ n])
    (bounds : 0 ≤ start ∧ 0 ≤ period ∧ ∀ s ∈ takes, 0 < s ∧ start + s ≤ windowEnd) :
    ∀ n, windowEnd ≤ n → OptionsMatch heap start period n := by
  intro n beyond
  have all_are_legal m (large : windowEnd ≤ m) G :
      G ∈ options (.named (heap m)) ↔ ∃ s ∈ takes, G = .named (heap (m - s)) := by
    simp only [options, moves, List.mem_flatMap]
    grind
  have same_take s (is_take : s ∈ takes) :
      Match (Shifted heap start period n) (.named (heap (n + period - s))) (.named (heap (n - s))) :=
    have := bounds.2.2 s is_take
    .inr ⟨n - s, by omega, by omega, rfl, congrArg heap (by omega)⟩
  simp only [OptionsMatch, all_are_legal n beyond, all_are_legal (n + period) (by omega)]
  constructor <;> rintro _ ⟨s, is_take, rfl⟩ <;> exact ⟨_, ⟨s, is_take, rfl⟩, same_take s is_take⟩

/-- The heap below `start + period` that has the value of heap `n`. -/
def inFirstPeriod (start period n : Int) : Int := if n < start then n else start + (n - start) % period

theorem by_window (heap : Int → Name) {values : List Int} {start period : Int} (windowEnd : Int)
    (ends : ∀ n, 0 ≤ n → Ends (.named (heap n)))
    (window : 0 ≤ start ∧ 0 < period ∧ start ≤ windowEnd ∧ ∀ n ∈ 0 ..= windowEnd + period - 1,
      Ends (.named (heap n)) ∧ grundy (.named (heap n)) = item values (inFirstPeriod start period n))
    (beyond : ∀ n, windowEnd ≤ n → OptionsMatch heap start period n) :
    ∀ n, 0 ≤ n → grundy (.named (heap n)) = item values (inFirstPeriod start period n) := by
  obtain ⟨_, _, _, computed⟩ := window
  have repeats n (late : start ≤ n) : inFirstPeriod start period (n + period) = inFirstPeriod start period n := by
    have : n + period - start = n - start + period := by omega
    simp only [inFirstPeriod, this, Int.add_emod_right]
    omega
  intro n nonneg
  induction size : n.toNat using Nat.strongRecOn generalizing n with
  | ind _ ih =>
    by_cases in_window : n < windowEnd + period
    · exact (computed n (mem_range.2 (by omega))).2
    · have earlier m (nonneg : 0 ≤ m) (below : m < n) := ih _ (by omega) m nonneg rfl
      obtain ⟨lower, rfl⟩ : ∃ lower, n = lower + period := ⟨n - period, by omega⟩
      have so_far m (late : start ≤ m) (below : m < lower) :
          grundy (.named (heap (m + period))) = grundy (.named (heap m)) := by
        rw [earlier _ (by omega) (by omega), earlier m (by omega) (by omega), repeats m late]
      rw [(beyond lower (by omega)).grundy_eq (ends _ nonneg) (ends _ (by omega)) so_far,
        earlier lower (by omega) (by omega), repeats lower (by omega)]

end Mexcheck
