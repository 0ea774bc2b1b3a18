import Lean
/-! Lean needs these to be declared in an earlier file than the one that uses them. -/

/-- Equations that turn a statement about games into arithmetic. Each exported file adds its own definitions. -/
register_simp_attr spelling

register_option mexcheck.kernelOnly : Bool := {
  defValue := false
  descr := "never use `native_decide`, however long the kernel takes"
}
