//! Users' text stays text in every output format.

use crate::support::{Folder, assert_has};

const FILE: &str = r#"
title: <script>T&"
about: <script>A
games:
  g:
    graph:
      <script>&"\%_: [end]
define:
  G: g('<script>&"\\%_')
lemmas:
  - name: <script>L&"
    says: <script>S
    for:
      s: '["<script>]]>"]'
    claim: s == "x"
tables:
  - name: <script>N
    for: {n: 0..1}
    columns:
      =<script>&"\%_|: n
      text: '"=1+1"'
"#;

#[track_caller]
fn assert_is_markup_with_plain_text(markup: &str) {
    assert!(
        !markup.contains("<script") && !markup.contains("]]>"),
        "{markup}"
    );
    assert_has(markup, "&lt;script&gt;");
    assert!(markup.split('&').skip(1).all(|rest| {
        rest.split_once(';')
            .is_some_and(|(entity, _)| entity.len() < 7)
    }));
}

#[test]
fn html_svg_and_xml() {
    let folder = Folder::with("a.yaml", FILE);
    folder
        .run(&["report", "a.yaml", "-o", "report.html"])
        .assert_ends(1, "report.html");
    folder
        .run(&["check", "a.yaml", "--junit", "junit.xml"])
        .assert_ends(1, "refuted");
    folder
        .run(&["graph", "G", "--with", "a.yaml", "-o", "graph.svg"])
        .output();
    folder
        .run(&["table", "a.yaml", "--plot", "plot.svg"])
        .output();
    for name in ["report.html", "junit.xml", "graph.svg", "plot.svg"] {
        assert_is_markup_with_plain_text(&folder.read(name));
    }
    assert_has(&folder.read("junit.xml"), "<failure");
    assert!(
        ["src=", "href=\"http", "url(", "@import"]
            .iter()
            .all(|fetch| !folder.read("report.html").contains(fetch))
    );
}

#[test]
fn csv_markdown_and_latex() {
    let folder = Folder::with("a.yaml", FILE);
    let table = |format: &str| {
        folder
            .run(&["table", "a.yaml", "--format", format])
            .output()
    };
    assert_has(&table("csv"), r#""'=<script>&""\%_|""#);
    assert_has(&table("csv"), "'=1+1");
    assert_has(&table("markdown"), r"\_\|");
    assert!(!table("markdown").contains("=<script>"));
    assert_has(&table("latex"), r"\textbackslash{}\%\_");
    assert_has(&table("latex"), r"\&");
}

#[test]
fn dot_and_tikz() {
    let folder = Folder::with("a.yaml", FILE);
    let graph = |name: &str| {
        folder
            .run(&["graph", "G", "--with", "a.yaml", "-o", name])
            .output();
        folder.read(name)
    };
    assert_has(&graph("g.dot"), r#"\\\"\\\\%_"#);
    assert_has(&graph("g.tex"), r"\textbackslash{}\%\_");
}
