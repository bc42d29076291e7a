//! Compiles the LLVM IR of a whole program to 68000 code.
