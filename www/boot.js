// Runs before the WebAssembly does, so that a page that cannot start says why.

/** @param {string} cause */
function showFailure(cause) {
  const panel = document.createElement("div");
  panel.className = "boot";
  Object.assign(panel.dataset, { testid: "lab", state: "error" });
  const heading = document.createElement("h1");
  heading.textContent = "Rollout Lab cannot run";
  const message = document.createElement("p");
  message.dataset.testid = "error";
  message.setAttribute("role", "alert");
  message.textContent = cause;
  panel.append(heading, message);
  document.getElementById("app")?.replaceChildren(panel);
}

/** @returns {string | undefined} */
function missingFeature() {
  if (typeof WebAssembly !== "object") {
    return "This browser has WebAssembly switched off, and the lab is built on it.";
  }
  // The smallest module with a SIMD type in it: one signature, () → v128.
  if (!WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123))) {
    return "This browser lacks WebAssembly SIMD. Use a current Chrome, Edge, Firefox or Safari.";
  }
  if (location.protocol === "file:") {
    return "A browser runs no WebAssembly from a file. Serve this folder, as with “python3 -m http.server”.";
  }
  return undefined;
}

/** @param {unknown} cause */
function failIfStarting(cause) {
  if (document.getElementById("boot")) {
    showFailure(missingFeature() ?? `Its code could not be loaded (${cause}). Reload the page to try again.`);
  }
}

addEventListener("DOMContentLoaded", () => missingFeature() && failIfStarting(undefined));
addEventListener("unhandledrejection", (event) => failIfStarting(event.reason));
addEventListener(
  "error",
  (event) => {
    if (event.target === window || event.target instanceof HTMLScriptElement) {
      failIfStarting(event.message ?? "a script is missing");
    }
  },
  { capture: true },
);
addEventListener("lab-crash", (event) => {
  showFailure(`It has hit a bug, and this link shows it again: ${/** @type {ErrorEvent} */ (event).message}`);
});

/** @type {(glue: string, wasm: string) => Promise<void>} */
async function load(glue, wasm) {
  const code = fetch(wasm);
  const { default: start } = await import(new URL(glue, location.href).href);
  await start({ module_or_path: code });
}

const whole = document.querySelector('[name="full-bundle"]')?.getAttribute("content");
const loadWhole = () => load(`${whole}.js`, `${whole}_bg.wasm`);

// The first bundle has only the lab. An address that plainly goes beyond it skips that download.
/** @type {typeof load} */
function startLab(glue, wasm) {
  const goesBeyond = /^#(?!workers=\d+$)./.test(location.hash) || /[?&]study=/.test(location.search);
  return whole && goesBeyond ? loadWhole() : load(glue, wasm);
}
Object.assign(window, { startLab });

addEventListener("lab-needs-desk", () => {
  const root = Object.assign(document.createElement("div"), { id: "app" });
  root.append(
    Object.assign(document.createElement("div"), { id: "boot", className: "boot", textContent: "Loading…" }),
  );
  document.getElementById("app")?.replaceWith(root);
  loadWhole();
});

/** @type {[string, File][]} Files dropped anywhere on the page, with their paths, until a view takes them. */
const dropped = [];
Object.assign(window, { takeDropped: () => dropped.splice(0) });

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  // A folder's reader gives its entries a hundred at a time.
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    files.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
  return files;
}

addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", async (event) => {
  const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
  if (items.length === 0) return;
  event.preventDefault();
  /** @type {(item: DataTransferItem) => Promise<[string, File][]>} */
  const contents = async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [[file.name, file]] : [];
  };
  dropped.push(...(await Promise.all(items.map(contents))).flat());
  dispatchEvent(new Event("lab-drop"));
});
