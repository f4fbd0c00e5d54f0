// Ends every submission to a GPU. If the mark is missing from the readback, the submission did not run to its end.

@group(0) @binding(1) var<uniform> mark: u32;
@group(0) @binding(2) var<storage, read_write> proof: array<u32>;

fn fx_run(id: vec3u) {
    proof[0] = mark;
}
