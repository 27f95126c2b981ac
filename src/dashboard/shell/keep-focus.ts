/** When the element that has the focus is removed, the focus goes to the nearest section around it, and not to the top of the page. */
export function keepFocus(): void {
  let around: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    const path = event.composedPath().filter((node) => node instanceof HTMLElement);
    // A dialog gives the focus back by itself, if its button is still there.
    if (!path.some((node) => node instanceof HTMLDialogElement)) around = path;
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body || !around[0] || around[0].isConnected) return;
    const home =
      around.find((node) => node.isConnected && node.hasAttribute("tabindex")) ??
      document.querySelector("main");
    home?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
