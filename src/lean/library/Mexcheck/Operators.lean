/-!
Trusted: the operators of the lemma language that Lean lacks. A set is an ascending list. Where the language reports
an error, as for a negative operand of `^^^`, the value here means nothing, and each statement rules that case out.
-/
namespace Mexcheck

variable {α : Type}

/-- `a ..= b` has both ends. -/
def range (a b : Int) : List Int := (List.range (b + 1 - a).toNat).map fun step : Nat => a + step
scoped infix:53 " ..= " => range

/-! `[e | for x in xs, if c]` is Python's `[e for x in xs if c]`. -/
declare_syntax_cat clause
scoped syntax "for " ident " in " term : clause
scoped syntax "if " term : clause
scoped syntax "[" term " | " clause,* "]" : term
macro_rules
  | `([$e | for $x in $xs]) => `(List.flatMap (fun $x => [$e]) $xs)
  | `([$e | if $c]) => `(if $c then [$e] else [])
  | `([$e | for $x in $xs, $rest,*]) => `(List.flatMap (fun $x => [$e | $rest,*]) $xs)
  | `([$e | if $c, $rest,*]) => `(if $c then [$e | $rest,*] else [])

scoped instance : XorOp Int := ⟨fun a b => ↑(a.toNat ^^^ b.toNat)⟩
scoped instance : AndOp Int := ⟨fun a b => ↑(a.toNat &&& b.toNat)⟩
scoped instance : OrOp Int := ⟨fun a b => ↑(a.toNat ||| b.toNat)⟩
def abs (n : Int) : Int := max n (-n)
def power (a b : Int) : Int := a ^ b.toNat
def bit_length (n : Int) : Int := if n ≤ 0 then 0 else n.toNat.log2 + 1
def top_bit (n : Int) : Int := if n ≤ 0 then 0 else 2 ^ n.toNat.log2
def low_bit (n : Int) : Int := n - (n &&& (n - 1))
def popcount (n : Int) : Int := if n ≤ 0 then 0 else n % 2 + popcount (n / 2) termination_by n.toNat
def isqrt (n : Int) : Int := n.toNat.sqrt
def gcd (a b : Int) : Int := a.gcd b
def divisors (n : Int) : List Int := [d | for d in 1 ..= n, if n % d = 0]

def len (xs : List α) : Int := xs.length
def indices (xs : List α) : List Int := 0 ..= len xs - 1
/-- An index runs from `-len xs` to `len xs - 1`, and a negative one counts from the end. -/
def item [Inhabited α] (xs : List α) (i : Int) : α := xs.getD (i % len xs).toNat default
def replace (xs : List α) (i : Int) (x : α) : List α := xs.set (i % len xs).toNat x
def before (xs : List α) (i : Int) : List α := xs.take (if i < 0 then i + len xs else i).toNat
def onwards (xs : List α) (i : Int) : List α := xs.drop (before xs i).length
def between (xs : List α) (i j : Int) : List α := (before xs j).drop (before xs i).length
def repeated (xs : List α) (times : Int) : List α := (List.replicate times.toNat xs).flatten
def sorted [LT α] [DecidableLT α] (xs : List α) : List α :=
  xs.foldr (fun x rest => rest.filter (· < x) ++ x :: rest.filter (¬ · < x)) []
def set_of [LT α] [DecidableLT α] [DecidableEq α] (xs : List α) : List α := sorted xs.eraseDups
def xor_of (xs : List Int) : Int := xs.foldr (· ^^^ ·) 0
def product_of (xs : List Int) : Int := xs.foldr (· * ·) 1
def min_of (xs : List Int) : Int := xs.min?.getD 0
def max_of (xs : List Int) : Int := xs.max?.getD 0
def lists (items : List α) (lengths : List Int) : List (List α) :=
  let longer (tails : List (List α)) := [x :: tail | for x in items, for tail in tails]
  [xs | for n in lengths, if 0 ≤ n, for xs in n.toNat.repeat longer [[]]]
/-- The two have the same members. -/
scoped notation:50 xs:51 " ≃ " ys:51 => xs ⊆ ys ∧ ys ⊆ xs

end Mexcheck
