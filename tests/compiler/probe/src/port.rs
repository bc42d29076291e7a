//! The test machine's ports. Each is one long.

/// Read: the number of the case to run.
pub const CASE: u32 = 0x80_0000;
/// Write: one word of a value.
pub const VALUE: u32 = 0x80_0004;
/// Write: one byte of the message that the case will end with.
pub const MESSAGE: u32 = 0x80_0008;
/// Write: the case has returned.
pub const RETURNED: u32 = 0x80_000C;
/// Write: the case has panicked on this line.
pub const PANICKED: u32 = 0x80_0010;
/// Write: the CPU has faulted with this program counter.
pub const FAULTED: u32 = 0x80_0014;
/// Write: where the traced bytes start.
pub const TRACE_START: u32 = 0x80_0018;
/// Write: how many bytes are traced.
pub const TRACE_LENGTH: u32 = 0x80_001C;

/// Memory at a fixed address, as a device's registers are.
pub const DEVICE: u32 = 0x90_0000;
/// The size of [`DEVICE`].
pub const DEVICE_LENGTH: u32 = 0x100;
