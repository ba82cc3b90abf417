//! Evaluation allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use proptest::prelude::*;

use crate::generate::{Case, for_all, schema_2, schema_102};
use crate::support;

thread_local! {
    /// Tests run side by side, so each thread has its own count.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged. The provided `realloc` and
// `alloc_zeroed` call `alloc`, so they are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn not_even_on_the_first_call_or_with_a_copied_scratch() {
    let cases = (prop_oneof![schema_2(), schema_102()], prop::bool::weighted(0.1), 1..=6usize);
    for_all(300, cases, |(Case { mut system, rows }, is_exact, copies)| {
        system.method.sampling = if is_exact { "Exact" } else { system.method.sampling };
        // Copies of the rules bring in the index, and copies of the rows the columns.
        system.rules = vec![system.rules; copies].concat();
        let (engine, batch) = (support::engine(&system.to_json(102)), rows.concat().repeat(2));
        let (mut outputs, width) = (vec![0.0; 2 * rows.len() * system.outputs.len()], system.outputs.len());
        for mut scratch in [engine.scratch(), engine.scratch().clone()] {
            let count = allocations(|| {
                engine.evaluate_batch(&batch, &mut outputs, &mut scratch).unwrap();
                engine.evaluate(&rows[0], &mut outputs[..width], &mut scratch).unwrap();
                engine.step(&rows[1], &mut outputs[..width], &mut scratch).unwrap();
            });
            prop_assert_eq!(count, 0);
        }
        // A trace does allocate, which shows that the count works.
        prop_assert!(allocations(|| drop(engine.trace(&rows[0]))) > 0);
        Ok(())
    });
}

#[test]
fn nor_with_type_2_sets() {
    for_all(100, crate::type_2::bands(), |(Case { system, rows }, lower)| {
        let engine = support::engine(&crate::type_2::preset(&system, &lower));
        let (batch, mut outputs, mut scratch) =
            (rows.concat(), vec![0.0; rows.len() * system.outputs.len()], engine.scratch());
        prop_assert_eq!(allocations(|| engine.evaluate_batch(&batch, &mut outputs, &mut scratch).unwrap()), 0);
        Ok(())
    });
}

#[test]
fn nor_does_an_update() {
    for sample in ["preset-104-controller.json", "project-2.json"] {
        let design = fuzzyforge::Design::load(support::in_repository(&format!("tests/samples/{sample}"))).unwrap();
        let (mut state, mut scratch) = (design.state(), design.scratch());
        let (inputs, mut outputs) = (design.default_inputs(), vec![0.0; design.output_names().len()]);
        let count = allocations(|| {
            (0..3).for_each(|_| design.update(&mut state, 0.1, &inputs, &mut outputs, &mut scratch).unwrap());
            design.update(&mut state, 0.0, &inputs, &mut outputs, &mut scratch).unwrap_err();
            state.reset();
        });
        assert_eq!(count, 0, "{sample}");
    }
}
