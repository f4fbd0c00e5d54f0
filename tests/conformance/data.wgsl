// Vectors, matrices, structs, arrays, pointers and variables.

alias Pair = array<vec2i, 2>;

struct Inner {
    flag: bool,
    pair: Pair,
}

struct Outer {
    scale: f32,
    inner: array<Inner, 3>,
}

const PRIMES = array(2, 3, 5, 7, 11, 13, 17, 19, 23);
const_assert PRIMES[2] == 5;

//= vec4(f(1.0), vec2(f(2.0), f(3.0)), f(4.0)).wzxx => 4.0 3.0 1.0 1.0
//= vec3(i(7)).rg => 7 7
//= vec4(10, 20, 30, 40)[i32(x) % 4] => 10 20 30 40 10 20 30 40
//= PRIMES[x] => 2 3 5 7 11 13 17 19
//= PRIMES[i(8)] => 23
//= array(i(1), i(2), i(3))[i32(x) % 3] => 1 2 3 1 2 3 1 2
//= Outer().inner[i(2)].pair[1] => 0 0

// Matrices are columns.
//= wide() * vec3(f(1.0), f(10.0), f(100.0)) => 531.0 642.0
//= vec2(f(1.0), f(10.0)) * wide() => 21.0 43.0 65.0
//= (wide() * transpose(wide()))[1] => 44.0 56.0
//= (wide() + wide() * 2.0 - f(0.5) * wide())[i(2)] => 12.5 15.0
//= wide()[i32(x) % 3][i32(x) / 4] => 1.0 3.0 5.0 1.0 4.0 6.0 2.0 4.0
//= edit_matrix(x) => 14.0 12.0 14.0 12.0 14.0 12.0 14.0 12.0
fn wide() -> mat3x2f {
    return mat3x2f(f(1.0), f(2.0), f(3.0), f(4.0), f(5.0), f(6.0));
}

fn edit_matrix(n: i32) -> f32 {
    var m = wide();
    m[n % 2].y = -5.0;
    return dot(vec2f(1.0) * m, vec3f(1.0));
}

// A write through a dynamic index touches one element, and copies are independent.
//= edit_vector(x) => 4329 4391 4921 9321 4329 4391 4921 9321
//= nested(x) => 0 1 2 0 -4 -5 0 -7
fn edit_vector(n: i32) -> i32 {
    var v = vec4(1, 2, 3, 4);
    v[n % 4] = 9;
    return dot(v, vec4(1, 10, 100, 1000));
}

fn nested(n: i32) -> i32 {
    var outer: Outer;
    outer.inner[n % 3].pair[n % 2].y = n;
    outer.inner[n % 3].flag = n > 3;
    let copy = outer;
    outer.inner[1] = Inner();
    let chosen = copy.inner[max(n % 3, 1)];
    return select(1, -1, chosen.flag) * (chosen.pair[0].y + chosen.pair[1].y);
}

// An array too large for registers.
//= large(x) => 0 9 36 81 144 225 324 441
//= sieve(x) => 4 8 10 12 15 17 19 22
fn large(n: i32) -> i32 {
    var squares: array<i32, 100>;
    for (var k = 0; k < i(100); k++) {
        squares[k] = k * k;
    }
    return squares[3 * n];
}

fn sieve(n: i32) -> i32 {
    var crossed: array<bool, 81>;
    var primes = 0;
    for (var k = 2; k <= 10 * (n + 1); k++) {
        if crossed[k] {
            continue;
        }
        primes++;
        for (var multiple = 2 * k; multiple <= 80; multiple += k) {
            crossed[multiple] = true;
        }
    }
    return primes;
}

// Pointers.
//= swapped(x) => 21 12 21 12 21 12 21 12
//= through_let(x) => 5 0 0 5 0 0 5 0
fn swap(a: ptr<function, i32>, b: ptr<function, i32>) {
    let kept = *a;
    *a = *b;
    *b = kept;
}

fn swapped(n: i32) -> i32 {
    var tens = 1;
    var ones = 2;
    if n % 2 == 0 {
        swap(&tens, &ones);
    }
    return 10 * tens + ones;
}

//= into_parts(x) => 1231 1321 2131 1231 1321 2131 1231 1321
var<private> spare: Inner;

fn raise(pair: ptr<private, vec2i>) -> i32 {
    (*pair).y++;
    return 1;
}

fn into_parts(n: i32) -> i32 {
    var list = array(1, 2, 3);
    var held = list[1];
    if n % 3 > 0 {
        swap(&list[4 - 2 * (n % 3)], &held);
    }
    let raised = raise(&spare.pair[n % 2]);
    return 1000 * list[0] + 100 * held + 10 * list[2] + raised * spare.pair[n % 2].y;
}

// A pointer keeps the index that it was made with.
fn through_let(n: i32) -> i32 {
    var list = array(0, 0, 0);
    var at = n % 3;
    let element = &list[at];
    at = 0;
    *element += 5;
    return list[0];
}

// Each invocation has its own private variables, and a local starts again each time it is declared.
//= tally(x) => 100 101 103 106 110 115 121 128
//= fresh(x) => 0 1 2 3 4 5 6 7
//= shadowed(i(2)) => 8
var<private> total = 100;

fn add(sum: ptr<private, i32>, amount: i32) {
    *sum += amount;
}

fn tally(n: i32) -> i32 {
    for (var k = 1; k <= n; k++) {
        add(&total, k);
    }
    return total;
}

fn fresh(n: i32) -> i32 {
    var sum = 0;
    for (var k = 0; k < n; k++) {
        var one: i32;
        one++;
        sum += one;
    }
    return sum;
}

fn shadowed(n: i32) -> i32 {
    var a = n;
    {
        var a = a * 3;
        a++;
    }
    let before = a;
    a *= 3;
    return a + before;
}
