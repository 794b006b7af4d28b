export interface Plan {
  unlockCents: number;
  freeMinutes: number;
  centsPerMinute: number;
  dailyCapCents: number;
}

export const casual: Plan = { unlockCents: 100, freeMinutes: 0, centsPerMinute: 20, dailyCapCents: 1500 };
export const member: Plan = { unlockCents: 0, freeMinutes: 45, centsPerMinute: 10, dailyCapCents: 800 };
