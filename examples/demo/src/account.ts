import { fareCents } from './fares';
import type { Plan } from './plans';
import type { Ride } from './ride';

export class Account {
  private readonly centsByDay = new Map<string, number>();

  constructor(private readonly plan: Plan) {}

  /** Bills a ride to the day on which it started, and returns what the rider pays. */
  charge(ride: Ride): number {
    const day = ride.startedAt.toISOString().slice(0, 10);
    const spentCents = this.centsByDay.get(day) ?? 0;
    const dueCents = applyDailyCap(fareCents(ride, this.plan), spentCents, this.plan);
    this.centsByDay.set(day, spentCents + dueCents);
    return dueCents;
  }
}

export function applyDailyCap(dueCents: number, spentCents: number, plan: Plan): number {
  return Math.min(dueCents, Math.max(0, plan.dailyCapCents - spentCents));
}
