// The two styles of the 2.x API.
import { createRequire } from 'node:module';

/** @import { Style } from '../types.js' */

/** @type {Style} */
export const promiseStyle = {
  run: async (work) => work,
  lift: async (action) => action(),
  async register(add) {
    const undo = add();
    return { dispose: async () => undo() };
  },
  stream: (events) => events,
  start: async (plugin, context) => plugin.setup(context),
  cancellation: (call) => ({ signal: call.signal }),
};

/** Runs a plugin on the copy of Effect that it would import itself. @param {string} entry @returns {Style} */
export function effectStyle(entry) {
  const load = createRequire(entry);
  const [Effect, Exit, Scope] = ['Effect', 'Exit', 'Scope'].map((name) => load(`effect/${name}`));
  const keep = (/** @type {unknown} */ thrown) => thrown;
  /** @type {Style['lift']} */
  const lift = (action) => Effect.tryPromise({ try: async () => action(), catch: keep });
  /** @type {Style['run']} */
  const run = async (work, signal) => (Effect.isEffect(work) ? Effect.runPromise(work, { signal }) : work);
  return {
    run,
    lift,
    register: (add) => Effect.map(Effect.acquireRelease(lift(add), lift), (/** @type {() => void} */ undo) => ({ dispose: lift(undo) })),
    stream: (events) => load('effect/Stream').fromAsyncIterable(events, keep),
    async start(plugin, context) {
      const scope = await run(Scope.make());
      await run(Scope.provide(plugin.effect(context), scope));
      return () => run(Scope.close(scope, Exit.void));
    },
    // A cancelled call's Effect is interrupted, which is all that it needs to know.
    cancellation: () => ({}),
  };
}
