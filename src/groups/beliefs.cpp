#include "groups/beliefs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace duase {
namespace {

constexpr int kBeliefSteps = 3;

void read_row(const Matrix& beliefs, int node, std::vector<double>& row) {
  for (int group = 0; group < beliefs.columns(); ++group) row[group] = beliefs(node, group);
}

void write_as_chances(const std::vector<double>& odds, int node, Matrix& beliefs) {
  const double scale = 1 / std::accumulate(odds.begin(), odds.end(), 0.0);
  for (int group = 0; group < beliefs.columns(); ++group)
    beliefs(node, group) = odds[group] * scale;
}

void move_one_slice_on(std::vector<double>& row, double switch_chance) {
  const double mean =
      std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
  for (double& belief : row) belief = (1 - switch_chance) * belief + switch_chance * mean;
}

}  // namespace

std::vector<int> likeliest_groups(const Matrix& beliefs) {
  std::vector<int> labels(beliefs.rows());
  for (int group = 1; group < beliefs.columns(); ++group) {
    for (int node = 0; node < beliefs.rows(); ++node) {
      labels[node] = beliefs(node, group) > beliefs(node, labels[node]) ? group : labels[node];
    }
  }
  return labels;
}

SliceGroups slice_groups(const Cloud& slice, const std::vector<int>& labels, int groups) {
  SliceGroups found{group_centres(slice, labels, groups), {}};
  const double freedom = freedom_left(slice, found.centres);
  const double scatter = group_scatter(slice, labels, found.centres);
  const double variance = freedom >= 1 ? std::max(scatter / freedom, kLeastVariance) : HUGE_VAL;
  for (const double mass : found.centres.masses) {
    found.errors.push_back(mass > 0 ? variance / mass : HUGE_VAL);
  }
  return found;
}

Matrix update_beliefs(const Cloud& slice, const Matrix& beliefs, const BeliefRules& rules) {
  const int groups = beliefs.columns();
  const std::size_t stride = slice.padded_size();
  std::vector<double> distances(stride * groups);
  std::vector<double> odds(groups);
  std::vector<int> labels = likeliest_groups(beliefs);
  Matrix updated = beliefs;
  for (int step = 0; step < kBeliefSteps; ++step) {
    const Centres centres = group_centres(slice, labels, groups);
    if (freedom_left(slice, centres) < 1) break;
    std::vector<int> known;
    for (int group = 0; group < groups; ++group) {
      if (centres.masses[group] > 0) known.push_back(group);
    }
    slice.squared_distances(centres.places, known, distances.data());
    const double scale = 1 / (2 * typical_variance(slice, labels, centres) * rules.normal_excess);
    for (int node = 0; node < beliefs.rows(); ++node) {
      const double* own = &distances[node];
      double nearest = HUGE_VAL;
      for (const int group : known) nearest = std::min(nearest, own[group * stride]);
      read_row(beliefs, node, odds);
      move_one_slice_on(odds, rules.switch_chance);
      // Most groups are far, and share one exponential.
      const double if_far = std::exp(-slice.weight(node) * rules.most_log_odds);
      for (int group = 0; group < groups; ++group) {
        const double log_odds = (own[group * stride] - nearest) * scale;
        if (centres.masses[group] == 0) {
          odds[group] = 0;
        } else if (log_odds > 0) {
          odds[group] *=
              log_odds >= rules.most_log_odds ? if_far : std::exp(-slice.weight(node) * log_odds);
        }
      }
      write_as_chances(odds, node, updated);
    }
    const std::vector<int> earlier = std::exchange(labels, likeliest_groups(updated));
    if (labels == earlier) break;
  }
  return updated;
}

void Hindsight::revise(const std::vector<int>& nodes, Matrix& beliefs) {
  const int groups = beliefs.columns();
  std::vector<double> news(groups);
  for (int row = 0; row < beliefs.rows(); ++row) {
    double* later = &later_(0, nodes[row]);
    if (is_seen_[nodes[row]]) {
      read_row(beliefs, row, news);
      move_one_slice_on(news, switch_chance_);
      for (int group = 0; group < groups; ++group) news[group] = later[group] / news[group];
      move_one_slice_on(news, switch_chance_);
      for (int group = 0; group < groups; ++group) news[group] *= beliefs(row, group);
      write_as_chances(news, row, beliefs);
    }
    is_seen_[nodes[row]] = true;
    for (int group = 0; group < groups; ++group) later[group] = beliefs(row, group);
  }
}

}  // namespace duase
