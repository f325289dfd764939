//! Derives the tension of a pendulum, with this program as its own worker: `cargo run --release --example tension`.

const PENDULUM: &str = "
    param m, l, g
    particle bob: mass m, at (x, y)
    gravity (0, -g)
    constraint rod: x^2 + y^2 = l^2
    chart θ: x = l sin θ, y = -l cos θ
    derive T = tension(rod)
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    cons::serve_worker();
    let derivation = cons::Deriver::new(std::env::current_exe()?).derive("pendulum", PENDULUM)?;
    for form in derivation.forms("T").unwrap_or_default() {
        println!("T = {form}");
    }
    print!("{}", derivation.render(cons::Format::Latex)?);
    Ok(())
}
