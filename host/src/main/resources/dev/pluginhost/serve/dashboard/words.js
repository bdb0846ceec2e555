// How states, times and amounts are put.

/** @type {Record<string, string>} */
const TONES = {
  connected: 'good',
  active: 'good',
  success: 'good',
  degraded: 'warn',
  needs_auth: 'warn',
  blocked: 'warn',
  not_run: 'warn',
  failed: 'bad',
  error: 'bad',
  unknown: 'bad',
};

/** @type {Record<string, string>} */
const LABELS = { needs_auth: 'needs a login', not_run: 'not run', unknown: 'may have run' };

/** The class that colours a state or an outcome. @param {string} state */
export function toneOf(state) {
  return TONES[state] ?? 'neutral';
}

/** @param {string} state */
export function labelOf(state) {
  return LABELS[state] ?? state;
}

/** @param {number} millis */
export function duration(millis) {
  if (millis < 10) return `${millis.toFixed(1)} ms`;
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 10_000) return `${(millis / 1000).toFixed(1)} s`;
  if (millis < 120_000) return `${Math.round(millis / 1000)} s`;
  if (millis < 7_200_000) return `${Math.round(millis / 60_000)} min`;
  return `${Math.round(millis / 3_600_000)} h`;
}

/** @param {number} epochMillis */
export function timeOfDay(epochMillis) {
  return new Date(epochMillis).toLocaleTimeString();
}
