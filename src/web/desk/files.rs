//! Files that a visitor picks or drops. They are read in the tab, and go nowhere.

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use crate::web::browser;

#[wasm_bindgen]
extern "C" {
    /// From `boot.js`: pairs of a path and a file.
    #[wasm_bindgen(js_name = takeDropped)]
    fn take_dropped() -> Array;
}

#[derive(Clone, PartialEq)]
pub struct Picked {
    /// From the folder that was picked, if one was.
    pub path: String,
    pub file: File,
}

impl Picked {
    /// Its bytes, or one more than `limit` of them.
    pub async fn read(&self, limit: u64) -> Result<Vec<u8>, String> {
        let start = self
            .file
            .slice_with_f64_and_f64(0.0, (limit + 1) as f64)
            .map_err(|error| browser::describe(&error))?;
        let buffer = JsFuture::from(start.array_buffer()).await.map_err(|error| browser::describe(&error))?;
        Ok(Uint8Array::new(&buffer).to_vec())
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, own)| extensions.contains(&own.to_lowercase().as_str()))
    }
}

/// Hands over the files that are dropped anywhere on the page, and those that were before the view opened.
#[hook]
pub fn use_drops(on_files: Callback<Vec<Picked>>) {
    use_effect(move || {
        let take = move || {
            let pairs = take_dropped().into_iter().map(Array::unchecked_from_js);
            let files: Vec<_> = pairs
                .map(|pair: Array| Picked {
                    path: pair.get(0).as_string().unwrap_or_default(),
                    file: pair.get(1).unchecked_into(),
                })
                .collect();
            if !files.is_empty() {
                on_files.emit(files);
            }
        };
        take();
        let listener = EventListener::new(&browser::window(), browser::DROP, move |_| take());
        || drop(listener)
    });
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    One,
    Several,
    Folder,
}

/// A button that opens the browser's file dialog.
pub fn picker(label: &'static str, pick: Pick, on_files: &Callback<Vec<Picked>>) -> Html {
    let onchange = on_files.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = input
            .files()
            .into_iter()
            .flat_map(|files| (0..files.length()).filter_map(move |index| files.get(index)));
        let path = |file: &File| {
            js_sys::Reflect::get(file, &"webkitRelativePath".into())
                .ok()?
                .as_string()
                .filter(|path| !path.is_empty())
        };
        let picked = files.map(|file| Picked { path: path(&file).unwrap_or(file.name()), file }).collect();
        // Picking the same file again, once it is mended, must count as a change.
        input.set_value("");
        picked
    });
    html! {
        <label class="button picker">
            {label}
            <input type="file" multiple={pick == Pick::Several} webkitdirectory={pick == Pick::Folder} {onchange} />
        </label>
    }
}
