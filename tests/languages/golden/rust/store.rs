//! fn hidden() {}
#![allow(dead_code)]
extern crate tile_core as base;
use crate::model::{self, tile::{Tile, Kind as TileKind}, *};
pub use super::Error;
use std::io::Write as _;

mod cache;
#[path = "sys/unix.rs"]
pub(crate) mod sys;

/* outer /* fn nested() {} */ still a comment */
pub const BRACE: char = '{';
static QUERY: &str = r#"fn fake() { "quoted" "#;
pub type Shared<'a> = Arc<Store<'a>>;

#[derive(Debug, Clone)]
pub struct Store<'a> {
    pub(crate) tiles: Vec<Tile>,
    #[cfg(test)]
    cache: Option<Box<cache::Cache>>,
    name: &'a str,
}

struct Wrapper(pub Tile, u8);

pub enum Event {
    Saved(Tile),
    Moved { from: u32, to: u32 },
    Idle = 3,
}

pub trait Save: Send + model::Named {
    type Output;
    fn save(&self, force: bool) -> Result<Tile, Error>;
}

impl<'a> Store<'a> {
    pub async fn open<F, L>(
        loader: &mut L,
        done: F,
    ) -> io::Result<Self>
    where
        L: Loader,
        F: Fn(u8) -> u8,
    {
        let cache = Arc::new(cache::Cache::new());
        cache.warm();
        let cache = cache::other(cache.size());
        let tile = loader.load::<Tile>().await?;
        tile.check(done(1));
        if let Some(first) = tile.parent() {
            first.touch();
        }
        Ok(Store { tiles: vec![], cache: None, name: "}" })
    }

    fn each(&self) {
        for tile in &self.tiles {
            tile.save(true);
        }
        self.tiles.iter().for_each(|model| model.touch());
        Self::open(1, 2);
        trace!("x");
    }
}

impl<T: Save> Save for &mut Holder<T> {
    type Output = ();
    fn save(&self, _: bool) -> Result<Tile, Error> { crate::util::retry() }
}

#[macro_export]
macro_rules! trace {
    ($text:expr) => { fn template() {} };
}

cfg_rt! {
    pub(crate) unsafe extern "C" fn in_a_macro(callback: fn(u8)) {}
}

mod tests {
    use super::*;
    use super::super::fixtures::sample;

    #[test]
    fn opens() {
        const LIMIT: u8 = 1;
        sample();
    }
}
