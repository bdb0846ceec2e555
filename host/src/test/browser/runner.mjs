// Runs the cases that BrowserCases.java names, each in a fresh tab of one Chromium. They talk in lines of JSON.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { inspect } from 'node:util';

/** In this order, since the login adds tools and the last cases add a project. */
const FILES = ['calls', 'tools', 'layout', 'servers', 'login', 'sign-in', 'projects'];

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const say = (message) => console.log(JSON.stringify(message));
const hear = async () => JSON.parse((await lines.next()).value ?? 'null');

/** `stage.verb(...words)` has DashboardIT.java do something outside the browser. */
const stage = new Proxy(
  {},
  {
    get:
      (_, verb) =>
      async (...words) => {
        say({ verb, arguments: words });
        const { answer, failure } = await hear();
        if (failure) throw new Error(failure);
        return answer;
      },
  },
);

let browser;
try {
  const { chromium } = createRequire(new URL('../../../../src/node/', import.meta.url))('playwright-core');
  const cases = Object.assign(
    {},
    ...(await Promise.all(FILES.map(async (file) => (await import(`./${file}.mjs`)).default))),
  );
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
  say({ cases: Object.keys(cases) });
  for (let order = await hear(); order; order = await hear()) say(await run(cases[order.run]));
} catch (failure) {
  say({ failure: inspect(failure) });
} finally {
  await browser?.close();
}

/** A script error, a breach of the content policy or a request to another origin fails a case too. */
async function run(test) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  context.setDefaultTimeout(45_000);
  const page = await context.newPage();
  const complaints = [];
  try {
    const link = await stage.link();
    page.on('pageerror', (error) => complaints.push(error.stack));
    page.on(
      'console',
      (entry) => /Content Security Policy|Trusted/i.test(entry.text()) && complaints.push(entry.text()),
    );
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== new URL(link).origin && complaints.push(request.url()),
    );
    await page.goto(link);
    await page.locator('#tool option[value="notes_echo"]').waitFor({ state: 'attached' });
    await test({ page, stage, link });
    assert.deepEqual(complaints, []);
    return {};
  } catch (failure) {
    const shown = await page.locator('body').innerText().catch(String);
    return { failure: [inspect(failure), ...complaints, shown.replace(/^shop_.*\n/gm, '')].join('\n') };
  } finally {
    await context.close();
  }
}
