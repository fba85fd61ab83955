//! The `kouprey` program.

fn main() -> std::process::ExitCode {
    kouprey::cli::main()
}
