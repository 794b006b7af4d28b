/** What a short question's answer is willing to pay for. A price is a passage's tokens, divided by its chance of being the right one. */
export interface Spending {
  /** A passage is quoted up to this price. */
  price: number;
  /** The same for the best passage of each of the first files, since a near miss is mostly in the wrong file. */
  openingPrice: number;
  /** The best definition is quoted whole up to this share of the budget. The second may take half as much, and so on. */
  wholeShare: number;
  /** So many definitions that are not quoted are named, with their lines. */
  leads: number;
}

/** The answer may be all the code that the model gets. */
export const ONLY_ANSWER: Spending = { price: 11_000, openingPrice: 150_000, wholeShare: 0.35, leads: 9 };

/** A tool's caller can fetch a named definition, so it pays for an unlikely passage only if it wants it. */
export const FIRST_STEP: Spending = { price: 4000, openingPrice: 4000, wholeShare: 0.15, leads: 24 };
