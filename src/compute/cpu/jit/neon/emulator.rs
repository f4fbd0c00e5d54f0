//! Calls NEON code under QEMU, so that an x86 machine can test it with no cross-compiler.
//!
//! Each call writes an executable whose one segment holds the code and copies of its arguments. It calls the code, and
//! prints the segment.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use super::encoding::{General, Neon};
use crate::compute::cpu::memory::View;

/// Where the file is loaded.
const BASE: u32 = 0x40_0000;
/// Of an ELF header and one program header.
const HEADER_BYTES: usize = 120;

struct Executable(Vec<u8>);

impl Executable {
    /// Returns the address of the bytes.
    fn push(&mut self, bytes: &[u8]) -> u32 {
        self.0.resize(self.0.len().next_multiple_of(64), 0);
        self.0.extend(bytes);
        BASE + (self.0.len() - bytes.len()) as u32
    }

    fn finish(mut self, entry: u32) -> Vec<u8> {
        let size = self.0.len() as u64;
        // 64-bit, little-endian, an executable for AArch64; then one segment that may be read, written and run.
        let file =
            [0x0001_0102_464c_457f, 0, 0x0000_0001_00b7_0002, entry.into(), 64, 0, 0x0038_0040 << 32, 1];
        let segment = [7 << 32 | 1, 0, BASE.into(), BASE.into(), size, size, 0x1_0000];
        self.0[..HEADER_BYTES]
            .copy_from_slice(bytemuck::cast_slice::<u64, u8>(&[&file[..], &segment].concat()));
        self.0
    }
}

/// Calls the function at `code`, writes the first `bytes` of the segment to standard output, and exits.
fn caller(code: u32, arguments: [u32; 4], bytes: u32) -> Vec<u32> {
    const BLR_X8: u32 = 0xd63f_0100;
    const SVC: u32 = 0xd400_0001;
    const WRITE: u32 = 64;
    const EXIT: u32 = 93;
    let mut asm = Neon::new(1);
    for (arguments, x8, call) in
        [(&arguments[..], code, BLR_X8), (&[1, BASE, bytes], WRITE, SVC), (&[0], EXIT, SVC)]
    {
        (0..).zip(arguments).for_each(|(register, &number)| asm.set(General(register), number));
        asm.set(General(8), x8);
        asm.words.push(call);
    }
    asm.words
}

pub(in crate::compute::cpu::jit) fn call(
    code: &[u8],
    slots: &[u8],
    table: &[u32],
    memories: &[View],
    pool: &[u32],
) {
    let mut file = Executable(vec![0; HEADER_BYTES]);
    let before =
        Vec::from_iter(memories.iter().map(|view| Vec::from_iter((0..view.len()).map(|at| view.read(at)))));
    let places = Vec::from_iter(before.iter().map(|words| file.push(bytemuck::cast_slice(words))));
    let printed = file.0.len() as u32;
    let views = places.iter().zip(memories).map(|(&place, view)| [place, view.len() - 1, 0].map(u64::from));
    let views = Vec::from_iter(views);
    let arguments =
        [slots, bytemuck::cast_slice(table), bytemuck::cast_slice(&views), bytemuck::cast_slice(pool)];
    let arguments = arguments.map(|bytes| file.push(bytes));
    // QEMU is slow where code shares a page with data that it writes.
    file.push(&[0; 0x1_0000]);
    let code = file.push(code);
    let entry = file.push(bytemuck::cast_slice(&caller(code, arguments, printed)));

    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, file.finish(entry)).unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o700)).unwrap();
    let output = Command::new("qemu-aarch64").arg(&path).output().expect("qemu-user is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for ((view, before), place) in memories.iter().zip(before).zip(places) {
        let after = output.stdout[(place - BASE) as usize..]
            .as_chunks()
            .0
            .iter()
            .map(|bytes| u32::from_le_bytes(*bytes));
        // Other threads are writing the other words.
        let changed = after.zip(before).enumerate().filter(|(_, (new, old))| new != old);
        changed.for_each(|(at, (new, _))| view.atomics()[at].store(new, Relaxed));
    }
}
