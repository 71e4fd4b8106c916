#include "series/ratios.h"

#include <cmath>

namespace duase {
namespace {

// A series' log likelihood ratio for every change.
Scores log_ratios(std::vector<Term>& terms, double power) {
  double total = 0;
  for (const Term& term : terms) total += std::exp(term.weight);
  Scores top = Scores::Zero(terms[0].left.size());
  for (Term& term : terms) {
    term.left = static_cast<float>(term.weight - std::log(total)) -
                static_cast<float>(power) * term.left.log();
    top.head(top.size()) = top.max(term.left);  // A block is never resized.
  }
  if (terms.size() == 1) return top;
  Scores sum = Scores::Zero(top.size());
  for (const Term& term : terms) sum += (term.left - top).max(-30).exp();
  return (top + sum.log()).max(0);
}

}  // namespace

Scores series_scores(std::vector<Term>& terms, double power, const MotionModel& model) {
  const auto touched = static_cast<float>(model.touched);
  const auto knee = static_cast<float>(model.knee);
  Scores ratio = log_ratios(terms, power);
  if (ratio.maxCoeff() > knee) ratio = ratio.min(knee) + knee * (ratio.max(knee) / knee).log();
  ratio += (touched + (1 - touched) * (-ratio).max(-30).exp()).log();
  return ratio;
}

}  // namespace duase
