import { basename, dirname } from 'pathe';
import { problem, type Problem } from '../../base/problems';
import { grouped } from '../../base/text';
import type { Gate } from '../../workspace/gate';
import type { ContextDocument } from '../document';
import type { Candidate } from '../formats/discovery';

export const VALID_NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const MAX_DESCRIPTION = 1024;

/** A name as it can follow a slash. */
export const asCommandName = (name: string): string => name.replace(/[^\p{L}\p{N}_.:-]+/gu, '-');

/** The standard wants the header's name and the folder's to be one. Where they are not, tools call it by the folder's. */
export const nameOfSkill = (file: string): string => asCommandName(basename(dirname(file)));

/** Undefined for a skill that the model is not told of. */
export function offerOf({ header }: ContextDocument): string | undefined {
  const description = header.flag('disable-model-invocation') ? undefined : header.text('description');
  if (!description || description.length <= MAX_DESCRIPTION) return description;
  return `${description.slice(0, MAX_DESCRIPTION).toWellFormed()} [...truncated]`;
}

/** Where a skill departs from the open standard. It can be called all the same. */
export function skillProblems(
  gate: Gate,
  { file, format }: Candidate,
  { header, realPath }: ContextDocument,
): Problem[] {
  const [name, description, folder] = [header.word('name'), header.text('description'), basename(dirname(realPath))];
  const faults: [key: string, message: string][] = [];
  if (!description)
    faults.push(['description', 'This skill has no "description", so no model is offered it. Say when to use it.']);
  else if (description.length > MAX_DESCRIPTION)
    faults.push(['description', `This description is cut at ${grouped(MAX_DESCRIPTION)} characters. Shorten it.`]);

  if (!name) {
    if (!format.needsNoName) faults.push(['name', `This skill has no "name". Add "name: ${folder}".`]);
  } else if (!VALID_NAME.test(name))
    faults.push(['name', "A skill's name has up to 64 lower-case letters, digits and single hyphens. Rename it."]);
  else if (name !== folder && name !== basename(dirname(file)))
    faults.push(['name', `This skill is named "${name}", and its folder "${folder}". Give both one name.`]);
  return faults.map(([key, message]) =>
    problem('skill.invalid', message, { ...gate.placeOf(realPath), line: header.entry(key)?.line ?? 1 }),
  );
}
