//! One test for each lemma and table under `lemmas/`.

fn main() -> std::process::ExitCode {
    mexcheck::Checker::new().load("lemmas").run_as_tests()
}
