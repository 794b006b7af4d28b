import { expect, it } from 'vitest';
import { staleAfter, subjectsOf } from '../support/claims';

const CODE = {
  'src/a.py':
    'def run(\n    max_steps: int = 500,\n    use_cache: bool = True,\n    page_size: int = 10,\n):\n    pass\n',
  'src/b.py': 'def show(page_size: int = 20):\n    retry_count = 1\n',
  'src/c.ts': 'export const MAX_RIDES = 8;\nexport const WAIT_TIME = 30_000;\nexport const MAX_BYTES = 4 * 512;\n',
  'tests/test_a.py': 'def fake(max_steps: int = 100):\n    pass\n',
};

it.each([
  ['- `max_steps` (default: `100`): steps\n- `use_cache` defaults to `False`.', ['100', 'False']],
  ['At most `MAX_RIDES` (5) at once.', ['5']],
  ['| Name | Type | Default |\n|---|---|---|\n| `max_steps` | int | `40` |', ['40']],
  ['`max_steps` (default: 500), `use_cache` (default: true), `MAX_RIDES = 8`', []],
  ['`page_size` (default: 15), `retry_count` (default: 3), `MAX_BYTES` (2048)', []],
  ['`WAIT_TIME` (default: 30), `WAIT_TIME` defaults to 20 seconds.', []],
  ['Previously `max_steps` (default: 7) was low.', []],
])('the defaults in %j', async (text, wrong) => {
  expect(subjectsOf(await staleAfter({ ...CODE, 'AGENTS.md': text }))).toEqual(wrong);
});

it('never quotes a value that is a secret', async () => {
  const found = await staleAfter({
    'src/a.ts': `export const API_TOKEN = "ghp_${'a1B2c3D4e5F6'.repeat(3)}";\nexport const DB_PASSWORD = "Zx9hunter2Qw81";\nexport const DB_NAME = "shop";\n`,
    'AGENTS.md': '`API_TOKEN` defaults to "none".\n\n`DB_PASSWORD` defaults to "abc".\n\n`DB_NAME` defaults to "app".',
  });
  expect(found.map(({ message }) => message)).toEqual(['`DB_NAME` is "shop" in src/a.ts:3, not "app".']);
});
