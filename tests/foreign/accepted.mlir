// RUN: mlir-analyzer check %s

// Both regions see the arguments of the header.
func.func @loop(%x: i32) -> i32 {
  %r = npu.while (%i = %x) : i32
  cond {
    npu.continue %i
  } do {
    %next = arith.muli %i, %i : i32
    npu.yield %next : i32
  }
  return %r : i32
}

// -----

// The blanks in a type of an unknown dialect are no part of it.
func.func @respelled(%t: !npu.tile<[2,4],f32>) -> !npu.tile<[2, 4], f32> {
  return %t : !npu.tile<[2,4], f32>
}

// -----

// Other projects add to these dialects.
%lane = amdgpu.lane_of_our_own : i32
transform.ours.tile %lane : !transform.our_handle

// -----

npu.circuit @top(in %clock : !npu.clock) {
  npu.match %clock {
    case rising(%edge) {
      connect %edge, %clock
    }
  }
}
