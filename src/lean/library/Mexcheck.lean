import Mexcheck.Tactics.Arithmetic
import Mexcheck.Tactics.Compute
