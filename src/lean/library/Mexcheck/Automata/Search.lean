import Std.Data.HashMap
import Lean.Data.RArray
import Mexcheck.Automata.Formula
/-! Builds the evidence for a formula. Nothing is proved of this code: a mistake here only makes the check fail. -/
namespace Mexcheck.Automata

variable {α β State : Type}

def Tree.fold (f : β → α → β) (start : β) : Tree α → β
  | .leaf result => f start result
  | .skip rest => rest.fold f start
  | .node even odd => odd.fold f (even.fold f start)

/-- `map`, without the branches that make no difference, so that equal functions get equal trees. -/
def Tree.mapReduced [BEq β] (f : α → β) : Tree α → Tree β
  | .leaf result => .leaf (f result)
  | .skip rest => skipTo (rest.mapReduced f)
  | .node even odd =>
    let even := even.mapReduced f
    let odd := odd.mapReduced f
    if even == odd then skipTo even else .node even odd
where
  skipTo : Tree β → Tree β
    | .leaf result => .leaf result
    | rest => .skip rest

/-- The states that can be reached, and the step from each, by their places in that array. -/
@[specialize] def Machine.explore [BEq State] [Hashable State] (machine : Machine State) :
    Array State × Array (Tree Nat) := Id.run do
  let mut states := #[machine.start]
  let mut places : Std.HashMap State Nat := {(machine.start, 0)}
  let mut steps := #[]
  while is_new : steps.size < states.size do
    let step := machine.step states[steps.size]
    for next in step.fold Array.push #[] do
      unless places.contains next do
        places := places.insert next states.size
        states := states.push next
    steps := steps.push (step.mapReduced (places[·]!))
  return (states, steps)

/-- Moore's algorithm. It gives the number of classes, and the class of each state. State 0 is in class 0. -/
partial def refine (steps : Array (Tree Nat)) (classOf : Array Nat) (count : Nat := 0) : Nat × Array Nat := Id.run do
  let mut seen : Std.HashMap (Nat × Tree Nat) Nat := {}
  let mut finer := #[]
  for step in steps, own in classOf do
    let fresh := seen.size
    let (earlier, more) := seen.getThenInsertIfNew? (own, step.mapReduced (classOf[·]!)) fresh
    seen := more
    finer := finer.push (earlier.getD fresh)
  if seen.size == count then (count, finer) else refine steps finer seen.size

def searchTreeOf [Inhabited α] (items : Array α) : Lean.RArray α :=
  if is_inhabited : 0 < items.size then .ofArray items is_inhabited else .leaf default

@[specialize] def Machine.minimal [BEq State] [Hashable State] (machine : Machine State) :
    Table × Table.Classes State := Id.run do
  let (states, steps) := machine.explore
  let (size, classOf) := refine steps (states.map fun state => (machine.accepts state).toNat)
  let mut rows := Array.replicate size default
  let mut classes := Array.replicate size []
  for state in states, step in steps, own in classOf do
    if classes[own]!.isEmpty then
      rows := rows.set! own (machine.accepts state, step.mapReduced (classOf[·]!))
    classes := classes.modify own (state :: ·)
  return ({ size, rows := searchTreeOf rows }, searchTreeOf classes)

partial def Table.findPadded (table : Table) (found : List Nat := []) : List Nat :=
  let isNew state := !canFinish table.machine found state && leadsToFinish table.machine found state
  match (List.range table.size).filter isNew with
  | [] => found
  | new => table.findPadded (new ++ found)

def Formula.search : Formula → Evidence
  | le s t => (s.machineOfLe t).minimal |> Function.uncurry .le
  | eq s t => (s.machineOfEq t).minimal |> Function.uncurry .eq
  | bitwise op left right result => (digitwise op left right result).minimal |> Function.uncurry .bitwise
  | not p => .not p.search
  | implies p q =>
    let premise := p.search
    let conclusion := q.search
    let (table, classes) := (premise.table.machine.implies conclusion.table.machine).minimal
    .implies table classes premise conclusion
  | all p =>
    let body := p.search
    let failures := body.table.not
    let padded := failures.findPadded
    let (table, classes) := (failures.project padded).not.minimal
    .all table classes padded body

/-- The branches that the check will follow, at the least. -/
def Table.work (table : Table) (classes : Table.Classes State) : Nat :=
  let ofRow row := (classes.get row).length * (table.machine.step row).fold (fun count _ => count + 1) 0
  ((List.range table.size).map ofRow).sum

def Evidence.work : Evidence → Nat
  | le table classes | eq table classes | bitwise table classes => table.work classes
  | not inner => inner.work
  | implies table classes premise conclusion => table.work classes + premise.work + conclusion.work
  | all table classes _ body => table.work classes + body.work

end Mexcheck.Automata
