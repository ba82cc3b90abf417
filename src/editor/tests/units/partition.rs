//! Evenly overlapping sets.

use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::scaffold::*;

#[test]
fn straight_partitions_sum_to_one() {
    let range = Range::new(-3.0, 17.0);
    for style in [PartitionStyle::Triangles, PartitionStyle::Trapezoids] {
        for count in 2..12 {
            let sets = Partition { count, style }.sets(range);
            assert_eq!(sets.len(), count);
            for x in (0..=50).map(|i| range.at(f64::from(i) / 50.0)) {
                let sum: f64 = sets.iter().map(|set| set.function.degree(x)).sum();
                assert!((sum - 1.0).abs() < 1e-9, "{style:?} {count} at {x}: {sum}");
            }
        }
    }
}
