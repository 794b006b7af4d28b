import fs from 'node:fs';
import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, stringify as writeToml } from 'smol-toml';

const MARKDOWN = /\.(md|mdc)$/i;
/** Skills, commands and subagents are Markdown too, but their headers can name hooks and servers. */
const NO_RULES = /(^|\/)(node_modules|\.git|\.[^/]+\/(skills?|agents?|commands?|modes?|prompts))$/;

/** From each settings file, only what chooses rule files. */
const CHOICES = [
  [/(^|\/)\.claude\/settings(\.local)?\.json$/, ({ claudeMdExcludes }) => ({ claudeMdExcludes })],
  [
    /(^|\/)\.gemini\/settings\.json$/,
    ({ context, contextFileName }) => ({ context: { fileName: context?.fileName }, contextFileName }),
  ],
  [
    /(^|\/)opencode\.jsonc?$/,
    // It would fetch an address, and read a path outside the project.
    ({ instructions }) => ({ instructions: instructions?.filter((name) => !/^[~/]|:|\.\./.test(name)) }),
  ],
  [
    /(^|\/)\.codex\/config\.toml$/,
    ({ project_doc_max_bytes, project_doc_fallback_filenames, project_root_markers }) => ({
      project_doc_max_bytes,
      project_doc_fallback_filenames,
      project_root_markers,
    }),
  ],
];

/**
 * What is safe to give an assistant of a stranger's project, by path: the Markdown, since a rule may import any of it,
 * the links inside the project, and the settings that choose rule files.
 */
export function ruleFilesIn(folder) {
  const root = fs.realpathSync(folder);
  const files = {};
  (function walk(directory) {
    for (const entry of fs.readdirSync(path.join(root, directory), { withFileTypes: true })) {
      const name = path.join(directory, entry.name);
      const file = path.join(root, name);
      const choose = CHOICES.find(([pattern]) => pattern.test(name))?.[1];
      if (NO_RULES.test(name) || !fs.existsSync(file)) continue;
      if (entry.isDirectory()) walk(name);
      else if (entry.isSymbolicLink()) {
        const target = fs.realpathSync(file);
        // A link to a tool's whole folder could turn any Markdown into its skills.
        const isForRules = fs.statSync(file).isDirectory() ? !entry.name.startsWith('.') : MARKDOWN.test(name);
        if (isForRules && target.startsWith(root + path.sep))
          files[name] = { link: path.relative(path.dirname(file), target) };
      } else if (MARKDOWN.test(name)) files[name] = fs.readFileSync(file, 'utf8');
      else if (choose) {
        const [parse, write] = name.endsWith('.toml') ? [parseToml, writeToml] : [parseJson, JSON.stringify];
        files[name] = write(choose(parse(fs.readFileSync(file, 'utf8')) ?? {}));
      }
    }
  })('');
  return files;
}
