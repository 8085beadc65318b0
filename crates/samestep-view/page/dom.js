// Small helpers for the document. Text only ever enters it as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * @param {string} id
 * @param {string} textContent
 * @param {"" | "same" | "differs"} className
 */
export function setText(id, textContent, className = "") {
  Object.assign(find(id, HTMLElement), { textContent, className });
}

/** @param {[label: string, text: string][]} notes */
export function showNotes(notes) {
  const list = find("notes", HTMLElement);
  list.replaceChildren();
  for (const [label, text] of notes) list.append(make("dt", { textContent: label }), make("dd", { textContent: text }));
  find("about", HTMLElement).hidden = notes.length === 0;
}

/** @returns {unknown} what was written into the page */
export function pageData() {
  return JSON.parse(find("data", HTMLScriptElement).text);
}

/** @param {string} packed zlib, in base64 */
export async function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
