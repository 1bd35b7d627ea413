//! The lines that `aksplain collect` writes between the output of its commands.

use super::azure::Identity;
use super::scan::Scan;

/// Says which cluster the rest of its source is from, by name or by ARM id. Users write it too.
const CLUSTER: &str = "# aksplain: cluster ";
/// Stands after the last object of the resource that follows it, so that a paste that was cut off lacks it.
/// `pods in shop` speaks for one namespace.
const HAS_ALL: &str = "# aksplain: has all ";
/// Proves [`FIRST_RESOURCES`] and no others, since that is all that the first release asked for.
const COMPLETE: &str = "# aksplain: complete";
const FIRST_RESOURCES: &str = "nodes,pods,events,persistentvolumeclaims,persistentvolumes,storageclasses,csinodes,\
                               poddisruptionbudgets,namespaces,deployments,statefulsets,daemonsets";
/// No cluster has more kinds, and each is looked for in a list.
const MOST_RESOURCES: usize = 500;

/// How `error: PROGRAM …` goes on for a command that gave nothing, and what the report says of it.
const LOSSES: &[(&str, &str)] = &[
    ("gave no answer within ", "it took too long. Run `aksplain collect` again with a larger `--timeout`."),
    (
        "was not allowed to read this",
        "your role does not allow it. That is no fault of the cluster. Someone with a wider role can collect it.",
    ),
    ("is not installed, or not on PATH", "the program is not installed. Install it, and run `aksplain collect` again."),
    ("could not be started", "the program could not be started. Run the command yourself to see why."),
    (
        "ended without an answer",
        "the program ended without an answer, as it does when memory runs out. Run the command yourself to see why.",
    ),
];

pub(super) fn read(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    let line = scan.line_head(start);
    let (text, end) = (line.trim(), start + line.len());
    if let Some(resources) = text.strip_prefix(HAS_ALL).or((text == COMPLETE).then_some(FIRST_RESOURCES)) {
        scan.skip(start..end);
        let known = &mut scan.out.state().complete;
        match resources.split_once(" in ") {
            Some((resource, namespace)) => known.namespaced.push((resource.to_owned(), namespace.to_owned())),
            None => known.resources.extend(resources.split(',').map(str::to_owned)),
        }
        known.resources.truncate(MOST_RESOURCES);
        known.namespaced.truncate(MOST_RESOURCES);
        return Some(end);
    }
    if let Some(identity) = text.strip_prefix(CLUSTER).and_then(Identity::given) {
        scan.skip(start..end);
        scan.out.pin(&identity);
        return Some(end);
    }
    let (program, rest) = text.strip_prefix("error: ")?.split_once(' ')?;
    let (_, why) = LOSSES.iter().find(|(words, _)| matches!(program, "az" | "kubectl") && rest.starts_with(words))?;
    let span = scan.claim("error", start..end);
    let command = scan.out.command().map_or_else(|| program.to_owned(), |command| command.words.join(" "));
    scan.out.remark("not-collected", span, format!("the output of `{command}` is missing: {why}"));
    Some(end)
}

#[cfg(test)]
mod tests {
    use crate::facts::Listed;
    use crate::source::{Meter, Source};
    use crate::{Verdict, read};

    const CLUSTER: &str = r#"{"name": "shop", "dnsPrefix": "shop", "provisioningState": "Succeeded"}"#;

    fn complete(text: &str) -> crate::facts::Complete {
        let source = Source::new("", text);
        read::read(&[source], false, &Meter::default()).unwrap().clusters.remove(0).complete
    }

    #[test]
    fn each_kind_is_complete_by_itself() {
        let complete = complete("# aksplain: has all pods\r\n# aksplain: has all persistentvolumeclaims\n");
        assert!(complete.has_all(Listed::Pods) && complete.has_all(Listed::Claims));
        assert!(!complete.has_all(Listed::Nodes) && !complete.has_all(Listed::Volumes));
    }

    #[test]
    fn the_first_releases_line_proves_only_what_it_asked_for() {
        let complete = complete("# aksplain: complete\n");
        assert!(complete.has_all(Listed::CsiNodes) && !complete.everything);
        assert_eq!(complete.resources.len(), 12);
    }

    #[test]
    fn a_lost_part_is_a_note_and_no_finding() {
        for (ending, says) in [
            ("gave no answer within 12 seconds, and was stopped", "`--timeout`"),
            ("was not allowed to read this", "no fault of the cluster"),
            ("is not installed, or not on PATH", "Install it"),
            ("could not be started: Permission denied (os error 13)", "could not be started"),
            ("ended without an answer (signal 9)", "memory"),
        ] {
            let paste = format!("{CLUSTER}\n$ kubectl get pods --all-namespaces\nerror: kubectl {ending}\n");
            let report = crate::diagnose(&paste).unwrap();
            assert_eq!((report.verdict, report.findings.len()), (Verdict::Unknown, 0), "{ending}");
            let note = &report.notes[0].text;
            assert!(note.contains("`kubectl get pods`") && note.contains(says), "{note}");
        }
    }
}
