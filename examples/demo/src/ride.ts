export interface Ride {
  fromStation: string;
  toStation: string;
  startedAt: Date;
  endedAt: Date;
}

export function startedMinutes(ride: Ride): number {
  return Math.ceil((ride.endedAt.getTime() - ride.startedAt.getTime()) / 60_000);
}

export function isFalseStart(ride: Ride): boolean {
  return ride.fromStation === ride.toStation && startedMinutes(ride) <= 2;
}
