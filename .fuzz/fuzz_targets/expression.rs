//! Any text, as a claim, is parsed and typed or else refused, and its errors can be shown.
#![no_main]

libfuzzer_sys::fuzz_target!(|claim: &str| {
    let yaml = format!("for: {{n: 0.., xs: 'lists(0..)', G: games()}}\nclaim: |\n  {}\n", claim.replace('\n', "\n  "));
    mexcheck::Checker::new().load_text("fuzz.yaml", &yaml).errors();
});
