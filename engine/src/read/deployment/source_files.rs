//! Terraform and Bicep source, which only its own tool can evaluate.

use super::Pending;
use crate::read::collector::Collector;
use crate::source::{Span, StrExt};

const TERRAFORM_ENDINGS: [&str; 4] = [".tf", ".tofu", ".tfvars", ".tf.json"];
const TERRAFORM_OPENINGS: [&str; 7] =
    ["resource \"", "terraform {", "provider \"", "module \"", "variable \"", "data \"", "locals {"];
const BICEP_OPENINGS: [&str; 7] = ["resource ", "param ", "var ", "module ", "targetScope", "metadata ", "@"];

/// A file is known by its name. A paste is known by its first line, unless it goes on with the error that it met.
pub(super) fn read(name: &str, whole: &str, index: u32, out: &mut Collector) -> bool {
    let (name, text) = (name.to_ascii_lowercase(), whole.trim_start_matches('\u{feff}'));
    let is_comment = |line: &str| line.is_empty() || line.starts_with(['#', '/']);
    let first = text.lines().take(100).map(str::trim).find(|line| !is_comment(line)).unwrap_or("");
    let is_pasted = |openings: &[&str], sign: &str| {
        openings.iter().any(|opening| first.starts_with(opening))
            && text.contains(sign)
            && !text.contains("\n$ ")
            && ["error", "code=", "\"code\"", "failed"].iter().all(|word| text.find_any_case(word).is_none())
    };
    let is_terraform = TERRAFORM_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || is_pasted(&TERRAFORM_OPENINGS, "\"azurerm_kubernetes_cluster") && !text.contains(":\nresource \"");
    let is_bicep = name.ends_with(".bicep")
        || name.ends_with(".bicepparam")
        || is_pasted(&BICEP_OPENINGS, "'Microsoft.ContainerService/managedClusters");
    let span = Span::new(index, whole.len() - text.len(), whole.len());
    let (kind, files) = match () {
        () if is_terraform => ("terraform-source", &mut out.pending.terraform_files),
        () if is_bicep => ("bicep-source", &mut out.pending.bicep_files),
        () => return false,
    };
    files.push(span);
    out.recognise(kind, span);
    true
}

pub(super) fn remark_unread(pending: &Pending, out: &mut Collector) {
    if let Some(&span) = pending.terraform_files.first().filter(|_| pending.plans.is_empty()) {
        let text = "this is Terraform source, whose values only Terraform can work out. Run `terraform plan -out=tfplan` \
                    and `terraform show -json tfplan > plan.json`, and give `plan.json` beside the source.";
        out.remark("source-file", span, text);
    }
    if let Some(&span) = pending.bicep_files.first().filter(|_| pending.templates.len() + pending.what_ifs.len() == 0) {
        let text = "this is Bicep source, which must be built first. Run `az bicep build --file main.bicep`, and \
                    `az bicep build-params --file main.bicepparam` for its parameters, and give the JSON files.";
        out.remark("source-file", span, text);
    }
    if let Some(file) = pending.parameter_files.first().filter(|_| pending.templates.is_empty()) {
        out.remark("source-file", file.span, "this is a parameter file. Give its template beside it.");
    }
}
