import assert from 'node:assert/strict';
import { argumentsOn, awaitState, button, FAR, MARKUP, serverOn, toolsOn } from './page.mjs';

export default {
  async 'an outage is followed without a reload, and its error then has an age'({ page, stage }) {
    const notes = serverOn(page, 'notes');
    await awaitState(page.locator('#plugins'), 'failed');
    await toolsOn(page).selectOption('notes_markup');
    await argumentsOn(page).fill('half typed');
    await stage.set('notes', 'refuse-start', MARKUP);
    await stage.killNotes();
    await awaitState(notes, 'degraded');
    await notes.getByText(/Next try in \d+ s/).waitFor();
    await notes.locator('summary').press('Enter');
    await notes.locator('pre').getByText(`fatal: ${MARKUP}`).waitFor();

    await stage.clear('notes', 'refuse-start');
    await button(page, 'Reconnect notes').click();
    await awaitState(notes, 'connected');
    await notes.getByRole('img', { name: /connected, then degraded, .*then connected$/ }).waitFor();
    await notes.getByText(/^Last error, (just now|\d+ s ago), and output$/).waitFor();
    assert(await notes.locator('pre').isVisible(), 'what was opened stays open');
    assert.equal(await argumentsOn(page).inputValue(), 'half typed');
  },

  async 'the buttons work by keyboard, and keep the focus through updates'({ page }) {
    const far = serverOn(page, FAR);
    for (
      let presses = 0;
      (await page.evaluate(() => globalThis.document.activeElement.ariaLabel)) !== `Disconnect ${FAR}`;
      presses++
    ) {
      assert(presses < 10, 'the Tab key reaches the first server');
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
    await awaitState(far, 'disabled');
    await page.keyboard.press('Space');
    await awaitState(far, 'connected');
  },

  async 'a disconnect that a restart will undo says so'({ page, stage }) {
    await stage.addServer('passing');
    await button(page, 'Disconnect passing').click();
    await serverOn(page, 'passing')
      .getByText('only until a restart, because its entry came by the admin API')
      .waitFor();
  },
};
