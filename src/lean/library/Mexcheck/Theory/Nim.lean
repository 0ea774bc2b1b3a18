import Mexcheck.Theory.Numbers
import Mexcheck.Theory.Values
/-! The nim theorem, from the mex rule. It holds of whichever game of a file has the rules of nim. -/
namespace Mexcheck

/-- The heaps that one move of nim can leave. -/
def lowerings : List Int → List (List Int)
  | [] => []
  | heap :: rest => (0 ..= heap - 1).map (· :: rest) ++ (lowerings rest).map (heap :: ·)

def AreNatural (heaps : List Int) : Prop := ∀ heap ∈ heaps, 0 ≤ heap

variable {heaps left : List Int}

theorem lowering_is_smaller (natural : AreNatural heaps) (moved : left ∈ lowerings heaps) :
    AreNatural left ∧ (left.map Int.toNat).sum < (heaps.map Int.toNat).sum := by
  induction heaps generalizing left <;> grind [lowerings, AreNatural, mem_range]

/-- No move keeps the nim-sum. -/
theorem own_sum_is_not_reached (moved : left ∈ lowerings heaps) : xor_of left ≠ xor_of heaps := by
  induction heaps generalizing left with
  | nil => cases moved
  | cons heap rest ih =>
    simp only [lowerings, List.mem_append, List.mem_map, mem_range] at moved
    rcases moved with ⟨lower, is_lower, rfl⟩ | ⟨others, moved, rfl⟩ <;> intro same
    · have : lower = heap :=
        xor_left_cancel (a := xor_of rest) (by omega) (by omega) ((xor_comm ..).trans (same.trans (xor_comm ..)))
      omega
    · exact ih moved (xor_left_cancel (xor_of_nonneg others) (xor_of_nonneg rest) same)

/-- Some move reaches each smaller nim-sum. -/
theorem smaller_sums_are_reached {v : Int} (nonneg : 0 ≤ v) (below : v < xor_of heaps) :
    ∃ left ∈ lowerings heaps, xor_of left = v := by
  induction heaps generalizing v with
  | nil => exact absurd below (Int.not_lt.2 nonneg)
  | cons heap rest ih =>
    simp only [lowerings, List.mem_append, List.mem_map, mem_range]
    rcases lower_xor nonneg below with ⟨lower, _, _, rfl⟩ | ⟨lower, lower_nonneg, is_lower, rfl⟩
    · exact ⟨lower :: rest, .inl ⟨lower, by omega, rfl⟩, rfl⟩
    · obtain ⟨others, moved, rfl⟩ := ih lower_nonneg is_lower
      exact ⟨heap :: others, .inr ⟨others, moved, rfl⟩, rfl⟩

theorem lowerings_by_place (heaps : List Int) :
    lowerings heaps = [heaps.set i m | for i in List.range heaps.length, for m in 0 ..= heaps.getD i 0 - 1] := by
  induction heaps with
  | nil => rfl
  | cons heap rest ih =>
    simp [lowerings, ih, List.range_succ_eq_map, List.flatMap_map, List.map_flatMap, ← List.map_eq_flatMap]
    rfl

variable {Name : Type} [Rules Name] {nim : List Int → Name}

/-- The game has the rules of nim, as mexcheck's library writes them. -/
structure IsNim (nim : List Int → Name) : Prop where
  moves : ∀ heaps, Rules.moves (nim heaps) =
    [.named (nim (replace heaps i m)) | for i in indices heaps, for m in 0 ..= item heaps i - 1]
  legal : ∀ heaps, Rules.IsLegal (nim heaps) ↔ ∀ heap ∈ heaps, 0 ≤ heap

theorem IsNim.options (is_nim : IsNim nim) (heaps : List Int) :
    options (.named (nim heaps)) = (lowerings heaps).map fun left => .named (nim left) := by
  have places : indices heaps = (List.range heaps.length).map Nat.cast := by simp [indices, range, len]
  rw [Mexcheck.options, is_nim.moves, lowerings_by_place, places, List.flatMap_map, List.map_flatMap]
  refine congrArg List.flatten (List.map_congr_left fun i is_place => ?_)
  have : ((i : Int) % len heaps).toNat = i := by
    rw [Int.emod_eq_of_lt (by omega) (by simpa [len] using is_place)]
    rfl
  simp only [replace, item, this, List.map_flatMap]
  rfl

theorem IsNim.ends (is_nim : IsNim nim) (heaps : List Int) : Ends (.named (nim heaps)) ↔ AreNatural heaps := by
  refine ⟨fun ⟨legal, _⟩ => (is_nim.legal heaps).1 legal, fun natural => ?_⟩
  induction chips : (heaps.map Int.toNat).sum using Nat.strongRecOn generalizing heaps with
  | ind _ ih =>
    refine .of_options ((is_nim.legal heaps).2 natural) ?_
    rw [is_nim.options, List.forall_mem_map]
    intro left moved
    have ⟨natural, fewer⟩ := lowering_is_smaller natural moved
    exact ih _ (chips ▸ fewer) left natural rfl

/-- The nim theorem. -/
theorem IsNim.grundy (is_nim : IsNim nim) (heaps : List Int) (natural : AreNatural heaps) :
    grundy (.named (nim heaps)) = xor_of heaps := by
  induction chips : (heaps.map Int.toNat).sum using Nat.strongRecOn generalizing heaps with
  | ind _ ih =>
    have after_a_move : (Mexcheck.options (.named (nim heaps))).map Mexcheck.grundy = (lowerings heaps).map xor_of := by
      rw [is_nim.options, List.map_map]
      refine List.map_congr_left fun left moved => ?_
      have ⟨natural, fewer⟩ := lowering_is_smaller natural moved
      exact ih _ (chips ▸ fewer) left natural rfl
    rw [((is_nim.ends heaps).2 natural).grundy_eq, after_a_move]
    apply mex_eq (xor_of_nonneg heaps) <;> simp only [List.mem_map]
    · exact fun ⟨_, moved, same⟩ => own_sum_is_not_reached moved same
    · exact fun _ => smaller_sums_are_reached

end Mexcheck
