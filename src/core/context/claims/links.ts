/** Markdown links to files, and to the headings in them. */
import { join, relative } from 'pathe';
import { childOf, isInside } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import { splitFrontmatter } from '../formats/frontmatter';
import { parseBody } from '../formats/markdown';
import { asLinkTarget, fileLinks, type Link } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim } from './claim';
import { judgeLineNumber } from './lineNumbers';
import { areAllGone, removalEvidence, twinOfPath } from './pathEvidence';
import { HAS_EXTENSION } from './paths';
import { twinAmong } from './twins';
import { isGivenAsExample } from './wording';

export const judgeLinks: ClaimJudge = async (project, rule) => {
  const claims: JudgedClaim[] = [];
  for (const link of fileLinks(rule.lines, rule.isCode).slice(0, MAX_MENTIONS)) {
    const verdict = await verdictOn(project, rule, link);
    if (verdict)
      claims.push({ kind: 'path', subject: link.path, line: link.line, columns: link.pathColumns, ...verdict });
  }
  return claims;
};

async function verdictOn(
  project: CheckedProject,
  rule: CheckedRule,
  link: Link,
): Promise<Partial<JudgedClaim> | undefined> {
  const { gate, files } = project;
  const bases = link.isFromRoot ? rule.bases.toReversed() : rule.bases;
  const all = bases.map((base) => ({ base, file: join(base, link.path) }));
  const places = all
    .filter(({ file }) => isInside(gate.root, file))
    .map((place) => ({ ...place, path: gate.display(place.file) }));
  const [first] = places;
  if (!first || first.file !== all[0]?.file) return undefined;
  const [present, history] = await Promise.all([files.tails(), files.history()]);
  const found = places.find(({ path }) => present.has(path));
  if (found)
    return (await judgeAnchor(project, rule, link, found.file)) ?? judgeLineNumber(project, rule, link, found.file);

  const spellFrom = (base: string) => (path: string) => asLinkTarget(relative(base, childOf(gate.root, path)));
  for (const { base, path } of places) {
    const real = present.endingInAnyCase(path).find(({ length }) => length === path.length);
    const evidence = `The link to \`${link.path}\` works only where letter case is ignored: the file is \`${real}\`.`;
    if (real) return { refutation: { evidence, replacement: { text: spellFrom(base)(real), isCertain: true } } };
  }
  if (
    !(await areAllGone(
      project,
      places.map(({ file }) => file),
    ))
  )
    return undefined;
  const former = places.find(({ path }) => history?.paths.has(path));
  if (former) return { refutation: await removalEvidence(project, link.path, former.path, spellFrom(former.base)) };
  // Without an extension it may be a page of a web site, or a placeholder such as `[text](url)`.
  if (!HAS_EXTENSION.test(link.path) || isGivenAsExample(rule.lines, link)) return undefined;
  const tails = present.endingIn(link.path.replace(/^(\.\.\/)+/, ''));
  const twin = tails.length === 1 ? tails[0] : twinOfPath(present, first.path);
  const evidence = `The link to \`${link.path}\` leads nowhere.${twin ? ` There is \`${twin}\`.` : ''}`;
  return { refutation: { evidence, replacement: twin ? { text: spellFrom(first.base)(twin) } : undefined } };
}

/** As GitHub makes it. */
const slugOf = (heading: string): string =>
  heading
    .replace(/\]\([^)]*\)|<[^>]*>/g, '')
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, '')
    .replaceAll(' ', '-');

/** Other sites make slugs in other ways, so only the letters and digits count. */
const lettersOf = (slug: string): string =>
  slug
    .replace(/-\d+$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();

async function judgeAnchor(
  { gate }: CheckedProject,
  rule: CheckedRule,
  link: Link,
  file: string,
): Promise<Partial<JudgedClaim> | undefined> {
  const start = link.pathColumns[1] + 1;
  // A browser knows `#top` without a heading.
  const anchor = /^#(?!L\d|top\b(?!-))([\p{L}\p{N}_-]+)(?=[\s)>]|$)/u.exec(
    rule.lines[link.line - 1]?.slice(start - 1) ?? '',
  )?.[1];
  const read = anchor && /\.(mdc?|markdown)$/i.test(file) ? await gate.read(file) : undefined;
  if (!anchor || read?.state !== 'loaded') return undefined;
  const { blocks } = await parseBody(await splitFrontmatter(read.text));
  const headings = blocks.flatMap(({ kind, label = '', end }) =>
    kind === 'heading' ? { slug: slugOf(label), line: end } : [],
  );
  const heading = headings.find(({ slug }) => lettersOf(slug) === lettersOf(anchor));
  if (heading) return { target: { file, line: heading.line } };
  if ([`"${anchor}"`, `'${anchor}'`, `{#${anchor}`, `{ #${anchor}`].some((id) => read.text.includes(id)))
    return undefined;
  const twin = twinAmong(
    anchor,
    headings.map(({ slug }) => slug),
    2,
  );
  const evidence = `${gate.display(file)} has no heading \`#${anchor}\`.${twin ? ` It has \`#${twin}\`.` : ''}`;
  const refutation = { evidence, replacement: twin ? { text: twin } : undefined };
  return { subject: anchor, columns: [start, start + anchor.length], refutation };
}
