//! Any text, for pdflatex with no package.

/// A `[` or `*` is braced because `\\` would take it as an argument.
#[rustfmt::skip]
const TEXT_COMMANDS: &[(char, &str)] = &[
    ('\\', "\\textbackslash{}"), ('{', "\\{"), ('}', "\\}"), ('&', "\\&"), ('%', "\\%"), ('$', "\\$"), ('#', "\\#"),
    ('_', "\\_"), ('^', "\\textasciicircum{}"), ('~', "\\textasciitilde{}"), ('<', "\\textless{}"),
    ('>', "\\textgreater{}"), ('|', "\\textbar{}"), ('"', "\\texttt{\\char34}"), ('[', "{[}"), (']', "{]}"),
    ('*', "{*}"), ('∗', "{*}"), ('-', "-{}"), ('−', "-{}"), ('–', "--"), ('—', "---"), ('…', "\\dots{}"),
    ('‘', "`"), ('’', "'"), ('“', "``"), ('”', "''"), ('§', "\\S{}"),
];

/// Each character, and after it what it is in math mode.
const MATH_SYMBOLS: &str = r"
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu
    ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
    ΑA ΒB Γ\Gamma Δ\Delta ΕE ΖZ ΗH Θ\Theta ΙI ΚK Λ\Lambda ΜM ΝN Ξ\Xi ΟO Π\Pi ΡP Σ\Sigma ΤT Υ\Upsilon Φ\Phi ΧX Ψ\Psi Ω\Omega
    ⊕\oplus ⨁\bigoplus ⊗\otimes ×\times ÷\div ·\cdot ⋅\cdot ±\pm √\surd ∑\sum ∏\prod ∞\infty ∘\circ °^\circ ′'
    ≤\le ⩽\le ≥\ge ⩾\ge ≠\ne ≈\approx ≡\equiv ≅\cong ∼\sim ∣\mid ∈\in ∉\notin ⊂\subset ⊆\subseteq ⊃\supset ⊇\supseteq
    ∪\cup ∩\cap ∖\setminus ∅\emptyset ∧\wedge ∨\vee ¬\neg ∀\forall ∃\exists ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil
    ⟨\langle ⟩\rangle →\to ←\gets ↔\leftrightarrow ↦\mapsto ⇒\Rightarrow ⟹\Longrightarrow ⇔\Leftrightarrow ⟺\iff
    ↑\uparrow ↓\downarrow ★\star ⋆\star •\bullet ℓ\ell ℕ\mathbf{N} ℤ\mathbf{Z} ℚ\mathbf{Q} ℝ\mathbf{R}
    𝒢\mathcal{G} 𝒫\mathcal{P} 𝒩\mathcal{N} ½\frac12
    ₀{}_0 ₁{}_1 ₂{}_2 ₃{}_3 ₄{}_4 ₅{}_5 ₆{}_6 ₇{}_7 ₈{}_8 ₉{}_9 ₊{}_+ ₋{}_- ᵢ{}_i ⱼ{}_j ₖ{}_k ₘ{}_m ₙ{}_n
    ⁰{}^0 ¹{}^1 ²{}^2 ³{}^3 ⁴{}^4 ⁵{}^5 ⁶{}^6 ⁷{}^7 ⁸{}^8 ⁹{}^9 ⁺{}^+ ⁻{}^- ⁱ{}^i ᵏ{}^k ⁿ{}^n";

/// The Latin letters that LaTeX's default fonts lack.
const MISSING_LETTERS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// What a character beyond ASCII is in math mode.
pub fn math_symbol(c: char) -> Option<&'static str> {
    let mut entries = MATH_SYMBOLS.split_whitespace();
    entries.find_map(|entry| entry.strip_prefix(c))
}

/// Each symbol that is a command in math mode, and that command without its backslash.
fn commands() -> impl Iterator<Item = (&'static str, &'static str)> {
    let entries = MATH_SYMBOLS.split_whitespace();
    let split = entries.filter_map(|entry| entry.split_once('\\'));
    split.filter(|(symbol, _)| symbol.chars().count() == 1)
}

pub fn symbol_for_command(command: &str) -> Option<&'static str> {
    commands().find(|own| own.1 == command).map(|own| own.0)
}

/// The character, if it is such a symbol.
pub fn symbol_of(c: char) -> Option<&'static str> {
    commands().map(|own| own.0).find(|own| own.starts_with(c))
}

/// A character that pdflatex cannot set is written as its code point, so that the page still compiles.
pub fn latex(text: &str) -> String {
    let escape = |c: char| match c {
        _ if let Some((_, command)) = TEXT_COMMANDS.iter().find(|entry| entry.0 == c) => {
            (*command).to_owned()
        }
        ' '..='~' => c.to_string(),
        _ if c.is_whitespace() => " ".to_owned(),
        _ if let Some(symbol) = math_symbol(c) => format!("${symbol}$"),
        'À'..='ſ' if !MISSING_LETTERS.contains(c) => c.to_string(),
        _ => format!("\\texttt{{U+{:04X}}}", u32::from(c)),
    };
    // Two pieces of math in a row would make `$$`, which opens a display.
    text.chars()
        .map(escape)
        .fold(String::new(), |mut text, piece| {
            text += if text.ends_with('$') && piece.starts_with('$') {
                "{}"
            } else {
                ""
            };
            text + &piece
        })
}
