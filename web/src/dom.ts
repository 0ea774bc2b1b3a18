/** Small tools for the document. Strings become text nodes everywhere but in `markup`. */

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}.`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, label: Node | string, act: () => void): HTMLButtonElement {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

export function onClick(id: string, act: () => void): void {
  byId(id, HTMLElement).addEventListener("click", act);
}

/** A sandboxed frame sends no `submit`, but Enter in a field still clicks the form's first button. */
export function onSubmit(submitter: HTMLButtonElement, act: () => void): void {
  submitter.addEventListener("click", (event) => {
    event.preventDefault();
    if (submitter.form?.reportValidity()) act();
  });
}

/** Only for the HTML and SVG that the checker makes, in which it has escaped all text. */
export function markup(fromChecker: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = fromChecker;
  // A keyboard can scroll only what it can reach.
  for (const box of template.content.querySelectorAll<HTMLElement>(".scroll")) box.tabIndex = 0;
  for (const figure of template.content.querySelectorAll("svg")) {
    figure.style.setProperty("--drawn-width", `${figure.getAttribute("width") ?? "0"}px`);
  }
  return template.content;
}

/** Text, with what stands between backticks set as code. */
export function withCode(text: string): (Node | string)[] {
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 === 1 ? element("code", "", piece) : piece));
}

export function download(name: string, text: string): void {
  const LIFE_OF_ADDRESS_MS = 60_000;
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LIFE_OF_ADDRESS_MS);
}
