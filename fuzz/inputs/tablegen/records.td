#ifndef GUARD
#define GUARD
include "self.td"
def ins; def outs;
class Base<int n = 1, string s = "a" # n> { int size = n; string name = s; bits<4> flags = {1, 0, ?, 1}; code body = [{ x }]; }
class Op<list<int> sizes, dag args> : Base<!size(sizes)> { dag arguments = args; bit is_empty = !empty(sizes); }
deftype Sizes = list<int>;
defvar sizes = [1, 0x2, 0b11]<int>;
let name = "outer" in def A : Op<sizes, (ins Base<n = 2>:$a, $b, ?:$c)> { let flags{1-0} = 2; defvar own = size; }
multiclass Pair<int n> { def _left : Base<n>; def NAME # _right : Base<!add(n, 1)>; }
multiclass Outer<int n> : Pair<n> { defm _inner : Pair<!mul(n, 2)>; }
defm B : Outer<3>;
defset list<Base> all = { foreach i = 0...3 in { if !lt(i, 2) then def C # i : Base<i>; else def : Base<i>; } }
foreach i = {1-2, 5} in def D # i { int first = sizes[0]; Sizes rest = sizes[1...2]; }
assert !eq(A.size, 3), "size is " # A.size;
dump !repr(A);
#endif
