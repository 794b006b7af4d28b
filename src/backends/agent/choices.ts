import type * as acp from '@agentclientprotocol/sdk';
import type { AgentChoice } from '../../protocol';
import { asList, asText, at } from '../json';

export interface OfferedChoice extends AgentChoice {
  /** Set where the agent offers it as a configuration option. */
  configId?: string;
}

const optionOf = (id: string, { name, description }: { name: string; description?: string | null }) =>
  description ? { id, name, description } : { id, name };

/** From the answer that opens a session. Of two of one kind, the later counts. */
export function choicesIn(response: acp.LoadSessionResponse): OfferedChoice[] {
  const { modes, configOptions } = response;
  // From a draft of the protocol that the SDK has dropped. Gemini CLI offers its models in no other way.
  const models = at(response, 'models');
  const plain: OfferedChoice[] = [
    {
      kind: 'mode',
      current: modes?.currentModeId ?? '',
      options: modes?.availableModes.map((mode) => optionOf(mode.id, mode)) ?? [],
    },
    {
      kind: 'model',
      current: asText(at(models, 'currentModelId')),
      options: asList(at(models, 'availableModels')).map((model) => {
        const text = (key: string) => asText(at(model, key));
        return optionOf(text('modelId'), { name: text('name'), description: text('description') });
      }),
    },
  ];
  return [...plain.filter(({ options }) => options.length > 0), ...choicesAmong(configOptions)];
}

export function choicesAmong(configOptions?: acp.SessionConfigOption[] | null): OfferedChoice[] {
  return (['mode', 'model'] as const).flatMap((kind) => {
    const option = configOptions?.find(({ category }) => category === kind);
    if (option?.type !== 'select') return [];
    const values = option.options.flatMap((each) => ('group' in each ? each.options : each));
    const options = values.map((each) => optionOf(each.value, each));
    return { kind, configId: option.id, current: option.currentValue, options };
  });
}

/** Returns the choices as they then are, where the agent tells them. */
export async function sendChoice(
  agent: acp.ClientContext,
  sessionId: string,
  { kind, configId }: OfferedChoice,
  value: string,
): Promise<OfferedChoice[]> {
  if (configId) {
    const answer = await agent.request('session/set_config_option', { sessionId, configId, value });
    return choicesAmong(answer?.configOptions);
  }
  if (kind === 'mode') await agent.request('session/set_mode', { sessionId, modeId: value });
  else await agent.request('session/set_model', { sessionId, modelId: value });
  return [];
}
