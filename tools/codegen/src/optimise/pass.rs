//! Every pass, under the name that traces and file tests give it.

use super::*;

macro_rules! passes {
    ($($pass:ident $name:literal => |$function:ident $(, $goal:ident)?| $run:expr,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass {
            $($pass,)+
        }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$pass,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$pass => $name,)+
                }
            }

            pub fn run(self, function: &mut Function, goal: Goal) {
                function.here = None;
                match self {
                    $(Self::$pass => {
                        let $function = function;
                        $(let $goal = goal;)?
                        $run
                    })+
                }
            }
        }
    };
}

passes! {
    Address "address" => |f| address::run(f),
    AutoIncrement "auto-increment" => |f| auto_increment::run(f),
    CommonBases "common-bases" => |f| common_bases::run(f),
    Condition "condition" => |f| condition::run(f),
    Correlate "correlate" => |f| correlate::run(f),
    Dce "dce" => |f| dce::run(f),
    DemandedBits "demanded-bits" => |f| demanded_bits::run(f),
    Distribute "distribute" => |f| distribute::run(f),
    Extend "extend" => |f| extend::run(f),
    Extensions "extensions" => |f| range_propagation::extensions(f),
    Extremes "extremes" => |f| extremes::run(f),
    Fields "fields" => |f| fields::run(f),
    Induction "induction" => |f, goal| induction::run(f, goal),
    Latch "latch" => |f| latch::run(f),
    Licm "licm" => |f| licm::run(f),
    LoadForwarding "load-forwarding" => |f| load_forwarding::run(f),
    LoopDeletion "loop-deletion" => |f| loop_deletion::run(f),
    Multiply "multiply" => |f, goal| multiply::run(f, goal),
    Narrow "narrow" => |f, goal| narrow::run(f, goal),
    Promotion "promotion" => |f| promotion::run(f),
    RangePropagation "range-propagation" => |f| range_propagation::run(f, None),
    Reassociate "reassociate" => |f| reassociate::run(f),
    Rejoin "rejoin" => |f| rotate::rejoin(f),
    Rematerialise "rematerialise" => |f| sink::rematerialise(f),
    Rotate "rotate" => |f| rotate::run(f),
    Scale "scale" => |f| scale::run(f),
    Schedule "schedule" => |f| schedule::run(f),
    Shift "shift" => |f, goal| shift::run(f, goal),
    ShortCircuit "short-circuit" => |f| condition::short_circuit(f),
    Simplify "simplify" => |f| simplify::run(f),
    SimplifyCfg "simplify-cfg" => |f| simplify_cfg::run(f),
    Sink "sink" => |f| sink::across_blocks(f),
    SinkInBlocks "sink-in-blocks" => |f| sink::within_blocks(f),
    SplitEdges "split-edges" => |f| split_edges::run(f),
    StoreMerging "store-merging" => |f| store_merging::run(f),
    Switch "switch" => |f, goal| switch::run(f, goal),
    Threading "threading" => |f, goal| range_propagation::run(f, Some(goal)),
    Unroll "unroll" => |f| unroll::run(f),
    UnrollCounted "unroll-counted" => |f| unroll_counted::run(f),
    Upper "upper" => |f| upper::run(f),
    ValueNumbering "value-numbering" => |f| value_numbering::run(f),
    Versioning "versioning" => |f| versioning::run(f),
}
