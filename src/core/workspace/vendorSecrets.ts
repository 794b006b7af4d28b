import type { SecretSpan } from './secretPatterns';
import { isPlaceholder } from './secretValues';

// A file must not be able to switch the scan off, and our own patterns hide only the password of a URL.
const UNUSED_RULES = /filter-comments|basicauth|database-connection-string/;

/** What secretlint's recommended rules find. Spans may repeat or overlap. */
export async function findVendorSecrets(text: string): Promise<SecretSpan[]> {
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const spans: SecretSpan[] = [];
  const rules = preset.rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => {
      const kind = `${rule.meta.id.replace(/.*rule-/, '')} secret`;
      // Reports are taken here, because secretlint compares each one that it gets with every other.
      const report = ({ range: [start, end] }: { range: readonly [number, number] }) => {
        // Some rules report the value's length from the start of its name.
        const rest = /^[\w+/=-]*/.exec(text.slice(end, end + 200))?.[0] ?? '';
        spans.push({ start, end: end + rest.length, kind });
      };
      const create: typeof rule.create = (context, options) => rule.create({ ...context, report }, options);
      return { id: rule.meta.id, rule: { ...rule, create } };
    });
  await lintSource({
    source: { content: text, filePath: 'text', ext: '', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return spans.filter(
    ({ start, end, kind }) => kind.startsWith('privatekey') || !isPlaceholder(text.slice(start, end)),
  );
}
