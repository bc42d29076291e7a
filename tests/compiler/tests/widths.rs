//! Integers of odd widths and vectors, which Rust gives rise to only now and then, against arithmetic on `u128`.

use mega_compiler_tests::Variant;
use mega_compiler_tests::helpers::{BUFFER, compile_with_runtime};
use mega_probe::Random;

const WIDTHS: [u32; 14] = [1, 3, 7, 9, 16, 24, 31, 33, 48, 63, 65, 80, 96, 127];

/// Gives the result for two operands of a width, or nothing where it is undefined.
type Reference = fn(u128, u128, u32) -> Option<u128>;

fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

fn signed(value: u128, bits: u32) -> i128 {
    (value << (128 - bits)) as i128 >> (128 - bits)
}

fn fits(exact: Option<i128>, bits: u32) -> bool {
    exact.is_some_and(|exact| signed(exact as u128, bits) == exact)
}

fn clamped(exact: i128, bits: u32) -> Option<u128> {
    Some(exact.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1) as u128)
}

fn signed_division(a: u128, b: u128, bits: u32) -> Option<(i128, i128)> {
    let (a, b) = (signed(a, bits), signed(b, bits));
    fits(a.checked_div(b), bits).then(|| (a / b, a % b))
}

/// Each is IR that makes `%r` of `%a` and `%b`, all of type `T`.
const OPERATIONS: &[(&str, Reference)] = &[
    ("%r = add T %a, %b", |a, b, _| Some(a.wrapping_add(b))),
    ("%r = sub T %a, %b", |a, b, _| Some(a.wrapping_sub(b))),
    ("%r = mul T %a, %b", |a, b, _| Some(a.wrapping_mul(b))),
    ("%r = udiv T %a, %b", |a, b, _| a.checked_div(b)),
    ("%r = urem T %a, %b", |a, b, _| a.checked_rem(b)),
    ("%r = sdiv T %a, %b", |a, b, w| signed_division(a, b, w).map(|both| both.0 as u128)),
    ("%r = srem T %a, %b", |a, b, w| signed_division(a, b, w).map(|both| both.1 as u128)),
    ("%r = shl T %a, %b", |a, b, w| (b < u128::from(w)).then(|| a << b)),
    ("%r = lshr T %a, %b", |a, b, w| (b < u128::from(w)).then(|| a >> b)),
    ("%r = ashr T %a, %b", |a, b, w| (b < u128::from(w)).then(|| (signed(a, w) >> b) as u128)),
    ("%r = call T @llvm.smin(T %a, T %b)", |a, b, w| Some(signed(a, w).min(signed(b, w)) as u128)),
    ("%r = call T @llvm.umax(T %a, T %b)", |a, b, _| Some(a.max(b))),
    ("%r = call T @llvm.abs(T %a, i1 false)", |a, _, w| Some(signed(a, w).unsigned_abs())),
    ("%r = call T @llvm.ctpop(T %a)", |a, _, _| Some(a.count_ones().into())),
    ("%r = call T @llvm.ctlz(T %a, i1 false)", |a, _, w| Some((a.leading_zeros() + w - 128).into())),
    ("%r = call T @llvm.cttz(T %a, i1 false)", |a, _, w| Some(a.trailing_zeros().min(w).into())),
    ("%r = call T @llvm.bitreverse(T %a)", |a, _, w| Some(a.reverse_bits() >> (128 - w))),
    ("%r = call T @llvm.sadd.sat(T %a, T %b)", |a, b, w| clamped(signed(a, w) + signed(b, w), w)),
    ("%r = call T @llvm.ssub.sat(T %a, T %b)", |a, b, w| clamped(signed(a, w) - signed(b, w), w)),
    ("%r = call T @llvm.uadd.sat(T %a, T %b)", |a, b, w| Some((a + b).min(mask(w)))),
    ("%r = call T @llvm.usub.sat(T %a, T %b)", |a, b, _| Some(a.saturating_sub(b))),
    ("%r = call T @llvm.fshl(T %a, T %b, T %b)", |a, b, w| {
        Some(a << (b % u128::from(w)) | b >> (u128::from(w) - b % u128::from(w)))
    }),
    ("%r = call T @llvm.fshr(T %a, T %b, T %a)", |a, b, w| {
        Some(b >> (a % u128::from(w)) | a << (u128::from(w) - a % u128::from(w)))
    }),
    (
        "%p = call {T, i1} @llvm.smul.with.overflow(T %a, T %b)\n%o = extractvalue {T, i1} %p, 1\n%r = select i1 %o, T %a, T %b",
        |a, b, w| Some(if fits(signed(a, w).checked_mul(signed(b, w)), w) { b } else { a }),
    ),
    (
        "%p = call {T, i1} @llvm.umul.with.overflow(T %a, T %b)\n%o = extractvalue {T, i1} %p, 1\n%r = select i1 %o, T %a, T %b",
        |a, b, w| Some(if a.checked_mul(b).is_some_and(|product| product <= mask(w)) { b } else { a }),
    ),
    ("%w = sext T %a to i128\n%h = lshr i128 %w, 1\n%r = trunc i128 %h to T", |a, _, w| {
        Some((signed(a, w) >> 1) as u128)
    }),
    (
        "%v = bitcast T %a to <W x i1>\n%n = xor <W x i1> %v, splat (i1 true)\n%r = bitcast <W x i1> %n to T",
        |a, _, _| Some(!a),
    ),
    // Through memory at an odd address.
    ("store T %a, ptr ODD, align 1\n%r = load volatile T, ptr ODD, align 1", |a, _, _| Some(a)),
];

fn lanes(value: u128) -> [u16; 4] {
    std::array::from_fn(|lane| (value >> (48 - 16 * lane)) as u16)
}

fn whole(lanes: [u16; 4]) -> Option<u128> {
    Some(lanes.iter().fold(0, |whole, &lane| whole << 16 | u128::from(lane)))
}

/// Each makes `%v` of `%x` and `%y`, all of type `V`.
const VECTOR_OPERATIONS: &[(&str, Reference)] = &[
    ("%v = mul V %x, %y", |a, b, _| whole(std::array::from_fn(|i| lanes(a)[i].wrapping_mul(lanes(b)[i])))),
    ("%c = icmp ult V %x, %y\n%v = select <4 x i1> %c, V %x, V %y", |a, b, _| {
        whole(std::array::from_fn(|i| lanes(a)[i].min(lanes(b)[i])))
    }),
    ("%v = call V @llvm.bswap.v4i16(V %x)", |a, _, _| whole(lanes(a).map(u16::swap_bytes))),
    ("%v = shufflevector V %x, V %y, <4 x i32> <i32 7, i32 0, i32 0, i32 5>", |a, b, _| {
        whole([lanes(b)[3], lanes(a)[0], lanes(a)[0], lanes(b)[1]])
    }),
    (
        "%s = call i16 @llvm.vector.reduce.add.v4i16(V %x)\n%i = and i64 %b, 3\n%v = insertelement V %y, i16 %s, i64 %i",
        |a, b, _| {
            let mut result = lanes(b);
            result[b as usize & 3] = lanes(a).into_iter().fold(0, u16::wrapping_add);
            whole(result)
        },
    ),
];

fn operands(bits: u32) -> Vec<u128> {
    let mut random = Random::new(bits);
    let top = 1 << (bits - 1);
    let edges =
        [0, 1, 2, 5, u128::from(bits) - 1, u128::from(bits / 2), top - 1, top, top + 1, u128::MAX - 1, u128::MAX];
    let any = (0..6).map(|_| (u128::from(random.wide()) << 64 | u128::from(random.wide())) >> random.below(128));
    edges.into_iter().chain(any).map(|value| value & mask(bits)).collect()
}

fn check(bits: u32, operations: &[(String, Reference)]) {
    let place = |slot: u32| format!("inttoptr (i32 {} to ptr)", BUFFER + slot);
    let names: Vec<String> = (0..operations.len()).map(|number| format!("f{number}")).collect();
    let function = |(name, (body, _)): (&String, &(String, Reference))| {
        let (a, b, result) = (place(0), place(16), place(32));
        let text = format!(
            "%wa = load i128, ptr {a}, align 2\n%wb = load i128, ptr {b}, align 2\n%a = trunc i128 %wa to T\n\
             %b = trunc i128 %wb to T\n{body}\n%wr = zext T %r to i128\nstore i128 %wr, ptr {result}, align 2"
        );
        let text = text.replace('T', &format!("i{bits}")).replace('W', &bits.to_string()).replace("ODD", &place(49));
        format!("define void @{name}() {{\n{text}\nret void\n}}\n")
    };
    let ir: String = names.iter().zip(operations).map(function).collect();
    let image = compile_with_runtime(&ir, &names, Variant::RELEASE).unwrap();
    let (mut machine, values) = (image.machine(), operands(bits));
    for (name, (body, reference)) in names.iter().zip(operations) {
        for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
            let Some(expected) = reference(a, b, bits) else { continue };
            machine.ram(BUFFER..BUFFER + 32).copy_from_slice(&[a.to_be_bytes(), b.to_be_bytes()].concat());
            machine.call(image.linked.address_of(name).unwrap(), &mut [0xA5A5_A5A5; 15]).unwrap();
            let result = u128::from_be_bytes(machine.ram(BUFFER + 32..BUFFER + 48).try_into().unwrap());
            assert_eq!(result, expected & mask(bits), "i{bits} {body} with {a:#x} and {b:#x}");
        }
    }
}

#[test]
fn odd_widths() {
    let operations: Vec<_> = OPERATIONS.iter().map(|&(body, reference)| (body.to_owned(), reference)).collect();
    WIDTHS.into_iter().for_each(|bits| check(bits, &operations));
}

#[test]
fn vectors() {
    let wrap = |body: &str| format!("%x = bitcast T %a to V\n%y = bitcast T %b to V\n{body}\n%r = bitcast V %v to T");
    let operations =
        VECTOR_OPERATIONS.iter().map(|&(body, reference)| (wrap(body).replace('V', "<4 x i16>"), reference));
    check(64, &operations.collect::<Vec<_>>());
}
