//! Small programs, and the value that each gives to the field `x` of the record `R`.

use std::{io, path::Path};

use mlir_analyzer_tablegen::{Records, Sources, Value, evaluate};

fn run(text: &str) -> Result<Records, String> {
    let read = |path: &Path| match path.to_str() {
        Some("main.td") => Ok(text.to_owned()),
        Some("lib/once.td") => Ok("#ifndef ONCE\r\n#define ONCE\r\ndefvar shared = 7;\r\n#endif".to_owned()),
        Some("self.td") => Ok("include \"self.td\"".to_owned()),
        _ => Err(io::Error::from(io::ErrorKind::NotFound)),
    };
    let work = || evaluate(Path::new("main.td"), Sources { include_dirs: &["lib".into()], read: &read }).records;
    let worker = std::thread::Builder::new().stack_size(256 << 20);
    std::thread::scope(|scope| worker.spawn_scoped(scope, work).unwrap().join().unwrap())
        .map_err(|error| error.to_string())
}

fn show(records: &Records, value: &Value) -> String {
    match value {
        Value::Unset => "?".into(),
        Value::Int(number) => number.to_string(),
        Value::String(text) => format!("'{text}'"),
        Value::Record(id) => records.get(*id).name().into(),
        Value::List(values) | Value::Bits(values) => {
            format!("[{}]", values.iter().map(|it| show(records, it)).collect::<Vec<_>>().join(" "))
        }
        Value::Dag(dag) => {
            let arguments = dag
                .arguments
                .iter()
                .map(|(it, name)| format!(" {}:{}", show(records, it), name.as_deref().unwrap_or("")));
            format!("({}{})", show(records, &dag.operator), arguments.collect::<String>())
        }
    }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let records = run(text).unwrap();
    assert_eq!(show(&records, records.get(records.id("R").unwrap()).field("x")), expected, "{text}");
}

#[track_caller]
fn check_error(text: &str, expected: &str) {
    let error = run(text).unwrap_err();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn fields_are_bound_late() {
    check("class C<int n, int m = !add(n, 1)> { int y = n; int x = !mul(y, m); } def R : C<2> { let y = 10; }", "30");
    check("class C { string x = NAME # \"!\"; } let x = \"outer\" in def R : C;", "'outer'");
    check("class C<int a = 1, int b = 2> { list<int> x = [a, b]; } def R : C<b = 5>;", "[1 5]");
    check("def R { bits<4> x = 0b0110; let x{3, 0} = 0b11; }", "[1 1 1 1]");
    check("class F<int n> { int r = !if(!eq(n, 0), 1, !mul(n, F<!sub(n, 1)>.r)); } def R { int x = F<5>.r; }", "120");
}

#[test]
fn bits_are_pasted_as_numbers() {
    check("def R { string x = 0b11 # \"a\"; }", "'3a'");
    check("def R { bits<2> b = 2; string x = {1, 1} # b # b{1}; }", "'321'");
    check("def R { list<bit> x = [1] # [0]; }", "[1 0]");
}

#[test]
fn only_a_field_may_stay_unresolved() {
    for value in ["!add(i, 1)", "!add(b, 1)", "!if(i, 1, 0)", "k.v", "K<i>.v", "!size(\"a\" # i)", "x"] {
        let text = |keyword| {
            format!(
                "class K<int n> {{ int v = !add(n, 1); }} def R {{ int i; bits<2> b; K k; {keyword} int x; let x = {value}; }}"
            )
        };
        check(&text("field"), "?");
        assert!(run(&text("")).is_err(), "{value}");
    }
    check_error("def R { int i; field int y = !add(i, 1); int x = y; }", "'!add' cannot be applied to [?, 1]");
    check_error("def R { field int x = \"s\"; }", "expected a value of type 'int'");
}

#[test]
fn multiclasses_loops_and_sets_make_records() {
    let make = "class C<int n> { int v = n; } class Tag { int t = 0; }
        multiclass Inner<int n> { def _a : C<n>; def b # NAME : C<!add(n, 1)>; }
        multiclass Outer<int n> : Inner<n> { foreach i = 1...2 in if !ne(i, 1) then defm _ # i : Inner<i>; }
        defset list<C> all = { let t = 9 in defm M : Outer<5>, Tag; }";
    check(&format!("{make} def R {{ list<C> x = all; }}"), "[M_a bM M_2_a bM_2]");
    check(&format!("{make} def R {{ list<int> x = [bM.v, M_2_a.v, M_a.t]; }}"), "[6 2 9]");
}

#[test]
fn includes_obey_the_preprocessor() {
    check(
        "\u{feff}include \"once.td\"\ninclude \"once.td\"\n#ifdef NO\n!!\n#else\ndef R { int x = shared; /* /* */ */ }\n#endif\n",
        "7",
    );
}

#[test]
fn operators() {
    let cases = [
        (
            "list<int>",
            "[!div(7, 2), !shl(1, 4), !sra(-8, 1), !srl(16, 2), !xor(5, 1), !and(6, 3), !or(4, 1), !logtwo(9), !not(3)]",
            "[3 16 -4 4 4 2 5 3 0]",
        ),
        (
            "list<int>",
            "[!lt(\"a\", \"b\"), !ge(1, 2), !find(\"abcb\", \"b\", 2), !size(\"abc\"), !empty([]<int>), !match(\"ab\", \"^a\")]",
            "[1 0 3 3 1 1]",
        ),
        (
            "list<int>",
            "[!isa<K>(a), !isa<K>(b), !exists<K>(\"a\"), !initialized(?), !cond(0: 1, true: 2)]",
            "[1 0 1 0 2]",
        ),
        (
            "list<int>",
            "!listconcat(!range(6, 0, -3), !tail([1, 2]), !listsplat(9, 2), !listflatten([[7], [8]]))",
            "[6 3 2 9 9 7 8]",
        ),
        (
            "list<int>",
            "!filter(v, !foreach(v, !range(4), !mul(v, v)), !gt(v, 1)) # !listremove([1, 2], [1]) # [4, 5, 6][2...1]",
            "[4 9 2 6 5]",
        ),
        ("int", "!foldl(0, [1, 2, 3], sum, v, !add(!mul(sum, 10), v))", "123"),
        (
            "string",
            "!toupper(!substr(\"abcd\", 1, 2)) # !subst(\"x\", \"y\", \"xox\") # !interleave([1, 2], \"-\") # word # !repr([1])",
            "'BCyoy1-2word[1]'",
        ),
        (
            "dag",
            "!con((a 1:$p), !setdagname(!dag(a, [2], [\"q\"]), 0, \"r\"), !setdagop(!setdagarg((b $s), \"s\", 3), a))",
            "(a 1:p 2:r 3:s)",
        ),
        (
            "list<K>",
            "[!getdagop<K>((a 1)), !getdagarg<K>((b a:$k), \"k\"), !cast<K>(\"a\"), !head(!instances<K>())]",
            "[a a a a]",
        ),
    ];
    for (ty, value, expected) in cases {
        check(&format!("class K; def a : K; def b; def R {{ {ty} x = {value}; }}"), expected);
    }
}

#[test]
fn errors_have_their_place() {
    check_error("def A;\ndef B : Missing;", "main.td:2:9: Couldn't find class 'Missing'");
    check_error("def R { int x = \"s\"; }", "main.td:1:17: expected a value of type 'int'");
    check_error(
        "class C<int n> { assert !gt(n, 0), \"n is \" # n; }\ndef R : C<0>;",
        "assertion failed: n is 0 (while defining main.td:2:5)",
    );
    check_error("def A; def A;", "def already exists: A");
    check_error("include \"gone.td\"", "could not find include file 'gone.td'");
    check_error("def R { int x = 1; int y = x; let x = y; }", "depends on itself");
}

#[test]
fn runaway_programs_meet_a_limit() {
    check_error("class L<int n> { int r = L<!add(n, 1)>.r; } def R { int x = L<0>.r; }", "nests deeper than the limit");
    check_error("def R { list<int> x = !range(1000000000000); }", "limit of 200000000 steps");
    check_error(&format!("defvar x = {}1;", "[".repeat(100_000)), "deeper than the limit");
    check_error("include \"self.td\"", "limit of 100 levels");
}
