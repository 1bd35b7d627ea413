//! The stopwatch that `scheduling.py` reads. It asserts nothing about time.
//!
//! The step is not public, so this file is compiled as a module of the engine's tests.

use std::time::Instant;

use crate::change::proved_plans;
use crate::schedule::{Scheduler, Waiting};
use crate::simulate::Stage;
use crate::source::{Meter, Source};

#[test]
#[ignore = "run by bench/scheduling.py"]
fn time_the_scheduling_step() {
    let text = std::fs::read_to_string(std::env::var("AKSPLAIN_CLUSTER").unwrap()).unwrap();
    let sources = [Source::new("cluster", text)];
    let paste = crate::read::read(&sources, true, &Meter::default()).unwrap();
    for _ in 0..21 {
        let start = Instant::now();
        let scheduler = Scheduler::new(&paste.clusters[0]);
        let shapes = Waiting::new(&scheduler).shapes;
        let placed = start.elapsed();
        let stage = Stage::new(&scheduler);
        let fixes: usize = shapes.iter().map(|shape| proved_plans(&scheduler, Some(&stage), shape).len()).sum();
        let proved = start.elapsed() - placed;
        assert!(fixes > 0 && shapes.iter().all(|shape| shape.placement.is_blocked()));
        println!("seconds {} {}", placed.as_secs_f64(), proved.as_secs_f64());
    }
}
