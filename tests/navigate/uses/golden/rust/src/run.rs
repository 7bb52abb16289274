use crate::{Config, Mode};

fn run(c: &mut Config) -> Option<Mode> {
    let other = Config::new(c.dry_run)?;
    let Config { dry_run, .. } = other;
    println!("{} {}", other.dry_run, dry_run || c.dry_run());
    Some(Mode::Fast)
}
