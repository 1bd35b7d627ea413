//! `npx aksplain`: the engine's command, on the files and the terminal that Node lends it.

use std::ffi::OsString;
use std::path::Path;

use aksplain::invocation::{Body, Entry, Host, Invocation, Store};
use aksplain::{Report, TextOptions};
use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::offsets;
use crate::refusal::Refusal;

#[wasm_bindgen]
extern "C" {
    /// `js/command/machine.ts`. What it throws is a string.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Machine;
    #[wasm_bindgen(method, catch, js_name = entry)]
    fn look_at(this: &Machine, path: &str) -> Result<Option<Found>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn names_in(this: &Machine, folder: &str) -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn bytes_of(this: &Machine, path: Option<&str>) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = open)]
    fn open_file(this: &Machine, path: &str) -> Result<Handle, JsValue>;
    #[wasm_bindgen(method, getter, js_name = inputIsTerminal)]
    fn waits_for_person(this: &Machine) -> bool;
    #[wasm_bindgen(method, getter)]
    fn colour(this: &Machine) -> bool;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Machine) -> Option<u32>;
    #[wasm_bindgen(method, getter, js_name = today)]
    fn day(this: &Machine) -> String;

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Handle) -> f64;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Handle, start: usize, into: &mut [u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = checkUnchanged)]
    fn check_unchanged(this: &Handle) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Handle);

    type Found;
    #[wasm_bindgen(method, getter, js_name = fileSize)]
    fn file_size(this: &Found) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = realFolder)]
    fn real_folder(this: &Found) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isLink)]
    fn is_link(this: &Found) -> bool;
}

/// Takes the JSON of an invocation. Gives the output, whether that is pasted text, the errors and the exit code.
#[wasm_bindgen]
pub fn invoke(invocation: &str, machine: &Machine) -> Result<Array, Refusal> {
    let invocation: Invocation = serde_json::from_str(invocation).map_err(|error| {
        // The place is one in JSON that the user never saw.
        let message = error.to_string();
        Refusal::invalid_option(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned())
    })?;
    let answer = invocation.answer(machine);
    let errors = answer.errors.join("\n");
    Ok(Array::of4(&answer.output.into(), &answer.is_pasted.into(), &errors.into(), &answer.exit_code.into()))
}

impl Host for Machine {
    fn entry(&self, path: &Path) -> Result<Entry, String> {
        let Some(found) = self.look_at(&path.to_string_lossy()).map_err(reason)? else { return Ok(Entry::Absent) };
        Ok(match (found.file_size(), found.real_folder()) {
            (Some(size), _) => Entry::File(size as u64),
            (_, Some(real_path)) => Entry::Folder { real_path, is_link: found.is_link() },
            _ => Entry::Special,
        })
    }

    fn list(&self, folder: &Path) -> Result<Vec<OsString>, String> {
        Ok(self.names_in(&folder.to_string_lossy()).map_err(reason)?.into_iter().map(OsString::from).collect())
    }

    fn read(&self, path: Option<&Path>) -> Result<Vec<u8>, String> {
        self.bytes_of(path.map(Path::to_string_lossy).as_deref()).map_err(reason)
    }

    fn open(&self, path: &Path) -> Option<Box<dyn Store>> {
        Some(Box::new(OpenFile(self.open_file(&path.to_string_lossy()).ok()?)))
    }

    fn input_is_terminal(&self) -> bool {
        self.waits_for_person()
    }

    fn text_options(&self) -> TextOptions {
        crate::text_options(self.colour(), self.width())
    }

    fn today(&self) -> String {
        self.day()
    }

    fn convert_offsets(&self, report: &mut Report, bodies: &[Body<'_>]) {
        offsets::to_string_indexes(report, bodies);
    }
}

struct OpenFile(Handle);

impl Store for OpenFile {
    fn size(&self) -> usize {
        self.0.size() as usize
    }

    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String> {
        self.0.read(start, into).map_err(reason)
    }

    fn check_unchanged(&self) -> Result<(), String> {
        self.0.check_unchanged().map_err(reason)
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn reason(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_default()
}
