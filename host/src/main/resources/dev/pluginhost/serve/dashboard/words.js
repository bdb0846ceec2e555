// How states, times and amounts are put.

/** @import { Owner, Plugin } from './types.js' */

/** @type {Record<string, string>} */
const TONES = {
  connected: 'good',
  active: 'good',
  success: 'good',
  degraded: 'warn',
  needs_auth: 'warn',
  blocked: 'warn',
  not_run: 'warn',
  outdated: 'warn',
  failed: 'bad',
  error: 'bad',
  unknown: 'bad',
};

/** @type {Record<string, string>} */
const LABELS = {
  needs_auth: 'needs a login',
  not_run: 'not run',
  unknown: 'may have run',
};

/** The class that colours a state or an outcome. @param {string} state */
export function toneOf(state) {
  return TONES[state] ?? 'neutral';
}

/** @param {string} state */
export function labelOf(state) {
  return LABELS[state] ?? state;
}

/** The host calls a plugin active while its old version serves. @param {Plugin} plugin */
export function stateOfPlugin({ state }) {
  if (state.outdated) return 'outdated';
  return state.dormant ? 'dormant' : state.status;
}

/** @param {string[]} features what a tool has asked for in vain */
export function needOf(features) {
  return `needs OpenCode itself, for ${features.join(', ')}`;
}

/** Names an owner, and tells a server from a plugin of the same name. @param {Owner} owner */
export function ownerKey({ kind, name }) {
  return `${kind} ${name}`;
}

/** @param {number} millis */
export function ago(millis) {
  return millis < 10_000 ? 'just now' : `${duration(millis)} ago`;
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
