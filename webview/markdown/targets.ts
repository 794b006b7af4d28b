export type Target = { type: 'openLink'; url: string } | { type: 'openFile'; path: string; line?: number };

const PATH = /^((?:[A-Za-z]:[\\/])?[^\s:#]+?)(?:(?::|#L)([1-9]\d{0,8})(?:[-:]L?\d+)?)?$/;

function fileTarget(text: string): Extract<Target, { type: 'openFile' }> | undefined {
  const [, path, line] = (text.length < 500 && PATH.exec(text)) || [];
  if (!path || /^[\\/]{2}/.test(path)) return undefined;
  return { type: 'openFile', path, ...(line && { line: Number(line) }) };
}

/** Where a link may lead: to the web, or to a file. Any other scheme, such as `command:`, leads nowhere. */
export function linkTarget(href: string): Target | undefined {
  if (/^https?:\/\//i.test(href)) return { type: 'openLink', url: href };
  const target = fileTarget(href);
  try {
    return target && { ...target, path: decodeURIComponent(target.path) };
  } catch {
    return target;
  }
}

/** A code span is a link when it reads `path.ext:line`, or is a path with a folder and an extension. */
export function codeTarget(code: string): Target | undefined {
  const target = fileTarget(code);
  if (!target || !/^[^*<>=,;'"{}]*\.[A-Za-z]\w{0,9}$/.test(target.path)) return undefined;
  return target.line || /[\\/]/.test(target.path) ? target : undefined;
}
