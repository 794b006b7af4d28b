// A softmax over each question's candidates, fitted so that the right ones take as much of it as they can.

const ROUNDS = 100;
const STEP = 0.25;
/** Keeps weights small, which shares them out among signals that say the same. */
const SHRINKAGE = 0.002;

function scoresOf({ rows, isGold }, weights) {
  const scores = new Float64Array(isGold.length);
  for (let file = 0, at = 0; file < scores.length; file++)
    for (let signal = 0; signal < weights.length; signal++) scores[file] += weights[signal] * rows[at++];
  return scores;
}

/** Adam, with no weight below zero. Weights are drawn towards `prior`. A question counts by its `worth`, or once. */
export function fit(questions, prior) {
  const answerable = questions.filter(({ isGold }) => isGold.includes(true));
  const weights = Float64Array.from(prior, (weight) => weight || 1);
  const [mean, square] = [new Float64Array(prior.length), new Float64Array(prior.length)];
  for (let round = 1; round <= ROUNDS; round++) {
    gradient(answerable, weights, prior).forEach((slope, signal) => {
      mean[signal] += 0.1 * (slope - mean[signal]);
      square[signal] += 0.01 * (slope ** 2 - square[signal]);
      const move = mean[signal] / (1 - 0.9 ** round) / (Math.sqrt(square[signal] / (1 - 0.99 ** round)) + 1e-9);
      weights[signal] = Math.max(0, weights[signal] - STEP * (1 - round / ROUNDS) * move);
    });
  }
  return weights;
}

function gradient(questions, weights, prior) {
  const slopes = weights.map((weight, signal) => SHRINKAGE * (weight - prior[signal]));
  const total = questions.reduce((sum, { worth = 1 }) => sum + worth, 0);
  for (const question of questions) {
    const { rows, isGold, worth = 1 } = question;
    const odds = scoresOf(question, weights).map(Math.exp);
    const all = odds.reduce((sum, each) => sum + each, 0);
    const gold = odds.reduce((sum, each, file) => sum + (isGold[file] ? each : 0), 0);
    for (let file = 0, at = 0; file < odds.length; file++) {
      const error = ((odds[file] / all - (isGold[file] ? odds[file] / gold : 0)) * worth) / total;
      for (let signal = 0; signal < slopes.length; signal++) slopes[signal] += error * rows[at++];
    }
  }
  return slopes;
}
