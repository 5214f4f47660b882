// Browsers may deny storage to a frame on another site; the widget then keeps its token until the page is left.
export const storage = (() => {
  try {
    return localStorage;
  } catch {
    return {};
  }
})();
