import Mexcheck.Automata.Machine
/-!
"There is an x": the subset construction, which forgets the digits of variable 0.

A witness may be longer than every other number. So a state also counts as accepting if further digits of the witness,
beside zeros, lead from it to acceptance. Such states are called *padded*. A list of them is offered, and checked.
-/
namespace Mexcheck.Automata

variable {machine : Machine Nat} {table : Table} {padded : List Nat} {n state : Nat} {xs : Tuple}

/-- From this state some witness is accepted beside `n` digits of `xs`, though it may have more digits itself. -/
def HasWitness (machine : Machine Nat) (n state : Nat) (xs : Tuple) : Prop :=
  ∃ more x, x < 2 ^ (more + n) ∧ machine.run (more + n) state (.cons x xs)

theorem run_cons {x : Nat} : machine.run (n + 1) state (.cons x xs) =
    machine.run n (if x % 2 = 0 then (machine.step state).even.eval xs else (machine.step state).odd.eval xs)
      (.cons (x / 2) xs.half) := by
  rw [Machine.run, Tree.eval_eq, Tuple.half_cons]
  rfl

theorem hasWitness_succ : HasWitness machine (n + 1) state xs ↔
    HasWitness machine n ((machine.step state).even.eval xs) xs.half ∨
      HasWitness machine n ((machine.step state).odd.eval xs) xs.half := by
  simp only [HasWitness, ← Nat.add_assoc, run_cons, Nat.pow_succ]
  constructor
  · rintro ⟨more, x, fits, accepted⟩
    split at accepted
    · exact .inl ⟨more, x / 2, by omega, accepted⟩
    · exact .inr ⟨more, x / 2, by omega, accepted⟩
  · rintro (⟨more, x, fits, accepted⟩ | ⟨more, x, fits, accepted⟩)
    · exact ⟨more, 2 * x, by omega, by simpa using accepted⟩
    · have halved : (2 * x + 1) / 2 = x := by omega
      exact ⟨more, 2 * x + 1, by omega, by simpa [halved] using accepted⟩

def canFinish (machine : Machine Nat) (padded : List Nat) (state : Nat) : Bool :=
  machine.accepts state || padded.contains state

/-- Whether one more digit of the witness leads to a state that can finish. -/
def leadsToFinish (machine : Machine Nat) (padded : List Nat) (state : Nat) : Bool :=
  canFinish machine padded ((machine.step state).even.eval .zero) ||
    canFinish machine padded ((machine.step state).odd.eval .zero)

/-- Each state of the list is justified by those after it. -/
def isJustified (machine : Machine Nat) : List Nat → Bool
  | [] => true
  | state :: rest => leadsToFinish machine rest state && isJustified machine rest

def Table.isPaddedBy (table : Table) (padded : List Nat) : Bool :=
  isJustified table.machine padded &&
    (List.range table.size).all fun state =>
      canFinish table.machine padded state || !leadsToFinish table.machine padded state

theorem hasWitness_of_canFinish (justified : isJustified machine padded)
    (finishes : canFinish machine padded state) : HasWitness machine 0 state .zero := by
  induction padded generalizing state with
  | nil => exact ⟨0, 0, by decide, by simpa [canFinish] using finishes⟩
  | cons first rest ih =>
    simp only [isJustified, leadsToFinish, Bool.and_eq_true, Bool.or_eq_true] at justified
    by_cases is_first : state = first
    · have ⟨more, longer⟩ : HasWitness machine 1 state .zero := by
        rw [hasWitness_succ, Tuple.half_zero, is_first]
        exact justified.1.imp (ih justified.2) (ih justified.2)
      exact ⟨more + 1, longer⟩
    · exact ih justified.2 (by simpa [canFinish, is_first] using finishes)

theorem canFinish_iff (passes : table.isPaddedBy padded) :
    canFinish table.machine padded state ↔ HasWitness table.machine 0 state .zero := by
  simp only [Table.isPaddedBy, Bool.and_eq_true, List.all_eq_true, List.mem_range] at passes
  refine ⟨hasWitness_of_canFinish passes.1, ?_⟩
  have closed state (leads : leadsToFinish table.machine padded state) : canFinish table.machine padded state := by
    by_cases is_row : state < table.size
    · simpa [leads] using passes.2 state is_row
    · have stays : table.machine.step state = .leaf state := by simp [Table.machine, is_row, Bool.cond_eq_ite]
      simpa [leadsToFinish, stays, Tree.even, Tree.odd] using leads
  rintro ⟨more, x, -, accepted⟩
  induction more generalizing state x with
  | zero => simp_all [canFinish]
  | succ more ih =>
    rw [Nat.add_zero, run_cons, Tuple.half_zero] at accepted
    have finishes := ih _ accepted
    apply closed
    split at finishes <;> simp [leadsToFinish, finishes]

/-- A set of states is an ascending list, so that it has one spelling. -/
def insertState (state : Nat) : List Nat → List Nat
  | [] => [state]
  | first :: rest =>
    bif first.blt state then first :: insertState state rest
    else bif first.beq state then first :: rest
    else state :: first :: rest

@[simp] theorem mem_insertState {other : Nat} {states : List Nat} :
    other ∈ insertState state states ↔ other = state ∨ other ∈ states := by
  induction states <;> grind [insertState, Nat.beq_eq]

def successors (machine : Machine Nat) : List Nat → Tree (List Nat)
  | [] => .leaf []
  | state :: rest =>
    let step := machine.step state
    .zip insertState step.even (.zip insertState step.odd (successors machine rest))

def Table.project (table : Table) (padded : List Nat) : Machine (List Nat) where
  start := [0]
  step := successors table.machine
  accepts states := states.any (canFinish table.machine padded)

theorem Table.run_project (passes : table.isPaddedBy padded) (states : List Nat) (fits : xs.Fits n) :
    (table.project padded).run n states xs ↔ ∃ state ∈ states, HasWitness table.machine n state xs := by
  induction n generalizing states xs with
  | zero => simp [fits.eq_zero, project, canFinish_iff passes]
  | succ n ih =>
    rw [Machine.run, ih _ fits.half]
    simp only [project, hasWitness_succ]
    clear ih
    induction states <;> simp_all [successors, or_assoc]

theorem Table.project_decides {P : Tuple → Prop} (passes : table.isPaddedBy padded)
    (decides : table.machine.Decides P) : (table.project padded).Decides fun xs => ∃ x, P (.cons x xs) := by
  intro n xs fits
  simp only [run_project passes _ fits]
  simp only [project, List.mem_singleton, exists_eq_left]
  constructor
  · rintro ⟨more, x, short, accepted⟩
    exact ⟨x, (decides _ _ (fits.cons short)).1 accepted⟩
  · rintro ⟨x, holds⟩
    have short : x < 2 ^ (x + n) := Nat.lt_of_le_of_lt (Nat.le_add_right x n) Nat.lt_two_pow_self
    exact ⟨x, x, short, (decides _ _ (fits.cons short)).2 holds⟩

end Mexcheck.Automata
