"""`///` comments that do not fit their model."""

from tests.lint.harness import check


def test_sound_comments_are_silent():
    check(
        """
        /// @predicate knows(A, B): {A} knows {B}
        /// @hidden Block
        /// @constant "eng": English
        /// @rule mean: {X} averages over {Y}.
        /// @up Knows: because of {X}
        /// @down 2: because of {Y}
        1: Knows(X, +Y) / |Y| = Block(X)
        //// A plain comment, like the next.
        // @nothing
        """
    )


def test_malformed_comments():
    check(
        """
        /// @predikate Knows(A, B): {A} knows {B}
            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ bad-doc-comment: `@predikate` is no tag.
        /// @predicate Knows: knows
            ^^^^^^^^^^^^^^^^^^^^^^^ bad-doc-comment: Expected a comment like `/// @predicate Knows(A, B)
        1: !Knows(A, B)
        /// @rule last: Nothing follows.
                  ^^^^ bad-doc-comment: none follows
        """
    )


def test_predicates_must_exist_with_that_arity():
    check(
        """
        /// @predicate Knwos(A, B): {A} knows {B}
                       ^^^^^ bad-doc-comment: No rule uses `Knwos`.
        1: !Knows(A, B)
        """,
        fixed="/// @predicate Knows(A, B): {A} knows {B}\n1: !Knows(A, B)\n",
    )
    check(
        """
        /// @predicate Likes(A): {A} likes
                       ^^^^^ bad-doc-comment: `Likes` takes 2 arguments, but has 1 here.
        /// @hidden Block
                    ^^^^^ bad-doc-comment: `Block` is not declared in `config.json`.
        1: !Knows(A, B)
        """,
        {"Likes/2": "a b"},
        {"Knows/2": "a b"},
        only="bad-doc-comment",
    )


def test_placeholders_and_subjects_belong_to_their_rule():
    check(
        """
        /// @predicate Knows(A, B): {A} knows
        ///   {C}
               ^ bad-doc-comment: `C` is no variable of this predicate, which has `A` and `B`.
        /// @rule back: {person} is known.
                         ^^^^^^ bad-doc-comment: no variable of this rule
        /// @up Likes: it is so
                ^^^^^ bad-doc-comment: This rule has no atom of `Likes`.
        /// @down 3: it is not
                  ^ bad-doc-comment: This rule has 2 atoms
        1: Knows(Person, B) -> Knows(B, Person)
        """
    )


def test_repetitions():
    check(
        """
        /// @predicate Knows(A, A): knows
                                ^ bad-doc-comment: already names an argument
        /// @predicate KNOWS(A, B): knows
                       ^^^^^ bad-doc-comment: is already described on line 1
        /// @rule prior: Few know each other.
        1: !Knows(A, B)
        /// @rule prior: Few like each other.
                  ^^^^^ bad-doc-comment: `prior` already names a rule on line 3.
        1: !Likes(A, B)
        """
    )


def test_comments_in_a_config():
    check(
        """
        //- model.yaml
        predicates: {T/1: {}}
        rules:
          # /// @rule prior: {Y} is unlikely.
                              ^ bad-doc-comment
          - "1: !T(X)"
        """,
        only="bad-doc-comment",
    )
