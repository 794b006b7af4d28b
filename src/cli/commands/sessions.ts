import { Command } from 'commander';
import { wrongCall, type SharedOptions } from '../options';

const UNITS: Record<string, [name: string, hours: number]> = { h: ['hour', 1], d: ['day', 24], w: ['week', 168] };

function periodOf(text: string): { amount: number; unit: string; hours: number } {
  const [, amount, letter = ''] = /^([1-9]\d{0,4})([a-z])$/.exec(text) ?? [];
  const [unit, hours] = UNITS[letter] ?? wrongCall('It takes hours, days or weeks, such as 12h, 30d or 2w.');
  return { amount: Number(amount), unit, hours: Number(amount) * hours };
}

export const sessionsCommand = new Command('sessions')
  .description('Show what other assistants really loaded, from their own records of this project')
  .argument('[id]', 'One session, by the start of its id')
  .option('--since <period>', 'How far to look back, such as 12h or 2w (default: 30d; with an id, no limit)', periodOf)
  .action(async (id: string | undefined, options: SharedOptions & { since?: ReturnType<typeof periodOf> }) => {
    const { printSessions } = await import('../sessionsOutput');
    await printSessions(options, id, options.since ?? (id ? undefined : periodOf('30d')));
  });
