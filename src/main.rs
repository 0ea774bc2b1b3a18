//! The `mexcheck` command.

fn main() -> std::process::ExitCode {
    mexcheck::main()
}
