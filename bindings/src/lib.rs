//! The engine for JavaScript. It converts and decides nothing; `js/` wraps it as the npm package.
//!
//! Reports cross as JSON text, so they have the shape that the command line prints.

mod bytes;
mod cases;
mod command;
mod offsets;
mod refusal;

use std::rc::Rc;

use aksplain::invocation::{Body, paged};
use aksplain::{Cases, Error, Policy, Redactor, Report, Request, Severity, TextOptions};
use bytes::Bytes;
use cases::CompiledCases;
use refusal::Refusal;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// Smaller and quicker than the one that comes with Rust.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    /// The caller's options. The wrapper has checked the type of each.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Options;
    #[wasm_bindgen(method, getter)]
    fn today(this: &Options) -> String;
    #[wasm_bindgen(method, getter)]
    fn shell(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn fixes(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn complete(this: &Options) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn policy(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn profile(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = namespace)]
    fn in_namespace(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn only(this: &Options) -> Option<String>;
    /// As JSON.
    #[wasm_bindgen(method, getter)]
    fn baseline(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = onProgress)]
    fn on_progress(this: &Options) -> Option<js_sys::Function>;
}

/// The inputs of one call.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sources {
    names: Vec<String>,
    bodies: Vec<Body<'static>>,
    /// Empty for a source that names no cluster.
    clusters: Vec<String>,
    cases: Option<Rc<Cases>>,
}

#[wasm_bindgen]
impl Sources {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addText)]
    pub fn add_text(&mut self, name: String, text: String, cluster: String) {
        self.add(name, Body::Whole(text.into()), cluster);
    }

    #[wasm_bindgen(js_name = addBytes)]
    pub fn add_bytes(&mut self, name: String, bytes: &js_sys::Uint8Array, cluster: String) -> Result<(), Refusal> {
        let body = match paged(Box::new(Bytes(bytes.clone()))) {
            Some(body) => body,
            None => Body::Whole(decode(&name, bytes.to_vec())?.into()),
        };
        self.add(name, body, cluster);
        Ok(())
    }

    fn add(&mut self, name: String, body: Body<'static>, cluster: String) {
        self.clusters.push(cluster);
        self.names.push(name);
        self.bodies.push(body);
    }

    #[wasm_bindgen(js_name = setCases)]
    pub fn set_cases(&mut self, cases: &CompiledCases) {
        self.cases = Some(Rc::clone(&cases.0));
    }

    pub fn diagnose(&self, options: &Options) -> Result<String, Refusal> {
        self.answer(options, "", &|request| request.diagnose())
    }

    pub fn check(&self, options: &Options) -> Result<String, Refusal> {
        self.answer(options, "", &|request| request.check())
    }

    pub fn schedule(&self, options: &Options, pod: Option<String>) -> Result<String, Refusal> {
        self.answer(options, "", &|request| request.schedule(pod.as_deref()))
    }

    pub fn drill(&self, options: &Options, lose: Option<String>) -> Result<String, Refusal> {
        self.answer(options, "", &|request| request.drill(lose.as_deref()))
    }

    pub fn preflight(&self, options: &Options, command: &str) -> Result<String, Refusal> {
        self.answer(options, command, &|request| request.preflight(command))
    }

    pub fn rules(&self) -> Result<String, Refusal> {
        to_json(&self.cases.as_deref().map_or_else(aksplain::rules, Cases::rules))
    }

    pub fn search(&self, text: &str) -> Result<String, Refusal> {
        to_json(&self.cases.as_deref().map_or_else(|| aksplain::search(text), |cases| cases.search(text)))
    }

    /// `stand_ins` is the JSON of an earlier redaction's.
    pub fn redact(&self, keep_identifiers: bool, stand_ins: &str) -> Result<String, Refusal> {
        let stand_ins = serde_json::from_str(stand_ins)
            .map_err(|error| Refusal::invalid_option(format!("option `standIns`: {error}")))?;
        let texts: Vec<_> = self.bodies.iter().map(Body::text).collect();
        let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
        let mut redaction = Redactor::new().keep_identifiers(keep_identifiers).stand_ins(stand_ins).redact(&texts);
        offsets::replacements_to_string_indexes(&mut redaction, &texts);
        to_json(&redaction)
    }

    /// A command that is checked before it is run is the report's last source.
    fn answer(
        &self,
        options: &Options,
        command: &str,
        ask: &dyn Fn(Request<'_>) -> Result<Report, Error>,
    ) -> Result<String, Refusal> {
        let policy = options.policy().map(|text| Policy::parse_with(&text, self.cases.as_deref()));
        let policy = policy.transpose()?.unwrap_or_default();
        let baseline = options.baseline().map(|json| serde_json::from_str::<Report>(&json)).transpose();
        let baseline =
            baseline.map_err(|error| Refusal::invalid_option(format!("option `baseline` is no report: {error}")))?;
        let sources = self.names.iter().zip(&self.bodies).zip(&self.clusters);
        let request = self.cases.as_deref().into_iter().fold(request(options, &policy)?, Request::cases);
        let request = baseline.iter().fold(request, Request::baseline);
        let mut report = ask(sources.fold(request, |request, ((name, body), cluster)| {
            request.cluster(cluster).body(name.clone(), body.borrowed())
        }))?;
        let bodies: Vec<_> = self.bodies.iter().map(Body::borrowed).chain([Body::Whole(command.into())]).collect();
        offsets::to_string_indexes(&mut report, &bodies);
        to_json(&report)
    }
}

fn request<'a>(options: &Options, policy: &'a Policy) -> Result<Request<'a>, Refusal> {
    let mut request =
        Request::new().today(options.today().parse()?).complete(options.complete().unwrap_or_default()).policy(policy);
    if let Some(word) = options.shell() {
        request = request.shell(choice("shell", &word)?);
    }
    if let Some(word) = options.fixes() {
        request = request.fixes(choice("fixes", &word)?);
    }
    if let Some(word) = options.profile() {
        request = request.profile(choice("profile", &word)?);
    }
    request = options.in_namespace().into_iter().fold(request, Request::namespace);
    request = options.only().into_iter().fold(request, Request::only);
    if let Some(listener) = options.on_progress() {
        // A listener that throws must not unwind through the engine.
        request = request.on_progress(move |share| drop(listener.call1(&JsValue::NULL, &share.into())));
    }
    Ok(request)
}

#[wasm_bindgen]
pub fn decode(name: &str, mut bytes: Vec<u8>) -> Result<String, Refusal> {
    let mark = match aksplain::decode(name, &bytes)? {
        std::borrow::Cow::Owned(text) => return Ok(text),
        std::borrow::Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    // After a byte order mark the bytes are the text already, and may be too many to copy.
    bytes.drain(..mark);
    Ok(String::from_utf8(bytes).unwrap_or_default())
}

#[wasm_bindgen]
pub fn redact(text: &str, keep_identifiers: bool) -> String {
    if keep_identifiers { aksplain::redact_secrets(text) } else { aksplain::redact(text) }
}

#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(name: &str, bytes: f64) -> Result<(), Refusal> {
    Ok(aksplain::check_size(name, bytes as u64)?)
}

#[wasm_bindgen(js_name = toText)]
pub fn to_text(report: &str, colour: bool, width: Option<u32>, brief: bool) -> Result<String, Refusal> {
    Ok(from_json(report)?.to_text(text_options(colour, width).brief(brief)))
}

fn text_options(colour: bool, width: Option<u32>) -> TextOptions {
    let options = TextOptions::default().colour(colour);
    width.map_or(options, |width| options.width(width as usize))
}

#[wasm_bindgen(js_name = toMarkdown)]
pub fn to_markdown(report: &str, brief: bool) -> Result<String, Refusal> {
    let report = from_json(report)?;
    Ok(if brief { report.to_brief_markdown() } else { report.to_markdown() })
}

#[wasm_bindgen(js_name = toGithub)]
pub fn to_github(report: &str) -> Result<String, Refusal> {
    Ok(from_json(report)?.to_github())
}

#[wasm_bindgen(js_name = toAzureDevops)]
pub fn to_azure_devops(report: &str) -> Result<String, Refusal> {
    Ok(from_json(report)?.to_azure_devops())
}

#[wasm_bindgen(js_name = toJunit)]
pub fn to_junit(report: &str, fail_on: &str) -> Result<String, Refusal> {
    Ok(from_json(report)?.to_junit(choice::<Severity>("failOn", fail_on)?))
}

#[wasm_bindgen(js_name = toSarif)]
pub fn to_sarif(report: &str) -> Result<String, Refusal> {
    Ok(from_json(report)?.to_sarif())
}

/// The variant of an enum that `word` names.
fn choice<'a, T: Deserialize<'a>>(option: &str, word: &'a str) -> Result<T, Refusal> {
    T::deserialize(StrDeserializer::<serde_json::Error>::new(word))
        .map_err(|error| Refusal::invalid_option(format!("option `{option}`: {error}")))
}

/// Indented like the command line's, since a second layout would put a second serialiser into the wasm.
fn to_json(value: &impl Serialize) -> Result<String, Refusal> {
    Ok(serde_json::to_string_pretty(value)?)
}

fn from_json(report: &str) -> Result<Report, Refusal> {
    Ok(serde_json::from_str(report)?)
}
