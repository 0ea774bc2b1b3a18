//! Mathematics in LaTeX and HTML, and tables that fit the page.

use crate::support::{Folder, assert_has, run};

/// A heading, as a LaTeX table and the report set it.
fn set(heading: &str) -> [String; 2] {
    let file =
        format!("tables:\n  - name: t\n    for: {{n: 0..1}}\n    columns:\n      '{heading}': n");
    let folder = Folder::with("a.yaml", file);
    folder.run(&["report", "a.yaml", "-o", "r.html"]);
    let table = folder.run(&["table", "a.yaml", "--format", "latex"]);
    [table.output(), folder.read("r.html")]
}

#[test]
fn dollars_hold_mathematics() {
    let [latex, html] = set(r"if $a_1 \oplus 2^{k} \leq \frac{n}{2}$");
    assert_has(&latex, r"if $a_{1}\oplus 2^{k{}}\le \frac{n{}}{2{}}$");
    assert_has(&html, "<i>a</i><sub>1</sub> ⊕ 2<sup><i>k</i></sup> ≤ ");
    assert_has(&set("$a<b$")[1], "<i>a</i> &lt; <i>b</i>");
}

#[test]
fn all_else_between_dollars_stays_text() {
    let deep = format!("${}x{}$", "{".repeat(40), "}".repeat(40));
    for heading in [
        r"$\input{a}$",
        r"$\text{\input a}$",
        r"$\csname end\endcsname$",
        "$^^5cinput a$",
        "$x^^5c$",
        "${x$",
        "$x}{$",
        "$x^2^3$",
        "$x_$",
        r"$\frac{1}$",
        "$a % b$",
        "$a & b # c$",
        "costs $5 and $6",
        "$5-$6",
        &deep,
    ] {
        let [latex, html] = set(heading);
        assert_eq!(latex.matches(r"\$").count(), 2, "{latex}");
        assert!(
            !latex.contains(r"\input") && !latex.contains('^'),
            "{latex}"
        );
        assert_has(&html, &heading.replace('&', "&amp;"));
    }
}

#[test]
fn keys_and_headings_are_mathematics() {
    let key = run(&["explain", "kayles(100) + nim(12, 5)", "--format", "latex"]).output();
    assert_has(&key, r"100\mathbin{\textnormal{mod}}12=4");
    assert_has(&key, r"12\oplus 8=4");
    assert!(!key.contains(r"\texttt"), "{key}");
    let table = run(&[
        "table",
        "grundy(*n) xor 1 for n in 0..3",
        "--format",
        "latex",
    ])
    .output();
    assert_has(&table, r"$n$ & $\mathcal{G} ({*}n)\oplus 1$");
}

fn tabulars(arguments: &[&str]) -> Vec<String> {
    let table = run(&[&["table", "--format", "latex"], arguments].concat()).output();
    let pieces = table.split(r"\begin{tabular}").skip(1);
    pieces.map(str::to_owned).collect()
}

#[test]
fn a_large_table_is_cut_into_pieces_that_fit_a_page() {
    let long = tabulars(&["n * n for n in 1..100"]);
    assert_eq!(long.len(), 5);
    assert!(long.iter().all(|piece| piece.matches(r"\\").count() == 21));
    assert!((1..=100).all(|n| long.concat().contains(&format!("\n{n} & {} ", n * n))));
    assert_eq!(
        tabulars(&["a xor b for a in 0..25 for b in 0..25"]).len(),
        1
    );
    assert!(tabulars(&["a * b for a in 0..25 for b in 0..59"]).len() > 2);
}

#[test]
fn across_takes_a_width_and_its_bands_line_up() {
    let table = "n * n for n in 2..10";
    let expected = "n        2    3    4    5\n-----  ---  ---  ---  ---\nn * n    4    9   16   25\n\n\
        n        6    7    8    9\n-----  ---  ---  ---  ---\nn * n   36   49   64   81\n\n\
        n       10\n-----  ---\nn * n  100\n";
    for arguments in [
        &[table, "--across", "4"][..],
        &["--across", "4", table],
        &["--across=4", table],
    ] {
        assert_eq!(run(&[&["table"], arguments].concat()).output(), expected);
    }
    let whole = run(&["table", "--across", table, "--format", "csv"]).output();
    assert_has(&whole, "n,2,3,4,5,6,7,8,9,10\n");
    run(&["table", table, "--across", "0"]).assert_ends(2, "--across");

    let bands = tabulars(&["grundy(kayles(n)) for n in 0..107", "--across", "12"]);
    assert_eq!(bands.len(), 9);
    assert!(
        bands
            .iter()
            .all(|band| band.matches(r"\makebox[1.50em]").count() == 12)
    );
}
