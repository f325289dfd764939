fn main() -> std::process::ExitCode {
    cons::run_command()
}
