// Control flow, with neighbouring lanes going different ways.

//= branches(x) => -1 -1 20 3 40 5 600 700
fn branches(n: i32) -> i32 {
    var result = n;
    if n < i(2) {
        return -1;
    } else if n > 5 {
        result *= 100;
    } else if n % 2 == 0 {
        result *= 10;
    }
    return result;
}

//= cases(x) => 11 21 21 4 -1 31 41 31
//= cases(i(6)) => 41
fn cases(n: i32) -> i32 {
    var result = 0;
    switch n {
        case 0: {
            result = 10;
        }
        case 1, 2: {
            result = 20;
        }
        case 5, default: {
            result = 3;
            if n == 3 {
                break;
            }
            result = 30;
        }
        case 4: {
            return -1;
        }
        case 6: {
            result = 40;
        }
    }
    return result + 1;
}

//= collatz_steps(x) => 0 1 7 2 5 8 16 3
//= collatz_steps(i(26)) => 111
fn collatz_steps(below: i32) -> i32 {
    var n = below + 1;
    var steps = 0;
    while n != 1 {
        n = select(3 * n + 1, n / 2, n % 2 == 0);
        steps++;
    }
    return steps;
}

// `continue` still runs the continuing block, and the body runs once before `break if`.
//= odd_sum(x) => 1 2 102 104 404 406 906 908
fn odd_sum(n: i32) -> i32 {
    var k = 0;
    var sum = 0;
    loop {
        if k % 2 == 0 {
            continue;
        }
        sum += k;
        continuing {
            k++;
            break if k >= n;
        }
    }
    return 100 * sum + k + n % 2;
}

// The counter keeps the value that it had when each lane left.
//= first_square_over(x) => 1 4 5 6 7 8 8 8
fn first_square_over(n: i32) -> i32 {
    var k = 0;
    for (; k < i(8); k++) {
        if k * k > 10 * n {
            break;
        }
    }
    return k;
}

//= factors(x) => 25 -1 26 -1 27 35 28 -1
//= factors(i(39)) => 77
fn factors(n: i32) -> i32 {
    for (var a = 2; a < i(9); a++) {
        for (var b = a; b < 9; b++) {
            if a * b == n + 10 {
                return 10 * a + b;
            }
        }
    }
    return -1;
}

// In a switch, `break` leaves the switch and `continue` goes on with the loop.
//= switch_in_loop(x) => 0 0 1 12 12 13 24 24
fn switch_in_loop(n: i32) -> i32 {
    var sum = 0;
    for (var k = 0; k < n; k++) {
        switch k % 3 {
            case 0: {
                continue;
            }
            case 1: {
                break;
            }
            default: {
                sum += 10;
            }
        }
        sum++;
    }
    return sum;
}

// Loops whose counts are the same in every lane, nested, around work that is not.
//= triangle(x) => 0 10 20 30 40 50 60 70
//= never_runs(x) => 0 1 2 3 4 5 6 7
fn triangle(n: i32) -> i32 {
    var sum = 0;
    for (var row = 0; row < i(5); row++) {
        for (var column = 0; column < row; column++) {
            sum += n * (column + 1) * i32(row == 4);
        }
    }
    return sum;
}

fn never_runs(n: i32) -> i32 {
    var result = n;
    for (var k = 0; k < i(0); k++) {
        result = 99;
    }
    return result;
}
