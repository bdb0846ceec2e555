import assert from 'node:assert/strict';
import { awaitState, button, call, rowsOf, screenshot } from './page.mjs';

const PLUGIN = `export const Greeter = async ({ client }) => ({
  tool: {
    greet: { description: 'Greets', args: {}, execute: async () => 'hello' },
    delegate: { description: 'Starts a session', args: {}, execute: async () => JSON.stringify(await client.session.create({})) },
  },
});`;

const second = (page) => page.getByRole('navigation').getByRole('button', { name: /second/ });

export default {
  async 'a reload keeps the chosen project'({ page, stage }) {
    await stage.openSecond();
    await second(page).click();
    await page.reload();
    await page.getByText('No MCP servers are configured').waitFor();
    assert.equal(await second(page).getAttribute('aria-current'), 'true');
  },

  async "a link opens on its command's project"({ page, stage }) {
    await stage.openSecond();
    await page.goto(await stage.linkToSecond());
    await page.getByText('No MCP servers are configured').waitFor();
    assert.equal(await second(page).getAttribute('aria-current'), 'true');
  },

  async 'a plugin shows its engine, its tools, what they lack, and that an old version is serving'({ page, stage }) {
    await stage.writeInSecond('.opencode/plugins/greeter.js', PLUGIN);
    await stage.openSecond();
    await second(page).click();
    const greeter = rowsOf(page, 'plugins', 'greeter');
    await awaitState(greeter, 'active');
    await page.getByRole('button', { name: 'Show the tools of greeter' }).click();
    await button(page, 'Call delegate').waitFor();
    assert.deepEqual(await page.locator('#tool option').allTextContents(), ['delegate', 'greet']);
    await greeter.getByText(/^On GraalJS: no native code/).waitFor();

    await call(page, 'delegate', {}, 'error');
    await greeter.getByText(/^The tool delegate needs OpenCode itself, for .*session\.create/).waitFor();
    await page.locator('#tool-warnings').getByText('needs OpenCode itself').waitFor();

    await stage.writeInSecond('.opencode/plugins/greeter.js', `${PLUGIN}\nconst = ;`);
    await awaitState(greeter, 'outdated');
    await greeter.getByText(/^The old version is serving, .*.*greeter\.js/).waitFor();
    await greeter.locator('pre').getByText('const = ;').waitFor();
    await call(page, 'greet', {}, 'success');
    await page.locator('#tool-warnings').getByText('calls the old version').waitFor();
    await screenshot(page, 'plugin');

    await stage.writeInSecond('.opencode/plugins/greeter.js', PLUGIN.replace('hello', 'just saved'));
    assert.match(await (await call(page, 'greet', {}, 'success')).innerText(), /just saved/);
  },
};
