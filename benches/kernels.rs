//! Micro-benchmarks, one for each hot path. `benches/compare/run.py` sets mexcheck beside other programs.

use criterion::Criterion;
use mexcheck::Checker;

const GAMES: &str = "import: games.yaml\n";

const LEMMAS: [(&str, &str); 8] = [
    ("rules on numbers", "claim: grundy(even_odd(3000)) == 1499"),
    ("rules on lists", "claim: grundy(stairs([4] * 5)) == 4"),
    (
        "sums from the definition",
        "from: definition\nclaim: grundy(chomp(3, 4) + grundys_game(6) + *9) == 1",
    ),
    ("sparse kernel", "claim: grundy(grundys_game(2**16)) >= 0"),
    ("dense kernel", "claim: grundy(octal('0.007', 2**13)) >= 0"),
    ("period search", "claim: period('0.127') == 4"),
    ("chomp kernel", "claim: outcome(chomp(9, 9)) == N"),
    (
        "induction",
        "for: {heaps: 'lists(0.., 6)'}\nfrom: definition\nclaim: grundy(nim(heaps)) == xor(heaps)\nexpect: proved",
    ),
];

fn lemmas(criterion: &mut Criterion) {
    for (name, lemma) in LEMMAS {
        let suite = Checker::new()
            .effort(0.2)
            .load_text("benches/compare/lemma.yaml", &format!("{GAMES}{lemma}"));
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| assert!(suite.check().is_ok()))
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    lemmas(&mut criterion);
    criterion.final_summary();
}
