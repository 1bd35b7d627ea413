//! Arguments that are secret because of the program that takes them, such as the `-a` of `redis-cli`.

use std::ops::Range;

use super::arguments::{self, Argument};
use super::looks::is_password_like;
use super::value::{Reach, cut, extent, is_quoted, line_before};
use super::{Found, names};
use crate::source::StrExt;

/// How far after its program a flag may stand.
const LONGEST_COMMAND: usize = 4096;

/// The flags with which a program, or one of its commands, takes a password. None for a program that has the same
/// flags with other meanings.
fn password_flags(program: &str) -> Option<&'static [&'static str]> {
    Some(match program.strip_suffix(".exe").unwrap_or(program) {
        "login" | "sshpass" | "create-for-rbac" | "credential" | "sql" | "postgres" | "flexible-server" => &["-p"],
        "mysql" | "mysqladmin" | "mysqldump" | "mariadb" | "mariadb-admin" | "mariadb-dump" | "7z" => &["-p"],
        "mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoimport" | "mongoexport" => &["-p"],
        "rabbitmqadmin" | "cqlsh" | "cypher-shell" | "beeline" | "flux" => &["-p"],
        "redis-cli" | "valkey-cli" | "keydb-cli" | "redis-benchmark" | "http" | "https" | "xh" => &["-a"],
        "sqlcmd" | "bcp" | "mosquitto_pub" | "mosquitto_sub" | "unzip" | "zip" => &["-P"],
        "ldapsearch" | "ldapadd" | "ldapmodify" | "ldapwhoami" => &["-w"],
        "ssh-keygen" => &["-N", "-P"],
        "openssl" => &["-k", "-K"],
        "curl" => &["-u", "--user", "-U", "--proxy-user", "-b"],
        "etcdctl" | "smbclient" => &["--user", "-U"],
        "gh" => &["-b", "--body"],
        "az" | "aks" | "kubectl" | "exec" | "run" | "invoke" | "mkdir" | "cp" | "ssh" | "scp" | "nc" | "psql" => &[],
        _ => return None,
    })
}

/// A word beside which a secret can stand.
enum Cue {
    Pairs,
    Value,
    Piped,
    SecureString,
    NewUser,
    Set,
    Login,
    Oracle,
    NetUser,
    Base64,
    Http,
    Htpasswd,
    Mask,
    IdentifiedBy,
}

impl Cue {
    fn of(word: &str) -> Option<Self> {
        Some(match word {
            "--from-literal" | "--env" | "--build-arg" | "--secure-environment-variables" | "--env-vars" => Self::Pairs,
            "--value" | "-Value" | "--protected-settings" => Self::Value,
            "--password-stdin" | "--with-token" | "chpasswd" | "base64" => Self::Piped,
            "ConvertTo-SecureString" | "convertto-securestring" => Self::SecureString,
            "add_user" | "change_password" | "authenticate_user" => Self::NewUser,
            "set" => Self::Set,
            "login" => Self::Login,
            "sqlplus" | "expdp" | "impdp" => Self::Oracle,
            "user" => Self::NetUser,
            "FromBase64String" => Self::Base64,
            "http" | "https" => Self::Http,
            "htpasswd" => Self::Htpasswd,
            "add-mask" => Self::Mask,
            "BY" | "by" => Self::IdentifiedBy,
            _ => return None,
        })
    }
}

/// Whether [`Command::read`] does anything with this word.
pub(super) fn is_cue(word: &str) -> bool {
    word.starts_with('-') || Cue::of(word).is_some() || password_flags(word).is_some()
}

/// The command that the words belong to.
#[derive(Default)]
pub(super) struct Command {
    program: Range<usize>,
    flags: &'static [&'static str],
    /// No command has ended between the program and this offset.
    goes_on_to: usize,
}

impl Command {
    pub fn read(&mut self, text: &str, word: &Range<usize>, found: &mut Found) {
        let letters = text.part(word.clone());
        match Cue::of(letters) {
            Some(Cue::Pairs) => {
                arguments::values_of_pairs(text, word, found);
            }
            Some(Cue::Value) => {
                add(text, arguments::of_flag(text, word).and_then(|next| next.value(text, &|_| true)), found);
            }
            Some(Cue::Piped) => add(text, piped_into(text, word), found),
            Some(Cue::SecureString) => {
                add(text, piped_into(text, word).or_else(|| operand(text, word, 0)), found);
            }
            Some(Cue::NewUser) => add(text, operand(text, word, 1), found),
            Some(Cue::Set) => add(text, value_of_setting(text, word), found),
            Some(Cue::Login) if line_before(text, word.start, 6) == "vault " => {
                add(text, operand(text, word, 0).filter(|token| is_password_like(text.part(token.clone()))), found);
            }
            Some(Cue::Oracle) => add(text, oracle_password(text, word), found),
            // `net use` takes the password after the user.
            Some(Cue::NetUser) if line_before(text, word.start, 2) == " /" && text.byte(word.end) == b':' => {
                let user =
                    word.start..word.end + cut(text, word.end, 200).part(word.end..).take_while(|c| c > ' ').len();
                add(text, Argument::after(text, &user).and_then(|next| next.value(text, &is_password_like)), found);
            }
            Some(Cue::Base64) if text.byte(word.end) == b'(' && is_quoted(text, word.end + 1) => {
                add(text, Argument::at(word.end + 1).value(text, &|_| true), found);
            }
            Some(Cue::Http) if !text.part(word.end..).starts_with(" -") => {}
            Some(Cue::Htpasswd) => add(text, htpasswd(text, word), found),
            Some(Cue::Mask) if text.part(word.end..).starts_with("::") => {
                add(text, Argument::at(word.end + 2).value(text, &|_| true), found);
            }
            Some(Cue::IdentifiedBy) if line_before(text, word.start, 11).eq_ignore_ascii_case("identified ") => {
                add(text, operand(text, word, 0).filter(|secret| is_quoted(text, secret.end)), found);
            }
            _ if letters.starts_with('-') => add(text, self.password_of(text, word), found),
            _ => self.note_program(text, word),
        }
    }

    fn note_program(&mut self, text: &str, word: &Range<usize>) {
        let Some(flags) = password_flags(text.part(word.clone())) else { return };
        // In `kubectl logs mysql -p`, the word names a pod.
        let is_name = !flags.is_empty()
            && ["kubectl", "aks"].contains(&text.part(self.program.clone()))
            && self.reaches(text, word.start);
        if !is_name {
            *self = Self { program: word.clone(), flags, goes_on_to: word.end };
        }
    }

    fn password_of(&mut self, text: &str, word: &Range<usize>) -> Option<Range<usize>> {
        let letters = text.part(word.clone());
        let flag =
            self.flags.iter().find(|flag| letters == **flag || flag.len() == 2 && letters.starts_with(**flag))?;
        // In `--password/-p: expected one argument`, the flag is only named.
        if !self.reaches(text, word.start)
            || text.byte(word.start.wrapping_sub(1)) == b'/' && text.part(word.end..).starts_with(": ")
        {
            return None;
        }
        let flag_end = word.start + flag.len();
        let is_joined = flag_end < word.end || !b"= \t,\"'\n\r".contains(&text.byte(flag_end));
        let opens_quote = is_quoted(text, flag_end) && !is_quoted(text, word.start.wrapping_sub(1));
        let argument = if is_joined || opens_quote { Argument::at(flag_end) } else { arguments::of_flag(text, word)? };
        let is_httpie = ["http", "https", "xh"].contains(&text.part(self.program.clone()));
        if !is_httpie && !["-u", "--user", "-U", "--proxy-user"].contains(flag) {
            return argument.value(text, &|_| true);
        }
        // `user:password`, or a key in the user's place.
        let whole = extent(cut(text, argument.start, 1024), argument.start, Reach::Argument);
        match text.part(whole.clone()).split_once([':', '%']) {
            Some((user, "")) if !is_quoted(text, whole.end) || is_quoted(text, argument.start) => {
                is_password_like(user).then(|| whole.start..whole.end - 1)
            }
            Some((user, _)) => {
                let password = Argument::at(whole.start + user.len() + 1).value(text, &|_| true)?;
                Some(password.start..if is_quoted(text, argument.start) { whole.end } else { password.end })
            }
            None => None,
        }
    }

    fn reaches(&mut self, text: &str, at: usize) -> bool {
        if self.program.is_empty() || at > self.program.end + LONGEST_COMMAND || has_end(text, self.goes_on_to..at) {
            *self = Self::default();
            return false;
        }
        self.goes_on_to = at;
        true
    }
}

fn add(text: &str, secret: Option<Range<usize>>, found: &mut Found) {
    secret.into_iter().for_each(|secret| found.add_sure(text, secret));
}

/// An indented line goes on with the command, as in a list of arguments.
fn has_end(text: &str, range: Range<usize>) -> bool {
    let ends_command = |(offset, _): (usize, &str)| {
        let at = range.start + offset;
        !b" \t->".contains(&text.byte(at + 1)) && !text.part(..at).trim_end().ends_with(['\\', '`', '^', ','])
    };
    let between = text.part(range.clone());
    between.contains(" | ") || between.contains(" && ") || between.match_indices('\n').any(ends_command)
}

/// The argument at `index` among those that are no flags.
fn operand(text: &str, program: &Range<usize>, index: usize) -> Option<Range<usize>> {
    let (head, mut previous, mut passed) = (cut(text, program.end, 1024), program.clone(), 0);
    for _ in 0..8 {
        let argument = Argument::after(head, &previous)?;
        previous = extent(head, argument.start, Reach::Argument);
        if !head.part(previous.clone()).starts_with('-') {
            if passed == index {
                return argument.value(head, &|_| true);
            }
            passed += 1;
        }
    }
    None
}

/// `config set NAME VALUE`, where the name is that of a secret.
fn value_of_setting(text: &str, verb: &Range<usize>) -> Option<Range<usize>> {
    operand(text, verb, 0).filter(|name| names::is_secret(text.part(name.clone())))?;
    operand(text, verb, 1).filter(|value| is_password_like(text.part(value.clone())))
}

/// `user/password@database`.
fn oracle_password(text: &str, program: &Range<usize>) -> Option<Range<usize>> {
    let login = operand(text, program, 0)?;
    let whole = text.part(login.clone());
    let account = whole.rsplit_once('@').map_or(whole, |(account, _)| account);
    Some(login.start + account.find('/').filter(|slash| *slash > 0)? + 1..login.start + account.len())
}

/// With `-b` the password is the last argument, and with `-n` no file comes first.
fn htpasswd(text: &str, program: &Range<usize>) -> Option<Range<usize>> {
    let words = cut(text, program.end, 200).line_at(program.end).split(' ');
    let has = |letter: char| words.clone().any(|word| word.starts_with('-') && word.contains(letter));
    has('b').then(|| operand(text, program, if has('n') { 1 } else { 2 }))?
}

/// What `echo X | program`, `"X" | program` or `program <<< X` gives to the program.
fn piped_into(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    if let Some(at) = cut(text, word.end, 200).line_at(word.end).find("<<< ") {
        return Argument::at(word.end + at + "<<< ".len()).value(text, &|_| true);
    }
    let line = line_before(text, word.start, 1024);
    let source = line.rsplit_once('|')?.0.trim_end();
    let start = match source.chars().next_back()? {
        quote @ ('"' | '\'') => source.part(..source.len() - 1).rfind(quote)?,
        _ => source.rfind(' ')? + 1,
    };
    let before = source.part(..start).trim_end();
    let is_printed = ["echo", "echo -n", "echo -e", "printf", "%s", "%s'", "%s\"", " =", ">"]
        .iter()
        .any(|end| before.ends_with(end));
    (is_printed || before.is_empty() && is_quoted(source, start))
        .then(|| Argument::at(word.start - line.len() + start).value(text, &|_| true))?
}
