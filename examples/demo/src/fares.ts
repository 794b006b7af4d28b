import type { Plan } from './plans';
import { isFalseStart, startedMinutes, type Ride } from './ride';

export function fareCents(ride: Ride, plan: Plan): number {
  if (isFalseStart(ride)) return 0;
  const paidMinutes = Math.max(0, startedMinutes(ride) - plan.freeMinutes);
  return plan.unlockCents + paidMinutes * plan.centsPerMinute;
}
