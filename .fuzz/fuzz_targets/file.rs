//! Any bytes, as a lemma file, are loaded or else refused, and their errors can be shown.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("mexcheck-fuzz-{}.yaml", std::process::id()));
    std::fs::write(&path, bytes).expect("the temporary folder is writable");
    mexcheck::Checker::new().load(&path).errors();
});
