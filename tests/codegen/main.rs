//! Guards the fast path without timing it, by reading release assembly. Each guard has a control that it must catch.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod assembly;

use assembly::{Function, is_branch};

#[test]
fn nested_fixed_structs_take_one_branch_and_no_call() {
    for function in ["encode_nested", "decode_nested"].map(Function::named) {
        assert_eq!(function.hot_path().iter().filter(|line| is_branch(line)).count(), 1, "{function:#?}");
        assert!(!function.hot_path().iter().any(|line| line.starts_with("call")), "{function:#?}");
    }
}

#[test]
fn no_encoder_has_a_path_to_a_panic() {
    for name in ["encode_nested", "encode_nested_after_text", "encode_specialized", "decode_nested"] {
        assert_eq!(Function::named(name).panics(), [""; 0], "{name}");
    }
    for control in ["encode_indexing", "encode_slicing", "encode_unwrapping"] {
        assert!(!Function::named(control).panics().is_empty(), "the control {control} has no path to a panic");
    }
}

#[test]
fn a_run_of_ten_fields_costs_no_more_checks_than_one_field() {
    let [one, nested, unhoisted] =
        ["encode_one_after_text", "encode_nested_after_text", "encode_unhoisted_after_text"].map(Function::named);
    // Block placement may duplicate a test.
    let allowed = one.branches() + 1;
    assert!(nested.branches() <= allowed, "{nested:#?}");
    assert!(unhoisted.branches() > allowed, "the control has too few checks: {unhoisted:#?}");
}

#[test]
fn a_specialized_list_tests_its_version_outside_its_loop() {
    let tests_in_loops = |name| {
        let function = Function::named(name);
        let is_test = |at: &usize| function.0[*at].starts_with("cmp") && function.0[*at].contains(", 70000000");
        let tests: Vec<_> = (0..function.0.len()).filter(is_test).collect();
        assert!(!tests.is_empty(), "no test of the version found: {function:#?}");
        tests.into_iter().filter(|at| function.is_in_a_loop(*at)).count()
    };
    assert_eq!(tests_in_loops("encode_specialized"), 0);
    assert!(tests_in_loops("encode_opaque") > 0, "the control has no test in its loop");
}

#[test]
fn sixteen_bytes_of_numbers_take_one_shuffle_and_no_swap() {
    let count = |name, instruction| Function::named(name).0.iter().filter(|line| line.starts_with(instruction)).count();
    assert_eq!((count("encode_sixteen", "pshufb"), count("encode_sixteen", "bswap")), (1, 0));
    assert!(count("encode_one_after_text", "bswap") > 0, "the control has no swap");
}
