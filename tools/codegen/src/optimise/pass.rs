//! Every pass, under the name that traces and file tests give it.

use super::countdown::Stage;
use super::strength_reduction::Roots;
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
    Condition "condition" => |f| condition::run(f),
    Congruent "congruent" => |f| congruent::run(f),
    Correlate "correlate" => |f| correlate::run(f),
    Countdown "countdown" => |f| countdown::run(f, Stage::AfterStride),
    Cursor "cursor" => |f| cursor::run(f),
    Dce "dce" => |f| dce::run(f),
    DemandedBits "demanded-bits" => |f| demanded_bits::run(f),
    Derive "derive" => |f| derive::run(f),
    EarlyCountdown "early-countdown" => |f| countdown::run(f, Stage::BeforeStride),
    Extend "extend" => |f| extend::run(f),
    Extensions "extensions" => |f| range_propagation::extensions(f),
    Extremes "extremes" => |f| extremes::run(f),
    Fields "fields" => |f| fields::run(f),
    Latch "latch" => |f| latch::run(f),
    Licm "licm" => |f| licm::run(f),
    Limits "limits" => |f| limits::run(f),
    LoadForwarding "load-forwarding" => |f| load_forwarding::run(f),
    LoopDeletion "loop-deletion" => |f| loop_deletion::run(f),
    Multiply "multiply" => |f, goal| multiply::run(f, goal),
    Narrow "narrow" => |f, goal| narrow::run(f, goal),
    Promotion "promotion" => |f| promotion::run(f),
    RangePropagation "range-propagation" => |f| range_propagation::run(f),
    Reassociate "reassociate" => |f| reassociate::run(f),
    ReduceAddresses "reduce-addresses" => |f, goal| strength_reduction::run(f, Roots::Addresses, goal),
    ReduceProducts "reduce-products" => |f, goal| strength_reduction::run(f, Roots::Products, goal),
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
    Step "step" => |f| step::run(f),
    StoreMerging "store-merging" => |f| store_merging::run(f),
    Switch "switch" => |f, goal| switch::run(f, goal),
    Truth "truth" => |f| truth::run(f),
    Unroll "unroll" => |f| unroll::run(f),
    Upper "upper" => |f| upper::run(f),
    ValueNumbering "value-numbering" => |f| value_numbering::run(f),
    Versioning "versioning" => |f| versioning::run(f),
}
