import type { Notice } from '../../protocol';
import type { Problem } from '../base/problems';
import { grouped, listOf } from '../base/text';
import { formatTokens } from '../base/tokens';
import type { ProjectContext } from '../context/projectContext';

/** Their messages name the file, or are about no one line. */
const WITHOUT_PLACE = ['budget.exceeded', 'file.encoding', 'file.truncated', 'injection.blocked'];

/** `asker` is the reference or file that the problem belongs to. */
export function noticeOf({ severity, message, code, path, line, fixes }: Problem, asker: string): Notice {
  const realPath = fixes?.find((fix) => fix.kind === 'approve')?.realPath;
  const origin = fixes?.find((fix) => fix.kind === 'approveUrl')?.origin;
  const text = path && line && !WITHOUT_PLACE.includes(code) ? `${path}:${line}: ${message}` : message;
  if (code === 'secret.redacted' && path && line) return { severity, text, secrets: { path, lines: [line] } };
  return { severity, text, ...(realPath && { approval: { realPath, asker } }), ...(origin && { origin }) };
}

/** Each text once, and one line for all the secrets of a file. */
export function distinctNotices(notices: Notice[]): Notice[] {
  const kept = new Map<string, Notice>();
  for (const notice of notices) {
    const key = notice.secrets ? `\0${notice.secrets.path}` : notice.text;
    kept.set(key, withSecretsOf(kept.get(key), notice));
  }
  return [...kept.values()];
}

function withSecretsOf(earlier: Notice | undefined, notice: Notice): Notice {
  if (!earlier?.secrets || !notice.secrets) return notice;
  const { path } = notice.secrets;
  const lines = [...new Set([...earlier.secrets.lines, ...notice.secrets.lines])].sort((a, b) => a - b);
  if (lines.length === 1) return notice;
  const text = `${path}: likely secrets are hidden from the model at lines ${listOf(lines.map(String))}. Move them to environment variables.`;
  return { ...notice, text, secrets: { path, lines } };
}

// Tokenizers differ by a quarter or so. A larger gap means that text was lost.
const SUSPICIOUS_SHARE = 0.65;
const SUSPICIOUS_GAP = 300;

/** Some servers cut a long prompt without saying so. Zero means that the server does not count. */
export function shortInputNotice(estimated: number, reported = 0): Notice | undefined {
  if (reported <= 0 || reported >= estimated * SUSPICIOUS_SHARE || estimated - reported < SUSPICIOUS_GAP) return;
  return {
    severity: 'warning',
    text:
      `The provider read ${grouped(reported)} of the ${formatTokens(estimated)} sent, so it may have cut the request. ` +
      "Raise the server's context length, or set hermesContext.contextWindow to what it serves.",
  };
}

export function ruleNoticesOf(context?: ProjectContext): Notice[] {
  const problems = context?.problems.filter(({ severity }) => severity !== 'hint') ?? [];
  return distinctNotices(problems.map((problem) => noticeOf(problem, problem.path ?? 'The project')));
}
