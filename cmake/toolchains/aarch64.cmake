# 64-bit ARM Linux, by Debian's cross compiler, run under qemu-user. scripts/cross uses it.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
# Fixed addresses and tables of inlined functions let tests/platforms/neon.py read qemu's log.
set(CMAKE_C_FLAGS_INIT -g1)
set(CMAKE_EXE_LINKER_FLAGS_INIT -no-pie)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
