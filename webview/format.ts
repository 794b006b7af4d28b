const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export const shortCount = (count: number): string => compact.format(count).toLowerCase();
export const fullCount = (count: number): string => count.toLocaleString('en-US');
export const counted = (count: number, noun: string): string => `${fullCount(count)} ${noun}${count === 1 ? '' : 's'}`;
export const estimate = (tokens: number): string => `~${counted(tokens, 'token')}`;
