import { expect, it } from 'vitest';
import * as z from 'zod';
import manifest from '../../../package.json';
import { SERVED_TOOLS } from '../../../src/core/operations/servedTools';

// After a change to a tool, `npx vitest run manifest --update` writes it into package.json.
it("the editor's manifest declares the served tools", async () => {
  const languageModelTools = SERVED_TOOLS.map(({ title, description, input, ...tool }) => {
    const name = `hermes_${tool.name}`;
    return {
      name,
      displayName: title,
      toolReferenceName: name,
      canBeReferencedInPrompt: true,
      icon: manifest.contributes.languageModelTools.find((each) => each.name === name)?.icon ?? '$(tools)',
      userDescription: `${title} with Hermes Context`,
      modelDescription: description,
      inputSchema: { ...z.toJSONSchema(input.loose(), { io: 'input' }), $schema: undefined },
    };
  });
  const expected = { ...manifest, contributes: { ...manifest.contributes, languageModelTools } };
  await expect(`${JSON.stringify(expected, null, 2)}\n`).toMatchFileSnapshot('../../../package.json');
});
