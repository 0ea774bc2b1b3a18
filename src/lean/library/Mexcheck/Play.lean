/-! Trusted: what a game is. The statements rest on this file and on `Operators.lean`, and on nothing else here. -/
namespace Mexcheck

inductive Position (Name : Type)
  | named (name : Name)
  | game (options : List (Position Name))
  | sum (G H : Position Name)

inductive Outcome | P | N | D deriving DecidableEq, Inhabited
export Outcome (P N D)

/-- Each exported file gives these for its own games. -/
class Rules (Name : Type) where
  moves : Name → List (Position Name)
  IsLegal : Name → Prop
  /-- The result for a player who has no move. Only `outcome_with_endings` reads it. -/
  ending : Name → Outcome := fun _ => P

variable {Name Label : Type} [Rules Name]

instance : Add (Position Name) := ⟨.sum⟩

def options : Position Name → List (Position Name)
  | .named name => Rules.moves name
  | .game given => given
  | .sum G H => (options G).map (· + H) ++ (options H).map (G + ·)

def Legal : Position Name → Prop
  | .named name => Rules.IsLegal name
  | .game _ => True
  | .sum G H => Legal G ∧ Legal H

/-- Every play from the position ends, and passes through legal positions only. -/
inductive Ends : Position Name → Prop
  | of_options {G} : Legal G → (∀ option ∈ options G, Ends option) → Ends G

/-- Labels a position by a rule, from the labels of its options. There is `none` where play goes on for ever. -/
def label (rule : Position Name → List Label → Label) (G : Position Name) : Option Label :=
  do return rule G (← (options G).mapM (label rule))
partial_fixpoint

/-- The least natural number that is not in the list. -/
def mex (values : List Int) : Int := (List.range values.length).findIdx fun n : Nat => ↑n ∉ values

def normalRule (_ : Position Name) (values : List Int) : Int := mex values
def misereRule (_ : Position Name) (values : List Int) : Int := if values = [] then 1 else mex values
def endingRule : Position Name → List Outcome → Outcome
  | .named name, [] => Rules.ending name
  | _, outcomes => if P ∈ outcomes then N else if D ∈ outcomes then D else P

def grundy (G : Position Name) : Int := (label normalRule G).getD 0
def misere_grundy (G : Position Name) : Int := (label misereRule G).getD 0
def outcome (G : Position Name) : Outcome := if grundy G = 0 then P else N
def misere_outcome (G : Position Name) : Outcome := if misere_grundy G = 0 then P else N
def outcome_with_endings (G : Position Name) : Outcome := (label endingRule G).getD P

end Mexcheck
