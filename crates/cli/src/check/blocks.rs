//! What is said of a finding below its title, in blocks that each format lays out in its own way.

use highwater_check::Finding;
use highwater_import::Diff;

pub enum Block {
    Sentence(String),
    List(Vec<String>),
    /// With its language.
    Code(&'static str, Vec<String>),
    /// The address that plays the failure.
    Link(String),
}

impl Block {
    /// As plain text.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Sentence(text) => vec![text.clone()],
            Self::List(all) | Self::Code(_, all) => {
                all.iter().map(|it| format!("  {it}")).collect()
            }
            Self::Link(address) => vec![format!("Play it: {address}")],
        }
    }
}

/// The lines that settle the finding need a `gate_file`, and its link needs the playground's `base`.
pub fn of(finding: &Finding, gate_file: Option<&str>, base: Option<&str>) -> Vec<Block> {
    let verdict = &finding.verdict;
    let mut blocks = vec![Block::Sentence(verdict.sentence.clone())];
    blocks.extend(verdict.counterexample().map(|it| Block::List(it.steps.clone())));
    blocks.extend(finding.size.iter().cloned().chain(finding.remarks()).map(Block::Sentence));
    if let Some(fix) = &verdict.fix {
        blocks.push(Block::Sentence(format!("Fix: {}.", fix.summary)));
        blocks.push(Block::Code("diff", changes(&finding.diffs, &[])));
        blocks.push(Block::List(changes(&[], &finding.steps)));
        blocks.extend(finding.proof().map(Block::Sentence));
        blocks.push(Block::Sentence(format!("Price: {}", fix.price)));
    }
    blocks.extend(verdict.advice.clone().map(Block::Sentence));
    if let Some(file) = gate_file.filter(|_| !finding.settle.is_empty()) {
        blocks.push(Block::Sentence(format!("To settle it, add this to {file}:")));
        blocks.push(Block::Code("toml", finding.settle.clone()));
    }
    blocks.extend(base.and_then(|it| finding.link(it)).map(Block::Link));
    blocks.retain(|it| !matches!(it, Block::List(all) | Block::Code(_, all) if all.is_empty()));
    blocks
}

pub fn changes(diffs: &[Diff], steps: &[String]) -> Vec<String> {
    let texts = diffs.iter().map(|diff| &diff.text).chain(steps);
    texts.flat_map(|text| text.lines()).map(String::from).collect()
}
