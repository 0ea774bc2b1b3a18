import Mexcheck.Automata.Tree
/-!
Machines that read a tuple in binary, lowest digits first.

A machine that is right by construction has far too many states. So a small table is offered in its place, with the
states that each row stands for. The one test for a bisimulation covers exploring, determinising and minimising.
-/
namespace Mexcheck.Automata

structure Machine (State : Type) where
  start : State
  step : State → Tree State
  accepts : State → Bool

namespace Machine

variable {State Other : Type} {P Q : Tuple → Prop}

/-- Whether it accepts after reading `n` digits of each number. -/
@[simp] def run (machine : Machine State) : (n : Nat) → State → Tuple → Bool
  | 0, state, _ => machine.accepts state
  | n + 1, state, xs => machine.run n ((machine.step state).eval xs) xs.half

/-- However many digits it reads, so long as it reads them all, it answers whether `P` holds. -/
def Decides (machine : Machine State) (P : Tuple → Prop) : Prop :=
  ∀ n xs, xs.Fits n → (machine.run n machine.start xs ↔ P xs)

/-- To show what a machine decides, say what each state accepts. -/
theorem decides_of_meaning {machine : Machine State} (meaning : State → Tuple → Prop)
    (at_start : ∀ xs, meaning machine.start xs ↔ P xs)
    (at_end : ∀ state, machine.accepts state ↔ meaning state .zero)
    (at_step : ∀ state xs, meaning ((machine.step state).eval xs) xs.half ↔ meaning state xs) :
    machine.Decides P := by
  suffices ∀ n state xs, xs.Fits n → (machine.run n state xs ↔ meaning state xs) from
    fun n xs fits => (this n _ xs fits).trans (at_start xs)
  intro n
  induction n with intro state xs fits
  | zero => exact fits.eq_zero ▸ at_end state
  | succ n ih => exact (ih _ _ fits.half).trans (at_step state xs)

def not (machine : Machine State) : Machine State :=
  { machine with accepts := fun state => !machine.accepts state }

theorem Decides.not {machine : Machine State} (decides : machine.Decides P) :
    machine.not.Decides fun xs => ¬ P xs := by
  have flips n : ∀ state xs, machine.not.run n state xs = !machine.run n state xs := by
    induction n with intro state xs
    | zero => rfl
    | succ n ih => exact ih _ _
  intro n xs fits
  rw [flips]
  simp [← decides n xs fits, Machine.not]

def implies (one : Machine State) (other : Machine Other) : Machine (State × Other) where
  start := (one.start, other.start)
  step both := .zip Prod.mk (one.step both.1) (other.step both.2)
  accepts both := !one.accepts both.1 || other.accepts both.2

theorem Decides.implies {one : Machine State} {other : Machine Other}
    (premise : one.Decides P) (conclusion : other.Decides Q) :
    (one.implies other).Decides fun xs => P xs → Q xs := by
  have side_by_side n : ∀ both xs,
      (one.implies other).run n both xs = (!one.run n both.1 xs || other.run n both.2 xs) := by
    induction n with intro both xs
    | zero => rfl
    | succ n ih =>
      simp only [run, ih]
      simp [Machine.implies]
  intro n xs fits
  rw [side_by_side]
  grind [Machine.implies, premise n xs fits, conclusion n xs fits]

end Machine

/-- A machine on the states below `size`, which starts in state 0. -/
structure Table where
  size : Nat
  /-- A search tree, since the kernel reads an array as a list. -/
  rows : Lean.RArray (Bool × Tree Nat)
  isNegated : Bool := false

namespace Table

variable {State : Type} [BEq State] {P : Tuple → Prop}

def machine (table : Table) : Machine Nat where
  start := 0
  step state := bif state.blt table.size then (table.rows.get state).2 else .leaf state
  accepts state := table.isNegated ^^ (table.rows.get state).1

def not (table : Table) : Table := { table with isNegated := !table.isNegated }

theorem machine_not (table : Table) : table.not.machine = table.machine.not := by
  simp [machine, Table.not, Machine.not]

/-- For each row of a table, the states of some machine that it stands for. -/
abbrev Classes (State : Type) := Lean.RArray (List State)

def standsFor (table : Table) (classes : Classes State) (state : State) (row : Nat) : Bool :=
  row.blt table.size && (classes.get row).contains state

/-- Whether `classes` is a bisimulation between the table and the original. -/
def simulates (table : Table) (classes : Classes State) (original : Machine State) : Bool :=
  table.standsFor classes original.start 0 &&
    (List.range table.size).all fun row => (classes.get row).all fun state =>
      original.accepts state == table.machine.accepts row &&
        (Tree.zip (table.standsFor classes) (original.step state) (table.machine.step row)).all id

theorem decides_of_simulates [LawfulBEq State] {table : Table} {classes : Classes State}
    {original : Machine State} (passes : table.simulates classes original)
    (decides : original.Decides P) : table.machine.Decides P := by
  simp only [simulates, Bool.and_eq_true, List.all_eq_true, List.mem_range, beq_iff_eq] at passes
  obtain ⟨at_start, at_each⟩ := passes
  have at_related {state row} (related : table.standsFor classes state row) :=
    have ⟨is_row, is_listed⟩ : row < table.size ∧ state ∈ classes.get row := by simpa [standsFor] using related
    at_each row is_row state is_listed
  have agree n : ∀ state row xs, table.standsFor classes state row →
      original.run n state xs = table.machine.run n row xs := by
    induction n with intro state row xs related
    | zero => exact (at_related related).1
    | succ n ih => exact ih _ _ _ (by simpa using Tree.all_eval (at_related related).2 xs)
  intro n xs fits
  exact agree n _ 0 xs at_start ▸ decides n xs fits

end Table
end Mexcheck.Automata
