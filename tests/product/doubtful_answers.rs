//! Answers that are not quite a position or a move's name.

use crate::answers::assert_marks;

#[test]
fn numbers_that_are_no_option_may_name_a_move() {
    // A square is won by the bite at (2, 2), and two rows or columns by the far corner.
    assert_marks(
        &[],
        "chomp(2, 2) | (2,2) ==> right
        chomp(3, 3) | (2,2) ==> right
        chomp(5, 5) | 2,2 ==> right
        chomp(3, 2) | (3,2) ==> right
        chomp(2, 4) | (2, 4) ==> right
        chomp(4, 4) | (3, 2) ==> wrong: reply
        chomp(2, 2) | (2, 1) ==> right: chomp_rows(2, 1)
        chomp(2, 3) | (2, 2) ==> wrong: it leaves chomp_rows(2, 2)
        chomp(2, 5) | bite 2 5 ==> right
        chomp(2, 5) | eat (2,5) ==> right
        chomp(2, 5) | R2C5 ==> right
        chomp(2, 5) | r2c4 ==> wrong: reply
        subtraction({1, 2}, 10) | 1 ==> right
        subtraction({1, 2}, 10) | 6 ==> wrong: illegal
        nim(3, 4) | (1, 2) ==> wrong: illegal
        nim(3, 4, 5) | 2 1 ==> unreadable: take 2 from heap 1",
    );
}

#[test]
fn the_heaps_of_a_sum_are_counted_from_the_left() {
    // Kayles begins 0, 1, 2, 3, 1, 4, 3, 2.
    assert_marks(
        &[],
        "kayles(5) + nim(7) | take 3 from heap 2 ==> right
        kayles(5) + nim(7) | take 3 from heap 1 ==> wrong: illegal
        kayles(5) + nim(7) | take 3 from the first heap ==> wrong: illegal
        kayles(5) + nim(7) | in part 2, take 3 from heap 1 ==> right
        kayles(3) + nim(1, 6) | take 4 from heap 3 ==> right
        kayles(3) + nim(1, 6) | take 4 from heap 2 ==> wrong: illegal
        kayles(3) + nim(1, 6) | part 2, heap 2: 6 -> 2 ==> right
        chomp(1, 3) + nim(5) | take 3 from heap 1 ==> right
        subtraction({1, 2}, 5) + nim(3) | take 1 from the nim heap ==> right
        subtraction({1, 2}, 5) + nim(3) | take 1 from the subtraction game ==> wrong: reply
        subtraction({1, 2}, 5) + nim(3) | nim: 3 -> 2 ==> right
        subtraction({1, 2}, 5) + nim(3) | take 1 ==> unreadable: more than one move",
    );
}

#[test]
fn what_is_hardly_a_whole_position_is_left_to_a_person() {
    assert_marks(
        &[],
        "nim(2, 6, 7) | 167 ==> unreadable: no space
        nim(2, 6, 7) | 16 7 ==> unreadable: no space
        nim(2, 6, 7) | 3 ==> unreadable
        nim(1, 2, 3) | 0 ==> unreadable: no winning move
        subtraction({1, 2}, 9) | 0 ==> unreadable: no winning move
        wythoff(4, 6) | -1,-1 ==> unreadable: what is taken
        kayles(5) + nim(7) | nim(4) ==> unreadable: in part 2, take 3
        kayles(5) + nim(7) | nim(9) ==> wrong: illegal
        chomp(4, 4) | the corner ==> unreadable: in the form chomp_rows(…),",
    );
}

#[test]
fn a_move_may_be_put_in_a_students_own_words() {
    assert_marks(
        &[],
        "nim(3, 4, 5) | heap 1: 3 -> 1 ==> right
        nim(3, 4, 5) | heap 2: 4 -> 1 ==> wrong: reply
        nim(3, 4, 5) | reduce heap 1 by 2 ==> right
        nim(3, 4, 5) | reduce heap 1 by 1 ==> wrong: reply
        nim(3, 4, 5) | lower the 3 by 2 ==> right
        nim(3, 4, 5) | N, take 2 from heap 1 ==> right
        nim(3, 4, 5) | It's an N-position: (1, 4, 5) ==> right
        nim(3, 4, 5) | N ==> unreadable
        nim(3, 4, 5) | P, take 2 from heap 1 ==> unreadable
        nim(3, 4, 5) | take 2 from the 3 ==> right
        nim(3, 4, 5) | take 2 from the 3rd pile ==> wrong: nim(3, 4, 3)
        nim(3, 4, 5) | 3->1, 4->4, 5->5 ==> right
        wythoff(9, 11) | take 6 from each pile ==> right
        wythoff(9, 11) | 9->3, 11->5 ==> right
        wythoff(9, 11) | 9->5, 11->3 ==> wrong: illegal
        share(8, 2) | x=4, y=4 ==> right
        share(8, 2) | y = 3 and x = 6 ==> wrong: it leaves share(6, 3)
        share(8, 2) | x=3, y=6 ==> wrong: illegal
        share(8, 2) | x=4, z=4 ==> unreadable",
    );
}
