/-! Tuples of natural numbers, and decision trees on their lowest binary digits. -/
namespace Mexcheck.Automata

/-- A value for each variable. Variable 0 is the one that was bound last. -/
abbrev Tuple := Nat → Nat

namespace Tuple

def zero : Tuple := fun _ => 0

def cons (x : Nat) (rest : Tuple) : Tuple
  | 0 => x
  | i + 1 => rest i

def tail (xs : Tuple) : Tuple := fun i => xs (i + 1)

/-- Drops the lowest digit of every number. -/
def half (xs : Tuple) : Tuple := fun i => xs i / 2

/-- No number has more than `n` digits. -/
def Fits (xs : Tuple) (n : Nat) : Prop := ∀ i, xs i < 2 ^ n

variable {x n : Nat} {xs : Tuple}

@[simp] theorem cons_zero : cons x xs 0 = x := rfl
@[simp] theorem tail_cons : (cons x xs).tail = xs := rfl
@[simp] theorem zero_apply {i : Nat} : zero i = 0 := rfl
@[simp] theorem half_zero : zero.half = zero := by funext; simp [half]

theorem half_cons : (cons x xs).half = cons (x / 2) xs.half := by
  funext i
  cases i <;> rfl

theorem Fits.half (fits : xs.Fits (n + 1)) : xs.half.Fits n := by
  intro i
  have := fits i
  simp only [Tuple.half]
  omega

theorem Fits.eq_zero (fits : xs.Fits 0) : xs = zero := by
  funext i
  simpa using fits i

theorem Fits.cons {more : Nat} (fits : xs.Fits n) (head : x < 2 ^ (more + n)) :
    (cons x xs).Fits (more + n)
  | 0 => head
  | i + 1 => Nat.lt_of_lt_of_le (fits i) (Nat.pow_le_pow_right (by decide) (by omega))

end Tuple

/-- It branches on the lowest digit of variable 0, then on that of variable 1, and so on. -/
inductive Tree (α : Type)
  | leaf (result : α)
  | skip (rest : Tree α)
  | node (even odd : Tree α)
  deriving BEq, Hashable, Inhabited

namespace Tree

variable {α β γ : Type} {xs : Tuple}

@[simp] def eval : Tree α → Tuple → α
  | leaf result, _ => result
  | skip rest, xs => rest.eval xs.tail
  | node even odd, xs => if xs 0 % 2 = 0 then even.eval xs.tail else odd.eval xs.tail

/-- What is left to decide if variable 0 is even. -/
def even : Tree α → Tree α
  | leaf result => leaf result
  | skip rest | node rest _ => rest

/-- What is left to decide if variable 0 is odd. -/
def odd : Tree α → Tree α
  | leaf result => leaf result
  | skip rest | node _ rest => rest

def map (f : α → β) : Tree α → Tree β
  | leaf result => leaf (f result)
  | skip rest => skip (rest.map f)
  | node even odd => node (even.map f) (odd.map f)

def zip (f : α → β → γ) : Tree α → Tree β → Tree γ
  | leaf result, other => other.map (f result)
  | skip rest, node even odd => node (zip f rest even) (zip f rest odd)
  | skip rest, other => skip (zip f rest other.even)
  | node even odd, other => node (zip f even other.even) (zip f odd other.odd)

def all (test : α → Bool) : Tree α → Bool
  | leaf result => test result
  | skip rest => rest.all test
  | node even odd => even.all test && odd.all test

/-- The lowest digit of one variable. -/
def digit : Nat → Tree Nat
  | 0 => node (leaf 0) (leaf 1)
  | i + 1 => skip (digit i)

theorem eval_eq (tree : Tree α) :
    tree.eval xs = if xs 0 % 2 = 0 then tree.even.eval xs.tail else tree.odd.eval xs.tail := by
  cases tree <;> simp [even, odd]

@[simp] theorem eval_map (f : α → β) (tree : Tree α) : (tree.map f).eval xs = f (tree.eval xs) := by
  induction tree generalizing xs <;> simp [map, apply_ite f, *]

@[simp] theorem eval_zip (f : α → β → γ) (one : Tree α) (other : Tree β) :
    (zip f one other).eval xs = f (one.eval xs) (other.eval xs) := by
  induction one generalizing other xs with
  | leaf => simp [zip]
  | skip rest ih => cases other <;> simp [zip, even, ih, apply_ite (f _)]
  | node _ _ of_even of_odd =>
    rw [other.eval_eq]
    simp only [zip, eval, of_even, of_odd]
    split <;> rfl

@[simp] theorem eval_digit (i : Nat) : (digit i).eval xs = xs i % 2 := by
  induction i generalizing xs with
  | zero => grind [digit, eval]
  | succ i ih => exact ih

theorem all_eval {test : α → Bool} {tree : Tree α} (passes : tree.all test) (xs : Tuple) :
    test (tree.eval xs) := by
  induction tree generalizing xs <;> grind [all, eval]

end Tree
end Mexcheck.Automata
