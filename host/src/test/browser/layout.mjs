import assert from 'node:assert/strict';
import { awaitState, call, screenshot, serverOn, toolsOn } from './page.mjs';

export default {
  async 'at any width nothing scrolls sideways, and buttons stand by their server'({ page }) {
    const guarded = serverOn(page, 'guarded');
    await awaitState(guarded, 'needs a login');
    await call(page, 'notes_echo', { text: 'wide'.repeat(200) }, 'success');
    await toolsOn(page).selectOption('notes_order');

    for (const width of [320, 400, 600, 800, 1000, 1030, 1160, 1170, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      const scrolling = await page
        .locator('html, main :is(div, section, form, pre, table)')
        .evaluateAll((all) =>
          all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.id || one.localName),
        );
      assert.deepEqual(scrolling, [], `at ${width} px`);

      const name = await guarded.getByRole('rowheader').boundingBox();
      for (const action of await guarded.locator('[data-action]').all()) {
        const { x, y, width: wide } = await action.boundingBox();
        assert(name.x >= 0 && x + wide <= width && Math.abs(y - name.y) < 80, `at ${width} px`);
      }
      if ([400, 800, 1280].includes(width)) await screenshot(page, `width-${width}`);
    }
  },

  async "it follows the system's light or dark setting"({ page }) {
    const backgrounds = new Set();
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      backgrounds.add(await page.locator('body').evaluate((body) => globalThis.getComputedStyle(body).backgroundColor));
    }
    assert.equal(backgrounds.size, 2);
  },
};
