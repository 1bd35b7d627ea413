//! Secrets that can be told by their looks.

use std::ops::Range;
use std::sync::LazyLock;

use super::harmless::Harmless;
use super::value::cut;
use super::{Found, looks};
use crate::source::StrExt;

/// No token is shorter.
const SHORTEST: usize = 20;
/// The base64 of `{"`, of a JSON web token, of PEM and of a kubeconfig.
const ENCODED_STARTS: &[&str] = &["eyJ", "ZXlK", "LS0tLS1CRUdJTi", "YXBpVmVyc2lvbj"];
/// How the tokens of services start. Most other tokens are found by their random letters alone.
const TOKEN_STARTS: &str = "A3- A3T ABIA ABSK ACCA AGE-SECRET-KEY- AIza AKCp AKIA API- ASIA ATATT3 CLOJARS_ EAAA EAAC EAAM \
    EZAK EZTK FLWPUBK_ FLWSECK_ GR1348941 HRKU- LTAI NRAK- NRII- NRJS- PMAK- SG. SK api_org_ bedrock-api-key- cmVmd dapi \
    dckr_pat_ dnkey- doo_v1_ dop_v1_ dor_v1_ dp.pt. dt0c01. duffel_ fio-u- fm1a_ fm1r_ fm2_ fo1_ gho_ ghp_ ghr_ ghs_ ghu_ \
    github_pat_ glagent- glc_ glcbt- gldt- glffct- glft- glimt- gloas- glpat- glptt- glrt- glsa_ glsoat- hf_ hvb. hvs. \
    ico- lin_api_ npm_ ntn_ ops_ p8e- pat. pnu_ pplx- pscale_ pul- pypi- rdme_ rk_live_ rk_prod_ rk_test_ rubygems_ s. \
    s-s4t2 sat. sgp_ sha256~ shippo_ shpat_ shpca_ shppa_ shpss_ sk- sk_live_ sk_prod_ sk_test_ sm_aat_ sm_pat_ sm_sat_ \
    sntrys_ sntryu_ sq0atp- sqa_ sqp_ squ_ tfp_ tk-us- v1.0- xapp- xkeysib- xoxa- xoxb- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs-";
/// A storage account's key, and a Service Bus or registry key.
const KEY_LENGTHS: [usize; 2] = [88, 44];
/// No private key is longer.
const LONGEST_KEY: usize = 1 << 14;

pub(super) fn tokens(text: &str, found: &mut Found) {
    let (mut at, mut harmless) = (0, Harmless::in_text(text, |word| !is_token(word)));
    while let Some(mut run) = looks::next_long_run(text, at, looks::TOKEN, SHORTEST) {
        at = run.end;
        // What follows a backslash is read again once it is unescaped.
        run.start += match text.byte(run.start.wrapping_sub(1)) {
            b'\\' if text.byte(run.start) == b'u' => 5,
            b'\\' if b"nrt/".contains(&text.byte(run.start)) => 1,
            b'%' => 2,
            _ => 0,
        };
        let letters = text.part(run.clone()).trim_end_matches('.');
        let padding = cut(text, run.end, 3).part(run.end..).take_while(|c| c == '=').len();
        let is_padded = padding > 0 && !text.byte(run.end + padding).is_ascii_alphanumeric();
        let is_key = is_padded && KEY_LENGTHS.contains(&(letters.len() + padding)) && looks::is_mixed(letters);
        let end = if is_padded { run.end + padding } else { run.start + letters.len() };
        if is_key && !letters.contains('.') || !harmless.has(letters) {
            // A few services put `=` inside their tokens.
            let is_in_token = |c: char| c.is_ascii_alphanumeric() || "=-_".contains(c);
            let more = if text.byte(end) == b'=' { text.part(end..).take_while(is_in_token).len() } else { 0 };
            at = at.max(end + more);
            found.add(text, run.start..end + more);
        } else if letters.contains('/') {
            let mut start = run.start;
            for part in letters.split('/') {
                if part.len() >= SHORTEST && !harmless.has(part) {
                    found.add(text, start..start + part.len());
                }
                start += part.len() + 1;
            }
        }
    }
}

fn is_token(word: &str) -> bool {
    let has_capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
    // Names, which are most long words, have neither.
    if !has_capitals && !looks::has_long_run(word) && !word.starts_with(['x', 'h']) {
        return false;
    }
    let is_client_secret = word.len() >= 34 && word.part(4..6) == "Q~";
    let is_encoded = word.len() > 30 && ENCODED_STARTS.iter().any(|start| word.starts_with(start));
    // Azure DevOps's older tokens are in base32.
    let is_base32 = word.len() == 52 && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'2'..=b'7'));
    let has_mark = word.contains('.') && word.contains(".atlasv1.")
        || word.starts_with("pat") && word.byte(17) == b'.' && word.len() == 82;
    is_client_secret
        || is_encoded
        || is_base32
        || has_mark
        || looks::is_scrambled(word) && !is_error_code(word)
        || has_token_start(word)
}

/// Such as `PublicIPAndLBSkuDoNotMatch`, whose short words look random.
fn is_error_code(word: &str) -> bool {
    let is_word = |run: &&str| run.len() >= 3 && run.contains(['a', 'e', 'i', 'o', 'u']);
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && word.split(|c: char| c.is_ascii_uppercase()).filter(is_word).count() >= 2
}

fn has_token_start(word: &str) -> bool {
    // A host or a path may start in the same way.
    if word.part(..word.floor_char_boundary(SHORTEST)).contains('/') && !word.starts_with(['A', 'f', 'g', 'o']) {
        return false;
    }
    /// By their first byte.
    static STARTS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
        let mut starts = vec![Vec::new(); 128];
        for start in TOKEN_STARTS.split(' ') {
            starts.get_mut(usize::from(start.byte(0))).into_iter().for_each(|alike| alike.push(start));
        }
        starts
    });
    let mut alike = STARTS.get(usize::from(word.byte(0))).into_iter().flatten().copied();
    let Some(start) = alike.find(|start| start.byte(1) == word.byte(1) && word.starts_with(start)) else {
        return false;
    };
    let body = word.part(start.len()..);
    let longest_run = body.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    let has_capitals = body.bytes().any(|byte| byte.is_ascii_uppercase());
    match start {
        "SK" => body.len() == 32 && body.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "s." => body.len() == 24 && longest_run == 24 && has_capitals,
        "A3-" => body.len() >= 36 && !body.contains(|c: char| c.is_ascii_lowercase()),
        "A3T" | "ABIA" | "ACCA" | "AKIA" | "ASIA" => word.len() == 20 && longest_run == body.len(),
        "API-" => longest_run >= 26,
        _ if start.starts_with(['x', 'F']) => looks::has_digit(body),
        _ => longest_run >= 16 || start.len() >= 5 && has_capitals,
    }
}

/// The body of a private key in PEM. Where its end is cut off, that is its lines of base64.
pub(super) fn private_key(text: &str, word: &Range<usize>, found: &mut Found) {
    if text.byte(word.end - 1) != b'N' || !text.part(word.clone()).ends_with("-----BEGIN") {
        return;
    }
    let label = cut(text, word.end, 60).part(word.end..).take_while(|c| c.is_ascii_alphanumeric() || c == ' ');
    if !label.contains("PRIVATE") || !text.part(word.end + label.len()..).starts_with("-----") {
        return;
    }
    let start = word.end + label.len() + "-----".len();
    let rest = cut(text, start, LONGEST_KEY).part(start..);
    let length = rest.find("-----").filter(|end| rest.part(*end..).starts_with("-----END")).unwrap_or_else(|| {
        let base64 = rest.take_while(|c| c.is_ascii_alphanumeric() || "+/= \t\r\n".contains(c));
        base64.split_inclusive('\n').take_while(|line| !line.trim().contains(' ')).map(str::len).sum()
    });
    let body = rest.part(..length);
    let is_closed = rest.part(length..).starts_with("-----");
    let skipped = if is_closed { 0 } else { body.len() - body.trim_start().len() };
    found.add(text, start + skipped..start + if is_closed { length } else { body.trim_end().len().max(skipped) });
}
