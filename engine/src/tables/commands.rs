//! What each command does. `data/commands.tsv` explains its columns.

use std::sync::LazyLock;

struct Row {
    /// The choices for each word. A word with none stands for any words.
    command: Vec<Vec<&'static str>>,
    /// The [`marks`] of the choices for its last word. They rule most rows out at once.
    last_marks: u64,
    does: &'static str,
    aimed_by: &'static str,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let choices = |word: &'static str| word.split('|').filter(|choice| *choice != "…").collect();
    let row = |[command, does, aimed_by]: [&'static str; 3]| {
        let command: Vec<Vec<&str>> = command.split(' ').map(choices).collect();
        let last_marks = command.iter().rfind(|choices| !choices.is_empty()).map_or(u64::MAX, |last| marks(last));
        Row { command, last_marks, does, aimed_by }
    };
    super::rows(include_str!("../../data/commands.tsv")).map(super::cells).map(row).collect()
});

/// The cell that says what the command with these words does. Nothing where it has no row.
pub(crate) fn does(words: &[String]) -> Option<&'static str> {
    row(words).map(|row| row.does).filter(|does| !does.is_empty())
}

/// The flags that send the command to a subscription or a cluster.
pub(crate) fn aimed_by(words: &[String]) -> impl Iterator<Item = &'static str> + use<> {
    let own = row(words).into_iter();
    let of_program = ROWS.iter().filter(|row| words.first().is_some_and(|program| row.command == [[program.as_str()]]));
    let flags = own.chain(of_program).map(|row| row.aimed_by).find(|flags| !flags.is_empty());
    flags.unwrap_or_default().split(' ').filter(|flag| flag.starts_with("--"))
}

/// Of the rows that match, the one with the most words.
fn row(words: &[String]) -> Option<&'static Row> {
    // kubectl also takes `pods` and `pod/web-0` for `pod`.
    let words: Vec<&str> = words.iter().map(|word| word.split('/').next().unwrap_or(word)).collect();
    let length = |row: &&Row| row.command.iter().filter(|choices| !choices.is_empty()).count();
    let own = marks(&words);
    ROWS.iter().filter(|row| row.last_marks & own != 0 && starts(&row.command, &words)).max_by_key(length)
}

/// A bit for each word, by its first two letters.
fn marks(words: &[&str]) -> u64 {
    let bit = |word: &str| 1 << (word.bytes().take(2).fold(0, |sum, byte| sum * 31 + usize::from(byte)) % 64);
    words.iter().fold(0, |marks, word| marks | bit(word) | bit(word.strip_suffix('s').unwrap_or(word)))
}

fn starts(command: &[Vec<&str>], words: &[&str]) -> bool {
    let (mut words, mut skips) = (words.iter(), false);
    command.iter().all(|choices| {
        let is_it =
            |word: &&str| choices.contains(word) || word.strip_suffix('s').is_some_and(|one| choices.contains(&one));
        match std::mem::replace(&mut skips, choices.is_empty()) {
            _ if skips => true,
            true => words.any(is_it),
            false => words.next().is_some_and(is_it),
        }
    })
}
