import { setFlagsFromString } from "node:v8";

/**
 * After one request V8 starts to optimise the WebAssembly parser of `fetch`, and Node waits 50 ms for that before it
 * exits. Call this just before the first request: what Node loads after a change of flags cannot use its code cache.
 */
export function skipOptimisingFetch(): void {
  new Headers();
  setFlagsFromString("--liftoff-only");
}
