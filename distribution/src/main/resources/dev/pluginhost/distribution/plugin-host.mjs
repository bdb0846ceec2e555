#!/usr/bin/env node
// Runs the host from the package for this platform, on the Java runtime in that package.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';

const require = createRequire(import.meta.url);
const WINDOWS = process.platform === 'win32';

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`plugin-host: ${message}`);
  process.exit(1);
}

function findManifest() {
  const { name, optionalDependencies } = JSON.parse(fs.readFileSync(new URL('package.json', import.meta.url), 'utf8'));
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  const otherwise = 'run plugin-host.jar with Java 17 or newer';
  if (!(wanted in optionalDependencies)) fail(`There is no package for ${platform}. You can ${otherwise}.`);
  try {
    return require.resolve(`${wanted}/package.json`);
  } catch {
    const musl = process.platform === 'linux' ? ' It needs glibc, which Alpine lacks.' : '';
    return fail(`${wanted} is missing.${musl} Install ${name} again with its optional dependencies, or ${otherwise}.`);
  }
}

/**
 * The class archive fits the jar only at the time that it was made with, and npm does not keep that.
 * @param {string} jar
 * @param {Date} time
 */
function restoreTime(jar, time) {
  try {
    if (fs.statSync(jar).mtimeMs !== time.getTime()) fs.utimesSync(jar, time, time);
  } catch {
    // The files are another user's. The JVM then starts without the archive.
  }
}

const manifest = findManifest();
const inImage = (/** @type {string} */ name) => path.join(path.dirname(manifest), name);
const java = inImage(WINDOWS ? 'runtime/bin/java.exe' : 'runtime/bin/java');
const jar = inImage('plugin-host.jar');
const archive = [inImage('classes.jsa')].filter(fs.existsSync).map((file) => `-XX:SharedArchiveFile=${file}`);
restoreTime(jar, new Date(require(manifest).jarTime));

const host = spawn(java, [`@${inImage('jvm.args')}`, ...archive, '-jar', jar, ...process.argv.slice(2)], { stdio: 'inherit' });
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  // On Windows the console tells the host too, and kill() would give it no time to stop its servers.
  process.on(signal, () => WINDOWS || host.kill(signal));
}
host.on('error', (error) => fail(`${java} did not start: ${error.message}`));
host.on('exit', (code, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : code));
