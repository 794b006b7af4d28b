/** The draft with the edits that the user made since `base`. Undefined when both changed the same passage. */
export async function withUserEdits(base: string, draft: string, current: string): Promise<string | undefined> {
  if (current === base) return draft;
  const { applyPatch, structuredPatch } = await import('diff');
  const ended = (text: string) => (text.endsWith('\n') ? text : `${text}\n`);
  const merged = applyPatch(ended(draft), structuredPatch('', '', ended(base), ended(current), '', '', { context: 1 }));
  return merged === false ? undefined : merged;
}
