// Programs that tempt a pass into a mistake that random ones rarely allow.

// The loop runs only if the divisor is positive.
func.func @guarded_division(%a: i3, %b: i3) -> i3 {
  %zero = arith.constant 0 : i3
  %one = arith.constant 1 : i3
  %sum = scf.for %i = %zero to %b step %one iter_args(%partial = %zero) -> i3 : i3 {
    %quotient = arith.divsi %a, %b : i3
    %next = arith.addi %partial, %quotient : i3
    scf.yield %next : i3
  }
  return %sum : i3
}

// -----

// The inner condition may be poison where the outer one is false.
func.func @nested_conditions(%a: i3, %b: i3) -> i3 {
  %zero = arith.constant 0 : i3
  %outer = arith.cmpi ne, %a, %zero : i3
  %inner = arith.cmpi sgt, %b, %zero : i3
  %result = scf.if %outer -> i3 {
    %chosen = scf.if %inner -> i3 {
      %quotient = arith.divui %b, %a : i3
      scf.yield %quotient : i3
    } else {
      scf.yield %zero : i3
    }
    scf.yield %chosen : i3
  } else {
    scf.yield %zero : i3
  }
  return %result : i3
}

// -----

// An op with a promise may not stand for one without.
func.func @flags_differ(%a: i3, %b: i3) -> (i3, i3) {
  %promised = arith.addi %a, %b overflow<nsw> : i3
  %wrapping = arith.addi %a, %b : i3
  return %promised, %wrapping : i3, i3
}

// -----

// The product can be divided back only if it did not wrap in the sign of the division.
func.func @divided_back(%a: i3, %b: i3) -> (i3, i3) {
  %product = arith.muli %a, %b overflow<nsw> : i3
  %signed = arith.divsi %product, %b : i3
  %unsigned = arith.divui %product, %b : i3
  return %signed, %unsigned : i3, i3
}
