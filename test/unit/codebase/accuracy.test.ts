// A tripwire for the ranking as a whole, on model-written questions. test/bench/retrieval.bench.ts measures it.
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { rank } from '../../../src/core/codebase/answer';
import { indexOf } from './support';

const [, ...parts] = fs.readFileSync('test/fixtures/retrieval/library.txt', 'utf8').split(/^=== (.*)\r?\n/m);
const files = Object.fromEntries(parts.flatMap((path, at) => (at % 2 === 0 ? [[path, parts[at + 1]]] : [])));

/** A question, the file that answers it, and a piece of the answering line. */
const CASES = [
  ['how is the fine for an overdue loan calculated?', 'stacks/billing/fines.py', 'min(FINE_CAP'],
  ['where are fines waived?', 'stacks/billing/fines.py', 'fine.amount = 0'],
  ['when is renewing a loan refused?', 'stacks/loans/renewal.py', '>= MAX_RENEWALS'],
  ['when does a hold expire?', 'stacks/loans/holds.py', '> HOLD_EXPIRY_DAYS'],
  ['what happens when a copy is returned?', 'stacks/loans/checkout.py', 'loans.remove'],
  ['how are holidays handled?', 'stacks/loans/calendar.py', 'in CLOSED'],
  ['how is a payment refunded?', 'stacks/billing/payments.py', 'gateway.reverse'],
  ['¿cómo se calcula la comisión?', 'stacks/billing/comisiones.py', 'importe * tasa'],
  ['how is an ISBN checked?', 'stacks/catalog/isbn.py', 'checksum % 10'],
  ['how are search results paginated?', 'stacks/catalog/search.py', 'page - 1'],
  ['what imports the catalog?', 'stacks/catalog/importer.py', 'DictReader'],
  ['how do we order copies of a title?', 'stacks/vendor/orders.py', 'supplier.submit'],
  ['how does mail get sent?', 'stacks/mail/transport.py', 'smtp.deliver'],
  ['who gets overdue reminders?', 'stacks/mail/reminders.py', 'wants_mail'],
  ['how is a worker started?', 'stacks/jobs/pool.py', 'process.run'],
  ['how are passwords verified?', 'stacks/accounts/passwords.py', 'compare_digest'],
  ['session expiry', 'stacks/accounts/sessions.py', '> SESSION_MINUTES'],
  ['how is a scanned barcode read?', 'web/src/scanner.ts', 'keys.join'],
  ['where is the input debounced?', 'web/src/SearchBox.ts', 'setTimeout'],
  ['Member.save loses the name', 'stacks/models.py', 'database.upsert'],
  ['HoldQueue.save is slow', 'stacks/loans/holds.py', 'database.replace'],
  ['the format in catalog/utils.py is wrong for an amount of names', 'stacks/catalog/utils.py', 'rsplit'],
  ['why does a member see "settle your account before borrowing"?', 'stacks/loans/checkout.py', 'settle your'],
  ['what does next_open_day give for a loan?', 'stacks/loans/calendar.py', 'in CLOSED'],
  ['does send_mail work for a member?', 'stacks/mail/transport.py', 'smtp.deliver'],
  ['is_overdue is wrong for a member’s loans', 'stacks/models.py', 'today > self.due'],
  ['why does format_author break a title?', 'stacks/catalog/utils.py', 'rsplit'],
  ['can touch_session refuse a request?', 'stacks/accounts/sessions.py', 'raise Expired'],
  ['a member gets "more than was paid" for a fine', 'stacks/billing/payments.py', 'more than was'],
  ['why does a hold say "another member is waiting"?', 'stacks/loans/renewal.py', 'another member'],
  ['what if nobody can bring a book back on the due day?', 'stacks/loans/calendar.py', 'in CLOSED'],
  ['which tests cover renewing a loan?', 'tests/test_renewal.py', 'renewals == 1'],
  ['where are fines documented?', 'docs/fines.md', 'grace period'],
  ['worker replicas and memory limit', 'config/worker.yml', 'replicas'],
  [
    'Crash on a record with one name\nLoading the spring list stops half way, and the remaining titles never reach the catalog.\n' +
      '```\nFile "stacks/catalog/importer.py", line 5, in read_records\nFile "stacks/catalog/utils.py", line 2, in format_author\n' +
      'ValueError: not enough values to unpack\n```',
    'stacks/catalog/utils.py',
    'rsplit',
  ],
  [
    'Card is not charged a second time\n### Steps\nA member pays a fine, returns another loan late, and pays again with the same card. ' +
      'The page shows the first receipt, and the gateway takes no money.\n### Versions\npython: 3.12.1',
    'stacks/billing/payments.py',
    'idempotency_key',
  ],
];
/** Today's count, with no slack. Lower it when the ranking improves. */
const MISSES_ALLOWED = 4;

it('most questions find their file first, and their line in the best passage', async () => {
  const missed = [];
  const { index, use } = indexOf(files);
  await use(async (source, job) => {
    for (const [question, path, answer] of CASES) {
      const { files: ranked, passages } = await rank(index, { question }, source, job);
      const { page, start, end } = passages[0].passage;
      const isShown = page.lines.slice(start - 1, end).some((line) => line.includes(answer));
      if (ranked[0].file.path !== path || !isShown) missed.push(`${question} gave ${page.file.path}:${start}`);
    }
  });
  expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(MISSES_ALLOWED);
});
