// A softmax over each question's candidates, fitted so that the changed files take as much of it as they can.

const ROUNDS = 250;
const STEP = 0.15;
/** Keeps weights small, which shares them out among signals that say the same. */
const SHRINKAGE = 0.002;

export function scoresOf({ rows, isGold }, weights) {
  const scores = new Float64Array(isGold.length);
  for (let file = 0, at = 0; file < scores.length; file++)
    for (let signal = 0; signal < weights.length; signal++) scores[file] += weights[signal] * rows[at++];
  return scores;
}

/** Where the first changed file stands, from 1. It is 0 when none is a candidate. */
export function placeOf(question, weights) {
  const scores = scoresOf(question, weights);
  const order = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  return order.findIndex((file) => question.isGold[file]) + 1;
}

/** Adam, with no weight below zero. `used` says which signals may have one. */
export function fit(questions, used) {
  const answerable = questions.filter(({ isGold }) => isGold.includes(true));
  const weights = Float64Array.from(used, Number);
  const [mean, square] = [new Float64Array(used.length), new Float64Array(used.length)];
  for (let round = 1; round <= ROUNDS; round++) {
    gradient(answerable, weights).forEach((slope, signal) => {
      mean[signal] += 0.1 * (slope - mean[signal]);
      square[signal] += 0.01 * (slope ** 2 - square[signal]);
      const move = mean[signal] / (1 - 0.9 ** round) / (Math.sqrt(square[signal] / (1 - 0.99 ** round)) + 1e-9);
      if (used[signal]) weights[signal] = Math.max(0, weights[signal] - STEP * (1 - round / ROUNDS) * move);
    });
  }
  return weights;
}

function gradient(questions, weights) {
  const slopes = weights.map((weight) => SHRINKAGE * weight);
  for (const question of questions) {
    const { rows, isGold } = question;
    const odds = scoresOf(question, weights).map(Math.exp);
    const all = odds.reduce((sum, each) => sum + each, 0);
    const gold = odds.reduce((sum, each, file) => sum + (isGold[file] ? each : 0), 0);
    for (let file = 0, at = 0; file < odds.length; file++) {
      const error = (odds[file] / all - (isGold[file] ? odds[file] / gold : 0)) / questions.length;
      for (let signal = 0; signal < slopes.length; signal++) slopes[signal] += error * rows[at++];
    }
  }
  return slopes;
}
