import Mexcheck.Play
/-! The rules that values and outcomes obey, wherever play ends. -/
namespace Mexcheck

theorem length_le_of_all_below {count : Nat} {values : List Int} (all_there : ∀ n < count, (n : Int) ∈ values) :
    count ≤ values.length := by
  induction count generalizing values with
  | zero => omega
  | succ count ih =>
    have last_is_there := all_there count (by omega)
    have := ih (values := values.erase count) fun n _ => (List.mem_erase_of_ne (by omega)).2 (all_there n (by omega))
    grind

theorem mex_nonneg (values : List Int) : 0 ≤ mex values := Int.natCast_nonneg _

theorem mem_of_lt_mex {values : List Int} {v : Int} (nonneg : 0 ≤ v) (below : v < mex values) : v ∈ values := by
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le nonneg
  simpa using List.not_of_lt_findIdx (Int.ofNat_lt.1 below)

theorem mex_not_mem (values : List Int) : mex values ∉ values := by
  intro is_there
  obtain ⟨least, is_least⟩ := Int.eq_ofNat_of_zero_le (mex_nonneg values)
  have short : least + 1 ≤ values.length := length_le_of_all_below fun n _ => by
    by_cases is_it : n = least
    · rwa [is_it, ← is_least]
    · exact mem_of_lt_mex (by omega) (by omega)
  have found := (List.findIdx_eq (by simpa using! short)).1 (Int.ofNat_inj.1 is_least)
  simp_all

theorem mex_eq {values : List Int} {m : Int} (nonneg : 0 ≤ m) (avoids : m ∉ values)
    (reaches : ∀ v, 0 ≤ v → v < m → v ∈ values) : mex values = m := by
  have not_below := mt (reaches _ (mex_nonneg values)) (mex_not_mem values)
  have not_above := mt (mem_of_lt_mex nonneg) avoids
  omega

variable {Name Label : Type} [Rules Name] {G : Position Name}

theorem ends_iff (G : Position Name) : Ends G ↔ Legal G ∧ ∀ option ∈ options G, Ends option :=
  ⟨fun ⟨legal, onwards⟩ => ⟨legal, onwards⟩, fun ⟨legal, onwards⟩ => ⟨legal, onwards⟩⟩

theorem Ends.option {option : Position Name} (ends : Ends G) (is_option : option ∈ options G) : Ends option :=
  ((ends_iff G).1 ends).2 option is_option

theorem mapM_eq_some {α : Type} {f : α → Option Label} {xs : List α} (otherwise : Label)
    (all_some : ∀ x ∈ xs, (f x).isSome) : xs.mapM f = some (xs.map fun x => (f x).getD otherwise) := by
  induction xs with
  | nil => rfl
  | cons x xs ih =>
    obtain ⟨_, is_some⟩ := Option.isSome_iff_exists.1 (all_some x (by simp))
    simp_all

theorem Ends.label_eq (ends : Ends G) (rule : Position Name → List Label → Label) (otherwise : Label) :
    label rule G = some (rule G ((options G).map fun option => (label rule option).getD otherwise)) := by
  induction ends with
  | of_options _ _ ih =>
    rw [label, mapM_eq_some otherwise fun option is_option => by simp [ih option is_option]]
    rfl

theorem label_nonneg {rule : Position Name → List Int → Int} (nonneg : ∀ G values, 0 ≤ rule G values) :
    0 ≤ (label rule G).getD 0 := by
  rw [label]
  cases (options G).mapM (label rule) <;> simp [nonneg]

theorem grundy_nonneg (G : Position Name) : 0 ≤ grundy G := label_nonneg fun _ => mex_nonneg

theorem misere_grundy_nonneg (G : Position Name) : 0 ≤ misere_grundy G :=
  label_nonneg fun _ values => by grind [misereRule, mex_nonneg values]

theorem Ends.grundy_eq (ends : Ends G) : grundy G = mex ((options G).map grundy) :=
  congrArg (·.getD 0) (ends.label_eq normalRule 0)

theorem Ends.misere_grundy_eq (ends : Ends G) : misere_grundy G = misereRule G ((options G).map misere_grundy) :=
  congrArg (·.getD 0) (ends.label_eq misereRule 0)

theorem Ends.outcome_eq (ends : Ends G) :
    outcome_with_endings G = endingRule G ((options G).map outcome_with_endings) :=
  congrArg (·.getD P) (ends.label_eq endingRule P)

/-! Each of the next rules is the step of one kind of induction on play. -/

theorem ending_of_play (G : Position Name) : Legal G → (∀ option ∈ options G, Ends option) → Ends G :=
  .of_options

theorem mex_rule (G : Position Name) (ends : Ends G) :
    (∀ option ∈ options G, grundy option ≠ grundy G) ∧
      ∀ v, 0 ≤ v → v < grundy G → ∃ option ∈ options G, grundy option = v := by
  rw [ends.grundy_eq]
  exact ⟨by simpa using mex_not_mem ((options G).map grundy),
    fun v nonneg below => List.mem_map.1 (mem_of_lt_mex nonneg below)⟩

theorem outcome_rule (G : Position Name) (ends : Ends G) :
    grundy G = 0 ↔ ∀ option ∈ options G, grundy option ≠ 0 := by
  have ⟨avoids, reaches⟩ := mex_rule G ends
  refine ⟨fun is_zero => is_zero ▸ avoids, fun none_is_zero => ?_⟩
  have := mt (reaches 0 (by decide)) (by simpa using none_is_zero)
  have := grundy_nonneg G
  omega

theorem misere_mex_rule (G : Position Name) (ends : Ends G) :
    (options G = [] → misere_grundy G = 1) ∧ (∀ option ∈ options G, misere_grundy option ≠ misere_grundy G) ∧
      (options G ≠ [] → ∀ v, 0 ≤ v → v < misere_grundy G → ∃ option ∈ options G, misere_grundy option = v) := by
  rw [ends.misere_grundy_eq, misereRule]
  by_cases is_terminal : options G = []
  · simp [is_terminal]
  · rw [if_neg (by simpa)]
    exact ⟨by simp [is_terminal], by simpa using mex_not_mem ((options G).map misere_grundy),
      fun _ v nonneg below => List.mem_map.1 (mem_of_lt_mex nonneg below)⟩

theorem misere_outcome_rule (G : Position Name) (ends : Ends G) :
    misere_grundy G = 0 ↔ options G ≠ [] ∧ ∀ option ∈ options G, misere_grundy option ≠ 0 := by
  have ⟨at_end, avoids, reaches⟩ := misere_mex_rule G ends
  refine ⟨fun is_zero => ⟨mt at_end (by omega), is_zero ▸ avoids⟩, fun ⟨goes_on, none_is_zero⟩ => ?_⟩
  have := mt (reaches goes_on 0 (by decide)) (by simpa using none_is_zero)
  have := misere_grundy_nonneg G
  omega

theorem rule_with_endings (G : Position Name) (ends : Ends G) :
    (options G = [] → outcome_with_endings G = endingRule G []) ∧
      (options G ≠ [] →
        (outcome_with_endings G = N ↔ ∃ option ∈ options G, outcome_with_endings option = P) ∧
        (outcome_with_endings G = P ↔ ∀ option ∈ options G, outcome_with_endings option = N)) := by
  rw [ends.outcome_eq]
  refine ⟨fun is_terminal => by simp [is_terminal], fun goes_on => ?_⟩
  have all_n (results : List Outcome) : (∀ result ∈ results, result = N) ↔ P ∉ results ∧ D ∉ results := by
    refine ⟨by grind, fun _ result _ => ?_⟩
    cases result <;> simp_all
  rw [endingRule.eq_2 _ _ (by simp [goes_on]), ← List.mem_map, ← List.forall_mem_map (P := (· = N)), all_n]
  generalize (options G).map outcome_with_endings = results
  grind

end Mexcheck
