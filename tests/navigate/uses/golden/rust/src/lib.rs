mod run;

pub enum Mode { Fast, Slow { dry_run: bool } }

pub struct Config<'a> {
    #[serde(rename = "dry_run")]
    pub dry_run: bool,
    name: &'a str,
}

impl<'a> Config<'a> {
    pub fn new(dry_run: bool) -> Option<Self> {
        Some(Self { dry_run, name: "" })
    }
    pub fn dry_run(&mut self) -> bool {
        self.dry_run = !self.dry_run;
        self.dry_run
    }
}
