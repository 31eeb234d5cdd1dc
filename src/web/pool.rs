//! Web Workers that live for one stretch of one run. Dropping one stops it at once.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use super::browser::describe;
use super::protocol::{Reply, Request, decode, encode};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static GLUE_URL: JsValue;
}

/// Names this build: Trunk puts a hash of the code in the glue's name.
pub fn build() -> String {
    GLUE_URL.with(JsValue::as_string).unwrap_or_default()
}

/// The query keeps a cache from answering with another build's loader.
fn loader() -> String {
    format!("worker-loader.js?{}", build().rsplit('/').next().unwrap_or_default())
}

pub struct Helper {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Helper {
    /// Starts a worker on the page's own compiled module, so that the two cannot come from different builds.
    /// Its failure comes as a reply too.
    pub fn spawn(on_reply: Callback<Reply>) -> Result<Self, String> {
        let refused = |error: JsValue| format!("A worker could not be started: {}", describe(&error));
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&loader(), &options).map_err(refused)?;
        let on_error = on_reply.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                on_reply.emit(decode(&event.unchecked_ref::<MessageEvent>().data()));
            }),
            EventListener::new(&worker, "error", move |event| {
                let cause = event
                    .dyn_ref()
                    .map_or_else(|| "worker-loader.js could not be loaded.".into(), ErrorEvent::message);
                on_error.emit(Reply::Failed(format!("A worker failed: {cause}")));
            }),
        ];
        let helper = Self { worker, _listeners: listeners };
        let code = GLUE_URL.with(|glue| js_sys::Array::of2(glue, &wasm_bindgen::module()));
        helper.worker.post_message(&code).map_err(refused)?;
        Ok(helper)
    }

    pub fn send(&self, request: &Request) {
        self.send_with(request, &JsValue::UNDEFINED);
    }

    /// A file goes by reference, and the worker reads it.
    pub fn send_with(&self, request: &Request, file: &JsValue) {
        self.worker
            .post_message(&js_sys::Array::of2(&encode(request), file))
            .expect("bytes and files can always be posted");
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
