//! The constants with which `grid.wgsl` estimates what a block loses in a smaller grid of weights.

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// By the process of Gram and Schmidt.
fn orthonormal(rows: impl Iterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let mut done = Vec::<Vec<f64>>::new();
    for mut row in rows {
        for earlier in &done {
            let overlap = dot(&row, earlier);
            row.iter_mut().zip(earlier).for_each(|(own, other)| *own -= overlap * other);
        }
        let length = dot(&row, &row).sqrt();
        done.push(row.into_iter().map(|part| part / length).collect());
    }
    done
}

/// What the decoder makes of each weight of a row of `size`, as `axis_of` works it out.
fn tents(side: u32, size: u32) -> impl Iterator<Item = Vec<f64>> {
    let place =
        move |texel: u32| f64::from(((1024 + side / 2) / (side - 1) * texel * (size - 1) + 32) >> 6) / 16.0;
    (0..size).map(move |weight| {
        (0..side).map(|texel| (1.0 - (place(texel) - f64::from(weight)).abs()).max(0.0)).collect()
    })
}

/// `SHAPES` by degree and then by texel, and `KEPT` by the number of weights, from 2, and then by degree.
pub(super) fn constants(side: u32) -> String {
    let power =
        |degree| (0..side as i32).map(|texel| f64::from((2 * texel + 1 - side as i32).pow(degree))).collect();
    let shapes = orthonormal((0..side).map(power));
    let kept = (2..=side).map(|size| orthonormal(tents(side, size))).flat_map(|basis| {
        shapes
            .iter()
            .map(move |shape| basis.iter().map(|tent| dot(tent, shape)).map(|part| part * part).sum())
    });
    let list =
        |numbers: Vec<f64>| Vec::from_iter(numbers.iter().map(|number| format!("{number:.6}f"))).join(", ");
    format!(
        "const SHAPES = array({});\nconst KEPT = array({});\n",
        list(shapes.concat()),
        list(kept.collect())
    )
}
