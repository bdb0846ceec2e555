#!/usr/bin/env node
// ratios.mjs [--runs N] [paths] [bridge] [gateways]   What the host costs, beside the same work without it.
// PLUGIN_HOST_CMD names a launcher to measure in place of `java -jar`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { inRepository } from './lib/home.mjs';
import { heading, median, row } from './lib/measure.mjs';
import { bridge } from './ratios/bridge.mjs';
import { gateways } from './ratios/gateways.mjs';
import { paths } from './ratios/paths.mjs';

/** @typedef {{name: string, value: number, beside: string, base: number}} Figure */

/** @type {Record<string, () => Promise<Figure[]>>} */
const TABLES = { paths, bridge, gateways };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: 'string', default: '5' } } });
const chosen = positionals.length ? positionals : Object.keys(TABLES);
const runs = Number(values.runs);
if (!(runs >= 1) || chosen.some((name) => !Object.hasOwn(TABLES, name))) {
  console.error(`Usage: ratios.mjs [--runs N] [${Object.keys(TABLES).join('] [')}]`);
  process.exit(2);
}

/** @param {string} program @param {string[]} args */
const run = (program, args) => spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;

// The other programs call home and listen on every interface, so they get a network with loopback alone.
if (Object.values(os.networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal)) || !fs.existsSync(inRepository('src/bench/node_modules'))) {
  process.exit(
    run('npm', ['--prefix', inRepository('src/bench'), 'ci', '--ignore-scripts', '--silent']) ||
      run('unshare', ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...process.argv]),
  );
}

const rounded = (/** @type {number} */ value) => Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString('en');

for (const table of chosen) {
  /** @type {Figure[][]} */
  const results = [];
  while (results.length < runs) results.push(await TABLES[table]());
  console.log();
  heading(table, 'plugin-host', 'Beside', 'That', 'Ratio', 'Range');
  for (const [index, { name }] of results[0].entries()) {
    const figures = results.map((result) => result[index]);
    const ratios = figures.map(({ value, base }) => value / base);
    row(
      name,
      rounded(median(figures.map(({ value }) => value))),
      [...new Set(figures.map(({ beside }) => beside))].join(' or '),
      rounded(median(figures.map(({ base }) => base))),
      rounded(median(ratios)),
      `${rounded(Math.min(...ratios))} to ${rounded(Math.max(...ratios))}`,
    );
  }
}
process.exit();
