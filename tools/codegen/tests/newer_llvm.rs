//! What later versions of LLVM write gives the same code as what LLVM 22 writes for it. The newer forms are those of
//! LLVM's `AsmWriter.cpp`.

use mega_codegen::{Error, Input, Options, compile};

fn listing(program: &str) -> Result<String, Error> {
    compile(&Input { program, libraries: &[] }, &Options { verify: true, ..Options::default() })
        .map(|program| program.listing())
}

#[track_caller]
fn assert_same(new: &str, old: &str) {
    assert_eq!(listing(new).unwrap(), listing(old).unwrap(), "{new}");
}

/// Has the value in a static, as an operand and as an argument.
fn storing(ty: &str, value: &str) -> String {
    format!(
        "@s = global {ty} {value}, align 2\n\
         define void @f(ptr %p) {{\n  store {ty} {value}, ptr %p, align 2\n  ret void\n}}\n\
         define void @g(ptr %p) {{\n  call void %p({ty} noundef {value}, i8 1)\n  ret void\n}}\n"
    )
}

#[test]
fn float_literals_keep_every_bit() {
    for (literal, bits) in [
        ("+inf", f32::INFINITY.to_bits()),
        ("-inf", f32::NEG_INFINITY.to_bits()),
        ("+qnan", 0x7FC0_0000),
        ("-qnan", 0xFFC0_0000),
        ("+nan(0x1)", 0x7FC0_0001),
        ("-nan(0x3FFFFF)", 0xFFFF_FFFF),
        ("+snan(0x200000)", 0x7FA0_0000),
        ("-snan(0x1)", 0xFF80_0001),
        ("1.000000e-01", 0.1f32.to_bits()),
        ("-0.000000e+00", (-0f32).to_bits()),
        ("1.401300e-45", 1),
        // Rounded to a double first, this gives the float above.
        ("7.038531e-26", 7.038531e-26f32.to_bits()),
        ("f0x40490FDB", std::f32::consts::PI.to_bits()),
    ] {
        assert_same(&storing("float", literal), &storing("i32", &bits.to_string()));
    }
    for (ty, new, old) in [
        ("double", "-inf", "0xFFF0000000000000"),
        ("double", "+qnan", "0x7FF8000000000000"),
        ("double", "-nan(0x123456789)", "0xFFF8000123456789"),
        ("double", "+snan(0x4000000000000)", "0x7FF4000000000000"),
        ("double", "1.000000e-01", "0x3FB999999999999A"),
        ("double", "f0x400921FB54442D18", "0x400921FB54442D18"),
        ("float", "+snan(0x1)", "0x7FF0000020000000"),
        ("half", "-qnan", "0xHFE00"),
        ("fp128", "+nan(0x5)", "0xL00000000000000057FFF800000000000"),
        ("<2 x float>", "splat (float +nan(0x1))", "<float 0x7FF8000020000000, float 0x7FF8000020000000>"),
    ] {
        assert_same(&storing(ty, new), &storing(ty, old));
    }
    for wrong in ["+nan", "+snan(0x0)", "+nan(0x400000)", "+nan(0x1"] {
        assert!(listing(&storing("float", wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn byte_types_are_integers() {
    let program = |kind: &str, to_pointer: &str| {
        format!(
            "@text = constant [2 x {kind}8] c\"hi\"\n@pair = constant {{ {kind}8, {kind}32 }} {{ {kind}8 -1, {kind}32 7 }}\n\
             define noundef {kind}16 @f(ptr %p, {kind}64 noundef %wide) {{\n  %x = load {kind}32, ptr %p, align 2\n  \
             %q = {to_pointer} {kind}32 %x to ptr\n  store {kind}64 %wide, ptr %q, align 2\n  ret {kind}16 -2\n}}\n"
        )
    };
    assert_same(&program("b", "bitcast"), &program("i", "inttoptr"));
}

#[test]
fn module_assembly_comes_in_blocks() {
    let lines = [".globl f", "f: moveq #1,d0", "", r".ascii \22hi\22", "nop", "rts"];
    let old: String = lines.iter().map(|line| format!("module asm \"{line}\"\n")).collect();
    let block = |lines: &[&str]| lines.iter().map(|line| format!("    \"{line}\"\n")).collect::<String>();
    let (first, second) = (block(&lines[..3]), block(&lines[3..]));
    let new =
        format!("module asm(target_features: \"+isa-68000\", target_cpu: \"M68000\")\n{first}module asm\n{second}");
    let [old, new] = [old, new].map(|text| text + "@after = global i8 1\n");
    assert!(listing(&old).unwrap().contains("moveq"));
    assert_same(&new, &old);
    assert_same(&new.replace('\n', "\r\n"), &old);
}

#[test]
fn an_argument_may_have_a_comment() {
    let program = |comment: &str| {
        format!(
            "define i1 @f(float %x) {{\n  %y = call i1 @llvm.is.fpclass.f32(float %x, {comment}i32 96)\n  ret i1 %y\n}}\n"
        )
    };
    assert_same(&program("/* (zero) */ "), &program(""));
}

#[test]
fn the_upper_half_of_a_product_is_an_intrinsic() {
    for (intrinsic, extend) in [("smulh", "sext"), ("umulh", "zext")] {
        for (narrow, wide) in [(8, 16), (16, 32), (32, 64)] {
            let (n, w) = (format!("i{narrow}"), format!("i{wide}"));
            let function = |body: String| format!("define {n} @f({n} %a, {n} %b) {{\n  {body}\n  ret {n} %r\n}}\n");
            let new = format!("%r = call {n} @llvm.{intrinsic}.{n}({n} %a, {n} %b)");
            let old = format!(
                "%x = {extend} {n} %a to {w}\n  %y = {extend} {n} %b to {w}\n  %p = mul {w} %x, %y\n  \
                 %h = lshr {w} %p, {narrow}\n  %r = trunc {w} %h to {n}"
            );
            assert_same(&function(new), &function(old));
        }
    }
}
