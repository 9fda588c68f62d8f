//! `cargo bench`: every workload and contender under criterion.

mod workloads;

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    for (name, set_up) in workloads::all() {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        for mut contender in set_up().contenders {
            // One iteration is one pass over all the messages, so throughput is the figure to compare.
            group.throughput(Throughput::Elements(contender.messages as u64));
            group.bench_function(contender.entry.name, |bencher| bencher.iter_custom(|passes| contender.time(passes)));
        }
        group.finish();
    }
    criterion.final_summary();
}
