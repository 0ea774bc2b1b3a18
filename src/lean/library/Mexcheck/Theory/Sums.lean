import Mexcheck.Theory.Numbers
import Mexcheck.Theory.Values
/-! The sum theorem, from the mex rule. -/
namespace Mexcheck

variable {Name : Type} [Rules Name] {G H : Position Name}

theorem mem_options_sum {option : Position Name} :
    option ∈ options (G + H) ↔ (∃ g ∈ options G, g + H = option) ∨ ∃ h ∈ options H, G + h = option := by
  show option ∈ options (.sum G H) ↔ _
  simp [options]

theorem Ends.sum (left : Ends G) (right : Ends H) : Ends (G + H) := by
  induction left generalizing H with
  | of_options left_is_legal _ after_left_move =>
    induction right with
    | of_options right_is_legal right_goes_on after_right_move =>
      refine .of_options ⟨left_is_legal, right_is_legal⟩ fun option is_option => ?_
      rcases mem_options_sum.1 is_option with ⟨g, moved, rfl⟩ | ⟨h, moved, rfl⟩
      · exact after_left_move g moved (.of_options right_is_legal right_goes_on)
      · exact after_right_move h moved

theorem ends_sum : Ends (G + H) ↔ Ends G ∧ Ends H := by
  refine ⟨fun ends => ?_, fun ⟨left, right⟩ => left.sum right⟩
  generalize is_sum : G + H = whole at ends
  induction ends generalizing G H with
  | of_options legal _ ih =>
    subst is_sum
    have ⟨left_is_legal, right_is_legal⟩ := legal
    constructor
    · exact .of_options left_is_legal fun g moved => (ih _ (mem_options_sum.2 (.inl ⟨g, moved, rfl⟩)) rfl).1
    · exact .of_options right_is_legal fun h moved => (ih _ (mem_options_sum.2 (.inr ⟨h, moved, rfl⟩)) rfl).2

/-- If the theorem holds after every move, then no option has the nim-sum, and each smaller value is reached. -/
theorem grundy_sum_step (left : Ends G) (right : Ends H)
    (after_left_move : ∀ g ∈ options G, grundy (g + H) = grundy g ^^^ grundy H)
    (after_right_move : ∀ h ∈ options H, grundy (G + h) = grundy G ^^^ grundy h) :
    grundy (G + H) = grundy G ^^^ grundy H := by
  have ⟨left_avoids, left_reaches⟩ := mex_rule G left
  have ⟨right_avoids, right_reaches⟩ := mex_rule H right
  rw [(left.sum right).grundy_eq]
  apply mex_eq (xor_nonneg ..) <;> simp only [List.mem_map, mem_options_sum]
  · rintro ⟨_, ⟨g, moved, rfl⟩ | ⟨h, moved, rfl⟩, same⟩
    · rw [after_left_move g moved, xor_comm, xor_comm (grundy G)] at same
      exact left_avoids g moved (xor_left_cancel (grundy_nonneg g) (grundy_nonneg G) same)
    · rw [after_right_move h moved] at same
      exact right_avoids h moved (xor_left_cancel (grundy_nonneg h) (grundy_nonneg H) same)
  · intro v v_nonneg v_below
    rcases lower_xor v_nonneg v_below with ⟨lower, nonneg, below, rfl⟩ | ⟨lower, nonneg, below, rfl⟩
    · obtain ⟨g, moved, rfl⟩ := left_reaches lower nonneg below
      exact ⟨g + H, .inl ⟨g, moved, rfl⟩, after_left_move g moved⟩
    · obtain ⟨h, moved, rfl⟩ := right_reaches lower nonneg below
      exact ⟨G + h, .inr ⟨h, moved, rfl⟩, after_right_move h moved⟩

/-- The sum theorem. -/
theorem grundy_sum (G H : Position Name) (left : Ends G) (right : Ends H) :
    grundy (G + H) = grundy G ^^^ grundy H := by
  induction left generalizing H with
  | of_options left_is_legal left_goes_on after_left_move =>
    induction right with
    | of_options right_is_legal right_goes_on after_right_move =>
      have right := Ends.of_options right_is_legal right_goes_on
      exact grundy_sum_step (.of_options left_is_legal left_goes_on) right
        (fun g moved => after_left_move g moved _ right) after_right_move

end Mexcheck
