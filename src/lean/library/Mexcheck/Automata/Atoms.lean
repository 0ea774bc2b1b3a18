import Mexcheck.Automata.Machine
/-! Machines for linear equations and inequalities, and for the operations that go digit by digit. -/
namespace Mexcheck.Automata

/-- The sum of each variable times its weight. -/
@[simp] def weighted : List Int → Tuple → Int
  | [], _ => 0
  | weight :: weights, xs => weight * xs 0 + weighted weights xs.tail

/-- What is left of a total when the lowest digits have given their share. -/
def lessDigits : List Int → Int → Tree Int
  | [], total => .leaf total
  | weight :: weights, total =>
    if weight = 0 then .skip (lessDigits weights total)
    else .node (lessDigits weights total) (lessDigits weights (total - weight))

theorem eval_lessDigits (weights : List Int) (total : Int) (xs : Tuple) :
    (lessDigits weights total).eval xs = total - weighted weights xs + 2 * weighted weights xs.half := by
  induction weights generalizing total xs with
  | nil => simp [lessDigits]
  | cons weight weights ih =>
    have halves : (xs 0 : Int) = 2 * (xs.half 0 : Int) + (if xs 0 % 2 = 0 then 0 else 1) := by
      simp only [Tuple.half]
      omega
    have : xs.half.tail = xs.tail.half := rfl
    simp only [lessDigits, weighted, halves, this]
    split <;> simp only [Tree.eval, ih] <;> grind

@[simp] theorem weighted_zero (weights : List Int) : weighted weights .zero = 0 := by
  induction weights with
  | nil => rfl
  | cons _ _ ih => simpa using! ih

/-- Its state is the bound on what the digits still to come may add up to. -/
def atMost (weights : List Int) (bound : Int) : Machine Int where
  start := bound
  step bound := (lessDigits weights bound).map (· / 2)
  accepts bound := 0 ≤ bound

theorem atMost_decides {weights : List Int} {bound : Int} :
    (atMost weights bound).Decides fun xs => weighted weights xs ≤ bound := by
  apply Machine.decides_of_meaning fun bound xs => weighted weights xs ≤ bound
  · simp [atMost]
  · simp [atMost]
  · simp only [atMost, Tree.eval_map, eval_lessDigits]
    omega

/-- Its state is what the digits still to come must add up to, or `none` once a digit was wrong. -/
def exactly (weights : List Int) (total : Int) : Machine (Option Int) where
  start := some total
  step
    | none => .leaf none
    | some total => (lessDigits weights total).map fun rest => if rest % 2 = 0 then some (rest / 2) else none
  accepts total := total == some 0

theorem exactly_decides {weights : List Int} {total : Int} :
    (exactly weights total).Decides fun xs => weighted weights xs = total := by
  apply Machine.decides_of_meaning fun total xs => total = some (weighted weights xs)
  · simp [exactly, eq_comm]
  · simp [exactly]
  · intro total xs
    cases total <;> simp [exactly, eval_lessDigits]
    omega

inductive Bitwise
  | xor
  | and
  | or

def Bitwise.apply : Bitwise → Nat → Nat → Nat
  | .xor, a, b => a ^^^ b
  | .and, a, b => a &&& b
  | .or, a, b => a ||| b

theorem Bitwise.by_digits (op : Bitwise) (a b : Nat) :
    op.apply (a / 2) (b / 2) = op.apply a b / 2 ∧ op.apply (a % 2) (b % 2) = op.apply a b % 2 := by
  cases op
  · exact ⟨Nat.xor_div_two.symm, (Nat.xor_mod_two_pow (n := 1)).symm⟩
  · exact ⟨Nat.and_div_two.symm, (Nat.and_mod_two_pow (n := 1)).symm⟩
  · exact ⟨Nat.or_div_two.symm, (Nat.or_mod_two_pow (n := 1)).symm⟩

/-- Its state is whether every digit of the variable `result` was right so far. -/
def digitwise (op : Bitwise) (left right result : Nat) : Machine Bool where
  start := true
  step
    | false => .leaf false
    | true => .zip Nat.beq (.zip op.apply (.digit left) (.digit right)) (.digit result)
  accepts := id

theorem digitwise_decides {op : Bitwise} {left right result : Nat} :
    (digitwise op left right result).Decides fun xs => op.apply (xs left) (xs right) = xs result := by
  apply Machine.decides_of_meaning fun isRight xs => isRight = true ∧ op.apply (xs left) (xs right) = xs result
  · simp [digitwise]
  · cases op <;> simp [digitwise, Bitwise.apply]
  · intro isRight xs
    have := op.by_digits (xs left) (xs right)
    cases isRight <;> simp [digitwise, Tuple.half]
    omega

end Mexcheck.Automata
