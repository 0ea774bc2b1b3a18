/-! Induction on a measure, for several claims at once. -/
namespace Mexcheck

/-- Dictionary order on tuples of natural numbers. -/
def Precedes : List Int → List Int → Prop
  | a :: as, b :: bs => 0 ≤ a ∧ as.length = bs.length ∧ (a < b ∨ a = b ∧ Precedes as bs)
  | _, _ => False

theorem precedes_acc (bound : List Int) : Acc Precedes bound := by
  induction length : bound.length generalizing bound with
  | zero => exact ⟨_, fun _ _ => by simp_all [Precedes]⟩
  | succ _ of_shorter =>
    obtain _ | ⟨first, rest⟩ := bound
    · cases length
    induction size : first.toNat using Nat.strongRecOn generalizing first rest with
    | ind _ of_lower_first =>
      induction of_shorter rest (by simpa using length) with
      | intro rest _ of_lower_rest =>
        refine ⟨_, fun lesser precedes => ?_⟩
        obtain _ | ⟨a, as⟩ := lesser
        · cases precedes
        obtain ⟨_, same_length, lower⟩ := precedes
        replace length := (congrArg (· + 1) same_length).trans length
        rcases lower with lower | ⟨rfl, lower⟩
        · exact of_lower_first _ (by omega) a as length rfl
        · exact of_lower_rest as lower length

/-- Claims that are proved in one induction. Each comes with its measure, and with a `rule` that its step may use. -/
inductive Claims : Type 1
  | one (measure : List Int) (rule : Prop) (is_rule : rule) (claim : Prop)
  | all {α : Type} (claims : α → Claims)
  | given (premise : Prop) (claims : Claims)
  | both (first second : Claims)

/-- `fact → p`. It tells `arithmetic` to use the fact, which need not be arithmetic, on the positions of `p`. -/
def Knowing (fact p : Prop) : Prop := fact → p

namespace Claims

def Hold : Claims → Prop
  | one _ _ _ claim => claim
  | all claims => ∀ x, (claims x).Hold
  | given premise claims => premise → claims.Hold
  | both first second => first.Hold ∧ second.Hold

def HoldBelow (bound : List Int) : Claims → Prop
  | one measure _ _ claim => Precedes measure bound → claim
  | all claims => ∀ x, (claims x).HoldBelow bound
  | given premise claims => premise → claims.HoldBelow bound
  | both first second => first.HoldBelow bound ∧ second.HoldBelow bound

/-- Each claim follows from its rule, and from those of `whole` that have a lower measure. -/
def FollowFrom (whole : Claims) : Claims → Prop
  | one measure rule _ claim => Knowing (whole.HoldBelow measure) (rule → claim)
  | all claims => ∀ x, FollowFrom whole (claims x)
  | given premise claims => premise → FollowFrom whole claims
  | both first second => FollowFrom whole first ∧ FollowFrom whole second

theorem hold_below {whole : Claims} (steps : FollowFrom whole whole) (bound : List Int) : whole.HoldBelow bound := by
  induction precedes_acc bound with
  | intro bound _ ih =>
    suffices ∀ part, FollowFrom whole part → part.HoldBelow bound from this whole steps
    intro part
    induction part with
    | one measure _ is_rule => exact fun step lower => step (ih measure lower) is_rule
    | all _ each => exact fun steps x => each x (steps x)
    | given _ _ then_so => exact fun steps premise => then_so (steps premise)
    | both _ _ first second => exact And.imp first second

theorem hold_of_steps (whole : Claims) (steps : FollowFrom whole whole) : whole.Hold := by
  suffices ∀ part, FollowFrom whole part → part.Hold from this whole steps
  intro part
  induction part with
  | one measure _ is_rule => exact fun step => step (hold_below steps measure) is_rule
  | all _ each => exact fun steps x => each x (steps x)
  | given _ _ then_so => exact fun steps premise => then_so (steps premise)
  | both _ _ first second => exact And.imp first second

end Claims
end Mexcheck
