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
