// A server's availability, as a bar.

import { html, svg } from './dom.js';
import { duration, labelOf, timeOfDay, toneOf } from './words.js';

/** @import { Change, Server } from './types.js' */

const LONGEST = 24 * 3_600_000;
const WIDTH = 200;

/** So that an outage of a moment can still be seen. */
const NARROWEST = 2;

/** Where the bars of these servers begin. @param {Server[]} servers @param {number} now */
export function startOf(servers, now) {
  return Math.max(now - LONGEST, Math.min(now - 1, ...servers.map((server) => server.timeline[0]?.at ?? now)));
}

/** @param {Change[]} changes @param {number} start @param {number} now */
export function timeline(changes, start, now) {
  const periods = changes
    .map(({ at, state }, index) => ({
      state,
      from: Math.max(at, start),
      to: changes[index + 1]?.at ?? Math.max(at, now),
    }))
    .filter(({ to }) => to >= start);
  /** @param {...string} tones */
  const timeIn = (...tones) =>
    periods.filter(({ state }) => tones.includes(toneOf(state))).reduce((sum, { from, to }) => sum + to - from, 0);

  // Time in which it was off on purpose counts neither way.
  const wanted = timeIn('good', 'warn', 'bad');
  const share = wanted > 0 ? `${Math.floor((1000 * timeIn('good')) / wanted) / 10}%` : '–';
  const scale = WIDTH / (now - start);
  const bars = periods
    .toSorted((a, b) => prominence(a.state) - prominence(b.state))
    .map(({ state, from, to }) => {
      const width = Math.max(NARROWEST, (to - from) * scale);
      const x = Math.min((from - start) * scale, WIDTH - width);
      const title = svg('title', {}, `${labelOf(state)} from ${timeOfDay(from)} for ${duration(to - from)}`);
      return svg('rect', { class: toneOf(state), x, width, height: 1 }, title);
    });
  const label = periods
    .slice(-8)
    .map(({ state }) => labelOf(state))
    .join(', then ');
  return html(
    'div',
    { class: 'timeline' },
    svg('svg', { viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label }, ...bars),
    html('span', {}, share),
  );
}

/** Trouble is drawn last, and so on top. @param {string} state */
function prominence(state) {
  return ['neutral', 'good', 'warn', 'bad'].indexOf(toneOf(state));
}
