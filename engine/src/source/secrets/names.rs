//! What the name of a key, a flag or a variable says of its value.

use super::looks::is_one_of;
use crate::source::StrExt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Any value is secret.
    Password,
    /// Any value is, but errors use the word too, as in "token: the server did not answer".
    Token,
    /// A value that looks like a password is.
    Perhaps,
    /// A value that looks random is. The others are the keys of labels, or the names of Secrets.
    Key,
}

/// How names end, without their case, marks and digits. The first that fits decides.
const ENDINGS: &[(&str, Kind)] = &[
    ("password", Kind::Password),
    ("passwords", Kind::Token),
    ("passwd", Kind::Password),
    ("passphrase", Kind::Password),
    ("passcode", Kind::Password),
    ("pwd", Kind::Password),
    ("requirepass", Kind::Password),
    ("storepass", Kind::Password),
    ("keypass", Kind::Password),
    ("sshpass", Kind::Password),
    ("pgpass", Kind::Token),
    ("principalfilecontent", Kind::Password),
    ("masterauth", Kind::Password),
    ("basicauth", Kind::Token),
    ("connectionstring", Kind::Password),
    ("connectionstrings", Kind::Password),
    ("connstr", Kind::Password),
    ("connstring", Kind::Password),
    ("clientsecret", Kind::Password),
    ("secret", Kind::Token),
    ("secrets", Kind::Token),
    ("token", Kind::Token),
    ("tokens", Kind::Token),
    ("credential", Kind::Perhaps),
    ("credentials", Kind::Token),
    ("creds", Kind::Token),
    ("authorization", Kind::Token),
    ("assertion", Kind::Token),
    ("bearer", Kind::Token),
    ("cookie", Kind::Token),
    ("keydata", Kind::Token),
    ("certificatedata", Kind::Token),
    ("authoritydata", Kind::Token),
    ("customdata", Kind::Token),
    ("dockerconfigjson", Kind::Token),
    ("dockercfg", Kind::Token),
    ("kubeconfig", Kind::Token),
    ("kubeconfigraw", Kind::Token),
    ("signature", Kind::Key),
    ("session", Kind::Key),
    ("key", Kind::Key),
    ("keys", Kind::Key),
    ("auth", Kind::Key),
    // These count only as a word of their own, and not in "bypass".
    ("pass", Kind::Token),
    ("pw", Kind::Token),
    ("pat", Kind::Token),
    ("psk", Kind::Token),
    ("sas", Kind::Token),
    ("sig", Kind::Token),
    ("jwt", Kind::Perhaps),
    ("dsn", Kind::Token),
    ("salt", Kind::Token),
];
const SHORT_ENDINGS: &str = "pass pw pat psk sas sig jwt dsn salt";
/// Before `key`, these make it a secret one.
const SECRET_KEYS: &str = "account access api app application auth admin client deploy encryption function hmac \
                           instrumentation jwt license licence master primary private secondary secret session shared \
                           signing storage subscription unseal validation decryption workspace";
/// Before `secret`, these make the value the name of a Kubernetes Secret.
const REFERENCES: &str = "existing pull tls cert certificate external from mountable sealed";
/// After a secret's name, these say how it is written.
const FORMS: &str = "value text b base hash data plain raw wo string";
/// Such a name says something about a secret, and does not hold it.
const ABOUT: &str = "name names ref refs file files path dir id ids url uri endpoint type kind version ttl namespace \
                     provider class mode enabled optional seconds time timeout expiry expiration expires length policy \
                     user audience stdin header method count host port image create identity group interval vault \
                     location status state reason message";
const SWITCHES: &str = "enable disable no use show skip generate reset allow ask prompt";

/// For each letter, the letters that stand before it at the end of one of [`ENDINGS`]. Most words fail this test.
#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
const LAST_PAIRS: [u32; 32] = {
    let (mut pairs, mut at) = ([0; 32], 0);
    while at < ENDINGS.len() {
        if let [.., before, last] = ENDINGS[at].0.as_bytes() {
            pairs[(*last & 31) as usize] |= 1 << (*before & 31);
        }
        at += 1;
    }
    pairs
};

pub(super) fn kind(name: &str) -> Option<Kind> {
    kind_by_ending(name).or_else(|| kind_by_middle(name))
}

pub(super) fn is_secret(name: &str) -> bool {
    kind(name).is_some_and(|kind| kind <= Kind::Token)
}

pub(super) fn kind_by_ending(name: &str) -> Option<Kind> {
    let mut letters = name.bytes().rev().skip_while(|byte| !byte.is_ascii_alphabetic());
    let (last, before) = (letters.next()?, letters.next()?);
    if LAST_PAIRS.get(usize::from(last & 31))? >> (before & 31) & 1 == 0 {
        return None;
    }
    let pair = [before, last].map(|letter| letter.to_ascii_lowercase());
    // A digit or a mark can stand between the last two letters.
    let is_candidate = |ending: &str| ending.as_bytes().ends_with(&pair) || !before.is_ascii_alphabetic();
    let mut candidates = ENDINGS.iter().filter(|(ending, _)| is_candidate(ending));
    let (ending, kind, stem) =
        candidates.find_map(|&(ending, kind)| Some((ending, kind, without_ending(name, ending)?)))?;
    let first = name.byte(stem.len());
    let is_own_word =
        !stem.ends_with(|c: char| c.is_ascii_uppercase() || c.is_lowercase() && first.is_ascii_lowercase());
    let is_switch = || is_one_of(name.trim_start_matches('-').take_while(|c| c != '-'), SWITCHES);
    match ending {
        _ if name.starts_with('-') && is_switch() => None,
        // These name a file or a folder.
        _ if ["--kubeconfig", "KUBECONFIG", "OLDPWD"].contains(&name) => None,
        "secret" | "secrets" if ends_with_one_of(stem, REFERENCES) || stem.contains("xisting") => Some(Kind::Key),
        "key" | "keys" if stem.contains("xisting") => Some(Kind::Key),
        "key" | "keys" if ends_with_one_of(stem, SECRET_KEYS) || name.ends_with("_KEY") => Some(Kind::Token),
        "auth" if stem.trim_matches(['-', '_']).is_empty() || name.ends_with("_AUTH") => Some(Kind::Token),
        _ => (is_own_word || !is_one_of(ending, SHORT_ENDINGS)).then_some(kind),
    }
}

/// Such as `PASSWORD_PROD` or `secretValue`.
pub(super) fn kind_by_middle(name: &str) -> Option<Kind> {
    if !has_mark(name) {
        return is_mistyped_flag(name).then_some(Kind::Perhaps);
    }
    if ends_with_one_of(name, ABOUT) {
        return None;
    }
    let stem = FORMS.split(' ').find_map(|form| without_ending(name, form));
    let is_about_key = name.find_any_case("key").is_some();
    stem.and_then(kind_by_ending).or(Some(if is_about_key { Kind::Key } else { Kind::Perhaps }))
}

/// Whether a part of the name, in any case, is typical of a secret's.
fn has_mark(name: &str) -> bool {
    const fn five([a, b, c, d, e]: [u8; 5]) -> u64 {
        u64::from_be_bytes([0, 0, 0, a, b, c, d, e])
    }
    const MARKS: [u64; 6] =
        [five(*b"passw"), five(*b"secre"), five(*b"token"), five(*b"crede"), five(*b"apike"), five(*b"ionst")];
    let (mut last, mut is_found) = (0_u64, false);
    // It has no branch, since every long word of a paste comes here.
    for &byte in name.as_bytes() {
        last = (last << 8 | u64::from(byte | 0x20)) & five([0xff; 5]);
        let is_key = (last & 0xff_ffff == five(*b"\0\0key")) & (last >> 32 != 0);
        is_found = MARKS.iter().fold(is_found | is_key, |is_found, mark| is_found | (last == *mark));
    }
    is_found
}

/// A program repeats a flag that it does not know, with its value.
fn is_mistyped_flag(name: &str) -> bool {
    let last = name.strip_prefix("--").and_then(|flag| flag.rsplit('-').next()).unwrap_or("");
    let is_near = |word: &&str| word.len().abs_diff(last.len()) <= 1 && strsim::osa_distance(word, last) == 1;
    ["password", "secret"].iter().any(is_near)
}

/// Whether a key inside a secret's object only describes it.
pub(super) fn is_about(key: &str) -> bool {
    ends_with_one_of(key, ABOUT)
}

fn ends_with_one_of(name: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| without_ending(name, ending).is_some())
}

/// What stands before the letters of `ending`, whatever their case and whatever marks stand among them.
fn without_ending<'n>(name: &'n str, ending: &str) -> Option<&'n str> {
    let mut letters = name.bytes().enumerate().rev().filter(|(_, byte)| byte.is_ascii_alphabetic());
    let mut start = name.len();
    for wanted in ending.bytes().rev() {
        start = letters.next().filter(|(_, byte)| byte.to_ascii_lowercase() == wanted)?.0;
    }
    Some(name.part(..start))
}
