/// Why no report could be made. A paste that is merely broken is no error: it gives a report with notes.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input passes one of the stated limits.
    #[error("{name} passes the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// The name of the source.
        name: String,
        /// The limit, in words.
        limit: String,
    },
    /// The bytes are not text in any encoding that terminals write.
    #[error("{name} is not text: {reason}")]
    #[non_exhaustive]
    NotText {
        /// The name of the source.
        name: String,
        /// What it seems to be instead.
        reason: String,
    },
    // Only the binary and the npm package read a source a part at a time.
    #[doc(hidden)]
    #[error("cannot read {name}: {reason}")]
    #[non_exhaustive]
    Unreadable { name: String, reason: String },
    /// The policy file cannot be used.
    #[error("line {line} of the policy: {message}")]
    #[non_exhaustive]
    Policy {
        /// The line of the mistake, from 1.
        line: usize,
        /// Its column in characters, from 1.
        column: usize,
        /// What is wrong, and what may have been meant.
        message: String,
    },
    /// A rule file cannot be used.
    #[error("{file}:{line}:{column}: {message}")]
    #[non_exhaustive]
    RuleFile {
        /// The name of the file.
        file: String,
        /// The line of the mistake, from 1.
        line: usize,
        /// Its column in characters, from 1.
        column: usize,
        /// What is wrong, and what may have been meant.
        message: String,
    },
    /// An option has a value that cannot be used.
    #[error("{message}")]
    #[non_exhaustive]
    InvalidOption {
        /// Which value, and what is expected.
        message: String,
    },
}
