def op; class K<int n> { int v = n; int f = !if(!le(n, 0), 1, !mul(n, 2)); } def k : K<2>;
def Numbers { list<int> all = [!add(1, 2), !sub(1, 2), !div(7, 2), !shl(1, 3), !sra(-8, 1), !srl(8, 1), !and(3, 1), !or(1, 2), !xor(1, 3), !not(0), !logtwo(8)]; }
def Texts { string a = !strconcat("a", !toupper("b"), !tolower("C"), !substr("abc", 1, 1), !subst("a", "b", "aa"), !interleave([1, 2], ", "), !cast<string>(k)); int b = !find("abc", "c", 0); bit c = !match("a", "a+"); }
def Lists { list<int> a = !listconcat(!range(0, 6, 2), !listsplat(1, 3), !tail([1, 2]), !listremove([1, 2], [2]), !listflatten([[1], [2]]), !filter(x, [1, 2], !ne(x, 1)), !foreach(x, [k], x.v)); int b = !foldl(0, a, sum, x, !add(sum, x, !head(a))); }
def Dags { dag a = !con((op 1:$a), !dag(op, [2], ["b"])); dag b = !setdagarg(!setdagname(!setdagop(a, op), 0, "z"), 1, 3); int c = !getdagarg<int>(a, "a"); string d = !getdagname(a, 0); dag e = (!getdagop(a) 1); }
def Choices { int a = !cond(!gt(1, 2): 1, !ge(1, 1): K<3>.f, true: 3); bit b = !and(!isa<K>(k), !exists<K>("k"), !initialized(?)); list<K> c = !instances<K>(); K d = !cast<K>("k"); }
